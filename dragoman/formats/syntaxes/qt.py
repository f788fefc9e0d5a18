"""Qt's `tr()`: arguments such as `%1`, and plural forms by Qt's own rules."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

from dragoman.formats.plurals import Numbers, plural_forms
from dragoman.formats.syntaxes.form_rules import numerus_forms
from dragoman.formats.syntaxes.printf import QT
from dragoman.formats.syntaxes.syntax import Syntax

# By their number, the names of forms that CLDR's categories do not tell apart.
_NAMES = {
    1: ("other",),
    2: ("one", "other"),
    3: ("one", "two", "other"),
    4: ("one", "two", "few", "other"),
    5: ("zero", "one", "few", "many", "other"),
}


class Linguist(Syntax):
    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        """`%L1` is `%1` in the locale's digits."""
        return "%n" if placeholder.endswith("n") else f"#{placeholder.lstrip('%L')}"

    def plural_forms(self, locale: str, ordinal: bool) -> Mapping[str, Numbers]:
        return named_forms(locale)


LINGUIST = Linguist("linguist", QT.placeholder, "%")


@cache
def named_forms(locale: str) -> Mapping[str, Numbers]:
    """In Qt's order, each under the category that most of its numbers have."""
    forms, categories = numerus_forms(locale), plural_forms(locale)
    names = [max(categories, key=lambda c: len({*categories[c]} & {*form})) for form in forms]
    are_distinct = len(set(names)) == len(forms)
    return dict(zip(names if are_distinct else _NAMES[len(forms)], forms, strict=True))

"""Which plural forms a locale has, and which numbers each of them serves."""

from collections.abc import Mapping, Sequence
from functools import cache

from dragoman.model.locales import parse_locale

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
# Enough to meet every form of every language. French and Spanish have one for millions.
SAMPLE_NUMBERS = (*range(200), 1000, 1_000_000, 2_000_000)
_NUMBERS_SHOWN = 8

Numbers = tuple[int, ...]


@cache
def plural_forms(locale: str, ordinal: bool = False) -> Mapping[str, Numbers]:
    """The locale's CLDR categories in order. One that only fractions take has no numbers."""
    known = parse_locale(locale)
    rule = known.ordinal_form if ordinal else known.plural_form
    return {
        category: tuple(number for number in SAMPLE_NUMBERS if rule(number) == category)
        for category in CATEGORIES
        if category in rule.tags or category == "other"
    }


@cache
def describe_form(numbers: Numbers, ordinal: bool = False) -> str:
    """Tells a translator which form of the words to use."""
    kind = "Ordinal" if ordinal else "Plural"
    if not numbers:
        return f"{kind} form for fractions, such as 1.5."
    if numbers == SAMPLE_NUMBERS:
        return "The only form, used for every number."
    shown = ", ".join(map(str, numbers[:_NUMBERS_SHOWN]))
    more = " and so on" if len(numbers) > _NUMBERS_SHOWN or numbers[-1] > 100 else " only"
    return f"{kind} form for n = {shown}{more}."


def can_name_count(numbers: Numbers) -> bool:
    """Whether a form serves so few numbers that words may stand in for the count."""
    return bool(numbers) and max(numbers) <= 2


def can_stand_for(own: Sequence[int], wanted: Sequence[int], shows_all: bool) -> bool:
    """Whether a source form for some numbers is the text to translate for the wanted ones.

    "One file" will not do where the form also serves 21; "%d file" will.
    """
    return shows_all or set(wanted) <= set(own)

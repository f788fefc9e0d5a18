"""Symfony's plural forms between bars. It throws an exception where it finds none for a count."""

import re
from collections.abc import Sequence

from dragoman.formats.plurals import Numbers
from dragoman.formats.syntaxes.bars import split_parts
from dragoman.formats.syntaxes.ranges import SYMFONY_RANGE
from dragoman.formats.syntaxes.syntax import Syntax
from dragoman.model.units import Phrase

COUNT = "%count%"
# Symfony takes it for the name of a form, and does not show it.
_LABEL = re.compile(r"\s*+\w++:", re.ASCII)


class SymfonyPlurals(Syntax):
    def kept(self, text: str) -> list[str]:
        return list(filter(None, map(range_of, split_parts(text))))

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        if not (phrase.made_from or COUNT in phrase.text or self.kept(phrase.text)):
            return None
        wanted, found = split_parts(phrase.text), split_parts(translation)
        if len(wanted) == 1 < len(found):
            return "it must have no | in it"
        for number, (ours, theirs) in enumerate(zip(wanted, found, strict=False), start=1):
            start = range_of(ours)
            if range_of(theirs) != start:
                return f"its part {number} must start with {start or 'no range'}"
            if _LABEL.match(theirs) and not _LABEL.match(ours):
                return f"its part {number} must not start with a word and a colon"
            if COUNT in ours and COUNT not in theirs:
                return f"its part {number} lost {COUNT}"
        return None


SYMFONY_PLURALS = SymfonyPlurals("symfony_plurals")


def range_of(part: str) -> str:
    return found[0].strip() if (found := SYMFONY_RANGE.match(part)) else ""


def shows_symfony(text: str) -> bool:
    return COUNT in text or any("Inf" in range_of(part) for part in split_parts(text))


def served_numbers(text: str, forms: Sequence[Numbers]) -> set[int]:
    """Of the language's numbers, those for which it finds a part."""
    ranges = [range_of(part) for part in split_parts(text.replace("||", "")) if part]
    # Parts without a range are taken in the order of the forms, and a lone one serves all.
    plain = len(forms) if ranges == [""] else ranges.count("")
    return {
        number
        for index, numbers in enumerate(forms)
        for number in numbers
        if index < plain or any(_holds(each, number) for each in ranges if each)
    }


def _holds(range_: str, number: int) -> bool:
    bounds = [float(bound) for bound in range_[1:-1].split(",")]
    if range_[0] == "{":
        return number in bounds
    low, high = bounds
    is_closed = (number == low and range_[0] == "[") or (number == high and range_[-1] == "]")
    return is_closed or low < number < high

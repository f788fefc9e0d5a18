"""The numbers that a plural's part may name at its start, such as `{0}`, `[2,*]` or `]1,Inf[`."""

import re

from dragoman.formats.syntaxes.bars import split_parts

_NUMBER = r"-?\d{1,12}(?:\.\d{1,12})?"
_BOUND = rf" ?(?:\*|{_NUMBER}) ?"
LARAVEL_RANGE = re.compile(rf"[{{\[]{_BOUND}(?:,{_BOUND})?[}}\]]")
SYMFONY_RANGE = re.compile(
    rf"\s*+(?:\{{ *+{_NUMBER}(?: *+, *+{_NUMBER})*+ *+\}}"
    rf"|[\[\]] *+(?:-Inf|{_NUMBER}) *+, *+(?:\+?Inf|{_NUMBER}) *+[\[\]])",
    re.ASCII,
)


def has_ranges(text: str, pattern: re.Pattern[str] = LARAVEL_RANGE) -> bool:
    """Not vue-i18n's "{0} file|{0} files", where the same argument starts each part."""
    ranges = list(filter(None, ranges_in(text, pattern)))
    return "|" in text and bool(ranges) and len(set(ranges)) == len(ranges)


def without_ranges(text: str, pattern: re.Pattern[str] = LARAVEL_RANGE) -> str:
    if not has_ranges(text, pattern):
        return text
    parts = zip(split_parts(text), ranges_in(text, pattern), strict=True)
    return "|".join(part.removeprefix(start) for part, start in parts)


def ranges_in(text: str, pattern: re.Pattern[str] = LARAVEL_RANGE) -> list[str]:
    """By part, and empty for one without."""
    return [found[0] if (found := pattern.match(part)) else "" for part in split_parts(text)]

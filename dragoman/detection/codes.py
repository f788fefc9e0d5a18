"""Tells locale codes from other names, and spells them as each tool wants them."""

import re
from collections.abc import Iterable
from functools import cache

from babel import Locale, localedata

from dragoman.model.locales import hyphenated, language_of, same_locale

_CODE = re.compile(r"([a-z]{2,3})(?:[-_]([A-Za-z]{4}))?(?:[-_](?:[A-Za-z]{2}|[A-Z]{3}|\d{3}))?")
_WIDESPREAD = re.compile(
    "ar|bg|bn|ca|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|id|it|ja|ko|lt|lv|ms|nb|nl|no|pl|pt|ro"
    "|ru|sk|sl|sr|sv|th|tr|uk|vi|zh"
)

# These languages share their code with a common name for a chapter.
_WORDS = ("ca", "cs", "hr", "id", "it", "ms", "no")


@cache
def is_code(name: str) -> bool:
    found = _CODE.fullmatch(name)
    if found is None or not localedata.exists(found[1]):
        return False
    return found[2] is None or found[2].title() in Locale("en").scripts


def is_widespread(code: str) -> bool:
    """A folder `de` is German, whereas `os`, `ts` and `ml` are seldom named after a language."""
    return _WIDESPREAD.fullmatch(language_of(code)) is not None


def is_surely_language(name: str) -> bool:
    return is_code(name) and is_widespread(name) and name not in _WORDS


def as_code(value: str | None) -> str | None:
    return value if value and is_code(value) else None


def likely_source(codes: Iterable[str], declared: str | None) -> str | None:
    """The declared language if it is among them, or else the plainest English."""
    ordered = sorted(codes, key=lambda code: (len(code), code[-2:].upper() != "US", code))
    exact = (code for code in ordered if declared and same_locale(code, declared))
    akin = (code for code in ordered if declared and language_of(code) == language_of(declared))
    english = (code for code in ordered if language_of(code) == "en")
    return next(exact, None) or next(akin, None) or next(english, None)


def underscored(code: str) -> str:
    return hyphenated(code).replace("-", "_")


def lowercase(code: str) -> str:
    return hyphenated(code).lower()

"""Date patterns, whose letters are code: CLDR's, date-fns', Moment's, PHP's, Go's, strftime's."""

import re

from dragoman.formats.syntaxes.syntax import Syntax
from dragoman.model.units import Phrase

_LONGEST = 80
_QUOTED = re.compile(r"'[^']*+'|\[[^\[\]]*+\]")
_FIELD = re.compile(r"[Dd]o|jS|([yYMLdDEHhKkmsSaAzZxXFjlnigG])\1*+")
_GAPS = re.compile(r"[\s.,:/()T·–-]*")
# Rules out most sentences by their first word.
_START = re.compile(r"[yYMLdDEHhKkmsSaAzZxXFjlnigGo\s.,:/()T·–-]*+(?:['\[]|\Z)")
_LONG_FIELD = re.compile(r"MMM|LLL|yyyy|YYYY|EEE|ddd")
# Single letters are a pattern only in pairs that make sense: "Y-m-d" and "g:i", but not "Y/N".
_PAIRS = re.compile(
    r"(?=.*\b(?:MM?|[mFn])\b)(?=.*\b(?:dd?|DD?|[Dd]o|jS?|yy?|YY?)\b)|.*\b[HhgG]+[:.](?:mm|i)\b"
)
# Go spells a pattern as one particular moment. Translated, "January" would show in every month.
_GO_LAYOUT = re.compile(
    r"(?=.*(?:2006|15:04|\b0?3:04))"
    r"(?:Jan(?:uary)?|Mon(?:day)?|2006|15|_?0?[1-6]|PM|pm|MST|[-Z]07:?00|[\s.,:/()T-])++"
)
# Not `%Year%`, an escape in an address, or what printf has too.
_STRFTIME = re.compile(r"(?<![\w%])%[-_^]?[YB](?![\w$])|%[-_]?[HIdem][-/.: ]%[-_]?[MSYym](?!\w)")
_FOR_ONE_LANGUAGE = re.compile(r"%[-_^]?[aAbBp]|/")


class DatePattern(Syntax):
    def kept(self, text: str) -> list[str]:
        return [piece for piece in _QUOTED.split(text) if _FIELD.search(piece)]

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        if _letters(translation) != _letters(phrase.text):
            return "it changed the letters of the date pattern; translate only the quoted words"
        return None


DATE = DatePattern(
    "date", advice="A date pattern: keep its letters, and translate only the quoted words."
)


def is_date_pattern(text: str) -> bool:
    if len(text) > _LONGEST:
        return False
    if "0" in text and _GO_LAYOUT.fullmatch(text):
        return True
    if not _START.match(text):
        return False
    bare = _QUOTED.sub(" ", text) if "'" in text or "[" in text else text
    if not _GAPS.fullmatch(_FIELD.sub("", bare)):
        return False
    # Words such as "Add" and "Mild" are made of such letters too.
    words = (word for word in re.findall("[A-Za-z]+", bare) if not _FIELD.fullmatch(word))
    if any(not re.search("MM|HHmm", word) for word in words):
        return False
    return bool(_LONG_FIELD.search(bare) or _PAIRS.match(bare))


def shows_strftime(text: str) -> bool:
    return "%" in text and _STRFTIME.search(text) is not None


def has_local_order(strftime: str) -> bool:
    """Whether other languages would arrange it otherwise, as they would not `%Y-%m-%d`."""
    return _FOR_ONE_LANGUAGE.search(strftime) is not None


def _letters(text: str) -> list[str]:
    return sorted(re.findall(r"[A-Za-z]+|['\[\]]", _QUOTED.sub(" ", text)))

"""Texts that no library would refuse, but that cannot be what was meant."""

import re
import unicodedata

from dragoman.formats.syntaxes.placeholders import stray_printf_fault
from dragoman.formats.syntaxes.registry import syntaxes_in
from dragoman.formats.tags import TAG
from dragoman.model.units import Phrase

_BLANK = re.compile(r"[\s\u200b-\u200f\u2060\ufeff]*")
# "The <g1/>" may rightly become "<g1/>", but four words in a row do not vanish.
_SENTENCE = re.compile(r"\b(?:[^\W\d_]++ ){3}[^\W\d_]")


def typing_fault(phrase: Phrase, text: str) -> str | None:
    """For what a person has just typed."""
    has_placeholders = any(each.placeholder for each in syntaxes_in(phrase.syntax).values())
    stray = stray_printf_fault(phrase, text) if has_placeholders else None
    return wordless_fault(phrase, text) or stray


def wordless_fault(phrase: Phrase, translation: str) -> str | None:
    if _BLANK.fullmatch(translation):
        return "it is empty"
    if _is_wordless(translation) and _SENTENCE.search(TAG.sub("", phrase.text)):
        return "it has no words"
    return None


def _is_wordless(text: str) -> bool:
    """Whether it is all tags, punctuation and white space."""
    return all(unicodedata.category(character)[0] in "PZC" for character in TAG.sub("", text))

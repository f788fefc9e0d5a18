"""Finds what must not change in a phrase, for translators that cannot be told in words."""

import re

from dragoman.formats.tags import TAG
from dragoman.model.units import Phrase


def split_protected(phrase: Phrase, *patterns: str) -> list[str]:
    """The phrase in pieces: prose at even indexes, a tag or placeholder at odd ones.

    Whatever matches one of the `patterns` is protected too.
    """
    placeholders = sorted(filter(None, set(phrase.placeholders)), key=len, reverse=True)
    protected = re.compile("|".join([*map(re.escape, placeholders), TAG.pattern, *patterns]))
    pieces, position = [], 0
    for match in protected.finditer(phrase.text):
        pieces += [phrase.text[position : match.start()], match[0]]
        position = match.end()
    return [*pieces, phrase.text[position:]]

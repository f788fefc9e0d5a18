"""Finds the sentences of a person's text that are still in its source's language.

Translation platforms fill those in one by one. Links, quotation marks and typing errors then drift
apart, so they are told by their words.
"""

import re
from collections.abc import Iterator
from itertools import filterfalse

from dragoman.formats.text import Edit, splice
from dragoman.model.items import Item
from dragoman.model.records import UNKNOWN_SOURCE
from dragoman.state.copies import is_source_sentence
from dragoman.state.item_state import UnitState

# Titles, labels and quotations often stay as they are, and so do code and addresses.
_SET_OFF = re.compile(
    r"`[^`]*+`|\[[^\[\]]*+\](?:\([^()]*+\))?|\*++[^*\n]++\*++|<(a|b|i|em|strong|q)\b[^<>]*+>[^<]*+"
    r"|<[^<>]*+>|\{[^{}]*+\}|https?://[!-~]++"
    r"""|"[^"]*+"|(?<!\w)'[^']*+'(?!\w)|[“„«「‘][^“”„«»「」‘’]*+[”“»」’]"""
)
_SENTENCE_END = re.compile(r"[.!?]\s++|[。！？]\s*+|\n\s*?\n")
_MARK = re.compile(r"""[.!?。！？\n`\[*<"'“„«「‘]""")
_WORD = re.compile(r"[^\W\d_]++")
# One word in so many may have another ending than the source's.
_WORDS_PER_SLIP, _STEM = 6, 4


def has_source_sentence(item: Item, source: str, text: str) -> bool:
    return _may_have_one(source, text) and any(_find(item, source, text))


def translated_part(item: Item, unit: UnitState, text: str) -> str:
    """Of the unit's old text. A model that is told to keep a person's words would keep the rest."""
    found = _find(item, unit.source, text) if unit.written_for == UNKNOWN_SOURCE else ()
    cuts = [Edit(start, end, "") for start, end in found]
    return splice(text, cuts).strip() if cuts else text


def _may_have_one(source: str, text: str) -> bool:
    """Every value of a catalog is asked about, and nearly all are ruled out by this."""
    words, shared = text.split(), set(source.split())
    if _MARK.search(text.rstrip(".!?")):
        return not source.isascii() or len(shared.intersection(words)) > 1
    # It is one sentence, and its words are not set off.
    for word in filterfalse(shared.__contains__, words):
        if word.isalpha() and word[:_STEM].lower() not in source.lower():
            return False
    return True


def _find(item: Item, source: str, text: str) -> Iterator[tuple[int, int]]:
    plain = _SET_OFF.sub(lambda found: "·" * len(found[0]), text)
    start, known = 0, _words_of(source)
    for end in (*(found.end() for found in _SENTENCE_END.finditer(plain)), len(plain)):
        sentence = plain[start:end]
        if _has_only(known, sentence) and is_source_sentence(item, sentence):
            yield start, end
        start = end


def _has_only(known: frozenset[str], sentence: str) -> bool:
    words = _WORD.findall(sentence.lower())
    others = [word for word in words if word not in known]
    if len(others) * _WORDS_PER_SLIP > len(words):
        return False
    return all(len(word) >= _STEM and word[:_STEM] in known for word in others)


def _words_of(source: str) -> frozenset[str]:
    """With their stems."""
    words = _WORD.findall(source.lower())
    return frozenset([*words, *(word[:_STEM] for word in words)])

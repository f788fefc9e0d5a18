"""For each phrase of a long block, the part of the block's earlier translation that goes with it.

A table in HTML is one block of hundreds of phrases. All of its translation beside each of them
would cost the square of its size.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from dragoman.formats.document import Document
from dragoman.formats.registry import open_document
from dragoman.formats.tags import TAG
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.units import Unit
from dragoman.state.alignment import in_order

# In characters, of the copies beyond the first.
_MOST_REPEATED = 4000
_MOST_CANDIDATES = 5
_WORD = re.compile(r"\w{3,}|\d+")


class _Passage(NamedTuple):
    text: str
    # Tells running text from an image's `alt`, say.
    note: str
    # What a translation may share with its source: addresses, names and numbers.
    clues: set[str]


def is_too_long_to_repeat(unit: Unit, translation: str) -> bool:
    return (len(unit.phrases) - 1) * len(translation) > _MOST_REPEATED


def earlier_phrases(item: Item, source: Document, unit: Unit, translation: str) -> list[str]:
    """Empty for a phrase that is new. Where that is not certain, it gets several, a line each."""
    ours, theirs = list(_passages(source, unit)), _earlier_passages(item, translation)
    found = [""] * len(ours)
    for note in {passage.note for passage in ours}:
        places = [index for index, passage in enumerate(ours) if passage.note == note]
        alike = [passage for passage in theirs if passage.note == note]
        for place, near in zip(places, _candidates([ours[i] for i in places], alike), strict=True):
            found[place] = "\n".join(dict.fromkeys(alike[index].text for index in near))
    return found


def _earlier_passages(item: Item, translation: str) -> list[_Passage]:
    try:
        document = open_document(item, item.target, translation.encode())
    except FileError:
        # In MDX, a block may open a tag that another closes.
        return [_passage(line.strip(), "") for line in translation.split("\n") if line.strip()]
    units = filter(None, (block.unit for block in document.blocks))
    return [passage for unit in units for passage in _passages(document, unit)]


def _passages(document: Document, unit: Unit) -> Iterator[_Passage]:
    # A part of a block has no key.
    markups = document.markup(unit) if unit.key else [{}] * len(unit.phrases)
    for phrase, markup in zip(unit.phrases, markups, strict=True):
        yield _passage(phrase.text, phrase.note, *markup.values())


def _passage(text: str, note: str, *markup: str) -> _Passage:
    return _Passage(text, note, {*_WORD.findall(TAG.sub(" ", text)), *markup})


def _candidates(ours: Sequence[_Passage], theirs: Sequence[_Passage]) -> Iterator[range]:
    """For each of ours. Between two sure pairs, any may have been added or removed."""
    mine, others = _sole_holders(ours), _sole_holders(theirs)
    sure = in_order({(mine[clue], others[clue]) for clue in mine.keys() & others.keys()})
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *sure, (len(ours), len(theirs))]):
        if i >= 0:
            yield range(j, j + 1)
        surplus = (next_j - j) - (next_i - i)
        for step in range(1, next_i - i):
            likely = j + round(step * (next_j - j) / (next_i - i))
            first = max(j + 1, j + step + min(surplus, 0), likely - _MOST_CANDIDATES // 2)
            yield range(first, min(next_j, j + step + max(surplus, 0) + 1))[:_MOST_CANDIDATES]


def _sole_holders(passages: Sequence[_Passage]) -> dict[str, int]:
    holders = defaultdict(list)
    for index, passage in enumerate(passages):
        for clue in passage.clues:
            holders[clue].append(index)
    return {clue: indexes[0] for clue, indexes in holders.items() if len(indexes) == 1}

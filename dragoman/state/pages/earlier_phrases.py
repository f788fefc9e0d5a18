"""For each phrase of a block, the part of the block's earlier translation that goes with it.

Shown what stands around a phrase, such as `title:` or a link's address, a model would repeat that
as text. And a table in HTML is one block of hundreds of phrases: all of its translation beside
each of them would cost the square of its size.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from dragoman.formats.document import Document
from dragoman.formats.registry import open_document
from dragoman.formats.tags import TAG, renumbered
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.units import Unit
from dragoman.state.alignment import in_order
from dragoman.state.pages.own_markup import without_anchors
from dragoman.state.pages.rows import Cell, is_running_text
from dragoman.state.pages.state import PageState

# In characters, of the copies beyond the first.
_MOST_REPEATED = 4000
_MOST_CANDIDATES = 5
_WORD = re.compile(r"\w{3,}|\d+")


class _Passage(NamedTuple):
    text: str
    # Tells running text from an image's `alt`, say.
    note: str
    markup: Mapping[int, str]
    # What a translation may share with its source: addresses, names and numbers.
    clues: set[str]


def is_too_long_to_repeat(unit: Unit, text: str) -> bool:
    return (len(unit.phrases) - 1) * len(text) > _MOST_REPEATED


def is_one_phrase(document: Document, source: Cell) -> bool:
    """Whether a model gets all of the block as one string, with tags for all of its markup."""
    unit, text = source.block.unit, without_anchors(source.block.content).rstrip()
    if not (unit and len(unit.phrases) == 1 and is_running_text(source)):
        return False
    phrase, spans = unit.phrases[0].text, [(one.start, one.end) for one in document.inlines(text)]
    has_lead = any(start == 0 for start, _ in spans) and not phrase.startswith("<g")
    has_tail = any(end == len(text) for _, end in spans) and not phrase.endswith(">")
    return not (has_lead or has_tail or (0, len(text)) in spans)


def earlier_phrases(item: Item, state: PageState, unit: Unit, old: Cell | str) -> list[str]:
    """Empty for a phrase that is new. Where that is not certain, it gets several, a line each."""
    ours = list(_passages(state.source.document, unit))
    if isinstance(old, str):
        theirs = _earlier_passages(item, old)
    else:
        theirs = list(_passages(state.target.document, old.block.unit)) if old.block.unit else []
    found = [""] * len(ours)
    for note in {passage.note for passage in ours}:
        places = [index for index, passage in enumerate(ours) if passage.note == note]
        alike = [passage for passage in theirs if passage.note == note]
        alike = theirs if len(ours) == len(theirs) == 1 else alike
        for place, near in zip(places, _candidates([ours[i] for i in places], alike), strict=True):
            texts = (_with_tags_of(ours[place], alike[index]) for index in near)
            found[place] = "\n".join(dict.fromkeys(texts))
    return found


def _with_tags_of(ours: _Passage, theirs: _Passage) -> str:
    """Tags are numbered by their order, which a translation may have changed."""
    free = defaultdict[str, deque[int]](deque)
    for number, markup in ours.markup.items():
        free[markup].append(number)
    numbers = {old: free[markup].popleft() for old, markup in theirs.markup.items() if free[markup]}
    shared = TAG.sub(lambda tag: tag[0] if int(tag["number"]) in numbers else "", theirs.text)
    return renumbered(shared, numbers)


def _earlier_passages(item: Item, translation: str) -> list[_Passage]:
    try:
        document = open_document(item, item.target, translation.encode())
    except FileError:
        # In MDX, a block may open a tag that another closes.
        return [_passage(line.strip(), "", {}) for line in translation.split("\n") if line.strip()]
    units = filter(None, (block.unit for block in document.blocks))
    return [passage for unit in units for passage in _passages(document, unit)]


def _passages(document: Document, unit: Unit) -> Iterator[_Passage]:
    # A part of a block has no key.
    markups = document.markup(unit) if unit.key else [{}] * len(unit.phrases)
    for phrase, markup in zip(unit.phrases, markups, strict=True):
        yield _passage(phrase.text, phrase.note, markup)


def _passage(text: str, note: str, markup: Mapping[int, str]) -> _Passage:
    return _Passage(text, note, markup, {*_WORD.findall(TAG.sub(" ", text)), *markup.values()})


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

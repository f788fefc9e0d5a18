"""Finds where a run of translated elements lies within the longer run of their source."""

import re
from collections.abc import Sequence
from math import inf, log
from typing import NamedTuple

from dragoman.formats.syntaxes.registry import guess_placeholders
from dragoman.formats.trees.nodes import Node

# Beyond so many pairs to weigh, the first places that fit are taken.
_MOST_PAIRS = 20_000
# An element is more often added at the end than elsewhere.
_COST_OF_GAP = 0.3
_SIGN = re.compile(r"[?!:()<\n]|\.\Z")
_SAME_SIGNS = str.maketrans("？！：（）。؟", "?!:().?")


class Place(NamedTuple):
    at: int
    is_sure: bool


class _Looks(NamedTuple):
    length: int
    signs: set[str]
    # Names and borrowed words read alike in both languages.
    trigrams: set[str]


def embedding(ours: Sequence[object], theirs: Sequence[object]) -> list[range] | None:
    """For each of theirs, the places of an equal one that leave room for the others, in order."""
    earliest, latest = _earliest(ours, theirs), _earliest(ours[::-1], theirs[::-1])
    if len(earliest) < len(theirs):
        return None
    ends = (len(ours) - at for at in reversed(latest))
    return [range(start, end) for start, end in zip(earliest, ends, strict=True)]


def likely_places(ours: Sequence[Node], theirs: Sequence[Node]) -> list[Place] | None:
    """Fields and placeholders rule places out. Among the rest, lengths and letters only guess."""
    for kind_of in (_kind, _fields):
        kinds = [*map(kind_of, ours)], [*map(kind_of, theirs)]
        if (spans := embedding(*kinds)) is None:
            continue
        places = [span.start for span in spans]
        if len(theirs) < sum(map(len, spans)) <= _MOST_PAIRS:
            options = [[at for at in s if kinds[0][at] == kinds[0][s.start]] for s in spans]
            places = _cheapest([*map(_looks, ours)], [*map(_looks, theirs)], options)
        return [Place(at, len(span) == 1) for at, span in zip(places, spans, strict=True)]
    return None


def _fields(element: Node) -> object:
    """A list within a list may lack elements too."""
    return frozenset(key if isinstance(key, str) else 0 for key in element.members)


def _kind(element: Node) -> object:
    # Of a list within it, the translation may lack the part that has a placeholder.
    texts = [node.value for path, node in element.texts() if int not in map(type, path)]
    placeholders = frozenset(each for text in texts for each in guess_placeholders(text))
    return _fields(element), placeholders, any(map(str.isalpha, "".join(texts)))


def _earliest(ours: Sequence[object], theirs: Sequence[object]) -> list[int]:
    remaining = iter(enumerate(ours))
    places = (next((at for at, one in remaining if one == own), None) for own in theirs)
    return [place for place in places if place is not None]


def _looks(element: Node) -> _Looks:
    text = " ".join(node.value for _, node in element.texts()).translate(_SAME_SIGNS).lower()
    trigrams = {text[at : at + 3] for at in range(max(len(text) - 2, 1))}
    return _Looks(len(text) + 4, set(_SIGN.findall(text)), trigrams)


def _cheapest(
    ours: Sequence[_Looks], theirs: Sequence[_Looks], options: Sequence[Sequence[int]]
) -> list[int]:
    growth = sum(one.length for one in theirs) / len(theirs)
    growth /= sum(one.length for one in ours) / len(ours)
    # For each element and place: the least cost up to there, and the place of the one before.
    rows: list[dict[int, tuple[float, int]]] = [{-1: (0.0, -1)}]
    for own, places in zip(theirs, options, strict=True):
        above, row, least = rows[-1], {}, (inf, -1)
        waiting = [*reversed(above)]
        for at in places:
            while waiting and waiting[-1] < at:
                before = waiting.pop()
                least = min(least, (above[before][0] + _COST_OF_GAP, before))
            cost, before = min(least, (above[at - 1][0], at - 1) if at - 1 in above else least)
            row[at] = cost + _cost(ours[at], own, growth), before
        rows.append(row)
    found = [min(rows[-1], key=rows[-1].__getitem__)]
    for row in rows[:1:-1]:
        found.append(row[found[-1]][1])
    return found[::-1]


def _cost(source: _Looks, text: _Looks, growth: float) -> float:
    shared = len(source.trigrams & text.trigrams) / min(len(source.trigrams), len(text.trigrams))
    stretch = abs(log(text.length / source.length / growth))
    return 2 * stretch + len(source.signs ^ text.signs) - 3 * shared

"""Pairs rows of a source with their translations by structure alone, where that is sure."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from dragoman.state.alignment import HEADING, Pair, in_order, unique_pairs
from dragoman.state.pages.rows import Row


@dataclass
class Pairing:
    pairs: list[tuple[Row, Row]] = field(default_factory=list)
    # Target rows that may translate one of several source rows, or none.
    doubtful: list[Row] = field(default_factory=list)


def pair_rows(sources: Sequence[Row], targets: Sequence[Row]) -> Pairing:
    """Landmarks first, then headings, then the kinds of what lies between them."""
    pairing = _pair(sources, targets, (_shared_landmarks, _same_headings))
    if pairing.doubtful and _kinds(sources) == _kinds(targets):
        return Pairing(list(zip(sources, targets, strict=True)))
    return pairing


_Finder = Callable[[Sequence[Row], Sequence[Row]], list[Pair]]


def _pair(sources: Sequence[Row], targets: Sequence[Row], finders: Sequence[_Finder]) -> Pairing:
    if not sources or not targets:
        return Pairing()
    if not finders:
        return _by_kind(sources, targets)
    anchors = finders[0](sources, targets)
    pairing = Pairing([(sources[i], targets[j]) for i, j in anchors])
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *anchors, (len(sources), len(targets))]):
        between = _pair(sources[i + 1 : next_i], targets[j + 1 : next_j], finders[1:])
        pairing.pairs += between.pairs
        pairing.doubtful += between.doubtful
    return pairing


def _shared_landmarks(sources: Sequence[Row], targets: Sequence[Row]) -> list[Pair]:
    ours, theirs = ([_landmarks(row) for row in rows] for rows in (sources, targets))
    return in_order((i, j) for i, j in unique_pairs(ours, theirs) if any(ours[i][1:]))


def _landmarks(row: Row) -> tuple[str, ...]:
    kept = (cell.block.landmarks if cell.block.unit else cell.block.content for cell in row.cells)
    return row.kind, *kept


def _same_headings(sources: Sequence[Row], targets: Sequence[Row]) -> list[Pair]:
    ours, theirs = _headings(sources), _headings(targets)
    pairs = _only_match([sources[i].kind for i in ours], [targets[j].kind for j in theirs])
    pairs = pairs or _only_match(_sections(sources, ours), _sections(targets, theirs))
    return [(ours[i], theirs[j]) for i, j in pairs]


def _sections(rows: Sequence[Row], headings: list[int]) -> list[Hashable]:
    return [tuple(_kinds(rows[start:end])) for start, end in pairwise([*headings, len(rows)])]


def _headings(rows: Sequence[Row]) -> list[int]:
    return [index for index, row in enumerate(rows) if row.family == HEADING]


def _by_kind(sources: Sequence[Row], targets: Sequence[Row]) -> Pairing:
    # Where only the source has a further heading, the whole section below it is what is missing.
    before_heading = sources[: next(iter(_headings(sources)), len(sources))]
    if _kinds(before_heading) == _kinds(targets):
        return Pairing(list(zip(before_heading, targets, strict=True)))
    for describe in (_kinds, _kinds_and_landmarks, _families):
        if pairs := _only_match(describe(sources), describe(targets)):
            return Pairing([(sources[i], targets[j]) for i, j in pairs])
    families = set(_families(sources))
    return Pairing(doubtful=[row for row in targets if row.family in families])


def _kinds(rows: Sequence[Row]) -> list[Hashable]:
    return [row.kind for row in rows]


def _kinds_and_landmarks(rows: Sequence[Row]) -> list[Hashable]:
    return [(row.kind, any(cell.block.landmarks for cell in row.cells)) for row in rows]


def _families(rows: Sequence[Row]) -> list[Hashable]:
    return [row.family for row in rows]


def _only_match(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> list[Pair]:
    """Where the shorter one's elements lie in the longer, if there is just one way for them to."""
    if len(ours) > len(theirs):
        return [(i, j) for j, i in _only_match(theirs, ours)]
    earliest = _earliest(ours, theirs)
    latest = [len(theirs) - 1 - index for index in _earliest(ours[::-1], theirs[::-1])][::-1]
    return list(enumerate(earliest)) if len(earliest) == len(ours) and earliest == latest else []


def _earliest(part: Sequence[Hashable], whole: Sequence[Hashable]) -> list[int]:
    places: list[int] = []
    for index, element in enumerate(whole):
        if len(places) < len(part) and element == part[len(places)]:
            places.append(index)
    return places

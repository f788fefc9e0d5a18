"""Finds the source's element for each of a translated list, where positions would mislead.

An address, id, name or number that only one element has on each side tells the two for a pair.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from dragoman.formats.trees.nodes import KeyPath, Node, NodeKind

_LOCALE_FOLDER = re.compile(r"\A(https?://[^/]++)?/[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?=/)")
# Not that of a placeholder, such as `{0}` or `%1$d`.
_NUMBER = re.compile(r"(?<![\w%{$<])[0-9]++(?![}$>])", re.ASCII)


class Counterparts:
    """Of one list and all that it holds."""

    def __init__(self, path: KeyPath, source: Node, target: Node) -> None:
        # For each of the target's leaves that belongs elsewhere, its path in the source.
        self.paths: dict[KeyPath, KeyPath] = {}
        # The first element that is not at its counterpart's position.
        self.first: Node | None = None
        # Whether the target only lacks some elements, and has none of its own or out of order.
        self.has_only_gaps = True
        self._pair(path, source, path, target)

    def _pair(self, wanted: KeyPath, source: Node, held: KeyPath, target: Node) -> None:
        if not target.members and wanted != held:
            self.paths[held] = wanted
        places = self._places(source, target)
        for key, member in target.members.items():
            if counterpart := source.members.get(place := places.get(key, key)):
                self._pair((*wanted, place), counterpart, (*held, key), member)
            elif wanted != held:
                self.has_only_gaps = False

    def _places(self, source: Node, target: Node) -> dict[str | int, int]:
        if not (source.kind is target.kind is NodeKind.LIST):
            return {}
        ours, theirs = [*source.members.values()], [*target.members.values()]
        sure = _by_landmarks(ours, theirs)
        if all(held == wanted for held, wanted in sure.items()):
            return {}
        places = dict(sure)
        bounds = [(-1, -1), *sure.items(), (len(theirs), len(ours))]
        for (held, wanted), (next_held, next_wanted) in pairwise(bounds):
            found = _by_fields(ours[wanted + 1 : next_wanted], theirs[held + 1 : next_held])
            self.has_only_gaps &= found is not None and wanted < next_wanted
            places |= {held + 1 + at: wanted + 1 + to for at, to in enumerate(found or ())}
        self.first = self.first or theirs[min(at for at, to in places.items() if at != to)]
        return {at: places.get(at, len(ours)) for at in range(len(theirs))}


def _by_landmarks(ours: Sequence[Node], theirs: Sequence[Node]) -> dict[int, int]:
    """In the target's order."""
    wanted, held = _landmarks(ours), _landmarks(theirs)
    votes = Counter((at, wanted[mark]) for mark, at in held.items() if mark in wanted)
    pairs: dict[int, int] = {}
    taken = set()
    for at, to in sorted(votes, key=lambda pair: (-votes[pair], pair[0] != pair[1])):
        if at not in pairs and to not in taken:
            pairs[at] = to
            taken.add(to)
    return dict(sorted(pairs.items()))


def _landmarks(elements: Sequence[Node]) -> dict[tuple[str | int, str], int]:
    marks = [set(_marks(element)) for element in elements]
    counts = Counter(mark for own in marks for mark in own)
    return {mark: at for at, own in enumerate(marks) for mark in own if counts[mark] == 1}


def _marks(element: Node) -> Iterator[tuple[str | int, str]]:
    for path, node in element.texts():
        yield from (("", number) for number in _NUMBER.findall(node.value))
        # In a list of plain texts, one language's word may be another element's in the other.
        if path and isinstance(path[-1], str):
            yield path[-1], _LOCALE_FOLDER.sub(r"\1", node.value)


def _by_fields(ours: Sequence[Node], theirs: Sequence[Node]) -> Sequence[int] | None:
    """The places of elements between two pairs. None unless there is just one way."""
    if len(ours) == len(theirs):
        return range(len(ours))
    earliest, latest = _earliest(ours, theirs), _earliest(ours[::-1], theirs[::-1])
    is_sure = len(earliest) == len(theirs) and earliest == [len(ours) - 1 - n for n in latest[::-1]]
    return earliest if is_sure else None


def _earliest(ours: Sequence[Node], theirs: Sequence[Node]) -> list[int]:
    remaining = iter(enumerate(ours))
    places = (
        next((at for at, one in remaining if one.members.keys() == own.members.keys()), None)
        for own in theirs
    )
    return [place for place in places if place is not None]

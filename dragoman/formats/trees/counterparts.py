"""Finds the source's element for each of a translated list, where positions would mislead.

An address, id, name or number that only one element has on each side tells the two for a pair.
So does a record of the source that a text was written for.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from dragoman.formats.catalog import Origin, Shift
from dragoman.formats.trees.gaps import Place, embedding, likely_places
from dragoman.formats.trees.nodes import KeyPath, Node, NodeKind
from dragoman.model.records import unit_digest

_LOCALE_FOLDER = re.compile(r"\A(https?://[^/]++)?/[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?=/)")
# Not that of a placeholder, such as `{0}` or `%1$d`.
_NUMBER = re.compile(r"(?<![\w%{$<])[0-9]++(?![}$>])", re.ASCII)
# For each element, those of the sources of its texts.
_Digests = Sequence[Sequence[str]]


class Counterparts:
    """Of one list and all that it holds."""

    def __init__(
        self, path: KeyPath, source: Node, target: Node, origin_of: Callable[[KeyPath], Origin]
    ) -> None:
        self._origin_of = origin_of
        # For each of the target's leaves that belongs elsewhere, its path in the source.
        self.paths: dict[KeyPath, KeyPath] = {}
        # The target's texts whose place is only the likeliest.
        self.guessed: set[KeyPath] = set()
        # The first element that is not, or not surely, at its counterpart's position.
        self.first: Node | None = None
        # Whether the target only lacks some elements, and has none of its own or out of order.
        self.has_only_gaps = True
        self._pair(path, source, path, target)

    def shift(self, name: str, line: int, key_of: Callable[[KeyPath], str]) -> Shift:
        keys = {key_of(at): key_of(to) for at, to in self.paths.items()}
        return Shift(name, line, keys, self.has_only_gaps, [*map(key_of, self.guessed)])

    def _pair(self, wanted: KeyPath, source: Node, held: KeyPath, target: Node) -> None:
        if not target.members and wanted != held:
            self.paths[held] = wanted
        places = self._places(source, held, target)
        for key, member in target.members.items():
            if counterpart := source.members.get(place := places.get(key, key)):
                self._pair((*wanted, place), counterpart, (*held, key), member)
            elif wanted != held:
                self.has_only_gaps = False

    def _places(self, source: Node, path: KeyPath, target: Node) -> dict[str | int, int]:
        if not (source.kind is target.kind is NodeKind.LIST):
            return {}
        ours, theirs = [*source.members.values()], [*target.members.values()]
        recalled = self._recalled(ours, path, theirs) if len(theirs) < len(ours) else None
        sure = recalled or _by_landmarks(ours, theirs)
        if recalled is None and all(held == wanted for held, wanted in sure.items()):
            return {}
        places, unsure, is_whole = dict(sure), [], True
        bounds = [(-1, -1), *sure.items(), (len(theirs), len(ours))]
        for (held, wanted), (next_held, next_wanted) in pairwise(bounds):
            runs = ours[wanted + 1 : next_wanted], theirs[held + 1 : next_held]
            found = _by_fields(*runs) or (None if recalled is None else likely_places(*runs))
            is_whole &= (found is not None or not runs[1]) and wanted < next_wanted
            for at, (to, is_sure) in enumerate(found or (), held + 1):
                places[at] = wanted + 1 + to
                unsure += [] if is_sure else [at]
        moved = [at for at, to in places.items() if at != to]
        if not is_whole and not moved:
            # Its elements have other fields than the source's, and nothing speaks for other places.
            places |= {at: at for at in range(len(theirs)) if at not in places}
            unsure, is_whole = [at for at in places if at not in sure], True
        self.has_only_gaps &= is_whole
        self.guessed.update(text for at in unsure for text, _ in theirs[at].texts((*path, at)))
        if moved or unsure:
            self.first = self.first or theirs[min([*moved, *unsure])]
        return {at: places.get(at, len(ours)) for at in range(len(theirs))}

    def _recalled(
        self, ours: Sequence[Node], path: KeyPath, theirs: Sequence[Node]
    ) -> dict[int, int] | None:
        """The sure pairs of a short list. None if it is known how all its texts came to be."""
        origins = [
            [self._origin_of(text) for text, _ in one.texts((*path, at))]
            for at, one in enumerate(theirs)
        ]
        if all(origin.is_recorded for own in origins for origin in own):
            return None
        wanted = [[unit_digest(text.value) for _, text in one.texts()] for one in ours]
        held = [[origin.source for origin in own if origin.source] for own in origins]
        pairs = _by_landmarks(ours, theirs, wanted, held)
        is_in_order = all(one < other for one, other in pairwise(pairs.values()))
        return pairs if is_in_order else None


def _by_landmarks(
    ours: Sequence[Node],
    theirs: Sequence[Node],
    our_sources: _Digests = (),
    their_sources: _Digests = (),
) -> dict[int, int]:
    """In the target's order."""
    wanted, held = _landmarks(ours, our_sources), _landmarks(theirs, their_sources)
    votes = Counter((at, wanted[mark]) for mark, at in held.items() if mark in wanted)
    pairs: dict[int, int] = {}
    taken = set()
    for at, to in sorted(votes, key=lambda pair: (-votes[pair], pair[0] != pair[1])):
        if at not in pairs and to not in taken:
            pairs[at] = to
            taken.add(to)
    return dict(sorted(pairs.items()))


def _landmarks(elements: Sequence[Node], sources: _Digests) -> dict[tuple[str | int, str], int]:
    marks = [set(_marks(element)) for element in elements]
    for own, digests in zip(marks, sources, strict=False):
        own.update((0, digest) for digest in digests)
    counts = Counter(mark for own in marks for mark in own)
    return {mark: at for at, own in enumerate(marks) for mark in own if counts[mark] == 1}


def _marks(element: Node) -> Iterator[tuple[str | int, str]]:
    for path, node in element.texts():
        yield from (("", number) for number in _NUMBER.findall(node.value))
        # In a list of plain texts, one language's word may be another element's in the other.
        if path and isinstance(path[-1], str):
            yield path[-1], _LOCALE_FOLDER.sub(r"\1", node.value)


def _by_fields(ours: Sequence[Node], theirs: Sequence[Node]) -> list[Place] | None:
    """The places of elements between two pairs. None unless there is just one way."""
    if len(ours) == len(theirs):
        return [Place(at, True) for at in range(len(ours))]
    spans = embedding([one.members.keys() for one in ours], [one.members.keys() for one in theirs])
    is_sure = spans and all(len(span) == 1 for span in spans)
    return [Place(span.start, True) for span in spans or ()] if is_sure else None

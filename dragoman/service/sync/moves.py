"""Recognises a catalog at a new path, so that its keys keep their drafts and history."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple


class Traits(NamedTuple):
    path: str
    # Digests of the source's content, and of the names of its keys.
    fingerprint: str
    shape: str
    # The paths of its translations, which stay when another language becomes the source.
    targets: frozenset[str] = frozenset()


_Likeness = Callable[[Traits], Collection[str]]
# The surest comes first.
_LIKENESSES: tuple[_Likeness, ...] = (
    lambda catalog: [catalog.fingerprint],
    lambda catalog: [catalog.path, *catalog.targets],
    lambda catalog: [catalog.shape],
    lambda catalog: [PurePosixPath(catalog.path).name],
)


def find_moves(left: Iterable[Traits], arrived: Iterable[Traits]) -> dict[str, str]:
    """New paths by old ones. Where several catalogs are alike, nothing is guessed."""
    left, arrived = set(left), set(arrived)
    moves = {}
    for likeness in _LIKENESSES:
        old, new = _distinct(left, likeness), _distinct(arrived, likeness)
        for trait in sorted(old.keys() & new.keys()):
            if old[trait] in left and new[trait] in arrived:
                moves[old[trait].path] = new[trait].path
                left.remove(old[trait])
                arrived.remove(new[trait])
    return moves


def _distinct(catalogs: Iterable[Traits], likeness: _Likeness) -> dict[str, Traits]:
    """By trait, those that share it with no other."""
    groups = defaultdict(list)
    for catalog in catalogs:
        for trait in set(likeness(catalog)):
            groups[trait].append(catalog)
    return {trait: group[0] for trait, group in groups.items() if len(group) == 1}

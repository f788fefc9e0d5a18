"""Finds the targets that their lockfiles do not describe."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from dragoman.formats.file_digests import target_file_digest
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.repository.tree import Tree
from dragoman.state.lockfile import has_undated_text, read_summary


class Place(NamedTuple):
    """Where an item's files are today. They differ from its own paths while a move is pending."""

    item: Item
    target: str
    lockfile: str
    # The item under the names that it had, if it has yet to move.
    former: Item | None = None


def place_of(tree: Tree, item: Item, moved_from: str | None = None) -> Place:
    if moved_from is None:
        return Place(item, item.target, item.lockfile)
    former = replace(item, target=moved_from)
    summary, _ = read_summary(former.lockfile, tree.read(former.lockfile) or b"")
    target = item.target if tree.read(item.target) else moved_from
    return Place(item, target, former.lockfile, replace(former, source=summary.source))


def unrecorded_places(
    tree: Tree, items: Iterable[Item], moves: Mapping[str, str]
) -> Iterator[Place]:
    """`moves` has, by item id, the target that a translation has yet to move from."""
    for item in items:
        with suppress(FileError):
            place = place_of(tree, item, moves.get(item.id))
            target = tree.read(place.target)
            lock = tree.read(place.lockfile) or b""
            summary, is_damaged = read_summary(place.lockfile, lock)
            is_unsure = is_damaged or has_undated_text(lock)
            if target and (is_unsure or summary.target_digest != target_file_digest(item, target)):
                yield place

"""Merges the items whose files do not lie at the same paths on both branches and at their fork.

A source, its target and its lockfile can each move alone, on either branch, and more than once. So
each side's files are first brought to that side's own names for them, and then to today's.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from dragoman.model.failures import FileError
from dragoman.model.items import Item, lockfile_of
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.service.publishing.forks import Fork
from dragoman.service.publishing.moves import (
    at_new_paths,
    first_pairs,
    moved_items,
    with_targets_moved,
)
from dragoman.service.publishing.past_edits import (
    config_of,
    past_sources_at,
    record_past_edits,
    record_renames,
    record_reviews,
)
from dragoman.service.publishing.sides import Sides, files_of
from dragoman.state.merging import merge_item, overruled_texts
from dragoman.state.moves import moved_from


@dataclass(frozen=True)
class _Side:
    tree: CommitTree
    # The targets that translations have yet to move from.
    origins: Mapping[Item, str]

    @classmethod
    def of(cls, tree: CommitTree, items: Sequence[Item]) -> "_Side":
        new = [item for item in items if not tree.entry(item.lockfile)]
        found = moved_from(tree, config_of(items), new)
        return cls(tree, {item: found[item.id] for item in new if item.id in found})

    @cached_property
    def moved(self) -> CommitTree:
        return with_targets_moved(self.tree, self.origins)

    def paths(self, item: Item) -> set[str]:
        origin = self.origins.get(item)
        return {*files_of(item), *((origin, lockfile_of(origin)) if origin else ())}


def merge_moved(
    history: History, fork: Fork, source: str, sides: Sides, items_of: Callable[[str], list[Item]]
) -> tuple[Sides, CommitTree, dict[str, list[str]]]:
    """Gives the sides without them, the default branch with them, and what is overruled."""
    start = fork.start or fork.tip
    before, items, pending = items_of(start), items_of(source), sides.pending()
    theirs = _Side.of(record_renames(history, start, sides.theirs, before, before), before)
    touched = [old for old in before if not pending.isdisjoint(theirs.paths(old))]
    now = _Side.of(sides.corrected, items)
    touched = _unsettled(sides, touched, theirs, now, items)
    if not touched:
        return sides, sides.corrected, {}
    base = _Side.of(
        record_past_edits(history, start, sides.base, before, touched, fork=fork), before
    )
    theirs = _Side(record_reviews(history, fork, theirs.tree, before, touched), theirs.origins)

    ours, settled, overruled = now.tree, set[str](), dict[str, list[str]]()
    claimed, past_sources = {item.lockfile for item in items}, past_sources_at(history, source)
    for old, item in _successors(touched, items, base, now, theirs).items():
        paths = base.paths(old) | theirs.paths(old) | now.paths(item)
        is_in_place = item.is_in_source or paths == set(files_of(item))
        if is_in_place and old.source == item.source:
            continue
        shared, proposed = (at_new_paths(side.moved, old, item) for side in (base, theirs))
        own = with_targets_moved(ours, {item: now.origins[item]} if item in now.origins else {})
        lock = own.entry(item.lockfile) or own.entry(old.lockfile)
        is_as_it_was = sides.ours.entry(item.target) == shared.entry(item.target)
        if is_as_it_was and sides.ours_kept(item.lockfile):
            # Only the target went, and by now another may lie beside the lockfile that it left.
            lock = shared.entry(item.lockfile) or lock
        vacated = {} if old.lockfile in claimed else {old.lockfile: None}
        own = own.with_entries({**vacated, item.lockfile: lock})
        # Otherwise it stays under its old name, where a session reports it as left over.
        with suppress(FileError):
            ours = own.with_changes(merge_item(item, shared, own, proposed, past_sources))
            settled |= base.paths(old) | theirs.paths(old)
            if texts := overruled_texts(item, shared, own, proposed, ours):
                overruled.setdefault(item.target, []).extend(texts)
    return sides.settling(settled), ours, overruled


def _unsettled(
    sides: Sides, touched: list[Item], theirs: _Side, now: _Side, items: Sequence[Item]
) -> list[Item]:
    """Spares reading the history of those that lie where they did, on all sides."""
    same = {(item.id, item.target): item for item in items}
    return [
        old
        for old in touched
        if (item := same.get((old.id, old.target))) is None
        or old in theirs.origins
        or item in now.origins
        or not all(map(sides.ours_kept, files_of(old)))
    ]


def _successors(
    touched: Sequence[Item], items: Sequence[Item], base: _Side, now: _Side, theirs: _Side
) -> dict[Item, Item]:
    """Today's items by those of the fork."""

    def candidates() -> Iterator[tuple[Item, Item | None]]:
        """The surest first."""
        heirs = {origin: item for item, origin in now.origins.items()}
        yield from ((old, heirs.get(base.origins.get(old, old.recorded_as))) for old in touched)
        yield from moved_items(base.moved, now.moved, theirs.moved, touched, items).items()
        by_id, by_target = {i.id: i for i in items}, {i.recorded_as: i for i in items}
        yield from ((old, by_id.get(old.id)) for old in touched)
        yield from ((old, by_target.get(old.recorded_as)) for old in touched)

    return first_pairs(candidates())

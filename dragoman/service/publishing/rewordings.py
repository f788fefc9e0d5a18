"""Recognises a deleted feature in another branch that has none of its units as they were.

Its last push may have changed them all, and have gone with the branch before anybody fetched it.
"""

from collections.abc import Container
from contextlib import suppress
from itertools import islice

from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.service.publishing.features import SourceChanges
from dragoman.service.types.projects import Project
from dragoman.state.files import Files
from dragoman.state.sketches import SIMILAR, most_alike, sketch_text

_MOST_COMMITS = 500
# Stricter than `SIMILAR`, so that a doubtful block is neither an addition nor taken for one.
_REWORDED = 0.6


def has_reworded(history: History, project: Project, commit: str, trunk: str, heir: str) -> bool:
    """Whether `heir` has a later version of what the feature was at `commit`.

    That both changed the same texts shows nothing, since they may have done so independently.
    """
    start = history.merge_base(trunk, commit)
    own = SourceChanges(history, project, commit, [start])
    items = {item.source: item for item in own.items.values()}
    if _has_amended(history, start, commit, heir, items):
        return True
    there = SourceChanges(history, project, heir, [start])
    if _has_elsewhere(own, there):
        return True
    trees = history.tree(start), own.tree, there.tree
    found = [arrived for item in items.values() for arrived in _additions(item, *trees)]
    return bool(found) and all(found)


def _has_amended(
    history: History, start: str | None, commit: str, heir: str, sources: Container[str]
) -> bool:
    """A commit that is amended or rebased keeps its author and the time at which it was written."""

    def written(tip: str, *, is_remade: bool) -> set[tuple[bytes, int]]:
        return {
            (one.author.raw_email, one.author.time)
            for one in islice(history.between(start, tip), _MOST_COMMITS)
            if not is_remade or one.commit_time > one.author.time
            if any(path in sources for path in history.own_changes(one))
        }

    own = written(commit, is_remade=False)
    return bool(own) and own <= written(heir, is_remade=True)


def _has_elsewhere(own: SourceChanges, there: SourceChanges) -> bool:
    """Every new text of the feature, under other keys of its files or in new files."""

    def digests(changes: SourceChanges) -> set[str]:
        items = (one for one in changes.items.values() if one.id in own.items or own.is_new(one))
        return {digest for item in items for _, digest in changes.new_units(item)}

    wanted = digests(own)
    return bool(wanted) and wanted <= digests(there)


def _additions(item: Item, start: CommitTree, own: CommitTree, heir: CommitTree) -> list[bool]:
    """For each key or block that the feature adds, whether the heir has gained one like it."""
    with suppress(FileError):
        old, new, there = (_sources(tree, item) for tree in (start, own, heir))
        if format_of(item.source).has_keys:
            return [key in there for key in new if key not in old]
        gone, added, gained = (
            dict(enumerate(sketch_text(texts[name]) for name in texts if name not in other))
            for texts, other in ((old, new), (new, old), (there, old))
        )
        reworded = {index for _, index in most_alike(gone, added, SIMILAR)}
        arrived = {index for _, index in most_alike(gained, added, _REWORDED)}
        return [index in arrived for index in added if index not in reworded]
    return [False]


def _sources(tree: CommitTree, item: Item) -> dict[str, str]:
    source = tree.read(item.source)
    units = Files(item, source, None, None).open().units if source else ()
    return {unit.id: unit.source for unit in units if unit.prose}

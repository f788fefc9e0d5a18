"""Notes human edits in a lockfile, against the source that they were made for.

A lockfile alone cannot tell an edit that came with a change of the source from one that came
before it. Only the second has to be brought up to date, and git's history tells them apart.
"""

from collections.abc import Container, Iterable, Iterator
from itertools import islice

from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.records import file_digest
from dragoman.repository.tree import AmendedTree, Changes, Tree
from dragoman.state.files import Files, changes_for, read_files
from dragoman.state.lockfile import read_lockfile, read_summary

_MOST_COMMITS = 1000

# A commit, as the files before it and the paths that it changed.
Step = tuple[Tree, Container[str]]


def is_edited(tree: Tree, item: Item) -> bool:
    """Whether the target differs from what its lockfile knows. Parses nothing."""
    try:
        lock, target = tree.read(item.lockfile), tree.read(item.target)
    except FileError:
        return False
    if lock is None or target is None:
        return False
    return read_summary(item.lockfile, lock)[0].target_digest != file_digest(target)


def record_human_edits(tree: Tree, item: Item) -> Changes:
    """Changes the lockfile alone. Files that cannot be read are left for a session to report."""
    try:
        if not is_edited(tree, item):
            return {}
        files = read_files(tree, item)
        if files.target is None:
            return {}
        state = files.open()
    except FileError:
        return {}
    is_complete = files.has_same_source and all(unit.is_settled for unit in state.units)
    lock = files.lock(files.target, state.observed(), is_complete=is_complete)
    return changes_for(tree, item, files.target, lock)


def record_target(item: Item, source: bytes, target: bytes, lock: bytes | None) -> bytes | None:
    """A lockfile that knows every text of the target. None if this one does, or nothing can."""
    files = Files(item, source, target, read_lockfile(item.lockfile, lock) if lock else None)
    try:
        return None if files.is_as_recorded else files.lock(target, files.open().observed())
    except FileError:
        return None


def replay_edits(tree: Tree, items: list[Item], steps: Iterable[Step]) -> Changes:
    """The tree's lockfiles, had edits been recorded before each change of a source.

    `steps` lead to the tree, and come newest first.
    """
    lockfiles: dict[str, bytes | None] = {}
    for item, past in reversed(list(_before_source_changes(items, steps))):
        lock = lockfiles.get(item.lockfile) or tree.read(item.lockfile)
        lockfiles |= record_human_edits(AmendedTree(past, {item.lockfile: lock}), item)
    return lockfiles


def _before_source_changes(items: list[Item], steps: Iterable[Step]) -> Iterator[tuple[Item, Tree]]:
    """For each item only as far back as its lockfile's last change."""
    for before, changed in islice(steps, _MOST_COMMITS if items else 0):
        items = [item for item in items if item.lockfile not in changed]
        if not items:
            return
        yield from ((item, before) for item in items if item.source in changed)

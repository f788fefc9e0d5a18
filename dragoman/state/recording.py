"""Notes human edits in a lockfile, as made for the source that stands beside them."""

from dragoman.formats.file_digests import target_file_digest
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.repository.tree import Changes, Tree
from dragoman.state.files import Files, changes_for, read_files
from dragoman.state.lockfile import read_lockfile, read_summary


def is_edited(tree: Tree, item: Item) -> bool:
    """Whether the target differs from what its lockfile knows. Parses nothing."""
    try:
        lock, target = tree.read(item.lockfile), tree.read(item.target)
    except FileError:
        return False
    if lock is None or target is None:
        return False
    return read_summary(item.lockfile, lock)[0].target_digest != target_file_digest(item, target)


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
    """A lockfile that knows this source and target. None if this one does, or nothing can."""
    files = Files(item, source, target, read_lockfile(item.lockfile, lock) if lock else None)
    try:
        if files.is_as_recorded and files.has_same_source:
            return None
        return files.lock(target, files.open().observed())
    except FileError:
        return None

"""The trees that a merge of the translation branch compares."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from dragoman.formats.registry import find_format
from dragoman.model.failures import FileError
from dragoman.model.items import Item, is_lockfile, lockfile_of
from dragoman.repository.commit_tree import CommitTree, TreeEntry
from dragoman.state.files import read_files
from dragoman.state.item_state import UnitState


class MergeConflictError(Exception):
    pass


def files_of(item: Item) -> tuple[str, str]:
    return item.target, item.lockfile


def units_in(tree: CommitTree, item: Item) -> Sequence[UnitState]:
    """Files that cannot be read have none."""
    with suppress(FileError):
        return read_files(tree, item).open().units
    return ()


def texts_in(tree: CommitTree, item: Item) -> set[str | None]:
    return {unit.text for unit in units_in(tree, item)}


@dataclass(frozen=True)
class Sides:
    base: CommitTree
    # The default branch, and the translation branch.
    ours: CommitTree
    theirs: CommitTree
    # The default branch with the lockfiles that its history adds.
    corrected: CommitTree

    def pending(self) -> set[str]:
        changed = self.theirs.changes_since(self.base)
        return {path for path, entry in changed.items() if entry != self.ours.entry(path)}

    def settling(self, paths: Iterable[str]) -> "Sides":
        """Without the branch's changes to these files, which are merged."""
        entries = {path: self.base.entry(path) for path in paths}
        return replace(self, theirs=self.theirs.with_entries(entries))

    def ours_kept(self, path: str) -> bool:
        return self.ours.entry(path) == self.base.entry(path)

    def theirs_kept(self, path: str) -> bool:
        return self.theirs.entry(path) == self.base.entry(path)

    def is_managed(self, path: str) -> bool:
        trees = self.base, self.theirs, self.corrected
        return is_lockfile(path) or any(tree.entry(lockfile_of(path)) for tree in trees)

    def merge_file(self, path: str) -> TreeEntry | None:
        """For a file that the branch changed and no item claims."""
        base, ours, theirs = (tree.entry(path) for tree in (self.base, self.ours, self.theirs))
        if ours == base or is_lockfile(path):
            return theirs
        if ours is None and (found := find_format(path)) and found.holds_every_locale:
            # Its translations go with it, as they would on the default branch.
            return None
        if self.is_managed(path) and not (ours and theirs):
            # The next survey finds it orphaned, and removes it unless it holds human text.
            return ours or theirs
        if merged := self.base.merge_file(path, ours, theirs):
            return merged
        raise MergeConflictError

"""Finds the edits that came after Dragoman's first run, in a target that this run passed over.

Its source was absent then, or it failed. No lockfile of its own shows when that run was.
"""

from collections.abc import Collection
from contextlib import suppress
from functools import cache, cached_property

from dragoman.config.layers import is_l10n_document
from dragoman.config.loading import load_config
from dragoman.model.failures import ConfigError, FileError
from dragoman.model.items import STATE_FOLDER, Item
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.tree import AmendedTree, Tree
from dragoman.state.evidence.revisions import Revision

_Documents = tuple[bytes | None, ...]


class FirstRun:
    def __init__(self, tree: Tree, prefix: str) -> None:
        self._tree, self._prefix = tree, prefix
        self._lockfiles = cache(self._read_lockfiles)

    def mark_later_edits(self, now: Revision) -> None:
        for one in (now, *now.ancestors()) if now.lock is None else ():
            if not any(self._was_asked_for(now.item, tree) for tree in one.before):
                return
            earlier = {parent.target_digest for parent in one.parents if parent.target}
            one.is_managed |= bool(earlier) and one.target_digest not in earlier

    def _was_asked_for(self, item: Item, before: CommitTree) -> bool:
        if before.below(self._prefix + STATE_FOLDER) is None:
            return False
        with suppress(ConfigError, FileError):
            then = tuple(before.read(self._prefix + path) for path in self._today)
            return then == (*self._today.values(),) or item.lockfile in self._lockfiles(then)
        return False

    @cached_property
    def _today(self) -> dict[str, bytes | None]:
        return {
            path: self._tree.read(path) for path in self._tree.paths() if is_l10n_document(path)
        }

    def _read_lockfiles(self, documents: _Documents) -> Collection[str]:
        """Of the items that today's files would make under these L10N documents."""
        with suppress(ConfigError):
            then = dict(zip(self._today, documents, strict=True))
            return load_config(AmendedTree(self._tree, then)).lockfiles
        return ()

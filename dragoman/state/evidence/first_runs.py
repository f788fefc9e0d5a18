"""Finds the edits that came after Dragoman's first run, in a target that this run passed over.

Its source was absent then, or it failed. No lockfile of its own shows when that run was.
"""

from collections.abc import Collection
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import dropwhile, islice, takewhile

from dragoman.config.layers import DOCUMENT_NAME, is_l10n_document
from dragoman.config.loading import load_config
from dragoman.model.failures import ConfigError, FileError
from dragoman.model.items import STATE_FOLDER
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import Past
from dragoman.repository.tree import AmendedTree, Tree
from dragoman.state.evidence.revisions import Revision

_MOST_COMMITS = 1000


class FirstRun:
    def __init__(self, tree: Tree, past: Past) -> None:
        self._tree, self._past = tree, past
        self._lockfiles = cache(partial(_read_lockfiles, tree))

    def mark_later_edits(self, now: Revision) -> None:
        for one in (one for one in (now, *now.ancestors()) if not one.has_lock):
            earlier = {parent.target_digest for parent in one.parents if parent.target}
            if earlier and one.target_digest not in earlier:
                if not any(self._was_asked_for(one, tree) for tree in one.before):
                    return
                one.is_managed = True

    def _was_asked_for(self, edit: Revision, before: CommitTree) -> bool:
        if not self._is_set_up(before):
            return False
        has_run = self._past.is_served or self._has_lockfiles(before)
        if not has_run and before.id not in self._after_deletion:
            return False
        with suppress(FileError):
            prefix = self._past.prefix
            then = {path: before.read(prefix + path) for path in self._today}
            if then == self._today:
                return True
            for path in filter(before.entry, edit.earlier_paths or edit.source_paths):
                if path.removeprefix(prefix) not in self._tree.paths():
                    then[path.removeprefix(prefix)] = b""
            lockfile = edit.track.companion.removeprefix(prefix)
            return lockfile in self._lockfiles(tuple(then.items()))
        return False

    def _is_set_up(self, tree: CommitTree) -> bool:
        return tree.entry(self._past.prefix + DOCUMENT_NAME) is not None

    def _has_lockfiles(self, tree: CommitTree) -> bool:
        return tree.below(self._past.prefix + STATE_FOLDER) is not None

    @cached_property
    def _after_deletion(self) -> set[object]:
        """The ids of recent trees that may lack lockfiles only because someone deleted them all."""
        line = islice(self._past.history.first_parents(self._past.heads[0]), _MOST_COMMITS)
        trees = list(takewhile(self._is_set_up, (tree for _, tree in line)))
        return {one.id for one in dropwhile(lambda one: not self._has_lockfiles(one), trees[::-1])}

    @cached_property
    def _today(self) -> dict[str, bytes | None]:
        return {
            path: self._tree.read(path) for path in self._tree.paths() if is_l10n_document(path)
        }


def _read_lockfiles(tree: Tree, changes: tuple[tuple[str, bytes | None], ...]) -> Collection[str]:
    """Of the items that today's files would make with earlier L10N documents and sources."""
    with suppress(ConfigError):
        return load_config(AmendedTree(tree, dict(changes))).lockfiles
    return ()

"""Asks a local checkout's history what became of a target since its lockfile was written."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pygit2

from dragoman.model.failures import FileError
from dragoman.model.items import Config, Item, lockfile_of
from dragoman.model.plans import Redo, Survey, Work
from dragoman.model.records import file_digest
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.tree import AmendedTree, Changes, Tree
from dragoman.state.lockfile import read_summary
from dragoman.state.survey import survey


def survey_checkout(root: Path, tree: Tree, config: Config, redo: Redo) -> tuple[Survey, Changes]:
    """A survey, and the lockfiles that history amends. The survey counts on those.

    Without history, a source and a target that both changed count as changed together.
    """
    found = survey(tree, config, redo)
    lockfiles: Changes = {}
    with suppress(pygit2.GitError, KeyError):
        lockfiles = _amended_lockfiles(root, tree, found.work)
    return survey(AmendedTree(tree, lockfiles), config, redo) if lockfiles else found, lockfiles


def _amended_lockfiles(root: Path, tree: Tree, work: Iterable[Work]) -> Changes:
    edited = dict(_edited(tree, work))
    if not edited or (head := next(_commits(root), None)) is None:
        return {}
    restored = {
        item.lockfile: head.read(item.lockfile) for item in edited if _is_restored(head, tree, item)
    }
    items = [item for item in edited if edited[item] and item.lockfile not in restored]
    if not items:
        return restored

    from dragoman.state.recording import Step, replay_edits

    def steps() -> Iterator[Step]:
        paths = (path for item in items for path in (item.source, item.lockfile))
        yield head, {path for path in paths if _is_uncommitted(head, tree, path)}
        for after, before in pairwise(_commits(root)):
            yield before, after.changes_since(before)

    return {**restored, **replay_edits(tree, items, steps())}


def _edited(tree: Tree, work: Iterable[Work]) -> Iterator[tuple[Item, bool]]:
    """Items whose target is not as recorded, each with whether its source has changed too.

    One that moved is given as it was before, since history knows it by those names.
    """
    for one in work:
        target = one.moved_from or one.item.target
        with suppress(FileError):
            path = lockfile_of(target)
            summary, is_damaged = read_summary(path, tree.read(path) or b"")
            if not is_damaged and summary.target_digest != file_digest(tree.read(target)):
                source = summary.source if one.moved_from else one.item.source
                has_changed = summary.source_digest != file_digest(tree.read(one.item.source))
                yield replace(one.item, source=source, target=target), has_changed


def _is_restored(head: Tree, tree: Tree, item: Item) -> bool:
    """To discard a run, `git restore` may bring back the machine's old target and nothing else."""
    summary, is_damaged = read_summary(item.lockfile, head.read(item.lockfile) or b"")
    is_as_committed = summary.target_digest == file_digest(tree.read(item.target))
    return is_as_committed and not (is_damaged or summary.has_human_text)


def _is_uncommitted(head: Tree, tree: Tree, path: str) -> bool:
    return path not in tree.paths() or file_digest(head.read(path)) != file_digest(tree.read(path))


def _commits(root: Path) -> Iterator[CommitTree]:
    """This folder in each commit of the branch's own line, newest first."""
    if (found := pygit2.discover_repository(root)) is None:
        return
    checkout = pygit2.Repository(found)
    folder = root.relative_to(Path(checkout.workdir).resolve())
    commits = checkout.walk(checkout.head.target)
    commits.simplify_first_parent()
    for commit in commits:
        if folder.parts and folder.as_posix() not in commit.tree:
            return
        files = commit.tree[folder.as_posix()] if folder.parts else commit.tree
        yield CommitTree(checkout, files.id, on_damage=lambda error: error)

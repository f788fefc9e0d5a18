"""A survey of a local checkout, with what git adds to the files in its folder.

A lockfile alone cannot tell whether a target was edited before its source changed or along with
it. The checkout's history can.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from dragoman.model.failures import FileError, Finding
from dragoman.model.items import Config, Item, lockfile_of
from dragoman.model.plans import Redo, Survey, Work
from dragoman.model.records import file_digest
from dragoman.repository.tree import AmendedTree, Changes, Tree
from dragoman.repository.working_tree import WorkingTree
from dragoman.state.lockfile import read_summary
from dragoman.state.survey import survey


class CheckoutSurvey(NamedTuple):
    # Without the items that a sparse checkout leaves out, and with warnings about the checkout.
    config: Config
    survey: Survey
    # Lockfiles as history corrects them. The survey assumes that they are written.
    lockfiles: Changes


def survey_checkout(tree: WorkingTree, config: Config, redo: Redo) -> CheckoutSurvey:
    """Without history, a source and a target that both changed count as changed together."""
    config = _within_sparse_checkout(tree, config)
    found = survey(tree, config, redo)
    lockfiles, undecided = _corrected_lockfiles(tree, found.work)
    if lockfiles:
        found = survey(AmendedTree(tree, lockfiles), config, redo)
    warnings = [*config.warnings, *map(_shallow_warning, undecided)]
    return CheckoutSurvey(replace(config, warnings=warnings), found, lockfiles)


def _within_sparse_checkout(tree: WorkingTree, config: Config) -> Config:
    """The items whose source or target is in the folder. Their other files are read from git."""
    if not (hidden := tree.hidden()):
        return config
    items = [
        item
        for item in config.items
        if item.source not in hidden or (item.target in tree.paths() and item.target not in hidden)
    ]
    tree.prefetch(path for item in items for path in (item.source, item.target, item.lockfile))
    if not (left_out := len(config.items) - len(items)):
        return config
    message = (
        f"{left_out} of {len(config.items)} translations lie outside the sparse checkout, and are "
        "neither checked nor updated; `git sparse-checkout add` brings a folder in"
    )
    warning = Finding("checkout", message, is_error=False)
    return replace(config, items=items, warnings=[*config.warnings, warning])


def _corrected_lockfiles(tree: WorkingTree, work: Iterable[Work]) -> tuple[Changes, list[Item]]:
    """Also the items that a shallow clone has too little history for."""
    edited = dict(_edited(tree, work))
    commits = tree.committed_trees()
    if not edited or (head := next(commits, None)) is None:
        return {}, []
    restored = {
        item.lockfile: head.read(item.lockfile) for item in edited if _is_restored(head, tree, item)
    }
    items = [item for item in edited if edited[item] and item.lockfile not in restored]
    if not items:
        return restored, []

    from dragoman.state.recording import Step, replay_edits

    undecided: list[Item] = []

    def steps() -> Iterator[Step]:
        paths = (path for item in items for path in (item.source, item.lockfile))
        changed = {path for path in paths if _is_uncommitted(head, tree, path)}
        after, open_items = head, [item for item in items if item.lockfile not in changed]
        yield head, changed
        for before in commits:
            changed = set(after.changes_since(before))
            open_items = [item for item in open_items if item.lockfile not in changed]
            due = (item for item in open_items if item.source in changed)
            before.prefetch(path for item in due for path in (item.source, item.target))
            yield before, changed
            after = before
        if tree.checkout and tree.checkout.is_shallow:
            undecided.extend(item for item in open_items if _is_past_lockfile(after, item))

    return {**restored, **replay_edits(tree, items, steps())}, undecided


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
    with suppress(FileError):
        summary, is_damaged = read_summary(item.lockfile, head.read(item.lockfile) or b"")
        is_as_committed = summary.target_digest == file_digest(tree.read(item.target))
        return is_as_committed and not (is_damaged or summary.has_human_text)
    return False


def _is_uncommitted(head: Tree, tree: Tree, path: str) -> bool:
    with suppress(FileError):
        return path not in tree.paths() or file_digest(head.read(path)) != file_digest(
            tree.read(path)
        )
    return True


def _is_past_lockfile(tree: Tree, item: Item) -> bool:
    """Whether both the source and the target have changed since the lockfile was written."""
    with suppress(FileError):
        summary, _ = read_summary(item.lockfile, tree.read(item.lockfile) or b"")
        source, target = (file_digest(tree.read(path)) for path in (item.source, item.target))
        return summary.source_digest != source and summary.target_digest != target and bool(target)
    return False


def _shallow_warning(item: Item) -> Finding:
    message = (
        f"it was edited and {item.source} changed, and this shallow clone cannot show which came "
        "first, so the edit counts as current; `git fetch --unshallow` brings the history"
    )
    return Finding("checkout", message, item.target, is_error=False)

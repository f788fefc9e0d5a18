"""Brings the lockfiles of a commit up to date with what its history shows of its texts."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from dragoman.model.cache import LruCache
from dragoman.model.failures import FileError
from dragoman.model.items import Config, Item
from dragoman.repository.commit_tree import CommitTree, TreeEntry
from dragoman.repository.history import History, Past
from dragoman.service.publishing.forks import Fork
from dragoman.state.evidence.lockfiles import correct_lockfiles
from dragoman.state.evidence.renames import naming_renamed_sources
from dragoman.state.lockfile import has_undated_text
from dragoman.state.pages.merging import PastSources
from dragoman.state.past_sources import find_past_sources
from dragoman.state.recording import is_edited, record_human_edits

MOST_REMEMBERED = 100_000

# Pairs of a target and a lockfile that agree. Each save asks about all that went before it.
_unedited: set[tuple[TreeEntry | None, TreeEntry | None]] = set()
# Ids of trees. Each save asks again about the same commit of the default branch.
_corrected = LruCache[str](32)


def record_past_edits(
    history: History,
    commit: str,
    tree: CommitTree,
    items: Sequence[Item],
    only: Iterable[Item] | None = None,
    *,
    fork: Fork | None,
) -> CommitTree:
    """`tree`, which is that commit's or was made from it, with its lockfiles corrected.

    `items` are all that there are, which shows what has moved. `only` picks some of them.
    """
    unsure = tuple(
        item
        for item in (items if only is None else only)
        if tree.entry(item.lockfile) is None or _is_edited(tree, item)
    )

    # Until the first pull request is merged, no lockfile shows that an edit came after a session.
    origin = fork.origin if fork else None

    def correct() -> str:
        past = Past(history, (commit,), managed_from=origin, is_served=True)
        corrections = correct_lockfiles(tree, past, config_of(items), unsure)
        return str(tree.with_changes(corrections.lockfiles).id)

    key = history.clone_id, commit, tree.id, unsure, origin
    return history.tree(_corrected.get(key, correct)) if unsure else tree


def record_renames(
    history: History, commit: str, tree: CommitTree, items: Sequence[Item], only: Sequence[Item]
) -> CommitTree:
    """For lockfiles that the commit lacks, and whose source its history has renamed."""
    past = Past(history, (commit,))
    return tree.with_changes(naming_renamed_sources(tree, past, config_of(items), only))


def past_sources_at(history: History, commit: str) -> PastSources:
    return partial(find_past_sources, past=Past(history, (commit,)))


def config_of(items: Sequence[Item]) -> Config:
    return Config("", list(items), frozenset(item.lockfile for item in items))


def record_reviews(
    history: History, fork: Fork, tree: CommitTree, items: Sequence[Item], only: Sequence[Item]
) -> CommitTree:
    """The same for the translation branch, with the sources that it was built on.

    A reviewer's edits count for those, not for sources that the reviewer changed too: no session
    sees those before they are merged.
    """
    start = history.tree(fork.start)
    apart = (item for item in only if not item.is_in_source)
    sources = {path: start.entry(path) for path in {item.source for item in apart}}
    reworded = {path: old for path, old in sources.items() if old and old != tree.entry(path)}
    others = [item for item in only if item.source not in reworded]
    tree = record_past_edits(history, fork.tip, tree, items, others, fork=fork).with_entries(
        reworded
    )
    changes = (record_human_edits(tree, item) for item in only if _is_edited(tree, item))
    return tree.with_changes({path: change[path] for change in changes for path in change})


def record_merged_reviews(
    history: History, fork: Fork | None, tree: CommitTree, items_of: Callable[[str], list[Item]]
) -> CommitTree:
    """The default branch's `tree`, where it has a target just as a reviewer left it.

    After a squash or a rebase, only the translation branch shows which source the reviewer saw.
    """
    if not (fork and fork.start):
        return tree
    tip = history.tree(fork.tip)
    proposed = tip.changes_since(history.tree(fork.start))
    arrived = {path for path, entry in proposed.items() if entry and entry == tree.entry(path)}
    items = items_of(fork.start) if arrived else []
    merged = [
        item
        for item in items
        # A source that changed on the branch too may have done so before or after the edit.
        if item.target in arrived and item.source not in proposed
        if tree.entry(item.lockfile) == tip.entry(item.lockfile) and _is_edited(tip, item)
    ]
    reviewed = record_reviews(history, fork, tip, items, merged) if merged else tip
    return tree.with_entries({item.lockfile: reviewed.entry(item.lockfile) for item in merged})


def _is_edited(tree: CommitTree, item: Item) -> bool:
    pair = tree.entry(item.target), tree.entry(item.lockfile)
    if pair in _unedited:
        return False
    if is_edited(tree, item) or _has_undated_text(tree, item):
        return True
    if len(_unedited) >= MOST_REMEMBERED:
        _unedited.clear()
    _unedited.add(pair)
    return False


def _has_undated_text(tree: CommitTree, item: Item) -> bool:
    try:
        return has_undated_text(tree.read(item.lockfile) or b"")
    except FileError:
        return False

"""Brings the lockfiles of a commit up to date with the human edits in it."""

from collections.abc import Iterable
from itertools import takewhile

from dragoman.model.items import Item
from dragoman.repository.commit_tree import CommitTree, TreeEntry
from dragoman.repository.history import History
from dragoman.state.recording import is_edited, record_human_edits, replay_edits

MOST_REMEMBERED = 100_000

# Pairs of a target and a lockfile that agree. Each save asks about all that went before it.
_unedited: set[tuple[TreeEntry | None, TreeEntry | None]] = set()


def record_edits(tree: CommitTree, items: Iterable[Item]) -> CommitTree:
    """`tree` with its lockfiles knowing of the human edits in it."""
    changes = (record_human_edits(tree, item) for item in items if _is_edited(tree, item))
    return tree.with_changes({path: change[path] for change in changes for path in change})


def record_past_edits(
    history: History, commit: str, tree: CommitTree, items: Iterable[Item], since: str | None = None
) -> CommitTree:
    """The same, as if it had been done before each change of a source on the way to `commit`.

    `tree` is that commit's, but for lockfiles that date from the commit `since`.
    """
    edited = [item for item in items if _is_edited(tree, item)]
    commits = takewhile(lambda step: str(step[0].id) != since, history.steps_back(commit))
    steps = ((before, after.changes_since(before)) for _, before, after in commits)
    return record_edits(tree.with_changes(replay_edits(tree, edited, steps)), edited)


def _is_edited(tree: CommitTree, item: Item) -> bool:
    pair = tree.entry(item.target), tree.entry(item.lockfile)
    if pair in _unedited:
        return False
    if is_edited(tree, item):
        return True
    if len(_unedited) >= MOST_REMEMBERED:
        _unedited.clear()
    _unedited.add(pair)
    return False

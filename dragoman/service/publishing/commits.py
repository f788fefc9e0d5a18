"""Decides whether the translation branch needs another commit, and makes it."""

from dataclasses import replace

from dragoman.model.items import Item, is_lockfile
from dragoman.repository.commit_tree import CommitTree, TreeEntries
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.service.publishing.forks import ORIGIN_TRAILER, SOURCE_TRAILER, Fork
from dragoman.service.publishing.merging import BranchMerge
from dragoman.service.publishing.sides import files_of
from dragoman.state.lockfile import read_lockfile, write_lockfile


def choose_source(
    history: History, snapshot: Snapshot, fork: Fork | None, commit: str, items: list[Item]
) -> str:
    """A session's own commit, unless building on it would undo or miss somebody's work."""
    head = snapshot.head
    if commit == head or not history.contains(head, commit):
        return head
    if fork and fork.start and not fork.is_adrift and not history.contains(commit, fork.start):
        return head
    changed = history.tree(head).changes_since(history.tree(commit))
    return head if any(path in changed for item in items for path in files_of(item)) else commit


def next_commit(
    history: History, snapshot: Snapshot, merge: BranchMerge, edited: CommitTree, subject: str
) -> str | None:
    """What to push so that the branch has `edited`. None where it is fine as it is."""
    fork, source = merge.fork, merge.source
    changed = edited.changes_since(merge.tree)
    are_lockfiles = all(map(is_lockfile, changed))
    if are_lockfiles and all(_is_only_rechecked(merge.tree, edited, path) for path in changed):
        changed = {}

    def commit(tree: CommitTree, parents: list[str], built_on: str = source) -> str:
        message = f"{subject or _subject(changed, snapshot)}\n\n{SOURCE_TRAILER}: {built_on}\n"
        is_restart = fork and fork.tip not in parents
        if fork and fork.origin and is_restart and not _has_lockfiles(history.tree(source)):
            message += f"{ORIGIN_TRAILER}: {fork.origin}\n"
        return history.commit(tree, parents, message)

    if fork is None or not merge.unmerged:
        if changed:
            # Nothing on the branch is still needed, so it starts again.
            return commit(edited, [source])
        is_outrun = fork and merge.has_own_changes and snapshot.branch_exists and not fork.is_adrift
        if fork and is_outrun and _is_behind(history, fork, source):
            # On plain git, no closed pull request tells people that there is nothing to merge.
            return commit(history.tree(source), [fork.tip, source])
        return None
    if not changed and (merge.conflicts or not _needs_merge(history, fork, merge)):
        return None if snapshot.branch_exists else fork.tip
    if merge.conflicts:
        tree = _translations_alone(history, fork, merge, edited)
        return commit(tree, [fork.tip], built_on=fork.start or source)
    return commit(edited.with_entries(merge.other_files), _parents(history, fork, source))


def _is_only_rechecked(before: CommitTree, after: CommitTree, path: str) -> bool:
    """Whether a lockfile only notes that the links of an edited page are right: worth no push."""
    if not ((old := before.read(path)) and (new := after.read(path))):
        return False
    locks = (read_lockfile(path, content) for content in (old, new))
    then, now = (write_lockfile(replace(k, summary=replace(k.summary, links=""))) for k in locks)
    return then == now


def _has_lockfiles(tree: CommitTree) -> bool:
    return any(map(is_lockfile, tree.paths()))


def _needs_merge(history: History, fork: Fork, merge: BranchMerge) -> bool:
    return _is_behind(history, fork, merge.source) or _is_overruled(history, fork, merge)


def _is_behind(history: History, fork: Fork, source: str) -> bool:
    """Whether the forge could not simply merge the branch. Each needless push starts checks."""
    start, ours = history.tree(fork.start), history.tree(source)
    proposed = history.tree(fork.tip).changes_since(start)
    # Git takes a file that went for renamed if a like one came, and the other side has deleted it.
    has_new_files = any(not start.entry(path) for path in proposed)
    return fork.is_adrift or any(
        ours.entry(path) != start.entry(path)
        and (ours.entry(path) != entry or (entry is None and has_new_files))
        for path, entry in proposed.items()
    )


def _is_overruled(history: History, fork: Fork, merge: BranchMerge) -> bool:
    """Whether the forge would take a target of the branch's that a merge by unit does not."""
    start, ours = history.tree(fork.start), history.tree(merge.source)
    return any(
        ours.entry(path) == start.entry(path) and merge.tree.entry(path) != entry
        for path, entry in history.tree(fork.tip).changes_since(start).items()
        if not is_lockfile(path) and path not in merge.other_files
    )


def _parents(history: History, fork: Fork, source: str) -> list[str]:
    if fork.is_adrift:
        # The branch's own history would bring back what was dropped. Its files carry over.
        return [source]
    return [fork.tip] if history.contains(fork.tip, source) else [fork.tip, source]


def _translations_alone(
    history: History, fork: Fork, merge: BranchMerge, edited: CommitTree
) -> CommitTree:
    """Merging would settle a conflict behind a reviewer's back, so the branch stays behind."""
    merged = merge.unmerged.difference(merge.conflicts, merge.other_files)
    paths = merged.union(edited.changes_since(merge.tree))
    return history.tree(fork.tip).with_entries({path: edited.entry(path) for path in paths})


def _subject(changed: TreeEntries, snapshot: Snapshot) -> str:
    if targets := sum(not is_lockfile(path) for path in changed):
        return f"Update {targets} translated file{'s' if targets > 1 else ''}"
    base = snapshot.default_branch if snapshot.trunk else "the default branch"
    return "Update translation lockfiles" if changed else f"Merge {base}"

"""Where the translation branch left the default branch, and what the two have shared since."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pygit2

from dragoman.repository.commit_tree import CommitTree, TreeEntry
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot

SOURCE_TRAILER = "Source-Commit"
# Keeps `Fork.origin` where the branch starts again before any lockfile has been merged.
ORIGIN_TRAILER = "First-Source-Commit"

_SOURCE = re.compile(rf"^{SOURCE_TRAILER}: ([0-9a-f]{{40}})$", re.MULTILINE)
_ORIGIN = re.compile(rf"^(?:{SOURCE_TRAILER}|{ORIGIN_TRAILER}): ([0-9a-f]{{40}})$", re.MULTILINE)


@dataclass(frozen=True)
class Fork:
    """The translation branch's last commit, and the commit of the default branch that it is on."""

    tip: str
    # None where the two have no history in common.
    start: str | None
    # The default branch was rewritten or exchanged, and no longer has `start`.
    is_adrift: bool
    # The commit that the branch was first built on, before it merged any later one.
    origin: str | None = None


def find_fork(history: History, snapshot: Snapshot) -> Fork | None:
    head, tip = snapshot.head, snapshot.tip
    if tip is None:
        return None
    # Without this record, commits dropped from the default branch would pass for a reviewer's.
    commits = list(history.between(head, tip))
    source = next(filter(None, map(built_on, commits)), None)
    if source is None and not snapshot.branch_exists:
        # It is merged, or the project has moved and that number is somebody else's pull request.
        return None
    if source and history.contains(tip, source) and not history.contains(head, source):
        return Fork(tip, source, is_adrift=True)
    start = history.merge_base(head, tip)
    sources = [one for commit in commits for one in _ORIGIN.findall(commit.message)]
    origin = next((one for one in reversed(sources) if history.contains(head, one)), None)
    return Fork(tip, start, is_adrift=start is None, origin=origin)


def commits_by_people(
    history: History, old: Iterable[str | None], new: Iterable[str | None]
) -> Iterator[pygit2.Commit]:
    """Those that lead to one of `new` and to none of `old`."""
    walker = history.clone.walk(None)
    for commit in filter(None, new):
        walker.push(commit)
    for commit in filter(None, old):
        walker.hide(commit)
    return (commit for commit in walker if built_on(commit) is None)


def built_on(commit: pygit2.Commit) -> str | None:
    """The source commit of one of Dragoman's commits, and None for a person's."""
    found = _SOURCE.search(commit.message)
    return found[1] if found else None


def shared_tree(history: History, fork: Fork, source: str) -> CommitTree:
    """Each file as both branches last had it.

    A squash or a rebase brings the branch's files to the default branch without its commits, so
    the files are recognised by their contents.
    """
    start, tip = history.tree(fork.start), history.tree(fork.tip)
    proposed = tip.changes_since(start)
    arrived: defaultdict[str, set[TreeEntry | None]] = defaultdict(set)
    shared: dict[str, TreeEntry | None] = {}
    for commit in reversed(list(history.between(fork.start, source))):
        if len(shared) == len(proposed):
            break
        for path, entry in history.own_changes(commit).items():
            if path in proposed:
                arrived[path].add(entry)
                if includes(start, entry, path, proposed[path]):
                    shared[path] = proposed[path]
    if arrived.keys() - shared.keys():
        # The branch went on after a merge, so what was merged is one of its earlier versions.
        for commit in history.between(fork.start, fork.tip):
            for path, entry in history.own_changes(commit).items():
                if entry in arrived.get(path, ()):
                    shared.setdefault(path, entry)
    return start.with_entries(shared)


def includes(
    start: CommitTree, entry: TreeEntry | None, path: str, proposed: TreeEntry | None
) -> bool:
    """Whether `entry` has the proposed change, perhaps beside changes of its own."""
    if entry == proposed:
        return True
    return entry is not None and start.merge_file(path, entry, proposed) == entry

"""The commits in a clone or a checkout, and what each of them changed."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import pygit2
from pygit2.enums import SortMode

from dragoman.model.failures import RefusedError
from dragoman.repository.commit_tree import CommitTree, TreeEntry
from dragoman.repository.folder_diffs import FolderDiffs
from dragoman.repository.objects import ObjectStore

CLONE_ID = "dragoman.clone"
# A clone made with `--filter=tree:0` fetches the trees of this many commits in one request.
TREES_AT_ONCE = 200
# So many commits are searched for the one that a rebased commit was first made on.
_MOST_OVERTAKING = 2000
# In seconds. Commits that were made again this close together come from one rebase.
_ONE_REBASE = 30


class MissingCommitError(RefusedError):
    """Fetching may bring it, unless a forced push has dropped it."""


class History:
    """Commits are named by their ids, in hexadecimal."""

    def __init__(self, objects: ObjectStore) -> None:
        self.objects = objects
        self.clone = objects.repository

    @property
    def clone_id(self) -> str:
        """Changes when the clone is made again, and so loses what was only ever made in it."""
        try:
            return str(self.clone.config[CLONE_ID])
        except KeyError as error:
            raise self.objects.on_damage(error) from error

    def has(self, name: str) -> bool:
        """Whether the clone holds this commit."""
        return name in self.clone.odb

    def require(self, *commits: str | None) -> None:
        for commit in filter(None, commits):
            if not self.has(commit):
                raise MissingCommitError(f"The default branch does not have the commit {commit}.")

    def tree(self, name: str | None) -> CommitTree:
        """Of a commit, or by its own id. None gives the empty tree."""
        if name is None:
            return CommitTree(self.objects, self.clone.TreeBuilder().write())
        found = self.objects.load(name)
        return CommitTree(
            self.objects, found.tree_id if isinstance(found, pygit2.Commit) else found.id
        )

    def contains(self, commit: str, ancestor: str) -> bool:
        if commit == ancestor:
            return True
        return self.has(ancestor) and self.clone.descendant_of(commit, ancestor)

    def merge_base(self, one: str, other: str) -> str | None:
        base = self.clone.merge_base(one, other)
        return str(base) if base else None

    def between(self, old: str | None, new: str) -> Iterator[pygit2.Commit]:
        """What `new` has and `old` has not, newest first."""
        walker = self.clone.walk(new, SortMode.TOPOLOGICAL)
        if old:
            walker.hide(old)
        return walker

    def ancestor(self, commit: str, steps: int) -> str | None:
        """So many first parents back. None where the line is shorter."""
        found = next(islice(self._first_parents(commit), steps, None), None)
        return None if found is None else str(found.id)

    def first_parents(self, commit: str) -> Iterator[tuple[pygit2.Commit, CommitTree]]:
        """A branch's own line, newest first. In a shallow clone it ends where the clone does."""
        for step in self._first_parents(commit):
            if self.objects.is_remote(step.tree_id):
                earlier = islice(self._first_parents(step.id), TREES_AT_ONCE)
                self.objects.prefetch(each.tree_id for each in earlier)
            yield step, CommitTree(self.objects, step.tree_id)

    def steps_back(self, commit: str) -> Iterator[tuple[pygit2.Commit, CommitTree, CommitTree]]:
        """The same line: each commit with the trees before and after it."""
        line = self.first_parents(commit)
        step, after = next(line)
        for parent, before in line:
            yield step, before, after
            step, after = parent, before
        yield step, self.tree(None), after

    def versions(self, commit: str, path: str, most_commits: int) -> Iterator[CommitTree]:
        """The commit's tree, then that before each change of the file on the same line."""
        yield self.tree(commit)
        diffs = FolderDiffs(self.objects)
        for (_, after), (_, before) in pairwise(islice(self.first_parents(commit), most_commits)):
            if diffs.has_changed(before.id.raw, after.id.raw, path):
                yield before

    def own_changes(self, commit: pygit2.Commit) -> dict[str, TreeEntry | None]:
        """Of a merge, only what neither parent had."""
        tree = self.tree(str(commit.id))
        first, *others = [self.tree(str(oid)) for oid in commit.parent_ids] or [self.tree(None)]
        return {
            path: entry
            for path, entry in tree.changes_since(first).items()
            if all(other.entry(path) != entry for other in others)
        }

    def last_change(self, commit: str, path: str) -> datetime:
        """When the branch got the file as it is in `commit`."""
        for step, before, after in self.steps_back(commit):
            if before.entry(path) != after.entry(path):
                return datetime.fromtimestamp(step.commit_time, UTC)
        return datetime.fromtimestamp(self._commit(commit).commit_time, UTC)

    def commit(self, tree: CommitTree, parents: list[str], message: str) -> str:
        """Belongs to no branch until it is pushed."""
        author = pygit2.Signature("Dragoman", "dragoman@noreply.invalid")
        return str(self.clone.create_commit(None, author, author, message, tree.id, [*parents]))

    def _first_parents(self, commit: pygit2.Oid | str) -> Iterator[pygit2.Commit]:
        step = self._commit(commit)
        yield step
        while step.parent_ids:
            step = self._commit(step.parent_ids[0])
            yield step

    def _commit(self, name: pygit2.Oid | str) -> pygit2.Commit:
        return self.objects.load(name).peel(pygit2.Commit)


def tree_when_authored(any_tree: CommitTree, name: str, unless_with: str) -> CommitTree | None:
    """What its branch held when this commit was first made. None unless it was made again later.

    Also None if it changes the file `unless_with`, or a commit that was rebased with it does.
    """
    commit = step = any_tree.clone[name].peel(pygit2.Commit)
    # The earlier commits of a rebased branch were made again too, and its author had seen them.
    first = commit
    for _ in range(_MOST_OVERTAKING):
        if step.commit_time <= commit.author.time or not step.parent_ids:
            break
        if step.id in first.parent_ids[:1] and _was_rebased_with(step, first):
            first = step
        step = step.parents[0]
    if step is commit:
        return None
    below, above = (any_tree.at(one.parents[0].tree_id) for one in (first, commit))
    if below.entry(unless_with) != any_tree.at(commit.tree_id).entry(unless_with):
        return None
    return any_tree.at(step.tree_id).with_entries(above.changes_since(below))


def _was_rebased_with(earlier: pygit2.Commit, commit: pygit2.Commit) -> bool:
    is_older = earlier.author.time <= commit.author.time
    return is_older and commit.commit_time - earlier.commit_time <= _ONE_REBASE


class Past(NamedTuple):
    """The commits that a tree comes from."""

    history: History
    # More than one while a merge is under way.
    heads: tuple[str, ...]
    # From the top of the repository to the tree's root, with a slash after each name.
    prefix: str = ""
    # A commit that Dragoman has worked on, though its lockfiles may have yet to be merged.
    managed_from: str | None = None
    # Where the logs of files may be saved for later runs.
    log_folder: Path | None = None
    # Every push with an L10N.md has had a session, whose branch may be gone without a trace.
    is_served: bool = False

    def is_managed(self, commit: str) -> bool:
        return self.managed_from is not None and not self.history.contains(
            self.managed_from, commit
        )

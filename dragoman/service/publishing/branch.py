"""A project's translation branch: what it adds to the default branch, and saving to it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial

from dragoman.model.cache import LruCache
from dragoman.model.failures import ConfigError, UnavailableError
from dragoman.model.items import Config, Item
from dragoman.model.options import SessionOptions
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.repository.tree import Changes, Tree
from dragoman.service.publishing.commits import choose_source, next_commit
from dragoman.service.publishing.configs import read_config
from dragoman.service.publishing.forks import commits_by_people, find_fork
from dragoman.service.publishing.merging import BranchMerge, files_of, merge_branch
from dragoman.service.publishing.past_edits import record_past_edits
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.publishing.status import BranchStatus, branch_status
from dragoman.service.store import branches
from dragoman.service.types.pull_requests import Notes

Edit = Callable[[Tree], Changes]

PUSH_ATTEMPTS = 5

# Every activity of a session asks for one.
_merges = LruCache[BranchMerge](32)


@dataclass(frozen=True)
class _PreparedCommit:
    snapshot: Snapshot
    # None where the branch is fine as it is.
    commit: str | None
    starts_afresh: bool
    overruled: Mapping[str, list[str]]


@dataclass(frozen=True)
class TranslationBranch:
    repository: ProjectRepository

    async def proposed_tree(self, snapshot: Snapshot, commit: str | None = None) -> Tree:
        """The head, or `commit`, with the branch's targets and lockfiles merged in."""
        view = partial(self._view, commit=commit or snapshot.head)
        return await self.repository.examine(snapshot, view)

    async def merged_tree(self, snapshot: Snapshot, only: Collection[Item]) -> Tree:
        """The head, with the lockfiles of these items as its history corrects them."""

        def view(history: History, _: Snapshot) -> CommitTree:
            head = snapshot.head
            history.require(head)
            items, fork = self._items(history, head), find_fork(history, snapshot)
            return record_past_edits(history, head, history.tree(head), items, only, fork=fork)

        return await self.repository.examine(snapshot, view)

    async def save(self, edit: Edit, *, subject: str = "", commit: str | None = None) -> str | None:
        """Applies `edit` to the branch. Gives its new tip, or None without a push."""
        repository = self.repository
        change_notes = partial(branches.change_notes, repository.database, repository.project.id)
        prepare = partial(self._prepare, edit=edit, subject=subject, commit=commit)
        for _ in range(PUSH_ATTEMPTS):
            prepared = await repository.examine(await repository.fetch_commits(), prepare)
            if prepared.starts_afresh:
                await change_notes(Notes.afresh)
            if prepared.overruled:
                # Before the push, after which nothing would show that they were ever there.
                await change_notes(partial(Notes.with_overruled, texts=prepared.overruled))
            if prepared.commit is None or await repository.push(prepared.snapshot, prepared.commit):
                return prepared.commit
        raise UnavailableError(f"Others keep pushing to {repository.project.translation_branch}.")

    async def status(self) -> BranchStatus:
        def read(history: History, snapshot: Snapshot) -> BranchStatus:
            merge = self._merge(history, snapshot, snapshot.head)
            return branch_status(history, snapshot, merge, self._config(history, snapshot.head))

        return await self.repository.examine(await self.repository.fetch_commits(), read)

    async def as_saving_would_leave(self, notes: Notes) -> Notes:
        def read(history: History, snapshot: Snapshot) -> Notes:
            merge = self._merge(history, snapshot, snapshot.head)
            return (notes if merge.needs_review else notes.afresh()).with_overruled(merge.overruled)

        return await self.repository.examine(await self.repository.last_seen(), read)

    async def is_reviewed_since(self, tip: str | None) -> bool:
        """Whether a person has committed to the branch since it stood at `tip`."""

        def read(history: History, snapshot: Snapshot) -> bool:
            seen = snapshot.head, tip if tip and history.has(tip) else None
            return next(commits_by_people(history, seen, [snapshot.tip]), None) is not None

        return await self.repository.examine(await self.repository.fetch_commits(), read)

    def _prepare(
        self, history: History, snapshot: Snapshot, edit: Edit, subject: str, commit: str | None
    ) -> _PreparedCommit:
        merge = self._merge(history, snapshot, commit or snapshot.head)
        edited = merge.tree.with_changes(edit(merge.tree))
        new = next_commit(history, snapshot, merge, edited, subject)
        return _PreparedCommit(snapshot, new, not merge.needs_review, merge.overruled)

    def _view(self, history: History, snapshot: Snapshot, commit: str) -> CommitTree:
        history.require(commit)
        merge = self._merge(history, snapshot, commit)
        if merge.source == commit:
            return merge.tree
        paths = (path for item in self._items(history, commit) for path in files_of(item))
        entries = {path: entry for path in paths if (entry := merge.tree.entry(path))}
        return history.tree(commit).with_entries(entries)

    def _merge(self, history: History, snapshot: Snapshot, commit: str) -> BranchMerge:
        def make() -> BranchMerge:
            fork, items = find_fork(history, snapshot), self._items(history, snapshot.head)
            source = choose_source(history, snapshot, fork, commit, items)
            return merge_branch(history, fork, source, partial(self._items, history))

        merge = _merges.get((history.clone_id, snapshot, commit), make)
        # Threads must not share libgit2's handles.
        return replace(merge, tree=history.tree(str(merge.tree.id)))

    def _items(self, history: History, commit: str) -> list[Item]:
        config = self._config(history, commit)
        return config.items if config else []

    def _config(self, history: History, commit: str) -> Config | None:
        try:
            return read_config(history.tree(commit), self.repository.project, SessionOptions())
        except ConfigError:
            # The session of that commit reports it. The branch's files still have to be kept.
            return None

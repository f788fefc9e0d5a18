"""A project's repository, as sessions and the sync engine read it and write to it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import TypeVar

from dragoman.model.cache import Recent
from dragoman.model.digests import digest
from dragoman.model.failures import ConfigError, UnavailableError
from dragoman.model.items import Config, Item
from dragoman.model.options import SessionOptions
from dragoman.model.reports import SessionReport
from dragoman.repository.clones import Clone, in_thread
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History, MissingCommitError
from dragoman.repository.remotes import TRANSLATION_BRANCH, Remote, Snapshot
from dragoman.repository.tree import Changes, Tree
from dragoman.service.credentials import project_remote
from dragoman.service.forges.access import (
    credential_warnings,
    open_forge,
    open_transport,
    pull_request_ref,
)
from dragoman.service.publishing.branch import find_fork
from dragoman.service.publishing.commits import choose_source, next_commit
from dragoman.service.publishing.configs import adapt_config, read_config
from dragoman.service.publishing.proposals import Proposal, files_of, propose
from dragoman.service.publishing.pull_requests import Presenter
from dragoman.service.publishing.standing import Standing, find_standing
from dragoman.service.store import branches
from dragoman.service.store.database import Database
from dragoman.service.store.projects import read_project
from dragoman.service.types.projects import Project
from dragoman.service.types.pull_requests import Notes, PullRequest
from dragoman.settings import Settings

T = TypeVar("T")
Edit = Callable[[Tree], Changes]

PUSH_ATTEMPTS = 5

# Every activity of a session asks for one.
_proposals = Recent[Proposal](32)


@dataclass(frozen=True)
class Publication:
    # None where the branch needed no change.
    commit: str | None
    pull_request: PullRequest | None
    opened: bool


async def open_project_repository(
    database: Database, settings: Settings, project_id: int
) -> "ProjectRepository":
    return ProjectRepository(database, settings, await read_project(database, project_id))


class ProjectRepository:
    """Cheap to open. Reading a commit that this worker's clone has asks nothing of the remote."""

    def __init__(self, database: Database, settings: Settings, project: Project) -> None:
        self.database = database
        self.settings = settings
        self.project = project
        # Never shared between projects: knowing a commit's id must not be enough to read it.
        name = digest(str(project.id), project.slug, project.repository, length=32)
        self._clone = Clone(settings.cache / "clones" / name)

    async def remote(self) -> Remote:
        return await project_remote(self.database, self.settings, self.project)

    async def fetch(self) -> Snapshot | None:
        """None where the repository has no commits."""
        transport = await open_transport(await self.remote())
        known = await branches.get_branch(self.database, self.project.id)
        number = known.last_number if known else None
        fallback = pull_request_ref(self.project.forge, number) if number else ""
        started = await branches.now(self.database)
        snapshot = await self._clone.update(partial(transport.fetch, fallback=fallback))
        if snapshot:
            await branches.record_snapshot(self.database, self.project.id, snapshot, started)
        return snapshot

    async def last_seen(self) -> Snapshot:
        known = await branches.get_branch(self.database, self.project.id)
        return known.snapshot if known else await self._fetch_commits()

    async def tree(self, commit: str) -> Tree:
        return await self._read(lambda history: history.tree(commit), commit)

    async def config(self, commit: str, options: SessionOptions | None = None) -> Config:
        def read(history: History) -> Config:
            return read_config(history.tree(commit), self.project, options or SessionOptions())

        return await adapt_config(self.database, self.project, await self._read(read, commit))

    async def last_change(self, commit: str, path: str) -> datetime:
        return await self._read(lambda history: history.last_change(commit, path), commit)

    async def proposed_tree(self, snapshot: Snapshot, commit: str | None = None) -> Tree:
        """The head, or `commit`, with the translation branch's targets and lockfiles merged in."""
        return await self._examine(snapshot, partial(self._view, commit=commit or snapshot.head))

    async def publish(self, edit: Edit, subject: str) -> Publication:
        """Saves, and makes sure of the pull request, as a session does."""
        commit = await self.save(edit, subject=subject)
        pull_request, opened = await (await self._presenter()).present()
        return Publication(commit, pull_request, opened)

    async def announce(self, report: SessionReport, commit: str) -> None:
        await (await self._presenter()).announce(report, commit)

    async def refresh_pull_request(self) -> None:
        """Notes whether a pull request is open. Opens none, since it may just have been closed."""
        if forge := await open_forge(await self.remote()):
            found = await forge.find_pull_request()
            await branches.record_pull_request(self.database, self.project.id, found)

    async def save(self, edit: Edit, *, subject: str = "", commit: str | None = None) -> str | None:
        """Applies `edit` to the translation branch. Gives its new tip, or None without a push."""
        prepare = partial(self._prepare, edit=edit, subject=subject, commit=commit)
        for _ in range(PUSH_ATTEMPTS):
            step = await self._examine(await self._fetch_commits(), prepare)
            if step.starts_afresh:
                await branches.change_notes(self.database, self.project.id, Notes.afresh)
            if step.overruled:
                # Before the push, after which nothing would show that they were ever there.
                note = partial(Notes.with_overruled, texts=step.overruled)
                await branches.change_notes(self.database, self.project.id, note)
            if step.commit is None or await self._push(step.snapshot, step.commit):
                return step.commit
        raise UnavailableError(f"Others keep pushing to {TRANSLATION_BRANCH}.")

    async def discard_clone(self) -> None:
        """This worker's. Others discard theirs when they have gone unused for a while."""
        await in_thread(self._clone.discard)

    async def _presenter(self) -> Presenter:
        remote = await self.remote()
        forge, warnings = await open_forge(remote), credential_warnings(remote)
        return Presenter(self.database, self.project.id, forge, warnings, self._look)

    async def _look(self) -> Standing:
        def look(history: History, snapshot: Snapshot) -> Standing:
            proposal = self._propose(history, snapshot, snapshot.head)
            return find_standing(history, snapshot, proposal, self._config(history, snapshot.head))

        return await self._examine(await self._fetch_commits(), look)

    def _prepare(
        self, history: History, snapshot: Snapshot, edit: Edit, subject: str, commit: str | None
    ) -> "_Step":
        proposal = self._propose(history, snapshot, commit or snapshot.head)
        edited = proposal.tree.with_changes(edit(proposal.tree))
        new = next_commit(history, snapshot, proposal, edited, subject)
        return _Step(snapshot, new, not proposal.needs_review, proposal.overruled)

    async def _push(self, snapshot: Snapshot, commit: str) -> bool:
        transport = await open_transport(await self.remote())
        lease = snapshot.tip if snapshot.branch_exists else None
        if not await self._clone.use(lambda history: transport.push(history.clone, commit, lease)):
            return False
        pushed = replace(snapshot, tip=commit, branch_exists=True)
        now = await branches.now(self.database)
        await branches.record_snapshot(self.database, self.project.id, pushed, now)
        return True

    def _view(self, history: History, snapshot: Snapshot, commit: str) -> CommitTree:
        history.require(commit)
        proposal = self._propose(history, snapshot, commit)
        if proposal.source == commit:
            return proposal.tree
        paths = (path for item in self._items(history, commit) for path in files_of(item))
        entries = {path: entry for path in paths if (entry := proposal.tree.entry(path))}
        return history.tree(commit).with_entries(entries)

    def _propose(self, history: History, snapshot: Snapshot, commit: str) -> Proposal:
        def make() -> Proposal:
            fork, items = find_fork(history, snapshot), self._items(history, snapshot.head)
            source = choose_source(history, snapshot, fork, commit, items)
            return propose(history, fork, source, self._items(history, source))

        proposal = _proposals.get((history.clone_id, snapshot, commit), make)
        # Threads must not share libgit2's handles.
        return replace(proposal, tree=history.tree(str(proposal.tree.id)))

    def _items(self, history: History, commit: str) -> list[Item]:
        config = self._config(history, commit)
        return config.items if config else []

    def _config(self, history: History, commit: str) -> Config | None:
        try:
            return read_config(history.tree(commit), self.project, SessionOptions())
        except ConfigError:
            # The session of that commit reports it. The branch's files still have to be kept.
            return None

    async def _fetch_commits(self) -> Snapshot:
        if snapshot := await self.fetch():
            return snapshot
        raise ConfigError("The repository has no commits yet.")

    async def _read(self, work: Callable[[History], T], commit: str) -> T:
        def read(history: History) -> T:
            history.require(commit)
            return work(history)

        with suppress(MissingCommitError):
            return await self._clone.use(read)
        await self.fetch()
        return await self._clone.use(read)

    async def _examine(self, snapshot: Snapshot, work: Callable[[History, Snapshot], T]) -> T:
        """Takes a newer snapshot if this worker's clone lacks what `work` needs."""

        def examine(snapshot: Snapshot, history: History) -> T:
            history.require(snapshot.head, snapshot.tip)
            return work(history, snapshot)

        with suppress(MissingCommitError):
            return await self._clone.use(partial(examine, snapshot))
        return await self._clone.use(partial(examine, await self._fetch_commits()))


@dataclass(frozen=True)
class _Step:
    snapshot: Snapshot
    commit: str | None
    starts_afresh: bool
    overruled: Mapping[str, list[str]]

"""A project's repository, read through this worker's clone of it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TypeVar

from dragoman.model.digests import digest
from dragoman.model.failures import ConfigError
from dragoman.model.items import Config
from dragoman.model.options import SessionOptions
from dragoman.repository.clones import Clone, in_thread
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History, MissingCommitError
from dragoman.repository.remotes import Remote, Snapshot
from dragoman.repository.transport import Transport
from dragoman.service.credentials import project_remote
from dragoman.service.forges.access import use_git
from dragoman.service.forges.registry import FORGES
from dragoman.service.publishing.configs import adapt_config, read_config
from dragoman.service.store import branches
from dragoman.service.store.database import Database
from dragoman.service.store.projects import read_project
from dragoman.service.types.destinations import Destination
from dragoman.service.types.projects import Project
from dragoman.settings import Settings

T = TypeVar("T")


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

    async def remote(self, destination: Destination | None = None) -> Remote:
        remote = await project_remote(self.database, self.settings, self.project)
        return replace(remote, translation_branch=destination.name) if destination else remote

    async def fetch(self) -> Snapshot | None:
        """None where the repository has no commits."""
        started = await branches.now(self.database)
        known = await branches.read_branches(self.database, self.project.id)
        ref = FORGES[self.project.forge].pull_request_ref
        fallbacks = {
            destination.name: ref.format(number=record.last_number)
            for destination, record in known.items()
            if record.last_number
        }

        def is_followed(name: str) -> bool:
            return Destination(name) in known or self.project.follows(name)

        snapshot = await use_git(
            await self.remote(),
            lambda git: self._clone.update(
                partial(git.fetch, fallbacks=fallbacks, is_followed=is_followed)
            ),
        )
        if snapshot:
            await branches.record_snapshot(self.database, self.project.id, snapshot, started)
        return snapshot

    async def last_seen(self) -> Snapshot:
        known = await branches.read_snapshot(self.database, self.project.id)
        return known or await self.fetch_commits()

    async def tree(self, commit: str) -> CommitTree:
        return await self._read(lambda history: history.tree(commit), commit)

    async def config(self, commit: str, options: SessionOptions | None = None) -> Config:
        def read(history: History) -> Config:
            return read_config(history.tree(commit), self.project, options or SessionOptions())

        return await adapt_config(self.database, self.project, await self._read(read, commit))

    async def last_change(self, commit: str, path: str) -> datetime:
        return await self._read(lambda history: history.last_change(commit, path), commit)

    async def discard_clone(self) -> None:
        """This worker's. Others discard theirs when they have gone unused for a while."""
        await in_thread(self._clone.discard)

    async def push(self, snapshot: Snapshot, destination: Destination, commit: str | None) -> bool:
        """Moves or deletes a translation branch. False if it has moved since `snapshot`."""
        name = destination.name
        lease = snapshot.tips[name] if snapshot.has_branch(name) else None

        async def push(git: Transport) -> bool:
            return await self._clone.use(lambda history: git.push(history.clone, commit, lease))

        if not await use_git(await self.remote(destination), push):
            return False
        await branches.record_push(self.database, self.project.id, name, commit)
        return True

    async def fetch_commits(self) -> Snapshot:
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

    async def examine(self, snapshot: Snapshot, work: Callable[[History, Snapshot], T]) -> T:
        """Takes a newer snapshot if this worker's clone lacks what `work` needs."""

        def run(snapshot: Snapshot, history: History) -> T:
            history.require(snapshot.head, snapshot.tip)
            return work(history, snapshot)

        with suppress(MissingCommitError):
            return await self._clone.use(partial(run, snapshot))
        return await self._clone.use(partial(run, await self.fetch_commits()))

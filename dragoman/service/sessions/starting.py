"""Decides which session is a project's newest, and starts it."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, replace

from dragoman.model.failures import ConfigError, DragomanError, UnavailableError
from dragoman.model.options import SessionOptions
from dragoman.model.reports import Status
from dragoman.repository.remotes import Head
from dragoman.service.context import ServiceContext
from dragoman.service.credentials import project_remote
from dragoman.service.forges.access import remote_head
from dragoman.service.publishing.branch import TranslationBranch
from dragoman.service.publishing.project import open_project_repository
from dragoman.service.publishing.pull_requests import refresh_pull_request
from dragoman.service.sessions.records import end_session_record, report_to_jobs
from dragoman.service.store import branches, sessions
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.projects import update_project
from dragoman.service.store.sessions import Session, left_locales_undone
from dragoman.service.types.actions import ServiceAction
from dragoman.service.types.jobs import ProjectTask
from dragoman.service.types.projects import Project

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ProjectTasks:
    """A project's workflow makes one call at a time, so each sees what the last decided."""

    context: ServiceContext

    async def run(self, project: Project, tasks: Collection[ProjectTask]) -> None:
        follows = project.automatic_sessions and ProjectTask.FOLLOW_DEFAULT_BRANCH in tasks
        await self._start_newest_session(project, follows)
        if ProjectTask.CHECK_PULL_REQUEST in tasks:
            await self._check_pull_request(project)

    async def _start_newest_session(self, project: Project, follows: bool) -> None:
        database = self.context.database
        newest = await sessions.latest_session(database, project.id)
        requested = newest if newest and newest.status.is_active and not newest.commit else None
        if follows or requested:
            head = await self._head(project, requested)
            # A session may have been requested or cancelled while git was answering.
            newest = await sessions.latest_session(database, project.id)
            if head:
                newest = await self._session_for(project, head, newest, follows)
        if newest is None:
            return
        await self._supersede_unstarted(project, newest)
        if newest.status.is_active and newest.commit and not newest.run_ids:
            await self.context.workflows.launch_session(project, newest)
        await report_to_jobs(self.context, project)

    async def _head(self, project: Project, requested: Session | None) -> Head | None:
        """Where there is none to be had, a requested session is told why."""
        try:
            head = await read_head(self.context, project)
            if head is None:
                raise ConfigError("the repository has no commit yet")
        except UnavailableError as error:
            if requested:
                await sessions.set_waiting(self.context.database, requested.id, str(error), 0)
                await report_to_jobs(self.context, project)
            raise
        except DragomanError as error:
            if requested:
                await end_session_record(self.context, requested, Status.FAILED, error.failure)
            else:
                log = ActivityLog(self.context.database, project.id)
                await log.record(ServiceAction.SESSION_NOT_STARTED, cause=str(error))
            return None
        return head

    async def _session_for(
        self, project: Project, head: Head, newest: Session | None, follows: bool
    ) -> Session | None:
        database = self.context.database
        # One that was cancelled this early takes the commit too, or a poll would revive its work.
        if newest and newest.commit is None and newest.status is not Status.FAILED:
            await sessions.set_commit(database, newest.id, head.commit)
            await branches.record_session_tip(database, project.id, head.translations)
            return replace(newest, commit=head.commit)
        if not follows:
            return newest
        if (
            newest
            and newest.commit == head.commit
            and not await self._left_work(project, newest, head)
        ):
            return newest
        session = await sessions.create_session(
            database,
            sessions.new_session_id(),
            project.slug,
            SessionOptions(model=project.model),
            project_id=project.id,
            commit=head.commit,
        )
        await branches.record_session_tip(database, project.id, head.translations)
        log = ActivityLog(database, project.id, session_id=session.id)
        await log.record(ServiceAction.SESSION_QUEUED, commit=head.commit)
        return session

    async def _left_work(self, project: Project, session: Session, head: Head) -> bool:
        """Other locales, or files that failed and that a reviewer may have mended since."""
        database, settings = self.context.database, self.context.settings
        if await left_locales_undone(database, session):
            return True
        if session.status is not Status.FAILED or session.error:
            return False
        tip = await branches.read_session_tip(database, project.id)
        if head.translations in (None, tip):
            return False
        repository = await open_project_repository(database, settings, project.id)
        return await TranslationBranch(repository).is_reviewed_since(tip)

    async def _supersede_unstarted(self, project: Project, newest: Session) -> None:
        """The newest session itself takes over from those that have run, with their progress."""
        for session in await sessions.active_sessions(self.context.database):
            is_older = session.project_id == project.id and session.number < newest.number
            if is_older and not session.run_ids:
                await end_session_record(self.context, session, Status.SUPERSEDED)

    async def _check_pull_request(self, project: Project) -> None:
        database, settings = self.context.database, self.context.settings
        try:
            repository = await open_project_repository(database, settings, project.id)
            await refresh_pull_request(repository)
        except UnavailableError:
            raise
        except DragomanError as error:
            # The next publication meets the same fault, and reports it.
            logger.warning("Cannot check the pull request of %s: %s", project.slug, error)


async def read_head(context: ServiceContext, project: Project) -> Head | None:
    """None for an empty repository. A failure also shows on the project until one succeeds."""
    try:
        head = await remote_head(await project_remote(context.database, context.settings, project))
    except DragomanError as error:
        await update_project(context.database, project.id, repository_error=str(error))
        raise
    if project.repository_error:
        await update_project(context.database, project.id, repository_error=None)
    return head

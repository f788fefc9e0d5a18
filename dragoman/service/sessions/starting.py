"""Decides which session is the newest of each of a project's branches, and starts it."""

import logging
from collections.abc import Collection
from dataclasses import dataclass

from dragoman.model.failures import ConfigError, DragomanError, UnavailableError
from dragoman.model.options import SessionOptions
from dragoman.model.reports import Status
from dragoman.repository.remotes import BranchGoneError, Head, is_translation_branch
from dragoman.service.context import ServiceContext
from dragoman.service.credentials import project_remote
from dragoman.service.forges.access import remote_head
from dragoman.service.publishing.branch import TranslationBranch
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.publishing.pull_requests import refresh_pull_requests
from dragoman.service.sessions.records import end_session_record, report_to_jobs
from dragoman.service.sessions.tidying import Tidied, Tidying, may_have_more_branches
from dragoman.service.store import branches, sessions
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.database import transaction
from dragoman.service.store.projects import update_project
from dragoman.service.store.sessions import Session, left_locales_undone
from dragoman.service.types.actions import BranchAction, ServiceAction
from dragoman.service.types.destinations import Destination
from dragoman.service.types.jobs import ProjectTask
from dragoman.service.types.projects import Project

logger = logging.getLogger(__name__)

# Of a project's feature branches: those with a translation branch or a session under way, and the
# latter alone. Further ones wait for their turn.
MOST_FEATURES = 100
MOST_FEATURE_SESSIONS = 8


@dataclass(frozen=True)
class ProjectTasks:
    """A project's workflow makes one call at a time, so each sees what the last decided."""

    context: ServiceContext

    async def run(self, project: Project, tasks: Collection[ProjectTask]) -> None:
        database, has_moved = self.context.database, ProjectTask.FOLLOW_BRANCHES in tasks
        follows = has_moved and project.automatic_sessions
        has_more = may_have_more_branches(
            project, await branches.read_branches(database, project.id)
        )
        requested = [each for each in await self._active(project) if not each.commit]
        must_look = follows or requested or (has_moved and has_more)
        if must_look and (found := await self._look(project, requested, has_more)):
            await self._queue_sessions(project, found, follows)
        await self._launch_newest(project)
        if ProjectTask.CHECK_PULL_REQUEST in tasks:
            await self._check_pull_requests(project)

    async def _look(
        self, project: Project, requested: list[Session], has_more: bool
    ) -> Tidied | None:
        """Where the repository cannot be read, the requested sessions are told why."""
        try:
            head = await read_head(self.context, project)
            if head is None:
                raise ConfigError("the repository has no commit yet")
            if has_more or any(each.locale for each in _translation_branches(head, "")):
                return await Tidying(self.context, self._repository(project)).run()
            return Tidied(head, set())
        except UnavailableError as error:
            for session in requested:
                await sessions.set_waiting(self.context.database, session.id, str(error), 0)
            await report_to_jobs(self.context, project)
            raise
        except DragomanError as error:
            for session in requested:
                await end_session_record(self.context, session, Status.FAILED, error.failure)
            if not requested:
                log = ActivityLog(self.context.database, project.id)
                await log.record(ServiceAction.SESSION_NOT_STARTED, cause=str(error))
            return None

    async def _queue_sessions(self, project: Project, found: Tidied, follows: bool) -> None:
        database, head = self.context.database, found.head
        features = sorted(n for n in head.branches if n != head.branch and project.follows(n))
        # A session may have been requested or cancelled while git was answering.
        asked = (each.branch for each in await self._active(project) if not each.commit)
        names = list(dict.fromkeys(["", *asked, *features]))
        latest = await sessions.latest_of_branches(database, project.id, names)
        for name in names:
            commit, newest = head.branches.get(name) if name else head.commit, latest.get(name)
            if newest and _awaits_commit(newest):
                await self._give_commit(project, head, newest, commit)
            elif follows and commit:
                is_due = newest is None or name in found.heirs or newest.commit != commit
                if is_due or (newest and await self._left_work(project, newest, head)):
                    await self._queue(project, head, name, commit)

    async def _give_commit(
        self, project: Project, head: Head, session: Session, commit: str | None
    ) -> None:
        if commit is None:
            gone = BranchGoneError(f"The repository has no branch {session.branch}.")
            await end_session_record(self.context, session, Status.FAILED, gone.failure)
        else:
            await sessions.set_commit(self.context.database, session.id, commit)
            await self._record_tips(project, head, session.branch)

    async def _queue(self, project: Project, head: Head, feature: str, commit: str) -> None:
        database = self.context.database
        if feature and (reason := await self._why_to_wait(project, head, feature)):
            if await branches.record_waiting(database, project.id, Destination(feature), reason):
                log = ActivityLog(database, project.id)
                await log.record(BranchAction.FEATURE_WAITING, branch=feature, cause=reason)
            return
        await self._record_tips(project, head, feature)
        async with transaction(database) as connection:
            await sessions.hold_queue(connection)
            latest = await sessions.latest_of_branches(connection, project.id, [feature])
            # One that was requested just now must not be superseded. The next call starts it.
            if any(map(_awaits_commit, latest.values())):
                return
            session = await sessions.create_session(
                connection,
                sessions.new_session_id(),
                project.slug,
                SessionOptions(model=project.model),
                project_id=project.id,
                commit=commit,
                branch=feature,
            )
        log = ActivityLog(database, project.id, session_id=session.id)
        named = {"branch": feature} if feature else {}
        await log.record(ServiceAction.SESSION_QUEUED, commit=commit, **named)

    async def _why_to_wait(self, project: Project, head: Head, feature: str) -> str | None:
        running = {session.branch for session in await self._active(project)} - {""}
        proposing = (
            Destination.named(n).feature for n in head.branches if is_translation_branch(n)
        )
        in_work = running.union(proposing) - {""}
        if feature not in in_work and len(in_work) >= MOST_FEATURES:
            return f"{MOST_FEATURES} feature branches have translations: merge or delete some"
        if feature not in running and len(running) >= MOST_FEATURE_SESSIONS:
            return f"{MOST_FEATURE_SESSIONS} other feature branches are being translated"
        return None

    async def _record_tips(self, project: Project, head: Head, feature: str) -> None:
        for destination in {Destination(feature), *_translation_branches(head, feature)}:
            tip = head.branches.get(destination.name)
            await branches.record_session_tip(self.context.database, project.id, destination, tip)

    async def _left_work(self, project: Project, session: Session, head: Head) -> bool:
        """Other locales, or files that failed and that a reviewer may have mended since."""
        database = self.context.database
        # A branch that comes back after it was deleted has lost its translations.
        if session.handed_over_at or await left_locales_undone(database, session):
            return True
        if session.status is not Status.FAILED or session.error:
            return False
        known = await branches.read_branches(database, project.id)
        for destination in _translation_branches(head, session.branch):
            tip = known[destination].session_tip if destination in known else None
            branch = TranslationBranch(self._repository(project), destination)
            if head.branches[destination.name] != tip and await branch.is_reviewed_since(tip):
                return True
        return False

    async def _launch_newest(self, project: Project) -> None:
        """The newest session itself takes over from those that have run, with their progress."""
        active = await self._active(project)
        names = {session.branch for session in active}
        latest = await sessions.latest_of_branches(self.context.database, project.id, names)
        for session in (each for each in active if not each.run_ids):
            if session.number < latest[session.branch].number:
                await end_session_record(self.context, session, Status.SUPERSEDED)
            elif session.commit:
                await self.context.workflows.launch_session(project, session)
        await report_to_jobs(self.context, project)

    async def _check_pull_requests(self, project: Project) -> None:
        try:
            await refresh_pull_requests(self._repository(project))
        except UnavailableError:
            raise
        except DragomanError as error:
            # The next publication meets the same fault, and reports it.
            logger.warning("Cannot check the pull requests of %s: %s", project.slug, error)

    async def _active(self, project: Project) -> list[Session]:
        active = await sessions.active_sessions(self.context.database)
        return [session for session in active if session.project_id == project.id]

    def _repository(self, project: Project) -> ProjectRepository:
        return ProjectRepository(self.context.database, self.context.settings, project)


def _awaits_commit(session: Session) -> bool:
    """One that was cancelled this early takes a commit too, or a poll would revive it."""
    return session.commit is None and session.status is not Status.FAILED


def _translation_branches(head: Head, feature: str) -> list[Destination]:
    found = (Destination.named(name) for name in head.branches if is_translation_branch(name))
    return [destination for destination in found if destination.feature == feature]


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

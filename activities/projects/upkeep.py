"""Periodic work that makes up for lost webhooks and for processes that died at a bad moment."""

from contextlib import suppress
from dataclasses import dataclass

from activities.context import Context
from activities.guard import guarded_activity
from activities.projects.data import Chore
from activities.projects.heads import read_head
from activities.projects.notifying import notify
from activities.projects.removal import start_removal
from activities.projects.schedules import schedule_polls
from activities.session_hooks import report_to_jobs
from dragoman.model.failures import DragomanError
from dragoman.model.reports import Status
from dragoman.service.store import jobs, projects
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.database import transaction
from dragoman.service.store.sessions import latest_session
from dragoman.service.types.actions import ServiceAction
from dragoman.service.types.jobs import Trigger
from dragoman.service.types.refusals import NotFoundError

_MAY_MOVE_HEAD = (Trigger.SETTINGS, Trigger.WEBHOOK, Trigger.POLL)


@dataclass(frozen=True)
class UpkeepActivities:
    context: Context

    @guarded_activity
    async def poll_project(self, project_id: int) -> None:
        database = self.context.database
        project = await projects.read_project(database, project_id)
        head = None
        # The project shows the cause, and the next poll tries again.
        with suppress(DragomanError):
            head = await read_head(self.context, project)
        if head is None:
            return
        latest = await latest_session(database, project_id)
        has_moved = (head.commit, head.translations) != (project.polled_commit, project.polled_tip)
        if has_moved:
            async with transaction(database) as connection:
                await projects.update_project(
                    connection, project_id, polled_commit=head.commit, polled_tip=head.translations
                )
                await jobs.queue_push_sync(connection, project_id, Trigger.POLL)
                log = ActivityLog(connection, project_id)
                await log.record(
                    ServiceAction.POLL_FOUND_COMMIT,
                    commit=head.commit,
                    translations=head.translations,
                )
        is_untranslated = latest is None or latest.commit != head.commit
        if has_moved or (project.automatic_sessions and is_untranslated):
            await notify(self.context, project, Chore.FOLLOW_DEFAULT_BRANCH)

    @guarded_activity
    async def sweep(self) -> None:
        """Hands Temporal whatever the database holds that Temporal may never have heard of."""
        database = self.context.database
        for project_id in await jobs.projects_with_unfinished_jobs(database):
            with suppress(NotFoundError):
                await self._resume_jobs(project_id)
        for project in await projects.unscheduled_projects(database):
            await schedule_polls(self.context, project)
        for project in await projects.deleted_projects(database):
            await start_removal(self.context, project)

    async def _resume_jobs(self, project_id: int) -> None:
        database = self.context.database
        project = await projects.read_project(database, project_id)
        await report_to_jobs(self.context, project)
        unfinished = await jobs.unfinished_jobs(database, project_id)
        chores = []
        if any(job.session for job in unfinished):
            chores.append(Chore.START_REQUESTED_SESSION)
        if any(job.status is Status.QUEUED and job.trigger in _MAY_MOVE_HEAD for job in unfinished):
            chores.append(Chore.FOLLOW_DEFAULT_BRANCH)
        await notify(self.context, project, *chores)

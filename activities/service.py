"""The activities of the service's own workflows: projects, upkeep and releases."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from activities.context import Context
from activities.guard import OUTAGES, Activity, implement
from activities.interfaces import (
    Attempt,
    Delivery,
    ProjectActivities,
    ReleaseActivities,
    TaskBatch,
    UpkeepActivities,
)
from activities.payloads import delete_project_payloads
from activities.schedules import schedule_polls, stop_polls
from activities.sessions import remove_expired
from activities.workflow_client import queued, temporal_id
from dragoman.model.backoff import retry_delay
from dragoman.model.failures import UnavailableError
from dragoman.service.jobs import polling, removal
from dragoman.service.jobs.delivery import MessageDelivery
from dragoman.service.jobs.handlers import Handler
from dragoman.service.releases.launcher import Launcher
from dragoman.service.releases.recovery import Recovery
from dragoman.service.sessions.records import close_abandoned_sessions
from dragoman.service.sessions.starting import ProjectTasks
from dragoman.service.store import projects
from dragoman.service.store.messages import list_messages
from dragoman.service.types.jobs import MessageType
from dragoman.service.types.refusals import NotFoundError

if TYPE_CHECKING:
    from dragoman.service.releases.cluster import Cluster


@dataclass(frozen=True)
class ServiceActivities:
    context: Context
    cluster: "Cluster | None"
    handlers: Mapping[MessageType, Handler]

    def of_lanes(self) -> list[Activity]:
        return [implement(self.context, ProjectActivities.deliver_message, self._deliver_message)]

    def of_control_queue(self) -> list[Activity]:
        context = self.context
        launcher, recovery = Launcher(context, self.cluster), Recovery(context, self.cluster)
        stranded, failed = recovery.continue_stranded_sessions, recovery.continue_failed_sessions
        return [
            implement(context, ProjectActivities.do_chores, self._run_tasks),
            implement(context, ProjectActivities.poll_project, self._poll_project),
            implement(context, ProjectActivities.remove_project, self._remove_project),
            implement(context, UpkeepActivities.sweep, self._sweep),
            implement(context, UpkeepActivities.close_abandoned_sessions, self._close_abandoned),
            implement(context, UpkeepActivities.remove_expired, self._remove_expired),
            implement(context, ReleaseActivities.tend_runner, launcher.tend_runner),
            implement(context, ReleaseActivities.continue_stranded_sessions, stranded),
            implement(context, ReleaseActivities.continue_failed_sessions, failed),
        ]

    async def _deliver_message(self, delivery: Delivery) -> Attempt:
        database, sent = self.context.database, delivery.message
        # A project that was deleted meanwhile has nothing left to do.
        with suppress(NotFoundError):
            project = await projects.read_project(database, delivery.project_id)
            attempt = MessageDelivery(self.context, self.handlers, OUTAGES).attempt
            retry_after = await attempt(project, sent.job_id, sent.id, delivery.give_up)
            # Read back, since an earlier attempt may have finished and then failed to say so.
            siblings = await list_messages(database, [sent.job_id])
            following = [queued(each) for each in siblings if each.producer == sent.id]
            return Attempt(retry_after, following)
        return Attempt()

    async def _run_tasks(self, batch: TaskBatch) -> Attempt:
        context = self.context
        try:
            with suppress(NotFoundError):
                project = await projects.read_project(context.database, batch.project_id)
                await ProjectTasks(context).run(project, batch.tasks)
        except UnavailableError as error:
            return Attempt(retry_delay(error, batch.failed_attempts + 1, context.settings.timing))
        return Attempt()

    async def _poll_project(self, project_id: int) -> None:
        await polling.poll_project(self.context, project_id)

    async def _remove_project(self, project_id: int) -> None:
        """Its row goes last, so that this can resume."""
        context = self.context
        for project in await projects.deleted_projects(context.database):
            if project.id == project_id:
                await stop_polls(context, project)
                await context.workflows.terminate(temporal_id("project", project), removal.REASON)
                await removal.clean_up(context, project, self.handlers[MessageType.CDN_CLEANUP])
                await delete_project_payloads(context, project.slug)
                await projects.purge_project(context.database, project.id)

    async def _sweep(self) -> None:
        """Hands Temporal whatever the database holds that Temporal may never have heard of."""
        context = self.context
        await polling.resume_jobs(context)
        for project in await projects.unscheduled_projects(context.database):
            await schedule_polls(context, project)
        for project in await projects.deleted_projects(context.database):
            await context.workflows.start_removal(project)

    async def _close_abandoned(self) -> int:
        return await close_abandoned_sessions(self.context)

    async def _remove_expired(self) -> int:
        return await remove_expired(self.context)

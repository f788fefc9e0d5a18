"""Removes all that belongs to a deleted project. Its row goes last, so that this can resume."""

from collections.abc import Mapping
from dataclasses import dataclass

from temporalio.client import WorkflowHandle
from temporalio.common import WorkflowIDConflictPolicy

from activities import queues
from activities.context import Context
from activities.guard import guarded_activity
from activities.handlers import Handler
from activities.payloads import delete_project_payloads
from activities.projects.data import REMOVAL_WORKFLOW
from activities.projects.notifying import TEMPORAL_TIMEOUT, temporal_id
from activities.projects.schedules import stop_polls
from activities.temporal import suppress_not_found
from dragoman.model.reports import Status
from dragoman.service.messages import Message
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.projects import deleted_projects, purge_project
from dragoman.service.store.sessions import active_sessions, end_session
from dragoman.service.types.jobs import JobType, MessageType
from dragoman.service.types.projects import Project


async def start_removal(context: Context, project: Project) -> WorkflowHandle[object, None]:
    return await context.temporal.start_workflow(
        REMOVAL_WORKFLOW,
        project.id,
        id=temporal_id("removal", project),
        task_queue=queues.CONTROL,
        id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
        rpc_timeout=TEMPORAL_TIMEOUT,
    )


@dataclass(frozen=True)
class RemovalActivities:
    context: Context
    handlers: Mapping[MessageType, Handler]

    @guarded_activity
    async def remove_project(self, project_id: int) -> None:
        database = self.context.database
        for project in await deleted_projects(database):
            if project.id == project_id:
                await self._stop_work(project)
                await self._remove_files(project)
                await purge_project(database, project.id)

    async def _stop_work(self, project: Project) -> None:
        await stop_polls(self.context, project)
        await self._terminate(temporal_id("project", project))
        for session in await active_sessions(self.context.database):
            if session.project_id == project.id:
                await self._terminate(session.workflow_id)
                await end_session(self.context.database, session.id, Status.CANCELLED)

    async def _remove_files(self, project: Project) -> None:
        log = ActivityLog(self.context.database, project.id)
        cleanup = Message("", MessageType.CDN_CLEANUP, None, JobType.CDN_CLEANUP, project, log)
        await self.handlers[cleanup.type](self.context, cleanup)
        await ProjectRepository(
            self.context.database, self.context.settings, project
        ).discard_clone()
        await delete_project_payloads(self.context, project.slug)

    async def _terminate(self, workflow_id: str) -> None:
        handle = self.context.temporal.get_workflow_handle(workflow_id)
        with suppress_not_found():
            await handle.terminate(reason="the project was deleted")

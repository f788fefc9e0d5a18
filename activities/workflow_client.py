"""Starts, signals, inspects and ends Dragoman's workflows."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from pydantic import ValidationError
from temporalio.api.enums.v1 import PendingActivityState
from temporalio.client import (
    Client,
    WorkflowExecutionDescription,
    WorkflowExecutionStatus,
    WorkflowHandle,
)
from temporalio.common import (
    Priority,
    SearchAttributePair,
    TypedSearchAttributes,
    VersioningOverride,
    WorkflowIDConflictPolicy,
    WorkflowIDReusePolicy,
)
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError, RPCStatusCode

from activities import interfaces, queues, search_attributes
from activities.inheritance import progress_of
from activities.interfaces import (
    Backlog,
    ProjectInput,
    QueuedMessage,
    SessionActivities,
    SessionInput,
)
from activities.sealing import trusted_events
from dragoman.model.progress import Progress
from dragoman.model.steps import SessionRef
from dragoman.model.timing import SessionTiming, WorkflowTiming
from dragoman.service.context import Inherited, WorkflowState, runner_workflow_id
from dragoman.service.store.database import Database
from dragoman.service.store.messages import MessageRecord, unfinished_messages
from dragoman.service.store.replies import read_replies
from dragoman.service.store.sessions import Session
from dragoman.service.types.jobs import ProjectTask
from dragoman.service.types.projects import Project
from dragoman.settings import Settings

# Gitea gives up on a webhook after five seconds.
TEMPORAL_TIMEOUT = timedelta(seconds=4)

_OPEN = (WorkflowExecutionStatus.RUNNING, WorkflowExecutionStatus.CONTINUED_AS_NEW)


@dataclass(frozen=True)
class WorkflowClient:
    """The library's `Workflows`, on Temporal."""

    temporal: Client
    database: Database
    settings: Settings

    async def notify(self, project: Project, *tasks: ProjectTask) -> None:
        """Starts the workflow if need be. Each signal makes up for any that was lost before it."""
        messages = await unfinished_messages(self.database, project.id)
        await self.temporal.start_workflow(
            interfaces.PROJECT_WORKFLOW,
            ProjectInput(project.id, self.settings.timing.only(WorkflowTiming)),
            id=temporal_id("project", project),
            task_queue=queues.CONTROL,
            start_signal=interfaces.WORK_SIGNAL,
            start_signal_args=[Backlog(messages=list(map(queued, messages)), tasks=list(tasks))],
            search_attributes=_findable_by(project),
            priority=fair_share(project),
            rpc_timeout=TEMPORAL_TIMEOUT,
        )

    async def launch_session(self, project: Project, session: Session) -> None:
        if self.settings.has_release_identity:
            runner = runner_workflow_id(session.workflow_id)
            workflow = interfaces.RUNNER_WORKFLOW
            await self._start_once(project, workflow, session.workflow_id, runner, queues.CONTROL)
        else:
            await self.start_session(project, session)

    async def start_session(
        self,
        project: Project,
        session: Session,
        activity_queue: str = queues.SESSIONS,
        pin: VersioningOverride | None = None,
    ) -> None:
        """Without a pin, it runs on the build that is current when it takes its first step."""
        ref = SessionRef(
            session.id, project.slug, session.options, project.id, session.commit, session.branch
        )
        start = SessionInput(ref, self.settings.timing.only(SessionTiming), activity_queue)
        workflow = interfaces.SESSION_WORKFLOW
        await self._start_once(project, workflow, start, session.workflow_id, queues.SESSIONS, pin)

    async def start_removal(self, project: Project) -> WorkflowHandle[object, None]:
        return await self.temporal.start_workflow(
            interfaces.REMOVAL_WORKFLOW,
            project.id,
            id=temporal_id("removal", project),
            task_queue=queues.CONTROL,
            id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
            rpc_timeout=TEMPORAL_TIMEOUT,
        )

    async def find(self, workflow_id: str) -> WorkflowState | None:
        with suppress_not_found():
            found = await self.temporal.get_workflow_handle(workflow_id).describe()
            versioning = found.raw_info.versioning_info
            pinned = versioning.versioning_override.pinned.version.build_id
            return WorkflowState(
                found.status.name.lower() if found.status and found.status not in _OPEN else None,
                found.raw_description.workflow_extended_info.cancel_requested,
                pinned or versioning.deployment_version.build_id,
            )
        return None

    async def find_running(self, workflow_id: str) -> WorkflowState | None:
        workflow = await self.find(workflow_id)
        return workflow if workflow and workflow.ended_as is None else None

    async def running_sessions(self) -> list[str]:
        listed = self.temporal.list_workflows(search_attributes.RUNNING_SESSIONS)
        return [workflow.id async for workflow in listed]

    async def terminate(self, workflow_id: str, reason: str) -> None:
        with suppress_not_found():
            await self.temporal.get_workflow_handle(workflow_id).terminate(reason=reason)

    async def supersede(self, workflow_id: str, grace: float) -> None:
        handle = self.temporal.get_workflow_handle(workflow_id)
        with suppress_not_found():
            if not grace or not await _ends_when_asked(handle, grace):
                await handle.terminate(reason="A newer session took over.")

    async def read_progress(self, runs: Iterable[tuple[str, str]]) -> Inherited:
        has_gaps = False
        for workflow_id, run_id in runs:
            run = self.temporal.get_workflow_handle(workflow_id, run_id=run_id)
            try:
                with suppress_not_found():
                    events = trusted_events(self.temporal, run)
                    late = partial(read_replies, self.database, run_id)
                    if progress := await progress_of(events, self.temporal.data_converter, late):
                        return Inherited(progress, has_gaps)
            except ValidationError:
                has_gaps = True
        return Inherited(Progress(), has_gaps)

    async def _start_once(
        self,
        project: Project,
        workflow: str,
        argument: object,
        workflow_id: str,
        queue: str,
        pin: VersioningOverride | None = None,
    ) -> None:
        with suppress(WorkflowAlreadyStartedError):
            await self.temporal.start_workflow(
                workflow,
                argument,
                id=workflow_id,
                task_queue=queue,
                id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
                search_attributes=_findable_by(project),
                priority=fair_share(project),
                versioning_override=pin,
            )


@contextmanager
def suppress_not_found() -> Iterator[None]:
    """For a workflow or schedule that has ended, has expired, or never existed."""
    try:
        yield
    except RPCError as error:
        if error.status != RPCStatusCode.NOT_FOUND:
            raise


def queued(message: MessageRecord) -> QueuedMessage:
    return QueuedMessage(message.id, message.number, message.job, message.type, message.locale)


def temporal_id(purpose: str, project: Project) -> str:
    # The number sets a project apart from a deleted one that had its name.
    return f"{purpose}/{project.slug}/{project.id}"


def _findable_by(project: Project) -> TypedSearchAttributes:
    return TypedSearchAttributes([SearchAttributePair(search_attributes.PROJECT, project.slug)])


def fair_share(project: Project) -> Priority:
    """Temporal lets projects take turns on a busy queue. Activities inherit this."""
    return Priority(fairness_key=f"project-{project.id}")


async def _ends_when_asked(handle: WorkflowHandle[object, object], grace: float) -> bool:
    await handle.signal(interfaces.SUPERSEDE_SIGNAL)
    pause, deadline = 0.05, time.monotonic() + grace
    while (workflow := await handle.describe()).status is WorkflowExecutionStatus.RUNNING:
        if _awaits_reply(workflow):
            deadline = time.monotonic() + grace
        elif time.monotonic() > deadline:
            return False
        await asyncio.sleep(pause)
        pause = min(pause * 1.5, 1.0)
    return True


def _awaits_reply(workflow: WorkflowExecutionDescription) -> bool:
    """Such a reply is paid for. A request has a time limit, and ends with a worker that dies."""
    return any(
        pending.activity_type.name == SessionActivities.translate_batch.__name__
        and pending.state == PendingActivityState.PENDING_ACTIVITY_STATE_STARTED
        for pending in workflow.raw_description.pending_activities
    )

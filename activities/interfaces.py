"""All that workflows know of activities: their signatures, and the data that they exchange.

Histories hold these names and fields. Those of a project outlive releases, so none is renamed,
and a new field has a default. None holds a secret.
"""

from dataclasses import dataclass, field
from typing import Annotated, Protocol

import pydantic
from temporalio import activity

from activities import queues
from dragoman.model.steps import (
    BatchRequest,
    BatchResult,
    Closed,
    Closing,
    Finished,
    ItemFailure,
    ItemTask,
    Opened,
    Opening,
    Prepared,
    Saved,
    Saving,
    SessionRef,
    WithProgress,
    Worklist,
)
from dragoman.model.timing import SessionTiming, WorkflowTiming
from dragoman.service.types.jobs import Lane, MessageType, ProjectTask

SESSION_WORKFLOW = "Session"
PROJECT_WORKFLOW = "Project"
POLL_WORKFLOW = "Poll"
SWEEP_WORKFLOW = "Sweep"
REMOVAL_WORKFLOW = "ProjectRemoval"
MAINTENANCE_WORKFLOW = "Maintenance"
RUNNER_WORKFLOW = "Runner"
RECOVERY_WORKFLOW = "Recovery"

SUPERSEDE_SIGNAL = "supersede"
WORK_SIGNAL = "work"

# The type of the error with which a worker gives up on an activity that does not end.
HUNG = "hung"

LANE_QUEUES = {
    Lane.SYNC: queues.SYNC,
    Lane.PUBLICATION: queues.PUBLICATION,
    Lane.ANALYSIS: queues.ANALYSIS,
    Lane.GLOSSARY: queues.GLOSSARY,
}

# An alias is the name that a field has in histories, and that older workers expect.
_ALIASED = pydantic.ConfigDict(frozen=True, validate_by_name=True, serialize_by_alias=True)


@dataclass(frozen=True)
class SessionInput(WithProgress):
    session: SessionRef
    timing: SessionTiming = field(default_factory=SessionTiming)
    activity_queue: str = queues.SESSIONS
    # A continuation starts no earlier than this, in seconds since the epoch.
    not_before: float = 0.0
    # Passes through continue-as-new, as the progress does.
    worklist: Worklist | None = None


class SessionActivities(Protocol):
    @activity.defn
    async def open_session(self, opening: Opening, /) -> Opened: ...

    @activity.defn
    async def survey_items(self, session: SessionRef, /) -> Worklist: ...

    @activity.defn
    async def prepare_item(self, task: ItemTask, /) -> Prepared: ...

    @activity.defn
    async def translate_batch(self, request: BatchRequest, /) -> BatchResult: ...

    @activity.defn
    async def finish_item(self, task: ItemTask, /) -> Finished: ...

    @activity.defn
    async def fail_item(self, failed: ItemFailure, /) -> None: ...

    @activity.defn
    async def save_items(self, saving: Saving, /) -> Saved: ...

    @activity.defn
    async def announce_outcome(self, closing: Closing, /) -> None: ...

    @activity.defn
    async def close_session(self, closing: Closing, /) -> Closed: ...


@dataclass(frozen=True)
class QueuedMessage:
    id: str
    number: int
    job_id: str
    type: MessageType
    locale: str | None


class Backlog(pydantic.BaseModel):
    model_config = _ALIASED

    messages: list[QueuedMessage] = []
    tasks: Annotated[list[ProjectTask], pydantic.Field(alias="chores")] = []


@dataclass(frozen=True)
class ProjectInput:
    project_id: int
    timing: WorkflowTiming
    # Passes through continue-as-new.
    backlog: Backlog = field(default_factory=Backlog)


@dataclass(frozen=True)
class Delivery:
    project_id: int
    message: QueuedMessage
    # Why the message is to fail without being handled again.
    give_up: str = ""


class TaskBatch(pydantic.BaseModel):
    model_config = _ALIASED

    project_id: int
    tasks: Annotated[list[ProjectTask], pydantic.Field(alias="chores")]
    # In a row.
    failed_attempts: Annotated[int, pydantic.Field(alias="setbacks")]


@dataclass(frozen=True)
class Attempt:
    # Seconds to wait before the next attempt, or None if there is no need for one.
    retry_after: float | None = None
    following: list[QueuedMessage] = field(default_factory=list)


class ProjectActivities(Protocol):
    @activity.defn
    async def deliver_message(self, delivery: Delivery, /) -> Attempt: ...

    # Runs the tasks. Histories know it by this name.
    @activity.defn
    async def do_chores(self, batch: TaskBatch, /) -> Attempt: ...

    @activity.defn
    async def poll_project(self, project_id: int, /) -> None: ...

    @activity.defn
    async def remove_project(self, project_id: int, /) -> None: ...


class UpkeepActivities(Protocol):
    @activity.defn
    async def sweep(self) -> None: ...

    @activity.defn
    async def close_abandoned_sessions(self) -> int: ...

    @activity.defn
    async def remove_expired(self) -> int: ...


class ReleaseActivities(Protocol):
    @activity.defn
    async def tend_runner(self, session_workflow_id: str, /) -> float | None: ...

    @activity.defn
    async def continue_stranded_sessions(self) -> int: ...

    @activity.defn
    async def continue_failed_sessions(self) -> int: ...

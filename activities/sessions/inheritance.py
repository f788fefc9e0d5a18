"""Takes over from earlier runs: stops them, and reads their progress from their histories.

A history can be read without any worker, so this works across crashes and upgrades alike.
"""

import asyncio
import time
from collections.abc import Iterable, Sequence

from temporalio.api.common.v1 import Payload
from temporalio.api.enums.v1 import PendingActivityState
from temporalio.client import (
    Client,
    WorkflowExecutionDescription,
    WorkflowExecutionStatus,
    WorkflowHandle,
)

from activities.sealing import trusted_events
from activities.sessions.data import SUPERSEDE_SIGNAL
from activities.temporal import suppress_not_found
from dragoman.model.progress import PROGRESS_VERSION, Progress
from dragoman.service.store.json_values import from_json

_OPENING_ACTIVITY = "open_session"
_REQUEST_ACTIVITY = "translate_batch"


async def stop_workflow(client: Client, workflow_id: str, grace: float) -> None:
    """It gets `grace` seconds to end by itself, counted from the last reply that it waits for."""
    handle = client.get_workflow_handle(workflow_id)
    with suppress_not_found():
        if not grace or not await _steps_aside(handle, grace):
            await handle.terminate(reason="A newer session took over.")


async def _steps_aside(handle: WorkflowHandle[object, object], grace: float) -> bool:
    await handle.signal(SUPERSEDE_SIGNAL)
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
        pending.activity_type.name == _REQUEST_ACTIVITY
        and pending.state == PendingActivityState.PENDING_ACTIVITY_STATE_STARTED
        for pending in workflow.raw_description.pending_activities
    )


async def read_progress(client: Client, runs: Iterable[tuple[str, str]]) -> Progress:
    """From the first of these (workflow ID, run ID) pairs that got far enough to have any."""
    for workflow_id, run_id in runs:
        with suppress_not_found():
            progress = await _progress_of(client, workflow_id, run_id)
            if progress is not None:
                return progress
    return Progress()


async def _progress_of(client: Client, workflow_id: str, run_id: str) -> Progress | None:
    progress = None
    openings = set()
    handle = client.get_workflow_handle(workflow_id, run_id=run_id)
    async for event in trusted_events(client, handle):
        if event.HasField("workflow_execution_started_event_attributes"):
            started = event.workflow_execution_started_event_attributes
            progress = await _progress_in(client, started.input.payloads)
        elif event.activity_task_scheduled_event_attributes.activity_type.name == _OPENING_ACTIVITY:
            openings.add(event.event_id)
        elif event.HasField("activity_task_completed_event_attributes"):
            completed = event.activity_task_completed_event_attributes
            patch = await _progress_in(client, completed.result.payloads)
            if patch and completed.scheduled_event_id in openings:
                progress = patch
            elif patch and progress:
                progress.apply(patch)
    return progress


async def _progress_in(client: Client, payloads: Sequence[Payload]) -> Progress | None:
    """Only this one field is read, so the rest may be of any release's making."""
    value, *_ = await client.data_converter.decode(payloads) or [None]
    stored = value.get("progress") if isinstance(value, dict) else None
    if not stored or stored["version"] != PROGRESS_VERSION:
        return None
    return from_json(Progress, stored)

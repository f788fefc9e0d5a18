"""Reads a run's unsaved progress from its history.

That takes no worker of the run's build, so it works across crashes and upgrades alike.
"""

from collections.abc import AsyncIterable, Awaitable, Callable, Collection, Sequence
from typing import cast

from temporalio.api.common.v1 import Payload
from temporalio.api.history.v1 import HistoryEvent
from temporalio.converter import DataConverter

from activities.interfaces import SessionActivities
from dragoman.model.progress import Progress
from dragoman.model.steps import WithProgress

_OptionalProgress = cast(type, WithProgress | None)


async def progress_of(
    events: AsyncIterable[HistoryEvent],
    converter: DataConverter,
    late_replies: Callable[[Collection[str]], Awaitable[list[Progress]]] | None = None,
) -> Progress | None:
    """None if the run never had any. Raises `ValidationError` for progress of an unknown form.

    `late_replies` gives, for the IDs of activities, results that did not reach the history.
    """

    async def progress_in(payloads: Sequence[Payload]) -> Progress | None:
        # Only this one field is read, so the rest may be of any release's making.
        values = await converter.decode(payloads, [_OptionalProgress])
        return values[0].progress if values and values[0] else None

    progress = None
    openings = set()
    unanswered = {}
    async for event in events:
        scheduled = event.activity_task_scheduled_event_attributes
        if event.HasField("workflow_execution_started_event_attributes"):
            started = event.workflow_execution_started_event_attributes
            progress = await progress_in(started.input.payloads)
        elif scheduled.activity_type.name == SessionActivities.open_session.__name__:
            openings.add(event.event_id)
        elif scheduled.activity_type.name == SessionActivities.translate_batch.__name__:
            unanswered[event.event_id] = scheduled.activity_id
        elif event.HasField("activity_task_completed_event_attributes"):
            completed = event.activity_task_completed_event_attributes
            unanswered.pop(completed.scheduled_event_id, None)
            found = await progress_in(completed.result.payloads)
            if completed.scheduled_event_id in openings:
                progress = found or progress
            elif progress:
                progress.apply(found)
    if progress and unanswered and late_replies:
        for patch in await late_replies(unanswered.values()):
            progress.add(patch)
    return progress

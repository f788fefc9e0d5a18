"""Periodic work, as Temporal Schedules."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from temporalio.client import (
    Schedule,
    ScheduleActionStartWorkflow,
    ScheduleAlreadyRunningError,
    ScheduleIntervalSpec,
    ScheduleSpec,
    ScheduleUpdate,
)

from activities import interfaces, queues
from activities.context import Context
from activities.workflow_client import TEMPORAL_TIMEOUT, suppress_not_found, temporal_id
from dragoman.service.store.projects import mark_scheduled
from dragoman.service.types.projects import Project

SWEEP_SCHEDULE = "sweep"
RECOVERY_SCHEDULE = "recovery"
MAINTENANCE_INTERVAL = 600.0


async def start_schedules(context: Context) -> None:
    """The first sweep comes at once, and finds the work that was stored while Temporal was away."""
    timing = context.settings.timing
    await ensure_schedule(context, SWEEP_SCHEDULE, interfaces.SWEEP_WORKFLOW, timing.sweep_interval)
    await context.temporal.get_schedule_handle(SWEEP_SCHEDULE).trigger()
    await ensure_schedule(
        context, "maintenance", interfaces.MAINTENANCE_WORKFLOW, MAINTENANCE_INTERVAL
    )
    await ensure_schedule(
        context, RECOVERY_SCHEDULE, interfaces.RECOVERY_WORKFLOW, timing.recovery_interval
    )


async def schedule_polls(context: Context, project: Project) -> None:
    if project.poll_interval:
        name, seconds = temporal_id("poll", project), project.poll_interval
        # The jitter keeps all projects from polling in the same second.
        await ensure_schedule(
            context, name, interfaces.POLL_WORKFLOW, seconds, [project.id], seconds / 2
        )
    else:
        await stop_polls(context, project)
    await mark_scheduled(context.database, project)


async def stop_polls(context: Context, project: Project) -> None:
    handle = context.temporal.get_schedule_handle(temporal_id("poll", project))
    with suppress_not_found():
        await handle.delete(rpc_timeout=TEMPORAL_TIMEOUT)


async def ensure_schedule(
    context: Context,
    name: str,
    workflow: str,
    seconds: float,
    args: Sequence[object] = (),
    jitter: float = 0.0,
) -> None:
    """Creates the schedule or brings it up to date. One that an operator paused stays paused."""
    action = ScheduleActionStartWorkflow(workflow, args=args, id=name, task_queue=queues.CONTROL)
    every = ScheduleIntervalSpec(timedelta(seconds=max(seconds, 1)))
    spec = ScheduleSpec(intervals=[every], jitter=timedelta(seconds=jitter))
    try:
        await context.temporal.create_schedule(name, Schedule(action, spec))
    except ScheduleAlreadyRunningError:
        await context.temporal.get_schedule_handle(name).update(
            lambda now: ScheduleUpdate(replace(now.description.schedule, action=action, spec=spec))
        )

"""The Temporal Schedules of the service: a poll for each project, and one sweep for all."""

from activities.context import Context
from activities.projects.data import POLL_WORKFLOW, SWEEP_WORKFLOW
from activities.projects.notifying import TEMPORAL_TIMEOUT, temporal_id
from activities.schedules import ensure_schedule
from activities.temporal import suppress_not_found
from dragoman.service.store.projects import mark_scheduled
from dragoman.service.types.projects import Project

SWEEP_SCHEDULE = "sweep"


async def schedule_polls(context: Context, project: Project) -> None:
    if project.poll_interval:
        name, seconds = temporal_id("poll", project), project.poll_interval
        # The jitter keeps all projects from polling in the same second.
        await ensure_schedule(context, name, POLL_WORKFLOW, seconds, [project.id], seconds / 2)
    else:
        await stop_polls(context, project)
    await mark_scheduled(context.database, project)


async def stop_polls(context: Context, project: Project) -> None:
    handle = context.temporal.get_schedule_handle(temporal_id("poll", project))
    with suppress_not_found():
        await handle.delete(rpc_timeout=TEMPORAL_TIMEOUT)


async def schedule_sweeps(context: Context) -> None:
    """The first comes at once, since the process before this one may have died in mid-step."""
    interval = context.settings.timing.sweep_interval
    await ensure_schedule(context, SWEEP_SCHEDULE, SWEEP_WORKFLOW, interval)
    await context.temporal.get_schedule_handle(SWEEP_SCHEDULE).trigger()

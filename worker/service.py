"""The workers of the service: one for each task queue."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from temporalio.worker import Worker

from activities import queues
from activities.context import Context
from activities.handlers import HANDLERS, Handler
from activities.maintenance import MaintenanceActivities, ensure_maintenance_schedule
from activities.projects.chores import ChoreActivities
from activities.projects.data import LANE_QUEUES
from activities.projects.messages import MessageActivities
from activities.projects.removal import RemovalActivities
from activities.projects.schedules import schedule_sweeps
from activities.projects.upkeep import UpkeepActivities
from activities.releases.data import RECOVERY_SCHEDULE, RECOVERY_WORKFLOW
from activities.releases.recovery import RecoveryActivities
from activities.releases.runners import RunnerActivities
from activities.schedules import ensure_schedule
from activities.sessions.registry import session_activities
from dragoman.model.failures import UnavailableError
from dragoman.service.releases.access import open_cluster
from dragoman.service.types.jobs import MessageType
from worker.membership import Membership
from worker.process import SHUTDOWN_GRACE
from worker.versioning import versioned_worker
from workflows.maintenance import MaintenanceWorkflow
from workflows.project import ProjectWorkflow
from workflows.project_upkeep import PollWorkflow, RemovalWorkflow, SweepWorkflow
from workflows.releases import RecoveryWorkflow, RunnerWorkflow
from workflows.session import SessionWorkflow

if TYPE_CHECKING:
    from dragoman.service.releases.cluster import Cluster

# These outlive releases, so none of them may be pinned.
CONTROL_WORKFLOWS = (
    ProjectWorkflow,
    PollWorkflow,
    SweepWorkflow,
    RemovalWorkflow,
    MaintenanceWorkflow,
    RunnerWorkflow,
    RecoveryWorkflow,
)
LANE_SLOTS = 16


async def run_workers(
    context: Context, stop: asyncio.Event, handlers: Mapping[MessageType, Handler] = HANDLERS
) -> None:
    """Once `stop` is set and no session depends on them, they finish their tasks and end."""
    cluster = open_cluster(context.settings)
    membership = Membership(context, cluster)
    has_drained = asyncio.Event()
    async with membership.registered(), asyncio.TaskGroup() as tasks:
        for worker in _workers(context, cluster, handlers):
            tasks.create_task(_run_until(worker, has_drained))
        await membership.serve(stop, on_connect=partial(_start_schedules, context))
        has_drained.set()


async def _start_schedules(context: Context) -> None:
    """The sweep comes at once, and finds the work that was stored while Temporal was away."""
    await schedule_sweeps(context)
    await ensure_maintenance_schedule(context)
    interval = context.settings.timing.recovery_interval
    await ensure_schedule(context, RECOVERY_SCHEDULE, RECOVERY_WORKFLOW, interval)


def _workers(
    context: Context, cluster: "Cluster | None", handlers: Mapping[MessageType, Handler]
) -> list[Worker]:
    recovery = RecoveryActivities(context, cluster)
    upkeep = UpkeepActivities(context)
    maintenance = MaintenanceActivities(context)
    control = versioned_worker(
        context,
        queues.CONTROL,
        CONTROL_WORKFLOWS,
        [
            ChoreActivities(context).do_chores,
            RemovalActivities(context, handlers).remove_project,
            upkeep.poll_project,
            upkeep.sweep,
            RunnerActivities(context, cluster).tend_runner,
            recovery.continue_stranded_sessions,
            recovery.continue_failed_sessions,
            maintenance.remove_expired,
            maintenance.close_abandoned_sessions,
        ],
        shutdown_grace=SHUTDOWN_GRACE,
    )
    sessions = versioned_worker(
        context,
        queues.SESSIONS,
        [SessionWorkflow],
        session_activities(context),
        shutdown_grace=SHUTDOWN_GRACE,
    )
    lanes = [
        versioned_worker(
            context,
            queue,
            activities=[MessageActivities(context, handlers).deliver_message],
            activity_slots=LANE_SLOTS,
            shutdown_grace=SHUTDOWN_GRACE,
        )
        for queue in LANE_QUEUES.values()
    ]
    return [control, sessions, *lanes]


async def _run_until(worker: Worker, stop: asyncio.Event) -> None:
    try:
        async with worker:
            await stop.wait()
    except RuntimeError as error:
        # An outage just as it starts. The SDK allows another worker only on a new connection.
        raise UnavailableError(f"Temporal does not serve {worker.task_queue}: {error}") from error

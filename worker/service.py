"""The workers of the service: one for each task queue."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from temporalio.worker import Worker

from activities import queues
from activities.context import Context
from activities.interfaces import LANE_QUEUES
from activities.schedules import start_schedules
from activities.service import ServiceActivities
from activities.sessions import session_activities
from dragoman.model.failures import UnavailableError
from dragoman.service.jobs.handlers import HANDLERS, Handler
from dragoman.service.releases.access import open_cluster
from dragoman.service.types.jobs import MessageType
from worker.membership import Membership
from worker.process import SHUTDOWN_GRACE
from worker.versioning import versioned_worker
from workflows.project import ProjectWorkflow
from workflows.releases import RecoveryWorkflow, RunnerWorkflow
from workflows.session import SessionWorkflow
from workflows.upkeep import MaintenanceWorkflow, PollWorkflow, RemovalWorkflow, SweepWorkflow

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
        await membership.serve(stop, on_connect=partial(start_schedules, context))
        has_drained.set()


def _workers(
    context: Context, cluster: "Cluster | None", handlers: Mapping[MessageType, Handler]
) -> list[Worker]:
    service = ServiceActivities(context, cluster, handlers)
    control = versioned_worker(
        context,
        queues.CONTROL,
        CONTROL_WORKFLOWS,
        service.of_control_queue(),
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
            activities=service.of_lanes(),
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

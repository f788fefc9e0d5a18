"""Workers that belong to one build, on Temporal's Worker Deployment Versioning."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import TypeVar

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import (
    DescribeTaskQueueRequest,
    DescribeWorkerDeploymentVersionRequest,
    SetWorkerDeploymentCurrentVersionRequest,
)
from temporalio.common import PinnedVersioningOverride, VersioningBehavior, WorkerDeploymentVersion
from temporalio.service import RPCError, RPCStatusCode
from temporalio.worker import (
    PollerBehaviorSimpleMaximum,
    UnsandboxedWorkflowRunner,
    Worker,
    WorkerDeploymentConfig,
)

from activities.context import Context
from activities.queues import CONTROL, DEPLOYMENT
from activities.search_attributes import RUNNING_SESSIONS, quoted
from dragoman.model.digests import digest
from dragoman.model.failures import UnavailableError
from dragoman.service.store.sessions import active_sessions
from dragoman.settings import Settings

# The packages whose code runs in a session.
ENGINE_PACKAGES = ("activities", "dragoman", "worker", "workflows")
ACTIVITY_SLOTS = 200
REGISTRATION_TIMEOUT = 60.0

T = TypeVar("T")


def build_id(settings: Settings) -> str:
    """The image's digest, or else a hash of the installed code."""
    return settings.image_digest or _code_hash()


@cache
def _code_hash() -> str:
    root = Path(__file__).parents[1]
    files = {
        str(path).removeprefix(f"{root}/"): path
        for name in ENGINE_PACKAGES
        for path in (root / name).rglob("*.py")
    }
    parts = [part for name in sorted(files) for part in (name, files[name].read_bytes())]
    return f"code-{digest(*parts)}"


def versioned_worker(
    context: Context,
    queue: str,
    workflows: Sequence[type] = (),
    activities: Sequence[Callable[..., object]] = (),
    *,
    activity_slots: int = ACTIVITY_SLOTS,
    shutdown_grace: timedelta = timedelta(),
) -> Worker:
    """Workflows are pinned to this build, unless their definition says otherwise."""
    deployment = WorkerDeploymentConfig(
        version=_version(context),
        use_worker_versioning=True,
        default_versioning_behavior=VersioningBehavior.PINNED,
    )
    return _worker(
        context, queue, workflows, activities, activity_slots, shutdown_grace, deployment
    )


def private_worker(
    context: Context,
    queue: str,
    activities: Sequence[Callable[..., object]],
    *,
    shutdown_grace: timedelta = timedelta(),
) -> Worker:
    """For the activities of one session. Unversioned, since a build may have only 100 queues."""
    # Without a version to report, the SDK would make one by hashing every imported module.
    deployment = WorkerDeploymentConfig(version=_version(context), use_worker_versioning=False)
    return _worker(context, queue, (), activities, ACTIVITY_SLOTS, shutdown_grace, deployment)


def _worker(
    context: Context,
    queue: str,
    workflows: Sequence[type],
    activities: Sequence[Callable[..., object]],
    activity_slots: int,
    shutdown_grace: timedelta,
    deployment: WorkerDeploymentConfig,
) -> Worker:
    return Worker(
        context.temporal,
        task_queue=queue,
        workflows=workflows,
        activities=activities,
        deployment_config=deployment,
        # The sandbox imports workflows anew for each run: after an upgrade, another build's code.
        # The tests replay histories in it instead.
        workflow_runner=UnsandboxedWorkflowRunner(),
        max_concurrent_activities=activity_slots,
        activity_task_poller_behavior=PollerBehaviorSimpleMaximum(min(10, activity_slots)),
        graceful_shutdown_timeout=shutdown_grace,
        # How long a workflow waits for a worker that has crashed before it tries another.
        sticky_queue_schedule_to_start_timeout=timedelta(seconds=2),
        # An activity learns that it is cancelled only when a heartbeat is sent.
        max_heartbeat_throttle_interval=timedelta(seconds=2),
        default_heartbeat_throttle_interval=timedelta(seconds=2),
    )


async def current_build(context: Context) -> str | None:
    # Asked of a queue, because Temporal answers only a few questions about a deployment at a time.
    request = DescribeTaskQueueRequest(
        namespace=context.temporal.namespace,
        task_queue=TaskQueue(name=CONTROL),
        task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
    )
    found = await context.temporal.workflow_service.describe_task_queue(request)
    return found.versioning_info.current_deployment_version.build_id or None


async def count_own_sessions(context: Context) -> int:
    version = quoted(f"{DEPLOYMENT}:{context.build_id}")
    query = f"{RUNNING_SESSIONS} AND TemporalWorkerDeploymentVersion = {version}"
    listed = (await context.temporal.count_workflows(query)).count
    # Temporal's listing lags behind, and a record has no engine until its session starts.
    active = await active_sessions(context.database)
    return max(listed, sum(session.engine == context.build_id for session in active))


async def make_current(context: Context) -> None:
    """Sends new workflows to this build. Its workers must be running."""
    request = SetWorkerDeploymentCurrentVersionRequest(
        namespace=context.temporal.namespace,
        deployment_name=DEPLOYMENT,
        build_id=context.build_id,
        identity=context.temporal.identity,
    )
    service = context.temporal.workflow_service
    await _once_registered(lambda: service.set_worker_deployment_current_version(request))


async def start_pinned(
    context: Context, start: Callable[[PinnedVersioningOverride], Awaitable[T]]
) -> T:
    """Calls `start` with the override for this build, which need not be the current one.

    Continue-as-new inherits an override, so the workflow can never move to another build.
    """
    await _pause_while_registering(context)
    return await _once_registered(lambda: start(PinnedVersioningOverride(_version(context))))


async def _pause_while_registering(context: Context) -> None:
    """Temporal remembers for a second that it did not know a build, so do not ask too early."""
    request = DescribeWorkerDeploymentVersionRequest(namespace=context.temporal.namespace)
    request.deployment_version.deployment_name = DEPLOYMENT
    request.deployment_version.build_id = context.build_id
    describe = context.temporal.workflow_service.describe_worker_deployment_version
    for _ in range(10):
        try:
            # About a build that it has long known, a server that just started is slow to answer.
            if (await describe(request, timeout=timedelta(seconds=0.15))).version_task_queues:
                return
        except RPCError as error:
            if error.status != RPCStatusCode.NOT_FOUND:
                return
        await asyncio.sleep(0.05)


def _version(context: Context) -> WorkerDeploymentVersion:
    return WorkerDeploymentVersion(DEPLOYMENT, context.build_id)


async def _once_registered(call: Callable[[], Awaitable[T]]) -> T:
    """Temporal knows a build only a moment after its worker's first poll."""
    too_early = (
        RPCStatusCode.NOT_FOUND,
        RPCStatusCode.FAILED_PRECONDITION,
        RPCStatusCode.RESOURCE_EXHAUSTED,
    )
    began = time.monotonic()
    while True:
        try:
            return await call()
        except RPCError as error:
            waited = time.monotonic() - began
            if error.status not in too_early:
                raise
            if waited > REGISTRATION_TIMEOUT:
                raise UnavailableError(f"Temporal did not register this build: {error}") from error
        await asyncio.sleep(0.02 + waited / 10)

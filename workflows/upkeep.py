"""The short workflows: a project's polls and its removal, the sweep, and maintenance."""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy, VersioningBehavior

from activities.interfaces import (
    MAINTENANCE_WORKFLOW,
    POLL_WORKFLOW,
    REMOVAL_WORKFLOW,
    SWEEP_WORKFLOW,
    ProjectActivities,
    UpkeepActivities,
)

TIMEOUT = timedelta(minutes=10)
# While a tick waits for a worker that has died, the schedule skips the next ones.
HEARTBEAT_TIMEOUT = timedelta(seconds=10)
# The schedule's next tick is the retry.
ONCE = RetryPolicy(maximum_attempts=1)


@workflow.defn(name=POLL_WORKFLOW, versioning_behavior=VersioningBehavior.AUTO_UPGRADE)
class PollWorkflow:
    @workflow.run
    async def run(self, project_id: int) -> None:
        await workflow.execute_activity_method(
            ProjectActivities.poll_project,
            project_id,
            start_to_close_timeout=TIMEOUT,
            heartbeat_timeout=HEARTBEAT_TIMEOUT,
            retry_policy=ONCE,
        )


@workflow.defn(name=SWEEP_WORKFLOW, versioning_behavior=VersioningBehavior.AUTO_UPGRADE)
class SweepWorkflow:
    @workflow.run
    async def run(self) -> None:
        await workflow.execute_activity_method(
            UpkeepActivities.sweep,
            start_to_close_timeout=TIMEOUT,
            heartbeat_timeout=HEARTBEAT_TIMEOUT,
            retry_policy=ONCE,
        )


@workflow.defn(name=REMOVAL_WORKFLOW, versioning_behavior=VersioningBehavior.AUTO_UPGRADE)
class RemovalWorkflow:
    @workflow.run
    async def run(self, project_id: int) -> None:
        await workflow.execute_activity_method(
            ProjectActivities.remove_project,
            project_id,
            start_to_close_timeout=TIMEOUT,
            heartbeat_timeout=HEARTBEAT_TIMEOUT,
        )


@workflow.defn(name=MAINTENANCE_WORKFLOW, versioning_behavior=VersioningBehavior.AUTO_UPGRADE)
class MaintenanceWorkflow:
    @workflow.run
    async def run(self) -> None:
        for step in (UpkeepActivities.close_abandoned_sessions, UpkeepActivities.remove_expired):
            await workflow.execute_activity_method(
                step,
                start_to_close_timeout=timedelta(hours=1),
                heartbeat_timeout=timedelta(seconds=30),
                # After that, the schedule's next tick is the retry.
                retry_policy=RetryPolicy(maximum_attempts=3),
            )

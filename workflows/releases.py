"""The workflows that carry sessions across engine releases. They run on the current build."""

from dataclasses import dataclass
from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy, VersioningBehavior

from activities.interfaces import RECOVERY_WORKFLOW, RUNNER_WORKFLOW, ReleaseActivities

TIMEOUT = timedelta(minutes=10)
HEARTBEAT_TIMEOUT = timedelta(seconds=15)


@workflow.defn(name=RUNNER_WORKFLOW, versioning_behavior=VersioningBehavior.AUTO_UPGRADE)
class RunnerWorkflow:
    """Launches the Kubernetes Job of one session, and records it if that dies."""

    @workflow.run
    async def run(self, session_workflow_id: str) -> None:
        while not workflow.info().is_continue_as_new_suggested():
            pause = await workflow.execute_activity_method(
                ReleaseActivities.tend_runner,
                session_workflow_id,
                start_to_close_timeout=TIMEOUT,
                heartbeat_timeout=HEARTBEAT_TIMEOUT,
            )
            if pause is None:
                return
            await workflow.sleep(pause)
        workflow.continue_as_new(session_workflow_id)


@dataclass(frozen=True)
class Recovered:
    stranded: int
    failed: int


@workflow.defn(name=RECOVERY_WORKFLOW, versioning_behavior=VersioningBehavior.AUTO_UPGRADE)
class RecoveryWorkflow:
    @workflow.run
    async def run(self) -> Recovered:
        steps = (
            ReleaseActivities.continue_stranded_sessions,
            ReleaseActivities.continue_failed_sessions,
        )
        counts = [
            await workflow.execute_activity_method(
                step,
                start_to_close_timeout=TIMEOUT,
                heartbeat_timeout=HEARTBEAT_TIMEOUT,
                # After that, the schedule's next tick is the retry.
                retry_policy=RetryPolicy(maximum_attempts=3),
            )
            for step in steps
        ]
        return Recovered(*counts)

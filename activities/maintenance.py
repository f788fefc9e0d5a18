"""Housekeeping that nobody has to configure."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from temporalio.client import WorkflowExecutionStatus

from activities.context import Context
from activities.guard import guarded_activity
from activities.payloads import delete_expired_payloads
from activities.releases.data import runner_workflow_id
from activities.releases.executions import OPEN, find_workflow
from activities.schedules import ensure_schedule
from activities.sessions.records import end_from_outside
from dragoman.model.failures import Failure, FailureKind
from dragoman.model.reports import Status
from dragoman.service.store import pacing
from dragoman.service.store.sessions import Session, active_sessions

MAINTENANCE_WORKFLOW = "Maintenance"
INTERVAL = timedelta(minutes=10)


@dataclass(frozen=True)
class MaintenanceActivities:
    context: Context

    @guarded_activity
    async def remove_expired(self) -> int:
        return await remove_expired(self.context)

    @guarded_activity
    async def close_abandoned_sessions(self) -> int:
        active = await active_sessions(self.context.database)
        return sum([await close_if_abandoned(self.context, session) for session in active])


async def ensure_maintenance_schedule(context: Context) -> None:
    await ensure_schedule(context, "maintenance", MAINTENANCE_WORKFLOW, INTERVAL.total_seconds())


async def remove_expired(context: Context) -> int:
    """Progress goes with the histories that hold it; this removes what they kept elsewhere."""
    payloads = await delete_expired_payloads(context, datetime.now(UTC))
    return payloads + await pacing.remove_idle(context.database)


async def close_if_abandoned(context: Context, session: Session) -> bool:
    """Fails an active session whose workflow has ended, or is gone, without saying so."""
    client, own = context.temporal, session.workflow_id
    # Until its runner is up, a session has only the workflow that launches that.
    launcher = runner_workflow_id(own)
    workflow = await find_workflow(client, own) or await find_workflow(client, launcher)
    status = workflow.status if workflow else None
    if status in OPEN or (status is None and _awaits_launch(session)):
        return False
    if status is WorkflowExecutionStatus.CANCELED:
        await end_from_outside(context, session, Status.CANCELLED)
        return True
    fate = f"ended as {status.name.lower()}" if status else "is gone"
    failure = Failure(FailureKind.INTERRUPTED, f"its workflow {fate} before the session was over")
    await end_from_outside(context, session, Status.FAILED, failure)
    return True


def _awaits_launch(session: Session) -> bool:
    awaits_git = session.project_id is not None and session.commit is None
    return not session.run_ids and (awaits_git or datetime.now(UTC) - session.queued_at < INTERVAL)

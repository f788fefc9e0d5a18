"""Looking at and ending workflows from outside, which needs no worker of their build."""

from temporalio.client import Client, WorkflowExecutionDescription, WorkflowExecutionStatus

from activities.context import Context
from activities.sessions.records import end_from_outside
from activities.temporal import suppress_not_found
from dragoman.model.failures import Failure
from dragoman.model.reports import Status
from dragoman.service.store.sessions import Session

OPEN = (WorkflowExecutionStatus.RUNNING, WorkflowExecutionStatus.CONTINUED_AS_NEW)


async def find_workflow(client: Client, workflow_id: str) -> WorkflowExecutionDescription | None:
    with suppress_not_found():
        return await client.get_workflow_handle(workflow_id).describe()
    return None


async def running_workflow(client: Client, workflow_id: str) -> WorkflowExecutionDescription | None:
    workflow = await find_workflow(client, workflow_id)
    return workflow if workflow and workflow.status in OPEN else None


def is_cancelled(workflow: WorkflowExecutionDescription | None) -> bool:
    """Someone has asked for that, and no worker has acted on it."""
    return workflow is not None and workflow.raw_description.workflow_extended_info.cancel_requested


def project_of(session: Session) -> int:
    assert session.project_id is not None, "a working tree's session has no release"
    return session.project_id


async def abandon(context: Context, session: Session, failure: Failure) -> None:
    """Ends a session that cannot end by itself. Its history keeps the progress for a successor."""
    workflow = await running_workflow(context.temporal, session.workflow_id)
    if is_cancelled(workflow):
        await end_from_outside(context, session, Status.CANCELLED)
    else:
        await end_from_outside(context, session, Status.FAILED, failure)
    if workflow:
        # A reason is not sealed, and the failure's message may quote a runner's log.
        await context.temporal.get_workflow_handle(workflow.id).terminate(reason=failure.kind)

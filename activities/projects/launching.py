"""The one place where a project's session is handed to Temporal."""

from contextlib import suppress

from temporalio.common import VersioningOverride, WorkflowIDReusePolicy
from temporalio.exceptions import WorkflowAlreadyStartedError

from activities import queues
from activities.context import Context
from activities.projects.notifying import fair_share, findable_by
from activities.releases.data import RUNNER_WORKFLOW, runner_workflow_id
from activities.sessions.data import SessionInput, SessionRef
from dragoman.service.store.sessions import Session
from dragoman.service.types.projects import Project


async def launch_session(context: Context, project: Project, session: Session) -> None:
    """Starts a queued session whose commit is known. Doing so again changes nothing."""
    if not context.settings.has_release_identity:
        await start_session(context, project, session)
        return
    with suppress(WorkflowAlreadyStartedError):
        await context.temporal.start_workflow(
            RUNNER_WORKFLOW,
            session.workflow_id,
            id=runner_workflow_id(session.workflow_id),
            task_queue=queues.CONTROL,
            id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
            search_attributes=findable_by(project),
            priority=fair_share(project),
        )


async def start_session(
    context: Context,
    project: Project,
    session: Session,
    activity_queue: str = queues.SESSIONS,
    pin: VersioningOverride | None = None,
) -> None:
    """Without a pin, it runs on the build that is current when it takes its first step."""
    timing = context.settings.timing
    ref = SessionRef(session.id, project.slug, session.options, timing, project.id, session.commit)
    with suppress(WorkflowAlreadyStartedError):
        await context.temporal.start_workflow(
            "Session",
            SessionInput(ref, activity_queue),
            id=session.workflow_id,
            task_queue=queues.SESSIONS,
            id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
            search_attributes=findable_by(project),
            priority=fair_share(project),
            versioning_override=pin,
        )

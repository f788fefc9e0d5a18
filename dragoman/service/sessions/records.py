"""Ends a session's record, and tells the project's jobs how its sessions stand."""

import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dragoman.model.failures import DragomanError, Failure, FailureKind
from dragoman.model.reports import ItemStatus, Status
from dragoman.repository.remotes import PLAIN_GIT
from dragoman.service.context import ServiceContext, runner_workflow_id
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.branches import read_branches
from dragoman.service.store.database import Database, transaction
from dragoman.service.store.jobs import follow_session, queue_push_sync, unfinished_jobs
from dragoman.service.store.json_values import to_json
from dragoman.service.store.projects import read_project
from dragoman.service.store.session_items import read_items, read_report
from dragoman.service.store.sessions import (
    Session,
    active_sessions,
    end_session,
    has_successor,
    left_locales_undone,
    read_lineage,
    read_session,
)
from dragoman.service.types.actions import SessionAction
from dragoman.service.types.jobs import ProjectTask, Trigger
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import NotFoundError

logger = logging.getLogger(__name__)

# A queued session that has no workflow after this long will never get one.
LAUNCH_LIMIT = timedelta(minutes=10)

_ENDINGS = {
    Status.SUCCEEDED: SessionAction.SESSION_SUCCEEDED,
    Status.FAILED: SessionAction.SESSION_FAILED,
    Status.CANCELLED: SessionAction.SESSION_CANCELLED,
    Status.SUPERSEDED: SessionAction.SESSION_SUPERSEDED,
}


async def end_session_record(
    context: ServiceContext, session: Session, status: Status, error: Failure | None = None
) -> Status:
    """Returns the outcome that stands, which is an earlier one if the session had ended."""
    await end_session(context.database, session.id, status, error)
    ended = await read_session(context.database, session.id)
    if session.project_id is not None:
        await ActivityLog(context.database, session.project_id, session_id=session.id).record(
            _ENDINGS[ended.status],
            error=to_json(ended.error),
            requests=ended.usage.requests,
            cost=ended.usage.cost,
        )
        await session_changed(context, session.project_id, session.id)
    return ended.status


async def end_from_outside(
    context: ServiceContext, session: Session, status: Status, error: Failure | None = None
) -> None:
    """For a session that cannot tell its forge itself, whose commit would stay `pending`."""
    await end_session_record(context, session, status, error)
    if session.project_id is None or session.commit is None:
        return
    # `dragoman translate` need not wait for the forges' libraries.
    from dragoman.service.publishing.layout import BranchLayout
    from dragoman.service.publishing.project import open_project_repository
    from dragoman.service.publishing.pull_requests import announce

    database = context.database
    try:
        repository = await open_project_repository(database, context.settings, session.project_id)
        has_forge = repository.project.forge != PLAIN_GIT
        # A successor that supersedes it has told the forge nothing yet. Any other may have.
        if has_forge and (
            status is Status.SUPERSEDED or not await has_successor(database, session)
        ):
            report = await read_report(database, await read_session(database, session.id))
            await announce(BranchLayout(repository, session.branch), report, session.commit)
    except DragomanError as refusal:
        logger.warning("Cannot tell the forge that the session %s ended: %s", session.id, refusal)


async def abandon(context: ServiceContext, session: Session, failure: Failure) -> None:
    """Ends a session that cannot end by itself. Its history keeps the progress for a successor."""
    workflow = await context.workflows.find_running(session.workflow_id)
    if workflow and workflow.is_cancel_requested:
        await end_from_outside(context, session, Status.CANCELLED)
    else:
        await end_from_outside(context, session, Status.FAILED, failure)
    if workflow:
        await context.workflows.terminate(session.workflow_id, "it has no worker or runner left")


async def close_abandoned_sessions(context: ServiceContext) -> int:
    active = await active_sessions(context.database)
    return sum([await close_if_abandoned(context, session) for session in active])


async def close_if_abandoned(context: ServiceContext, session: Session) -> bool:
    """Fails an active session whose workflow has ended, or is gone, without saying so."""
    find, own = context.workflows.find, session.workflow_id
    # Until its runner is up, a session has only the workflow that launches that.
    workflow = await find(own) or await find(runner_workflow_id(own))
    is_alive = workflow.ended_as is None if workflow else _awaits_launch(session)
    if is_alive:
        return False
    if workflow and workflow.ended_as == "canceled":
        await end_from_outside(context, session, Status.CANCELLED)
        return True
    fate = f"ended as {workflow.ended_as}" if workflow else "is gone"
    failure = Failure(FailureKind.INTERRUPTED, f"its workflow {fate} before the session was over")
    await end_from_outside(context, session, Status.FAILED, failure)
    return True


def _awaits_launch(session: Session) -> bool:
    awaits_git = session.project_id is not None and session.commit is None
    is_recent = datetime.now(UTC) - session.queued_at < LAUNCH_LIMIT
    return not session.run_ids and (awaits_git or is_recent)


async def session_changed(context: ServiceContext, project_id: int, session_id: str) -> None:
    """Call after a session has started, saved or ended. Calling it again does no harm."""
    database = context.database
    # A project that is being deleted has nothing more to hear.
    with suppress(NotFoundError):
        project = await read_project(database, project_id)
        session = await read_session(database, session_id)
        if not session.branch and await _wrote_targets(database, session_id):
            async with transaction(database) as connection:
                await queue_push_sync(connection, project_id, Trigger.SESSION)
            await context.workflows.notify(project)
        if await left_locales_undone(database, session) or await _made_room(database, session):
            await context.workflows.notify(project, ProjectTask.FOLLOW_BRANCHES)
        await report_to_jobs(context, project)


async def report_to_jobs(context: ServiceContext, project: Project) -> None:
    """A translation job follows its session, and then that session's continuations."""
    database = context.database
    for job in await unfinished_jobs(database, project.id):
        if job.session:
            session = await read_session(database, job.session)
            lineage = await read_lineage(database, session.lineage)
            status = lineage[-1].status
            await follow_session(database, job.id, status, has_run=bool(session.run_ids))
            if not status.is_active:
                await context.workflows.notify(project)


async def _made_room(database: Database, session: Session) -> bool:
    """Whether a feature's session has ended while other features wait for their turn."""
    if not session.branch or session.status.is_active or session.project_id is None:
        return False
    return any(
        each.waiting_for for each in (await read_branches(database, session.project_id)).values()
    )


async def _wrote_targets(database: Database, session_id: str) -> bool:
    written = (ItemStatus.TRANSLATED, ItemStatus.REMOVED)
    return any(item.report.status in written for item in await read_items(database, session_id))

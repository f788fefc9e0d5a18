"""Ends a session's record, and tells whatever waits for that."""

import logging

from activities.context import Context
from activities.session_hooks import session_changed
from dragoman.model.failures import DragomanError, Failure
from dragoman.model.reports import Status
from dragoman.repository.remotes import PLAIN_GIT
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.json_values import to_json
from dragoman.service.store.session_items import read_report
from dragoman.service.store.sessions import Session, end_session, has_successor, read_session
from dragoman.service.types.actions import SessionAction

logger = logging.getLogger(__name__)

_ENDINGS = {
    Status.SUCCEEDED: SessionAction.SESSION_SUCCEEDED,
    Status.FAILED: SessionAction.SESSION_FAILED,
    Status.CANCELLED: SessionAction.SESSION_CANCELLED,
    Status.SUPERSEDED: SessionAction.SESSION_SUPERSEDED,
}


async def end_session_record(
    context: Context, session: Session, status: Status, error: Failure | None = None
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
    context: Context, session: Session, status: Status, error: Failure | None = None
) -> None:
    """For a session that cannot tell its forge itself, whose commit would stay `pending`."""
    await end_session_record(context, session, status, error)
    if session.project_id is None or session.commit is None:
        return
    # `dragoman translate` need not wait for the forges' libraries.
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
            await announce(repository, report, session.commit)
    except DragomanError as refusal:
        logger.warning("Cannot tell the forge that the session %s ended: %s", session.id, refusal)

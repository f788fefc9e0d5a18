from fastapi import APIRouter

from api.dependencies import (
    PROJECT_PATH,
    AppContext,
    CurrentCaller,
    ManagedProject,
    Paging,
    ReadableProject,
)
from api.gate import keeps_to_reach
from api.operations import sessions
from api.operations.inputs import Branch
from api.operations.sessions import NewSession, SessionDetails, SessionSummary
from dragoman.service.store.paging import ResultPage

router = APIRouter(prefix=f"{PROJECT_PATH}/sessions", tags=["sessions"])


@router.post("", status_code=202)
@keeps_to_reach
async def start_session(
    context: AppContext,
    project: ManagedProject,
    caller: CurrentCaller,
    new: NewSession | None = None,
) -> SessionSummary:
    """Translates what is stale at the newest commit, taking over from the branch's session."""
    return await sessions.start_session(context, project, caller, new or NewSession())


@router.get("")
@keeps_to_reach
async def list_sessions(
    context: AppContext, project: ReadableProject, page: Paging, branch: Branch | None = None
) -> ResultPage[SessionSummary]:
    """Newest first, of every branch unless one is named."""
    return await sessions.list_sessions(context, project, page, branch)


@router.get("/{session_id}")
@keeps_to_reach
async def show_session(
    context: AppContext, project: ReadableProject, session_id: str
) -> SessionDetails:
    return await sessions.show_session(context, project, session_id)


@router.post("/{session_id}/cancel", status_code=202)
@keeps_to_reach
async def cancel_session(
    context: AppContext, project: ManagedProject, caller: CurrentCaller, session_id: str
) -> SessionSummary:
    return await sessions.cancel_session(context, project, caller, session_id)


@router.post("/{session_id}/retry", status_code=202)
@keeps_to_reach
async def retry_session(
    context: AppContext, project: ManagedProject, caller: CurrentCaller, session_id: str
) -> SessionSummary:
    """Starts a session that continues a failed or cancelled one."""
    return await sessions.retry_session(context, project, caller, session_id)

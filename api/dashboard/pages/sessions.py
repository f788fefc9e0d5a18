from fastapi import APIRouter, Response

from api.dashboard.cookies import Notice
from api.dashboard.forms import parse
from api.dashboard.links import PROJECT_PAGE
from api.dashboard.visits import Administrator, Paging, Reader
from api.gate import keeps_to_reach
from api.operations import sessions
from api.operations.losses import require_no_session_lost
from api.operations.overviews import read_progress
from api.operations.sessions import NewSession
from dragoman.model.reports import ItemStatus
from dragoman.service.store.session_items import SessionItem

ITEMS_SHOWN = 200

router = APIRouter(prefix=f"{PROJECT_PAGE}/sessions")


@router.get("")
@keeps_to_reach
async def show_sessions(visit: Reader, page: Paging) -> Response:
    found = await sessions.list_sessions(visit.context, visit.project, page)
    return visit.render("sessions.html", page=found)


@router.post("")
@keeps_to_reach
async def start_session(visit: Administrator) -> Response:
    form = visit.form
    locales = form.text("locales").replace(",", " ").split()
    given = {
        **form.filled("branch", "model", "budget"),
        **form.ticked("refresh"),
        "locales": locales,
    }
    new = parse(NewSession, given)
    await require_no_session_lost(visit.context, visit.project, new.branch or "", form.version)
    session = await sessions.start_session(visit.context, visit.project, visit.caller, new)
    return visit.go_to(visit.link(f"/sessions/{session.id}"))


@router.get("/{session_id}")
@keeps_to_reach
async def show_session(visit: Reader, session_id: str, page: Paging) -> Response:
    progress = await read_progress(visit.context, visit.project, session_id)
    start = page.after or 0
    end = start + ITEMS_SHOWN
    return visit.render(
        "session.html",
        progress=progress,
        items=sorted(progress.items, key=_urgency)[start:end],
        next=end if end < len(progress.items) else None,
    )


@router.post("/{session_id}/cancel")
@keeps_to_reach
async def cancel_session(visit: Administrator, session_id: str) -> Response:
    await sessions.cancel_session(visit.context, visit.project, visit.caller, session_id)
    return visit.go_back(Notice("Cancellation was asked for. A retry reuses what is translated."))


@router.post("/{session_id}/retry")
@keeps_to_reach
async def retry_session(visit: Administrator, session_id: str) -> Response:
    branch = (await sessions.find_session(visit.context, visit.project, session_id)).branch
    await require_no_session_lost(visit.context, visit.project, branch, visit.form.version)
    session = await sessions.retry_session(visit.context, visit.project, visit.caller, session_id)
    return visit.go_to(visit.link(f"/sessions/{session.id}"))


def _urgency(item: SessionItem) -> tuple[bool, bool]:
    """Failures come first, and then what is under way."""
    is_under_way = item.report.status is ItemStatus.STALE and item.phrases > 0
    return item.report.error is None, not is_under_way

"""What all of a session's activities have at hand."""

from collections.abc import Awaitable, Callable, Sequence

from pydantic import JsonValue

from activities.context import Context
from activities.sessions.data import SessionRef
from dragoman.model.reports import ItemReport
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.session_items import record_items
from dragoman.service.types.actions import SessionAction
from dragoman.sessions.workspace import Workspace

OpenWorkspace = Callable[[SessionRef], Awaitable[Workspace]]


class SessionActivities:
    def __init__(self, context: Context, open_workspace: OpenWorkspace) -> None:
        self._context = context
        self._database = context.database
        self._open_workspace = open_workspace

    async def _log(
        self, session: SessionRef, action: SessionAction, key: str = "", /, **details: JsonValue
    ) -> None:
        if session.project_id is not None:
            log = ActivityLog(self._database, session.project_id, session_id=session.id)
            await log.record(action, key, **details)

    async def _report(self, session: SessionRef, reports: Sequence[ItemReport]) -> None:
        await record_items(self._database, session.id, reports)
        for report in reports:
            if error := report.error:
                details = {"target": report.target, "kind": error.kind, "message": error.message}
                await self._log(session, SessionAction.ITEM_FAILED, report.target, **details)

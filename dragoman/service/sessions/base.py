"""What all of a session's steps have at hand."""

from collections.abc import Awaitable, Callable, Sequence

from pydantic import JsonValue

from dragoman.model.reports import ItemReport
from dragoman.model.steps import Budget, SessionRef
from dragoman.service.context import ServiceContext
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.session_items import record_items
from dragoman.service.store.sessions import read_session, spent_by_earlier_attempts
from dragoman.service.types.actions import SessionAction
from dragoman.sessions.workspace import Workspace

OpenWorkspace = Callable[[SessionRef], Awaitable[Workspace]]


class SessionSteps:
    def __init__(self, context: ServiceContext, open_workspace: OpenWorkspace) -> None:
        self._context = context
        self._database = context.database
        self._timing = context.settings.timing
        self._open_workspace = open_workspace

    async def _log(
        self, session: SessionRef, action: SessionAction, key: str = "", /, **details: JsonValue
    ) -> None:
        if session.project_id is not None:
            log = ActivityLog(self._database, session.project_id, session_id=session.id)
            await log.record(action, key, **details)

    async def _budget(self, session: SessionRef, allowance: Budget) -> Budget:
        """The most that the session's own cost may come to."""
        own, budgets = session.options.budget, []
        if own is None and allowance.limit is None:
            return Budget()
        record = await read_session(self._database, session.id)
        if allowance.limit is not None:
            budgets.append(Budget(allowance.limit + record.usage.cost, allowance.refusal))
        if own is not None:
            spent = await spent_by_earlier_attempts(self._database, record)
            refusal = f"this session's own budget of ${own:g} is used up: start another to go on"
            budgets.append(Budget(own - spent, refusal))
        return min(budgets, key=lambda budget: budget.limit or 0.0)

    async def _report(self, session: SessionRef, reports: Sequence[ItemReport]) -> None:
        await record_items(self._database, session.id, reports)
        for report in reports:
            if error := report.error:
                details = {"target": report.target, "kind": error.kind, "message": error.message}
                key = f"{report.target} {report.locale}"
                await self._log(session, SessionAction.ITEM_FAILED, key, **details)

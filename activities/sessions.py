"""The activities that a worker needs to carry out sessions."""

from datetime import UTC, datetime

from temporalio import activity

from activities.context import Context
from activities.guard import Activity, implement
from activities.interfaces import SessionActivities
from activities.payloads import delete_expired_payloads
from activities.replies import keep_reply
from dragoman.model.steps import BatchRequest, BatchResult, Opened, Opening, SessionRef
from dragoman.service.sessions.base import OpenWorkspace
from dragoman.service.sessions.closing import ClosingSteps
from dragoman.service.sessions.items import ItemSteps
from dragoman.service.sessions.opening import OpeningSteps
from dragoman.service.sessions.requests import RequestSteps
from dragoman.service.store import pacing, replies
from dragoman.sessions.slots import RequestSlots
from dragoman.sessions.workspace import Workspace


def session_activities(
    context: Context,
    open_workspace: OpenWorkspace | None = None,
    slots: RequestSlots | None = None,
) -> list[Activity]:
    """Sessions work on their project's repository, unless another workspace is given."""

    async def open_project(session: SessionRef) -> Workspace:
        # `dragoman translate` need not wait for the forges' libraries.
        from dragoman.service.workspace import open_project_workspace

        assert session.project_id is not None and session.commit is not None
        return await open_project_workspace(
            context.database, context.settings, session.project_id, session.commit, session.branch
        )

    async def open_session(given: Opening) -> Opened:
        return await opening.open_session(given, activity.info().workflow_run_id or "")

    async def translate_batch(request: BatchRequest) -> BatchResult:
        return await keep_reply(
            context.database, request.session.id, requests.translate_batch(request)
        )

    tools = context, open_workspace or open_project
    opening, items, closing = OpeningSteps(*tools), ItemSteps(*tools), ClosingSteps(*tools)
    requests = RequestSteps(*tools, slots or RequestSlots())
    return [
        implement(context, SessionActivities.open_session, open_session),
        implement(context, SessionActivities.survey_items, opening.survey_items),
        implement(context, SessionActivities.prepare_item, items.prepare_item),
        implement(context, SessionActivities.translate_batch, translate_batch),
        implement(context, SessionActivities.finish_item, items.finish_item),
        implement(context, SessionActivities.fail_item, items.fail_item),
        implement(context, SessionActivities.save_items, items.save_items),
        implement(context, SessionActivities.announce_outcome, closing.announce_outcome),
        implement(context, SessionActivities.close_session, closing.close_session),
    ]


async def remove_expired(context: Context) -> int:
    """Progress goes with the histories that hold it; this removes what they kept elsewhere."""
    payloads = await delete_expired_payloads(context, datetime.now(UTC))
    await replies.remove_old(context.database, context.settings.timing.progress_lifetime)
    return payloads + await pacing.remove_idle(context.database)

"""The activities that a worker needs to carry out sessions."""

from collections.abc import Callable

from activities.context import Context
from activities.sessions.base import OpenWorkspace
from activities.sessions.closing import ClosingActivities
from activities.sessions.data import SessionRef
from activities.sessions.items import ItemActivities
from activities.sessions.opening import OpeningActivities
from activities.sessions.requests import RequestActivities
from activities.sessions.saving import SavingActivities
from dragoman.sessions.workspace import Workspace


def session_activities(
    context: Context, open_workspace: OpenWorkspace | None = None
) -> list[Callable[..., object]]:
    """Sessions work on their project's repository, unless another workspace is given."""

    async def open_project(session: SessionRef) -> Workspace:
        # `dragoman translate` need not wait for the forges' libraries.
        from dragoman.service.workspace import open_project_workspace

        assert session.project_id is not None and session.commit is not None
        return await open_project_workspace(
            context.database, context.settings, session.project_id, session.commit
        )

    tools = context, open_workspace or open_project
    opening, items = OpeningActivities(*tools), ItemActivities(*tools)
    closing = ClosingActivities(*tools)
    return [
        opening.open_session,
        opening.survey_items,
        items.prepare_item,
        RequestActivities(*tools).translate_batch,
        items.finish_item,
        items.fail_item,
        SavingActivities(*tools).save_items,
        closing.announce_outcome,
        closing.close_session,
    ]

"""Reading a project's activity log."""

from activities.context import Context
from dragoman.service.store.activity import ActivityFilter, ActivityRecord, list_activity
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.types.projects import Project


async def list_actions(
    context: Context,
    project: Project,
    page: PageRequest,
    wanted: ActivityFilter | None = None,
    *,
    job_id: str | None = None,
    session_id: str | None = None,
) -> ResultPage[ActivityRecord]:
    """Newest first, as far as the caller's languages go."""
    return await list_activity(
        context.database,
        project.id,
        page,
        job_id=job_id,
        session_id=session_id,
        wanted=wanted,
        locales=project.reach.locale_keys,
    )

"""What the rest of a project has to hear of its sessions."""

from contextlib import suppress

from activities.context import Context
from activities.projects.data import Chore
from activities.projects.notifying import notify
from dragoman.formats.registry import find_format
from dragoman.model.reports import ItemStatus
from dragoman.service.store.database import Database, transaction
from dragoman.service.store.jobs import follow_session, queue_push_sync, unfinished_jobs
from dragoman.service.store.projects import read_project
from dragoman.service.store.session_items import read_items
from dragoman.service.store.sessions import left_locales_undone, read_lineage, read_session
from dragoman.service.types.jobs import Trigger
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import NotFoundError


async def session_changed(context: Context, project_id: int, session_id: str) -> None:
    """Call after a session has started, saved or ended. Calling it again does no harm."""
    database = context.database
    # A project that is being deleted has nothing more to hear.
    with suppress(NotFoundError):
        project = await read_project(database, project_id)
        if await _wrote_catalogs(database, session_id):
            async with transaction(database) as connection:
                await queue_push_sync(connection, project_id, Trigger.SESSION)
            await notify(context, project)
        if await left_locales_undone(database, await read_session(database, session_id)):
            await notify(context, project, Chore.FOLLOW_DEFAULT_BRANCH)
        await report_to_jobs(context, project)


async def report_to_jobs(context: Context, project: Project) -> None:
    """A translation job follows its session, and then that session's continuations."""
    database = context.database
    for job in await unfinished_jobs(database, project.id):
        if job.session:
            session = await read_session(database, job.session)
            lineage = await read_lineage(database, session.lineage)
            status = lineage[-1].status
            await follow_session(database, job.id, status, has_run=bool(session.run_ids))
            if not status.is_active:
                await notify(context, project)


async def _wrote_catalogs(database: Database, session_id: str) -> bool:
    written = (ItemStatus.TRANSLATED, ItemStatus.REMOVED)
    reports = [item.report for item in await read_items(database, session_id)]
    formats = (
        find_format(each.source or each.target) for each in reports if each.status in written
    )
    return any(each and each.has_keys for each in formats)

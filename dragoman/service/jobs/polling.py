"""Periodic work that makes up for lost webhooks and for processes that died at a bad moment."""

from contextlib import suppress

from dragoman.model.failures import DragomanError
from dragoman.model.reports import Status
from dragoman.service.context import ServiceContext
from dragoman.service.sessions.records import report_to_jobs
from dragoman.service.sessions.starting import read_head
from dragoman.service.store import branches, jobs, projects
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.database import transaction
from dragoman.service.store.sessions import latest_session
from dragoman.service.types.actions import ServiceAction
from dragoman.service.types.jobs import ProjectTask, Trigger
from dragoman.service.types.refusals import NotFoundError

_MAY_MOVE_HEAD = (Trigger.SETTINGS, Trigger.WEBHOOK, Trigger.POLL)


async def poll_project(context: ServiceContext, project_id: int) -> None:
    database = context.database
    project = await projects.read_project(database, project_id)
    head = None
    # The project shows the cause, and the next poll tries again.
    with suppress(DragomanError):
        head = await read_head(context, project)
    if head is None:
        return
    latest = await latest_session(database, project_id)
    has_moved = (head.commit, head.translations) != (project.polled_commit, project.polled_tip)
    if has_moved:
        async with transaction(database) as connection:
            await projects.update_project(
                connection, project_id, polled_commit=head.commit, polled_tip=head.translations
            )
            await jobs.queue_push_sync(connection, project_id, Trigger.POLL)
            log = ActivityLog(connection, project_id)
            await log.record(
                ServiceAction.POLL_FOUND_COMMIT,
                commit=head.commit,
                translations=head.translations,
            )
    is_untranslated = latest is None or latest.commit != head.commit
    if has_moved or (project.automatic_sessions and is_untranslated):
        await context.workflows.notify(project, ProjectTask.FOLLOW_DEFAULT_BRANCH)
    # Closing a pull request moves no branch.
    if (branch := await branches.get_branch(database, project_id)) and branch.pull_request:
        await context.workflows.notify(project, ProjectTask.CHECK_PULL_REQUEST)


async def resume_jobs(context: ServiceContext) -> None:
    """Announces every unfinished job again, in case its announcement was lost."""
    for project_id in await jobs.projects_with_unfinished_jobs(context.database):
        with suppress(NotFoundError):
            await _resume_jobs(context, project_id)


async def _resume_jobs(context: ServiceContext, project_id: int) -> None:
    database = context.database
    project = await projects.read_project(database, project_id)
    await report_to_jobs(context, project)
    unfinished = await jobs.unfinished_jobs(database, project_id)
    tasks = []
    if any(job.session for job in unfinished):
        tasks.append(ProjectTask.START_REQUESTED_SESSION)
    if any(job.status is Status.QUEUED and job.trigger in _MAY_MOVE_HEAD for job in unfinished):
        tasks.append(ProjectTask.FOLLOW_DEFAULT_BRANCH)
    await context.workflows.notify(project, *tasks)

"""Periodic work that makes up for lost webhooks and for processes that died at a bad moment."""

from collections.abc import Container
from contextlib import suppress

from dragoman.model.digests import digest
from dragoman.model.failures import DragomanError
from dragoman.model.reports import Status
from dragoman.repository.remotes import DEFAULT_TRANSLATION_BRANCH, Head, is_translation_branch
from dragoman.service.context import ServiceContext
from dragoman.service.sessions.records import report_to_jobs
from dragoman.service.sessions.starting import read_head
from dragoman.service.store import branches, jobs, projects
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.database import transaction
from dragoman.service.store.sessions import latest_session
from dragoman.service.types.actions import ServiceAction
from dragoman.service.types.destinations import Destination
from dragoman.service.types.jobs import ProjectTask, Trigger
from dragoman.service.types.projects import Project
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
    known = await branches.read_branches(database, project_id)
    others = _other_branches(project, head, known)
    has_moved = (head.commit, others) != (project.polled_commit, project.polled_tip)
    if has_moved:
        async with transaction(database) as connection:
            await projects.update_project(
                connection, project_id, polled_commit=head.commit, polled_tip=others
            )
            await jobs.queue_push_sync(connection, project_id, Trigger.POLL)
            log = ActivityLog(connection, project_id)
            await log.record(
                ServiceAction.POLL_FOUND_COMMIT,
                commit=head.commit,
                translations=head.branches.get(DEFAULT_TRANSLATION_BRANCH),
            )
    is_untranslated = latest is None or latest.commit != head.commit
    is_untranslated |= any(branch.waiting_for for branch in known.values())
    if has_moved or (project.automatic_sessions and is_untranslated):
        await context.workflows.notify(project, ProjectTask.FOLLOW_BRANCHES)
    # Closing a pull request moves no branch.
    if any(branch.pull_request for branch in known.values()):
        await context.workflows.notify(project, ProjectTask.CHECK_PULL_REQUEST)


def _other_branches(project: Project, head: Head, known: Container[Destination]) -> str | None:
    """Changes whenever a translation branch or a feature branch moves, comes or goes."""
    watched = {
        name: commit
        for name, commit in sorted(head.branches.items())
        if name != head.branch
        if is_translation_branch(name) or project.follows(name) or Destination(name) in known
    }
    if watched.keys() <= {DEFAULT_TRANSLATION_BRANCH}:
        return watched.get(DEFAULT_TRANSLATION_BRANCH)
    return digest(*(part for pair in watched.items() for part in pair), length=40)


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
        tasks.append(ProjectTask.FOLLOW_BRANCHES)
    await context.workflows.notify(project, *tasks)

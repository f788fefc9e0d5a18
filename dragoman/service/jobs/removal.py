"""Ends the sessions of a deleted project, and removes its files and its glossary at DeepL."""

import logging

from dragoman.model.failures import DragomanError
from dragoman.model.reports import Status
from dragoman.service.context import ServiceContext
from dragoman.service.glossary.deepl import delete_glossary
from dragoman.service.jobs.handlers import Handler
from dragoman.service.messages import Message
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.sessions import active_sessions, end_session
from dragoman.service.types.jobs import JobType, MessageType
from dragoman.service.types.projects import Project

logger = logging.getLogger(__name__)

REASON = "the project was deleted"


async def clean_up(context: ServiceContext, project: Project, empty_cdn: Handler) -> None:
    database = context.database
    for session in await active_sessions(database):
        if session.project_id == project.id:
            await context.workflows.terminate(session.workflow_id, REASON)
            await end_session(database, session.id, Status.CANCELLED)
    log = ActivityLog(database, project.id)
    cleanup = Message("", MessageType.CDN_CLEANUP, None, JobType.CDN_CLEANUP, project, log)
    await empty_cdn(context, cleanup)
    repository = ProjectRepository(database, context.settings, project)
    try:
        await delete_glossary(repository, log)
    except DragomanError as error:
        # A revoked key or an outage must not keep the rest of the project.
        logger.warning("The glossary of %s stays at DeepL: %s", project.slug, error)
    await repository.discard_clone()

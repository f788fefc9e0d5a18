"""Asks git where a project's branches stand."""

from activities.context import Context
from dragoman.model.failures import DragomanError
from dragoman.repository.remotes import Head
from dragoman.service.credentials import project_remote
from dragoman.service.forges.access import remote_head
from dragoman.service.store.projects import update_project
from dragoman.service.types.projects import Project


async def read_head(context: Context, project: Project) -> Head | None:
    """None for an empty repository. A failure also shows on the project until one succeeds."""
    try:
        head = await remote_head(await project_remote(context.database, context.settings, project))
    except DragomanError as error:
        await update_project(context.database, project.id, repository_error=str(error))
        raise
    if project.repository_error:
        await update_project(context.database, project.id, repository_error=None)
    return head

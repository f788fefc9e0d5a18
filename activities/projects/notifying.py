"""Tells a project's workflow what the database holds for it.

Work is stored first and announced afterwards. An announcement carries all that is unfinished,
so the next one, or the periodic sweep, makes up for one that was lost.
"""

from datetime import timedelta

from temporalio.common import Priority, SearchAttributePair, TypedSearchAttributes

from activities import queues, search_attributes
from activities.context import Context
from activities.projects.data import (
    PROJECT_WORKFLOW,
    WORK_SIGNAL,
    Backlog,
    Chore,
    ProjectInput,
    QueuedMessage,
)
from dragoman.service.store.messages import MessageRecord, unfinished_messages
from dragoman.service.types.projects import Project

# Gitea gives up on a webhook after five seconds.
TEMPORAL_TIMEOUT = timedelta(seconds=4)


async def notify(context: Context, project: Project, *chores: Chore) -> None:
    """Starts the workflow if it is not running."""
    messages = await unfinished_messages(context.database, project.id)
    await context.temporal.start_workflow(
        PROJECT_WORKFLOW,
        ProjectInput(project.id, context.settings.timing),
        id=temporal_id("project", project),
        task_queue=queues.CONTROL,
        start_signal=WORK_SIGNAL,
        start_signal_args=[Backlog([queued(message) for message in messages], list(chores))],
        search_attributes=findable_by(project),
        priority=fair_share(project),
        rpc_timeout=TEMPORAL_TIMEOUT,
    )


def queued(message: MessageRecord) -> QueuedMessage:
    return QueuedMessage(message.id, message.number, message.job, message.type, message.locale)


def temporal_id(purpose: str, project: Project) -> str:
    # The number sets a project apart from a deleted one that had its name.
    return f"{purpose}/{project.slug}/{project.id}"


def findable_by(project: Project) -> TypedSearchAttributes:
    return TypedSearchAttributes([SearchAttributePair(search_attributes.PROJECT, project.slug)])


def fair_share(project: Project) -> Priority:
    """Temporal lets projects take turns on a busy queue. Activities inherit this."""
    return Priority(fairness_key=f"project-{project.id}")

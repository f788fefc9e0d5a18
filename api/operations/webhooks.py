"""A forge's delivery is verified and stored, and that is all."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from activities.context import Context
from api.operations.announcing import notify_together
from dragoman.repository.remotes import is_translation_branch
from dragoman.service.credentials import webhook_secret
from dragoman.service.forges.registry import FORGES
from dragoman.service.forges.webhooks import EventKind, SignatureError, WebhookDelivery
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.branches import read_branches
from dragoman.service.store.database import transaction
from dragoman.service.store.jobs import accept_delivery
from dragoman.service.store.projects import find_project, note_webhook_refusal
from dragoman.service.types.actions import ServiceAction
from dragoman.service.types.destinations import Destination
from dragoman.service.types.jobs import ProjectTask
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import NotFoundError


@dataclass(frozen=True)
class Receipt:
    status: Literal["accepted", "duplicate", "ignored"]
    job: str | None = None


async def receive_delivery(
    context: Context, account: str, name: str, headers: Mapping[str, str], body: bytes
) -> Receipt:
    project = await find_project(context.database, account, name)
    if project is None:
        raise NotFoundError(f"there is no project {account}/{name}")
    secret = await webhook_secret(context.database, context.settings, project)
    try:
        delivery = FORGES[project.forge].webhooks.read(secret or "", headers, body)
    except SignatureError:
        await note_webhook_refusal(context.database, project.id, True)
        raise
    await note_webhook_refusal(context.database, project.id, False)
    tasks = _tasks_after(project, delivery, await read_branches(context.database, project.id))
    if tasks is None:
        return Receipt("ignored")
    async with transaction(context.database) as connection:
        job_id = await accept_delivery(connection, project.id, delivery.id)
        if job_id:
            await ActivityLog(connection, project.id).record(
                ServiceAction.WEBHOOK_RECEIVED, event=delivery.kind, branch=delivery.branch
            )
    # Also for a duplicate, since the first delivery may have failed at just this step.
    await notify_together(context, project, *tasks)
    return Receipt("accepted" if job_id else "duplicate", job_id)


def _tasks_after(
    project: Project, delivery: WebhookDelivery, known: Container[Destination]
) -> list[ProjectTask] | None:
    """What to do besides a sync, or None if the delivery is of no concern to the project."""
    is_push = delivery.kind is EventKind.PUSH
    if is_translation_branch(delivery.branch):
        return [ProjectTask.FOLLOW_BRANCHES if is_push else ProjectTask.CHECK_PULL_REQUEST]
    # A feature branch that no pattern asks for any more may still have translations to clear up.
    if is_push and (project.follows(delivery.branch) or Destination(delivery.branch) in known):
        return [ProjectTask.FOLLOW_BRANCHES]
    if project.default_branch:
        delivery = replace(delivery, default_branch=project.default_branch)
    return [ProjectTask.FOLLOW_BRANCHES] if delivery.may_move_default_branch else None

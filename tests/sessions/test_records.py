"""Sessions' records: which of them maintenance closes, and whose spending counts for a budget."""

import pytest

from dragoman.model.options import SessionOptions
from dragoman.model.usage import Usage
from dragoman.service.sessions.records import close_abandoned_sessions
from dragoman.service.store import sessions
from dragoman.service.store.database import transaction
from dragoman.service.store.jobs import create_job
from dragoman.service.store.projects import create_project
from dragoman.service.types.jobs import JobType, Trigger


@pytest.fixture
async def queue(database):
    project = await create_project(database, "acme", "docs", "https://git.example/docs.git")

    async def queue(name, commit="c0ffee", **details):
        return await sessions.create_session(
            database,
            name,
            "docs",
            SessionOptions(),
            project_id=project.id,
            commit=commit,
            **details,
        )

    return queue


async def test_maintenance_closes_only_the_sessions_that_nothing_will_finish(context, queue):
    database = context.database

    async def start(workflow_id):
        return await context.temporal.start_workflow("Any", id=workflow_id, task_queue="none")

    for name in ("gone", "alive", "forgotten", "terminated", "awaits-runner", "launch-failed"):
        await queue(name)
    for name in ("gone", "alive"):
        await sessions.add_run(database, name, "run", "build")
    await queue("awaits-git", commit=None)
    await sessions.set_waiting(database, "awaits-git", "the forge is down", 0)
    await database.execute("UPDATE sessions SET queued_at = now() - interval '1 hour'")
    await queue("new")
    for workflow_id in ("session/docs/alive", "runner/docs/awaits-runner"):
        await start(workflow_id)
    for workflow_id in ("session/docs/terminated", "runner/docs/launch-failed"):
        await (await start(workflow_id)).terminate()

    assert await close_abandoned_sessions(context) == 4

    active = [session.id for session in await sessions.active_sessions(database)]
    assert active == ["alive", "awaits-runner", "awaits-git", "new"]
    assert (await sessions.read_session(database, "gone")).error.kind == "interrupted"


async def test_a_budget_covers_every_automatic_continuation_and_a_retry_starts_anew(
    database, queue
):
    session, spent = None, []
    for name in ("pushed", "after-an-outage", "on-a-new-release", "retried", "after-an-upgrade"):
        session = await queue(name, continues=session)
        await sessions.add_usage(database, name, Usage(cost=1))
        if name == "retried":
            async with transaction(database) as connection:
                kind, project = JobType.BULK_TRANSLATE, session.project_id
                await create_job(connection, project, kind, Trigger.REQUEST, session_id=name)
        spent.append(await sessions.spent_by_earlier_attempts(database, session))
    assert spent == [0, 1, 2, 0, 1]

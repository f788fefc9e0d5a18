"""The process in a session's own Kubernetes Job."""

import asyncio
from contextlib import suppress
from functools import partial

from activities import queues
from activities.context import Context
from activities.guard import OUTAGES
from activities.sessions import session_activities
from dragoman.model.failures import ConfigError, DragomanError
from dragoman.service.store.projects import read_project
from dragoman.service.store.releases import sessions_of_workflow
from dragoman.service.store.sessions import read_session
from worker.process import SHUTDOWN_GRACE, sleep_unless
from worker.versioning import private_worker, start_pinned, versioned_worker
from workflows.session import SessionWorkflow

WATCH_INTERVAL = 1.0


async def run_session(session_id: str, context: Context, stop: asyncio.Event) -> None:
    """Starts the session, or takes it up after an earlier Pod, and returns when it is over.

    That a session failed is no failure of its runner: Kubernetes would only start it again.
    """
    session = await read_session(context.database, session_id)
    if session.project_id is None or session.commit is None:
        raise ConfigError(f"the session {session_id} is not one that a runner can start")
    latest = (await sessions_of_workflow(context.database, session.workflow_id))[-1]
    if not latest.status.is_active and not await _is_running(context, session.workflow_id):
        return
    project = await read_project(context.database, session.project_id)
    queue = queues.of_runner(session.id)
    async with (
        private_worker(context, queue, session_activities(context), shutdown_grace=SHUTDOWN_GRACE),
        # This keeps the pinned workflow moving after a rollout has removed its build's workers.
        # It stops first, or the last results would be handed to it just as it goes.
        versioned_worker(context, queues.SESSIONS, [SessionWorkflow]),
    ):
        start = partial(context.workflows.start_session, project, session, queue)
        await start_pinned(context, start)
        while not stop.is_set() and await _is_running(context, session.workflow_id):
            await sleep_unless(stop, WATCH_INTERVAL)
    if stop.is_set() and await _is_running(context, session.workflow_id):
        raise DragomanError("stopped before the session was over; it goes on in the next Pod")


async def _is_running(context: Context, workflow_id: str) -> bool:
    """While Temporal is away, it has to be assumed so."""
    with suppress(*OUTAGES):
        return await context.workflows.find_running(workflow_id) is not None
    return True

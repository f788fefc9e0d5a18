"""Sees a request to its end although its workflow was terminated, and keeps the reply."""

import asyncio
import logging
from collections.abc import Awaitable

from temporalio import activity

from dragoman.model.steps import BatchResult
from dragoman.service.store.database import Database
from dragoman.service.store.replies import save_reply

logger = logging.getLogger(__name__)

_in_flight: set[asyncio.Task[BatchResult]] = set()


async def keep_reply(
    database: Database, session_id: str, request: Awaitable[BatchResult]
) -> BatchResult:
    task = asyncio.create_task(_saved(database, session_id, request))
    _in_flight.add(task)
    task.add_done_callback(_in_flight.discard)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        try:
            if (why := activity.cancellation_details()) and why.not_found:
                await _until_done_or_shutdown(task)
        finally:
            task.cancel()
        raise


async def _until_done_or_shutdown(task: asyncio.Task[BatchResult]) -> None:
    """A worker that stops does not cancel an activity for a second time."""
    shutdown = asyncio.create_task(activity.wait_for_worker_shutdown())
    try:
        await asyncio.wait([task, shutdown], return_when=asyncio.FIRST_COMPLETED)
    finally:
        shutdown.cancel()


async def until_replies_are_kept() -> None:
    """Those that this process waits for."""
    if _in_flight:
        await asyncio.wait(_in_flight)


async def _saved(
    database: Database, session_id: str, request: Awaitable[BatchResult]
) -> BatchResult:
    result, info = await request, activity.info()
    patch = result.progress
    if patch and any(item and item.translations for item in patch.items.values()):
        try:
            run_id = info.workflow_run_id or ""
            await save_reply(database, session_id, run_id, info.activity_id, patch)
        except Exception as error:
            # The workflow is still to get it, unless that has gone too.
            logger.info("Cannot keep a reply of %s: %s", session_id, error)
    return result

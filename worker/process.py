"""What the long-running processes share: their log, and how they start and stop."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta

from temporalio.exceptions import ApplicationError

from activities.context import Context
from activities.guard import OUTAGES
from dragoman.model.failures import FailureKind, UnavailableError
from dragoman.settings import Settings
from worker.connections import connect
from worker.embedded.servers import embedded_servers

# The event is set when the process is asked to stop.
Work = Callable[[Context, asyncio.Event], Awaitable[None]]

# Time for requests that have been paid for to come back. Kubernetes allows 30 seconds in all.
SHUTDOWN_GRACE = timedelta(seconds=20)
RECONNECT_INTERVAL = 2.0

logger = logging.getLogger(__name__)


async def run_connected(
    settings: Settings, work: Work, stop: asyncio.Event, wait_for_servers: float
) -> None:
    """For `wait_for_servers` seconds, an outage makes it connect and begin the work again."""
    deadline = time.monotonic() + wait_for_servers
    # Outside the loop, since waiting does not help an embedded server that cannot start.
    async with embedded_servers(settings):
        while not stop.is_set():
            try:
                async with connect(settings) as context:
                    await work(context, stop)
                    return
            except* (*OUTAGES, UnavailableError) as outage:
                if time.monotonic() >= deadline:
                    raise first_error(outage) from None
                logger.warning("Waiting for a server: %s", first_error(outage))
            await sleep_unless(stop, RECONNECT_INTERVAL)


def first_error(error: BaseException) -> BaseException:
    return first_error(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


async def sleep_unless(stop: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(stop.wait(), seconds)


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("temporalio.activity").addFilter(shorten_known_failures)


def shorten_known_failures(record: logging.LogRecord) -> bool:
    """An outage or a refusal takes one line, so that a traceback always means a fault of ours."""
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, ApplicationError) and error.type != FailureKind.UNKNOWN:
        record.msg, record.args = "%s: %r", (record.getMessage(), error.message)
        record.exc_info = None
    # A session that is cancelled or superseded leaves its requests behind.
    return not isinstance(error, asyncio.CancelledError)

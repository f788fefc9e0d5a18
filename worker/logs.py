"""What the service writes to its log."""

import asyncio
import logging

from temporalio.exceptions import ApplicationError

from dragoman.model.failures import FailureKind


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

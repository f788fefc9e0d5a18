import asyncio
import logging

import pytest
from temporalio.exceptions import ApplicationError

from dragoman.model.failures import FailureKind
from worker.process import shorten_known_failures


@pytest.mark.parametrize("kind", [FailureKind.INTERRUPTED, FailureKind.UNKNOWN])
def test_only_a_failure_of_unknown_cause_is_logged_with_its_traceback(kind, caplog):
    logger = logging.getLogger(f"{__name__}.{kind}")
    logger.addFilter(shorten_known_failures)
    try:
        raise ApplicationError("100% down", type=kind)
    except ApplicationError:
        logger.warning("Failed", exc_info=True)
    assert "100% down" in caplog.text
    assert ("Traceback" in caplog.text) == (kind is FailureKind.UNKNOWN)


def test_an_activity_that_its_session_left_behind_is_no_failure():
    record = logging.makeLogRecord({"exc_info": (None, asyncio.CancelledError(), None)})
    assert not shorten_known_failures(record)

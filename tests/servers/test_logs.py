import asyncio
import logging
import subprocess
import sys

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


@pytest.mark.parametrize(
    ("setup", "shown"), [("", ""), ("logging.basicConfig()", "WARNING:temporalio:late\n")]
)
def test_temporals_own_warnings_reach_only_a_process_that_keeps_a_log(setup, shown):
    script = (
        f"import logging\nfrom activities.temporal import _runtime\n{setup}\n_runtime()\n"
        "logging.getLogger('temporalio').warning('late')"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (run.stdout, run.stderr) == ("", shown)

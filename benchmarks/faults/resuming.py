"""How soon a session goes on after a restart, with the default timing.

    python -m benchmarks.faults.resuming

Each program is killed while all of a session's request slots are in use, and stays down for a
while. The clock runs from its new start until all the slots are in use again.
"""

import io
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

from benchmarks.faults.stack import run_stack
from dragoman.model.options import SessionOptions
from tests.support.folders import l10n, page
from tests.support.model import StandInModel

DOWNTIMES = (1, 30)
ROUNDS = 2
SLOTS = SessionOptions.concurrency
# Forty fill a request, so that as many wait as are in flight.
PARAGRAPHS = 40 * 2 * SLOTS


def seconds_to_resume(stack, programs, downtime):
    with StandInModel() as model:
        model.hold()
        files = {"L10N.md": l10n(), "docs/long.md": page("long", PARAGRAPHS)}
        project = stack.service.create_project(files, model)
        model.wait_for(lambda: model.in_flight == SLOTS)
        for program in programs:
            program.kill(downtime)
        # The replies come during the outage. The requests after them are held in their turn.
        model.release()
        model.wait_for(lambda: not model.in_flight)
        model.hold()
        model.wait_for(lambda: len(model.requests) == 2 * SLOTS, timeout=downtime + 120)
        seconds = time.time() - min(program.started_at for program in programs)
        model.release()
        stack.wait_until_up()
        project.wait_for_session(status="succeeded")
        return seconds, len(model.requests) - 2 * SLOTS


def measure(folder):
    with run_stack(folder, timing={}) as stack:
        victims = {
            "both workers": stack.workers,
            "Temporal": [stack.temporal],
            "PostgreSQL": [stack.postgres],
        }
        return {
            (name, downtime): [seconds_to_resume(stack, programs, downtime) for _ in range(ROUNDS)]
            for name, programs in victims.items()
            for downtime in DOWNTIMES
        }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        measured = measure(Path(folder))
    for (name, downtime), rounds in measured.items():
        seconds, repeated = zip(*rounds, strict=True)
        print(
            f"{name}, down for {downtime} s: resumed after {min(seconds):.1f} to "
            f"{max(seconds):.1f} s, repeating at most {max(repeated)} of {SLOTS} requests"
        )

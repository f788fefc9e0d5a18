"""Takes turns at a provider with everyone else who uses the same credential and model."""

import asyncio
import time

from dragoman.model.batch import Outcome
from dragoman.model.failures import TRANSIENT_KINDS, FailureKind
from dragoman.model.timing import RequestTiming
from dragoman.service.store import pacing
from dragoman.service.store.database import Database

# A longer wait is the caller's: a workflow spends it in a timer, which survives the worker.
LONGEST_PAUSE = 3.0


async def await_turn(database: Database, fingerprint: str, timing: RequestTiming) -> float:
    """0 once a request may go, or else the seconds that are too many to wait here."""
    deadline = time.monotonic() + LONGEST_PAUSE
    while wait := await pacing.reserve(database, fingerprint, timing):
        if time.monotonic() + wait > deadline:
            return wait
        await asyncio.sleep(wait)
    return 0.0


async def note_outcome(
    database: Database, fingerprint: str, outcome: Outcome, timing: RequestTiming
) -> float:
    """Returns the seconds of shared cooldown that this outcome leaves."""
    if outcome.failure is None or outcome.failure.kind not in TRANSIENT_KINDS:
        await pacing.record_success(database, fingerprint, timing)
        return 0.0
    is_throttled = outcome.failure.kind is FailureKind.PROVIDER_THROTTLED
    # A server error may be this request's own, and is no reason to hold up the others.
    if not is_throttled and outcome.retry_after is None:
        return 0.0
    hint = outcome.retry_after
    return await pacing.record_throttle(database, fingerprint, hint, timing, widen=is_throttled)

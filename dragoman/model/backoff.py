"""How long to wait before trying again, in seconds. Attempts count from 1."""

import random

from dragoman.model.failures import UnavailableError
from dragoman.model.timing import ContinuationTiming, RequestTiming

_JITTER = 0.25


def backoff(attempts: int, timing: RequestTiming) -> float:
    """With jitter, for requests that may have failed together."""
    base = _doubled(timing.backoff_start, attempts, timing.backoff_limit)
    return base * random.uniform(1, 1 + _JITTER)


def retry_delay(error: UnavailableError, attempts: int, timing: RequestTiming) -> float:
    """For a project's work, while a service that it needs is down."""
    base = _doubled(timing.backoff_start, attempts, timing.backoff_limit)
    return max(base, hinted_delay(error.retry_after, timing))


def hinted_delay(hint: float | None, timing: RequestTiming) -> float:
    """What a server asks for, within reason."""
    return min(hint or 0.0, timing.hint_limit)


def continuation_delay(number: int, timing: ContinuationTiming) -> float:
    return _doubled(timing.continuation_start, number, timing.continuation_limit)


def _doubled(start: float, attempts: int, limit: float) -> float:
    # The exponent is capped because some work has no limit to its attempts.
    return min(start * 2.0 ** min(attempts - 1, 64), limit)

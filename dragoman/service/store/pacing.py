"""Paces the requests that share a credential and model, across sessions, workers and machines.

Only a fingerprint that has been throttled has a row. All times are the database's.
"""

import random

from dragoman.model.backoff import backoff, hinted_delay
from dragoman.model.timing import RequestTiming
from dragoman.service.store.database import Database, transaction

_WIDENING = 1.5
_NARROWING = 0.9
# The gap between requests starts and ends at these shares of the backoff's start and limit.
_FIRST_GAP = 1 / 20
_WIDEST_GAP = 1 / 10

# Takes the next turn if it has come; otherwise says when that is. now() would be too early
# for a caller that had to wait for the row's lock.
_RESERVE = """
WITH turn AS (
    UPDATE pacing SET next_start = clock_timestamp() + make_interval(secs => gap)
    WHERE fingerprint = $1 AND next_start <= clock_timestamp()
    RETURNING 1
)
SELECT EXISTS (SELECT FROM turn) AS granted, gap,
       extract(epoch FROM next_start - clock_timestamp())::float8 AS wait
FROM pacing WHERE fingerprint = $1
"""

# Creates the row if need be, and locks it either way.
_LOCK = """
INSERT INTO pacing (fingerprint) VALUES ($1)
ON CONFLICT (fingerprint) DO UPDATE SET throttled_at = clock_timestamp()
RETURNING gap, strikes, cooldown_until > clock_timestamp() AS is_cooling
"""

# A cooldown is only ever extended.
_COOL_DOWN = """
UPDATE pacing
SET gap = $2, strikes = $3,
    cooldown_until = greatest(cooldown_until, clock_timestamp() + make_interval(secs => $4)),
    next_start = greatest(next_start, clock_timestamp() + make_interval(secs => $4))
WHERE fingerprint = $1
RETURNING extract(epoch FROM cooldown_until - clock_timestamp())::float8
"""

# A success during a cooldown was already in flight, and says nothing about the present.
_RECOVER = """
UPDATE pacing
SET strikes = 0,
    gap = CASE WHEN throttled_at > now() - make_interval(secs => $2) THEN gap
               WHEN gap * $3 < $4 THEN 0
               ELSE gap * $3 END
WHERE fingerprint = $1 AND cooldown_until <= now()
  AND (strikes > 0 OR (gap > 0 AND throttled_at <= now() - make_interval(secs => $2)))
"""

_REMOVE_IDLE = """
WITH removed AS (
    DELETE FROM pacing WHERE next_start < now() - interval '1 hour' RETURNING 1
)
SELECT count(*) FROM removed
"""


async def reserve(database: Database, fingerprint: str, timing: RequestTiming) -> float:
    """0 grants one request now. Anything else is the seconds to wait before asking again.

    A wait reserves nothing, because a cooldown may begin or grow meanwhile.
    """
    row = await database.fetchrow(_RESERVE, fingerprint)
    if row is None or row["granted"]:
        return 0.0
    # Whoever lost a race for the turn has read the row as it was before, with no time left.
    wait: float = row["wait"] if row["wait"] > 0 else max(row["gap"], _first_gap(timing))
    return wait + random.uniform(0, row["gap"])


async def record_throttle(
    database: Database,
    fingerprint: str,
    hint: float | None,
    timing: RequestTiming,
    *,
    widen: bool = True,
) -> float:
    """Starts or extends the shared cooldown, and returns the seconds that are left of it.

    An outage calls for the cooldown too, but is no reason to `widen` the gap.
    """
    delay = hinted_delay(hint, timing)
    async with transaction(database) as connection:
        [row] = await connection.fetch(_LOCK, fingerprint)
        gap, strikes = row["gap"], row["strikes"]
        # Nothing starts during a cooldown, so what fails then belongs to the burst that began it.
        if not row["is_cooling"]:
            strikes += 1
            delay = max(delay, backoff(strikes, timing))
            gap = _widened(gap, timing) if widen else gap
        left: float = await connection.fetchval(_COOL_DOWN, fingerprint, gap, strikes, delay)
    return max(left, 0.0)


async def record_success(database: Database, fingerprint: str, timing: RequestTiming) -> None:
    """Ends the run of failures and, once traffic has been calm, narrows the gap by a step."""
    smallest_gap = _first_gap(timing) / 10
    await database.execute(_RECOVER, fingerprint, timing.calm_period, _NARROWING, smallest_gap)


async def remove_idle(database: Database) -> int:
    """Forgets the fingerprints that have sent nothing for an hour, and counts them."""
    removed: int = await database.fetchval(_REMOVE_IDLE)
    return removed


def _first_gap(timing: RequestTiming) -> float:
    return timing.backoff_start * _FIRST_GAP


def _widened(gap: float, timing: RequestTiming) -> float:
    return min(max(gap * _WIDENING, _first_gap(timing)), timing.backoff_limit * _WIDEST_GAP)

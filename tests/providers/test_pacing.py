"""Time passes by moving the rows' timestamps back, so nothing here waits."""

import asyncio

import pytest

from dragoman.model.timing import Timing
from dragoman.service.store.database import open_database
from dragoman.service.store.pacing import record_success, record_throttle, remove_idle, reserve

# So long that the time a test takes does not count.
HOUR = 3600
TIMING = Timing(
    backoff_start=HOUR, backoff_limit=30 * HOUR, hint_limit=300 * HOUR, calm_period=60 * HOUR
)


async def pass_time(database, seconds):
    await database.execute(
        """UPDATE pacing SET next_start = next_start - make_interval(secs => $1),
           cooldown_until = cooldown_until - make_interval(secs => $1),
           throttled_at = throttled_at - make_interval(secs => $1)""",
        seconds,
    )


async def throttle_and_wait(database, **options):
    cooldown = await record_throttle(database, "a", None, TIMING, **options)
    await pass_time(database, cooldown + 1)
    return cooldown / HOUR


async def gap(database):
    return await database.fetchval("SELECT gap FROM pacing") / HOUR


async def test_unthrottled_traffic_has_no_gap_and_writes_nothing(database):
    waits = await asyncio.gather(*(reserve(database, "a", TIMING) for _ in range(20)))
    await record_success(database, "a", TIMING)

    assert waits == [0] * 20
    assert await database.fetchval("SELECT count(*) FROM pacing") == 0


async def test_a_cooldown_silences_every_worker_but_no_other_credential(database, database_url):
    await record_throttle(database, "a", 10 * HOUR, TIMING)
    await record_success(database, "a", TIMING)

    async with open_database(database_url) as other_worker:
        assert await reserve(other_worker, "a", TIMING) == pytest.approx(10 * HOUR, rel=0.02)
        assert await reserve(other_worker, "b", TIMING) == 0


async def test_a_hint_is_a_minimum_with_a_cap_and_never_shortens_a_cooldown(database):
    assert await record_throttle(database, "a", 1, TIMING) > 0.9 * HOUR
    for hint in (1e12, 1):
        left = await record_throttle(database, "a", hint, TIMING)
        assert left == pytest.approx(300 * HOUR, rel=0.001)


async def test_backoff_doubles_up_to_its_limit_and_a_success_resets_it(database):
    bases = [1, 2, 4, 8, 16, 30, 30]
    cooldowns = [await throttle_and_wait(database) for _ in bases]
    await record_success(database, "a", TIMING)
    cooldowns.append(await throttle_and_wait(database))

    for base, cooldown in zip([*bases, 1], cooldowns, strict=True):
        assert base * 0.95 < cooldown <= base * 1.25
    assert cooldowns[5] != cooldowns[6]


async def test_a_burst_of_simultaneous_rate_limits_is_one_step(database):
    burst = [record_throttle(database, "a", None, TIMING) for _ in range(16)]

    assert max(await asyncio.gather(*burst)) <= 1.25 * HOUR
    assert await gap(database) == 0.05


async def test_after_a_cooldown_requests_start_one_per_gap(database):
    await throttle_and_wait(database)

    for _ in range(2):
        waits = await asyncio.gather(*(reserve(database, "a", TIMING) for _ in range(16)))
        assert waits.count(0) == 1
        assert max(waits) <= 0.11 * HOUR
        await pass_time(database, 0.05 * HOUR)


async def test_an_outage_leaves_no_gap_behind(database):
    await throttle_and_wait(database, widen=False)

    assert await asyncio.gather(*(reserve(database, "a", TIMING) for _ in range(16))) == [0] * 16


async def test_the_gap_widens_and_narrows_gradually_only_after_a_calm_period(database):
    for _ in range(3):
        await throttle_and_wait(database)
    await record_success(database, "a", TIMING)
    assert await gap(database) == pytest.approx(0.05 * 1.5**2)

    await pass_time(database, TIMING.calm_period)
    await record_success(database, "a", TIMING)
    assert await gap(database) == pytest.approx(0.05 * 1.5**2 * 0.9)

    for _ in range(40):
        await record_success(database, "a", TIMING)
    assert await gap(database) == 0


async def test_only_idle_records_are_removed(database):
    await record_throttle(database, "idle", None, TIMING)
    await record_throttle(database, "cooling", 100 * HOUR, TIMING)
    await pass_time(database, 3 * HOUR)

    assert await remove_idle(database) == 1
    assert await reserve(database, "cooling", TIMING) > 0

"""Keeps what a process has read of a project's translations up to date, at the cost of the changes.

What it has read is held by ranges of key ids. The table `changed_ranges` says which to read again.
"""

from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import NamedTuple, TypeVar

from dragoman.service.store.database import Database

T = TypeVar("T")

# As in `changed_ranges`: the number of consecutive ids in a range.
RANGE = 256
# Past this many changed ranges, their files are quicker to read whole.
MOST_RANGES = 40
# For the query of a `Read`.
IS_ASKED_FOR = """t.catalog_id = ANY($1) AND t.locale = $2
                  AND ($3::bigint[] IS NULL OR t.key_id = ANY($3))"""

# By catalog and range.
Ranges = Mapping[int, Mapping[int, T]]
# Takes the ids of catalogs, and those of keys or else None for all.
Read = Callable[[list[int], list[int] | None], Awaitable[Ranges[T]]]


class Stamp(NamedTuple):
    """Changes whenever the project's translations, or what is said of them, could."""

    # Grows with each sync, and only a sync changes which files there are.
    generation: int = -1
    has_cdn: bool = False
    # The project's latest in `changed_ranges`.
    change: int = 0


async def read_stamp(database: Database, project_id: int) -> Stamp:
    row = await database.fetchrow(
        """SELECT s.generation, p.cdn,
                  (SELECT coalesce(max(change), 0) FROM changed_ranges WHERE project_id = $1)
           FROM sync_states s, projects p WHERE s.project_id = $1 AND p.id = $1""",
        project_id,
    )
    return Stamp(*row or ())


async def changed_ranges(
    database: Database, project_id: int, locale: str, since: Stamp
) -> dict[int, list[int]]:
    """By catalog."""
    rows = await database.fetch(
        """SELECT catalog_id, array_agg(DISTINCT range) AS numbers FROM changed_ranges
           WHERE project_id = $1 AND locale IN ($2, '') AND change > $3 GROUP BY catalog_id""",
        *(project_id, locale, since.change),
    )
    return {row["catalog_id"]: row["numbers"] for row in rows}


async def read_again(
    catalogs: Collection[int], known: Ranges[T], changed: Mapping[int, list[int]], read: Read[T]
) -> dict[int, Mapping[int, T]]:
    """All ranges of those catalogs that are not known, or have changed."""
    stale = {i: changed[i] for i in changed if i in known and i in catalogs}
    whole = [i for i in catalogs if i not in known]
    fresh: dict[int, Mapping[int, T]] = {}
    if sum(map(len, stale.values())) > MOST_RANGES:
        whole += stale
    elif stale:
        starts = {number * RANGE for numbers in stale.values() for number in numbers}
        key_ids = [start + offset for start in starts for offset in range(RANGE)]
        found = await read(list(stale), key_ids)
        for i, numbers in stale.items():
            fresh[i] = {n: known[i][n] for n in known[i] if n not in numbers} | {**found.get(i, {})}
    if whole:
        found = await read(whole, None)
        fresh |= {i: found.get(i, {}) for i in whole}
    return fresh

"""The values that the CDN serves in one language, read again only where they have changed."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import partial

from dragoman.service.store.database import Connection
from dragoman.service.store.keys import fetch_afresh
from dragoman.service.store.ranges import RANGE, Ranges, read_again
from dragoman.service.types.translations import ServedValue

_IS_SOURCE = "lower(replace(c.source_locale, '_', '-')) = $2"

# What changes a catalog's values and leaves no trace in `changed_ranges`, as a new key's source.
_BASIS = f"""
SELECT c.id, g.retired, CASE WHEN {_IS_SOURCE} THEN c.fingerprint END
FROM catalogs c LEFT JOIN catalog_targets g ON g.catalog_id = c.id AND g.locale = $2
WHERE c.id = ANY($1) ORDER BY c.path
"""

_CHANGES = """
SELECT catalog_id, range, sum(change) FROM changed_ranges
WHERE catalog_id = ANY($1) AND locale IN ($2, '') GROUP BY 1, 2
"""

# One join for all catalogs: a subquery for each is planned for the largest of any project.
_VALUES = f"""
WITH offered AS (
    SELECT k.catalog_id, k.id, k.place, k.nests_forms, CASE
        WHEN {_IS_SOURCE} THEN k.source
        -- A publication that awaits its merge outranks machine text.
        WHEN t.in_flight @> jsonb_build_array(t.released) AND t.state <> 'outdated' THEN t.released
        WHEN $3 AND t.proposed_by_model THEN t.proposed
        ELSE t.released END AS served
    FROM keys k JOIN catalogs c ON c.id = k.catalog_id
    LEFT JOIN catalog_targets g ON g.catalog_id = c.id AND g.locale = $2
    -- The limit rules out a plan that reads the translations of all projects.
    LEFT JOIN LATERAL (
        SELECT * FROM translations WHERE key_id = k.id AND locale = $2 LIMIT 1
    ) t ON NOT g.retired
    WHERE k.catalog_id = ANY($1) AND NOT k.retired AND ($4::bigint[] IS NULL OR k.id = ANY($4))
)
SELECT catalog_id, id / {RANGE},
       json_agg(json_build_array(place, nests_forms, served) ORDER BY id)::text
FROM offered WHERE served IS NOT NULL GROUP BY 1, 2
"""


@dataclass(frozen=True)
class ServedValues:
    basis: object = None
    # By catalog and range, a number that differs after each change.
    changes: Mapping[tuple[int, int], int] = field(default_factory=dict)
    # In JSON, which takes a tenth of the memory. The catalogs are in the order of their paths.
    ranges: Ranges[str] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return sum(len(text) for texts in self.ranges.values() for text in texts.values())

    def by_catalog(self) -> dict[int, list[ServedValue]]:
        return {
            catalog_id: [value for number in sorted(texts) for value in json.loads(texts[number])]
            for catalog_id, texts in self.ranges.items()
        }


async def read_served(
    connection: Connection,
    catalog_ids: Collection[int],
    locale: str,
    known: ServedValues,
    *,
    unmerged: bool,
) -> ServedValues:
    """In a catalog's own language, its source. With `unmerged`, also a model's proposals."""
    ids = list(catalog_ids)
    async with connection.transaction(isolation="repeatable_read"):
        catalogs = [tuple(row) for row in await connection.fetch(_BASIS, ids, locale)]
        rows = await connection.fetch(_CHANGES, ids, locale)
        basis, changes = (catalogs, unmerged), {(i, number): total for i, number, total in rows}
        held = known.ranges if known.basis == basis else {}
        changed = defaultdict(list)
        for (catalog_id, number), _ in changes.items() - known.changes.items():
            changed[catalog_id].append(number)
        fresh = await read_again(ids, held, changed, partial(_read, connection, locale, unmerged))
    return ServedValues(basis, changes, {i: fresh.get(i, held.get(i, {})) for i, *_ in catalogs})


async def _read(
    connection: Connection, locale: str, unmerged: bool, ids: list[int], key_ids: list[int] | None
) -> Ranges[str]:
    found: dict[int, dict[int, str]] = defaultdict(dict)
    for i, number, text in await fetch_afresh(connection, _VALUES, ids, locale, unmerged, key_ids):
        found[i][number] = text
    return found

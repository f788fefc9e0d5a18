"""Outdated translations whose earlier source no sync has seen, and what history says of them."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from dragoman.service.store.database import Database
from dragoman.service.store.keys import EARLIER_SOURCE, SOURCE_FROM_HISTORY, fetch_afresh
from dragoman.service.types.translations import Text


class OutdatedText(NamedTuple):
    key_id: int
    locale: str
    file: str
    name: str
    source: Text
    value: Text
    made_for: str


async def read_untraced(
    database: Database, project_id: int, paths: Collection[str], locales: Collection[str]
) -> list[OutdatedText]:
    """Those in these files that history has yet to be searched for."""
    async with database.acquire() as connection:
        query = "SELECT array_agg(id) FROM catalogs WHERE project_id = $1 AND path = ANY($2)"
        rows = await fetch_afresh(
            connection,
            f"""SELECT key_id, locale, file, name, source, value, made_for FROM live_translations t
                WHERE catalog_id = ANY($1) AND locale = ANY($2) AND state = 'outdated'
                  AND NOT EXISTS (SELECT {EARLIER_SOURCE})
                  AND NOT EXISTS (SELECT {SOURCE_FROM_HISTORY})""",
            await connection.fetchval(query, project_id, list(paths)) or [],
            list(locales),
        )
    return [OutdatedText(*row) for row in rows]


async def save_traced(
    database: Database, texts: Collection[OutdatedText], sources: Mapping[tuple[int, str], Text]
) -> None:
    """`sources` are by key and locale."""
    await database.execute(
        """INSERT INTO sources_from_history
           SELECT k.id, t->>1, t->2, t->>3, nullif(t->4, 'null')
           FROM jsonb_array_elements($1) AS t JOIN keys k ON k.id = (t->0)::bigint
           ON CONFLICT (key_id, locale) DO UPDATE
           SET value = excluded.value, made_for = excluded.made_for, source = excluded.source""",
        [
            (t.key_id, t.locale, t.value, t.made_for, sources.get((t.key_id, t.locale)))
            for t in texts
        ],
    )

"""Keys as translators look them up."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from asyncpg import Record

from dragoman.model.cache import LruCache
from dragoman.model.locales import locale_key
from dragoman.service.store.database import Connection, Database
from dragoman.service.store.paging import PageRequest, ResultPage, page_of
from dragoman.service.types.translations import State, Text

HISTORY_LIMIT = 200

_IS_UNPUBLISHED = "t.is_ahead AND t.value IS DISTINCT FROM t.proposed AND x.id IS NULL"
_WITH_MARKS = """live_translations t LEFT JOIN conflicts x USING (key_id, locale)
LEFT JOIN (SELECT key_id, locale, doubt FROM translations WHERE doubt <> '') d
    USING (key_id, locale)
"""
_ROWS = f"""
SELECT t.key_id, t.name, t.file, t.source, t.spelling, t.value, t.state, t.version, t.suggestion,
       x.id, {_IS_UNPUBLISHED}, d.doubt
FROM {_WITH_MARKS}
"""


@dataclass(frozen=True)
class KeyRow:
    id: int
    key: str
    file: str
    source: Text
    locale: str
    value: Text | None
    state: State
    version: int
    suggestion: Text | None
    # The id of its open conflict.
    conflict: int | None
    # Approved, and the next publication would send it.
    unpublished: bool
    # The kind of doubt about a model's value, until a person approves or edits it.
    doubt: str | None


@dataclass(frozen=True)
class KeyFilter:
    # Part of the key, the source or the value, in any letter case.
    text: str = ""
    state: State | None = None
    file: str | None = None
    only_doubted: bool = False


@dataclass(frozen=True)
class Revision:
    version: int
    value: Text
    state: State
    author: str
    at: datetime


@dataclass(frozen=True)
class KeyCoverage:
    locale: str
    total: int
    untranslated: int
    machine: int
    draft: int
    approved: int
    outdated: int
    unpublished: int
    conflicts: int
    doubted: int


_counted = LruCache[list[KeyCoverage]](1000)


@dataclass(frozen=True)
class CatalogRow:
    file: str
    keys: int
    locales: list[str]
    # Why the file or one of its targets could not be read at the last sync.
    problems: list[str]


@dataclass(frozen=True)
class Located:
    """Where a key lives."""

    id: int
    name: str
    catalog_id: int
    file: str
    version: int


async def project_locales(database: Database | Connection, project_id: int) -> list[str]:
    """The languages that the project's catalogs are translated into."""
    rows = await database.fetch(
        """SELECT min(g.spelling) AS code
           FROM catalogs c JOIN catalog_targets g ON g.catalog_id = c.id AND NOT g.retired
           WHERE c.project_id = $1 GROUP BY g.locale ORDER BY g.locale""",
        project_id,
    )
    return [row["code"] for row in rows]


async def search_keys(
    database: Database, project_id: int, locale: str, wanted: KeyFilter, page: PageRequest
) -> ResultPage[KeyRow]:
    """In the order in which the keys first appeared."""
    async with database.acquire() as connection:
        rows = await _fetch_in_catalogs(
            connection,
            f"""{_ROWS}
                WHERE t.catalog_id = ANY($1) AND t.locale = $2 AND t.key_id > $3
                  AND ($4::text IS NULL OR t.state = $4) AND ($5::text IS NULL OR t.file = $5)
                  AND (t.name ILIKE $6 OR plain_text(t.source) ILIKE $6
                       OR plain_text(t.value) ILIKE $6)
                  AND (NOT $8 OR d.doubt IS NOT NULL)
                ORDER BY t.key_id LIMIT $7""",
            project_id,
            locale_key(locale),
            page.after or 0,
            wanted.state,
            wanted.file,
            "%" + re.sub(r"[\\%_]", r"\\\g<0>", wanted.text.strip()) + "%",
            page.rows,
            wanted.only_doubted,
        )
    return page_of(rows, page, _key_row, "key_id")


async def read_key_row(connection: Connection, key_id: int, locale: str) -> KeyRow:
    [row] = await connection.fetch(f"{_ROWS} WHERE t.key_id = $1 AND t.locale = $2", key_id, locale)
    return _key_row(row)


async def read_history(connection: Connection, key_id: int, locale: str) -> list[Revision]:
    """Newest first, beginning with the present value."""
    rows = await connection.fetch(
        """SELECT version, value, state, author, changed_at FROM translations
           WHERE key_id = $1 AND locale = $2 AND value IS NOT NULL
           UNION ALL
           SELECT version, value, state, author, changed_at FROM translation_history
           WHERE key_id = $1 AND locale = $2
           ORDER BY version DESC LIMIT $3""",
        key_id,
        locale,
        HISTORY_LIMIT,
    )
    return [Revision(version, value, State(state), *rest) for version, value, state, *rest in rows]


async def locate_keys(
    connection: Connection, project_id: int, locale: str, ids: Collection[int]
) -> list[Located]:
    """Those of the keys that the project has in this locale."""
    rows = await connection.fetch(
        """SELECT key_id, name, catalog_id, file, version FROM live_translations
           WHERE project_id = $1 AND locale = $2 AND key_id = ANY($3) ORDER BY key_id""",
        project_id,
        locale,
        list(ids),
    )
    return [Located(*row) for row in rows]


async def locate_publishable(
    connection: Connection, project_id: int, locale: str | None
) -> dict[str, list[Located]]:
    """By locale: the approved values that the default branch lacks, conflicts included."""
    rows = await _fetch_in_catalogs(
        connection,
        """SELECT locale, key_id, name, catalog_id, file, version FROM live_translations
           WHERE catalog_id = ANY($1) AND ($2::text IS NULL OR locale = $2) AND is_ahead""",
        project_id,
        locale,
    )
    found: dict[str, list[Located]] = {}
    for row_locale, *located in rows:
        found.setdefault(row_locale, []).append(Located(*located))
    return found


async def read_coverage(
    database: Database, project_id: int, locale: str | None = None
) -> list[KeyCoverage]:
    """Counting reads every translation, so live pages share a count until the keys change."""
    # `changing_keys` writes this row, which then names the transaction of the latest change.
    query = "SELECT xmin FROM sync_states WHERE project_id = $1"
    asked = (database, project_id, locale, await database.fetchval(query, project_id))
    counted = _counted.find(asked) or await _count(database, project_id, locale)
    return _counted.get(asked, lambda: counted)


async def _count(database: Database, project_id: int, locale: str | None) -> list[KeyCoverage]:
    states = ", ".join(f"count(*) FILTER (WHERE t.state = '{state}')" for state in State)
    async with database.acquire() as connection:
        rows = await _fetch_in_catalogs(
            connection,
            f"""SELECT min(t.spelling), count(*), {states},
                       count(*) FILTER (WHERE {_IS_UNPUBLISHED}), count(x.id), count(d.doubt)
                FROM {_WITH_MARKS}
                WHERE t.catalog_id = ANY($1) AND ($2::text IS NULL OR t.locale = $2)
                GROUP BY t.locale ORDER BY t.locale""",
            project_id,
            locale and locale_key(locale),
        )
    return [KeyCoverage(*row) for row in rows]


async def list_catalogs(database: Database, project_id: int) -> list[CatalogRow]:
    rows = await database.fetch(
        """WITH sizes AS MATERIALIZED (
               SELECT c.id, c.path, count(k.id) AS keys
               FROM catalogs c LEFT JOIN keys k ON k.catalog_id = c.id AND NOT k.retired
               WHERE c.project_id = $1 GROUP BY c.id
           )
           SELECT c.path, c.keys, array_agg(g.spelling ORDER BY g.locale),
                  array_remove(array_agg(DISTINCT g.problem), NULL)
           FROM sizes c JOIN catalog_targets g ON g.catalog_id = c.id AND NOT g.retired
           GROUP BY c.path, c.keys ORDER BY c.path""",
        project_id,
    )
    return [CatalogRow(*row) for row in rows]


async def _fetch_in_catalogs(
    connection: Connection, query: str, project_id: int, *values: object
) -> list[Record]:
    """`$1` is the ids of the project's catalogs, by which the planner knows their sizes.

    A plan for the project's id, or one that is kept for any values, is for an average catalog.
    """
    catalogs = await connection.fetch("SELECT id FROM catalogs WHERE project_id = $1", project_id)
    planned_afresh = await connection.prepare(query)
    return await planned_afresh.fetch([row["id"] for row in catalogs], *values)


def _key_row(row: Record) -> KeyRow:
    key_id, name, file, source, locale, value, state, *rest = row
    return KeyRow(key_id, name, file, source, locale, value, State(state), *rest)

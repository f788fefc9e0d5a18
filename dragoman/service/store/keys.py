"""Keys, and the blocks of pages, as translators look them up."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from asyncpg import Record

from dragoman.service.store.database import Connection, Database
from dragoman.service.types.translations import State, Text
from dragoman.state.item_state import first_words

HISTORY_LIMIT = 200

# What a publication would change: the branch's text, its record of who wrote that, or the CDN.
IS_UNPUBLISHED = """t.is_ahead AND x.id IS NULL AND (
    t.value IS DISTINCT FROM t.proposed OR t.value IS DISTINCT FROM t.in_flight -> -1
    OR (t.value IS DISTINCT FROM t.released AND NOT t.is_page
        AND t.project_id IN (SELECT id FROM projects WHERE cdn))
)"""
WITH_MARKS = "live_translations t LEFT JOIN conflicts x USING (key_id, locale)"
# The fields of `KeyMarks`, and the tables that they come from in the locale `$2`.
MARKS = f"""t.state, t.stage = 'draft', t.doubt <> '', m.key_id IS NOT NULL, {IS_UNPUBLISHED},
            x.id IS NOT NULL"""
MARKED = f"""{WITH_MARKS} LEFT JOIN (SELECT DISTINCT key_id FROM comments WHERE locale = $2) m
             ON m.key_id = t.key_id"""
COMMENTS = "FROM comments m WHERE m.key_id = t.key_id AND m.locale = t.locale"
EARLIER_SOURCE = "FROM earlier_sources e WHERE e.key_id = t.key_id AND e.digest = t.made_for"
SOURCE_FROM_HISTORY = """FROM sources_from_history h
    WHERE (h.key_id, h.locale, h.value, h.made_for) = (t.key_id, t.locale, t.value, t.made_for)"""
_ROWS = f"""
SELECT t.key_id, t.name, t.file, t.source, t.spelling, t.value, t.state, t.version, t.suggestion,
       x.id, {IS_UNPUBLISHED}, nullif(t.doubt, ''), t.stage = 'draft',
       CASE WHEN t.state = 'outdated' THEN coalesce(
           (SELECT source {EARLIER_SOURCE}), (SELECT source {SOURCE_FROM_HISTORY})
       ) END,
       (SELECT count(*) {COMMENTS}),
       CASE WHEN t.is_page THEN t.place->>0 END, CASE WHEN t.is_page THEN t.position END
FROM {WITH_MARKS}
"""
_LOCATED = "key_id, name, catalog_id, file, version, CASE WHEN is_page THEN source #>> '{}' END"


class FileKind(StrEnum):
    CATALOG = "catalog"
    PAGE = "page"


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
    # Also where its state is `outdated`.
    is_draft: bool
    # For an outdated value, the source that it was written for, if git or a sync shows that.
    previous_source: Text | None
    comment_count: int
    # For a block of a page: its kind, such as "item/paragraph", and its index among all blocks.
    block: str | None
    position: int | None


class KeyMarks(NamedTuple):
    """What the lists filter and count a translation by."""

    state: str
    is_draft: bool
    is_doubted: bool
    is_commented: bool
    is_unpublished: bool
    has_conflict: bool


@dataclass(frozen=True)
class KeyFilter:
    # Part of the key, the source or the value, in any letter case.
    text: str = ""
    state: State | None = None
    file: str | None = None
    only_doubted: bool = False
    # None for both. It does not matter where `file` names one.
    kind: FileKind | None = FileKind.CATALOG
    only_commented: bool = False

    def covers(self, file: str, is_page: bool) -> bool:
        if self.file:
            return file == self.file
        return self.kind is None or is_page == (self.kind is FileKind.PAGE)


@dataclass(frozen=True)
class Revision:
    version: int
    value: Text
    state: State
    author: str
    at: datetime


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
    # For a block of a page, its source.
    source: str | None

    @property
    def label(self) -> str:
        """What messages to users call it."""
        return self.name if self.source is None else f"“{first_words(self.source)}”"


async def project_locales(
    database: Database | Connection, project_id: int, *, with_pages: bool = True
) -> list[str]:
    """The languages that the project is translated into."""
    rows = await database.fetch(
        """SELECT min(g.spelling) AS code
           FROM catalogs c JOIN catalog_targets g ON g.catalog_id = c.id AND NOT g.retired
           WHERE c.project_id = $1 AND ($2 OR NOT c.is_page)
           GROUP BY g.locale ORDER BY g.locale""",
        project_id,
        with_pages,
    )
    return [row["code"] for row in rows]


async def read_key_rows(
    database: Database,
    ids: list[int],
    locale: str,
    conditions: Sequence[str],
    order: Sequence[str],
    limit: int,
) -> list[KeyRow]:
    """Of these catalogs. The conditions are SQL, and the order is by columns of `t`."""
    where = " AND ".join(["t.catalog_id = ANY($1)", "t.locale = $2", *conditions])
    query = f"{_ROWS} WHERE {where} ORDER BY {', '.join(f't.{c}' for c in order)} LIMIT $3"
    async with database.acquire() as connection:
        return list(map(_key_row, await fetch_afresh(connection, query, ids, locale, limit)))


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
        f"""SELECT {_LOCATED} FROM live_translations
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
    rows = await fetch_afresh(
        connection,
        f"""SELECT locale, {_LOCATED} FROM live_translations
           WHERE catalog_id = ANY($1) AND ($2::text IS NULL OR locale = $2) AND is_ahead""",
        await catalog_ids(connection, project_id, KeyFilter(kind=None)),
        locale,
    )
    found: dict[str, list[Located]] = {}
    for row_locale, *located in rows:
        found.setdefault(row_locale, []).append(Located(*located))
    return found


async def count_unmerged(database: Database, project_id: int) -> tuple[int, datetime | None]:
    """The drafts and approvals that the default branch lacks, and when the last was made."""
    query = """SELECT count(*), max(changed_at) FROM live_translations
               WHERE project_id = $1 AND edited"""
    [(count, latest)] = await database.fetch(query, project_id)
    return count, latest


async def list_catalogs(
    database: Database, project_id: int, locales: list[str] | None
) -> list[CatalogRow]:
    rows = await database.fetch(
        """WITH sizes AS MATERIALIZED (
               SELECT c.id, c.path, count(k.id) AS keys
               FROM catalogs c LEFT JOIN keys k ON k.catalog_id = c.id AND NOT k.retired
               WHERE c.project_id = $1 AND NOT c.is_page GROUP BY c.id
           )
           SELECT c.path, c.keys, array_agg(g.spelling ORDER BY g.locale),
                  array_remove(array_agg(DISTINCT g.problem), NULL)
           FROM sizes c JOIN catalog_targets g ON g.catalog_id = c.id AND NOT g.retired
           WHERE $2::text[] IS NULL OR g.locale = ANY($2)
           GROUP BY c.path, c.keys ORDER BY c.path""",
        project_id,
        locales,
    )
    return [CatalogRow(*row) for row in rows]


async def catalog_ids(
    database: Database | Connection, project_id: int, wanted: KeyFilter
) -> list[int]:
    query = "SELECT id, path, is_page FROM catalogs WHERE project_id = $1"
    rows = await database.fetch(query, project_id)
    return [catalog_id for catalog_id, path, is_page in rows if wanted.covers(path, is_page)]


async def fetch_afresh(
    connection: Connection, query: str, ids: list[int], *values: object
) -> list[Record]:
    """`$1` is the ids of catalogs, by which the planner knows their sizes.

    A plan for the project's id, or one that is kept for any values, is for an average catalog.
    """
    planned_afresh = await connection.prepare(query)
    return await planned_afresh.fetch(ids, *values)


def _key_row(row: Record) -> KeyRow:
    key_id, name, file, source, locale, value, state, *rest = row
    return KeyRow(key_id, name, file, source, locale, value, State(state), *rest)

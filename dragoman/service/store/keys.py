"""Keys, and the blocks of pages, as translators look them up."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from asyncpg import Record

from dragoman.model.locales import locale_key
from dragoman.service.store.database import Connection, Database
from dragoman.service.store.paging import PageRequest, ResultPage, page_of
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
# `$3` is a filter's pattern. The name of a block is a digest, which nobody looks for.
HAS_TEXT = """($3::text IS NULL OR lower(concat_ws(
    chr(31), plain_text(t.source), plain_text(t.value), CASE WHEN NOT t.is_page THEN t.name END
)) LIKE lower($3))"""
_COMMENTS = "FROM comments m WHERE m.key_id = t.key_id AND m.locale = t.locale"
_ROWS = f"""
SELECT t.key_id, t.name, t.file, t.source, t.spelling, t.value, t.state, t.version, t.suggestion,
       x.id, {IS_UNPUBLISHED}, nullif(t.doubt, ''), t.stage = 'draft',
       (SELECT source FROM earlier_sources e
        WHERE t.state = 'outdated' AND e.key_id = t.key_id AND e.digest = t.made_for),
       (SELECT count(*) {_COMMENTS}),
       CASE WHEN t.is_page THEN t.place->>0 END, CASE WHEN t.is_page THEN t.position END
FROM {WITH_MARKS}
"""
_LOCATED = "key_id, name, catalog_id, file, version, CASE WHEN is_page THEN source #>> '{}' END"

# What awaits review, the most pressing first.
_QUEUE = (
    "t.doubt <> ''",
    "t.doubt = '' AND t.state = 'outdated'",
    "t.doubt = '' AND t.state IN ('untranslated', 'machine', 'draft')",
)
# A cursor is a key's id, plus this for each part of the queue that lies before the key.
_QUEUE_STEP = 10**17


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
    # For an outdated value, the source that it was written for, if a sync ever saw that.
    previous_source: Text | None
    comment_count: int
    # For a block of a page: its kind, such as "item/paragraph", and its index among all blocks.
    block: str | None
    position: int | None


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

    @property
    def pattern(self) -> str | None:
        escaped = re.sub(r"[\\%_]", r"\\\g<0>", self.text.strip())
        return f"%{escaped}%" if escaped else None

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


async def search_keys(
    database: Database, project_id: int, locale: str, wanted: KeyFilter, page: PageRequest
) -> ResultPage[KeyRow]:
    """Keys in the order in which they first appeared, and blocks in the order of their page."""
    async with database.acquire() as connection:
        ids = await catalog_ids(connection, project_id, wanted)
        rows = await _search(connection, ids, locale, wanted, "true", page.after, page.rows)
    return page_of(rows, page, _key_row, "key_id")


async def read_queue(
    database: Database, project_id: int, locale: str, wanted: KeyFilter, page: PageRequest
) -> ResultPage[KeyRow]:
    """What is not approved: doubted text, then outdated text, then the rest."""
    start, after = divmod(page.after or 0, _QUEUE_STEP)
    found: list[tuple[int, Record]] = []
    async with database.acquire() as connection:
        ids = await catalog_ids(connection, project_id, wanted)
        for rank, part in list(enumerate(_QUEUE))[start:]:
            if room := page.rows - len(found):
                rows = await _search(connection, ids, locale, wanted, part, after, room)
                found += ((rank * _QUEUE_STEP + row["key_id"], row) for row in rows)
            after = 0
    shown = found[: page.limit]
    cursor = str(shown[-1][0]) if len(found) > page.limit else None
    return ResultPage([_key_row(row) for _, row in shown], cursor)


async def _search(
    connection: Connection,
    ids: list[int],
    locale: str,
    wanted: KeyFilter,
    condition: str,
    after: int | None,
    limit: int,
) -> list[Record]:
    is_by_id = wanted.kind is FileKind.CATALOG and not wanted.file
    order = ["key_id"] if is_by_id else ["catalog_id", "position", "key_id"]
    query = "SELECT catalog_id, position, id AS key_id FROM keys WHERE id = $1"
    last = await connection.fetchrow(query, after) if after else None
    columns = ", ".join(f"t.{column}" for column in order)
    conditions = [HAS_TEXT, condition]
    if last:
        conditions.append(f"({columns}) > ({', '.join(str(last[column]) for column in order)})")
    if wanted.state:
        column = "stage" if wanted.state == State.DRAFT else "state"
        conditions.append(f"t.{column} = '{State(wanted.state)}'")
    if wanted.only_doubted:
        conditions.append("t.doubt <> ''")
    if wanted.only_commented:
        conditions.append(f"EXISTS (SELECT {_COMMENTS})")
    query = f"""{_ROWS} WHERE t.catalog_id = ANY($1) AND t.locale = $2
                  AND {" AND ".join(conditions)}
                ORDER BY {columns} LIMIT $4"""
    return await fetch_afresh(connection, query, ids, locale_key(locale), wanted.pattern, limit)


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

"""Open conflicts."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from dragoman.service.store.database import Connection, Database
from dragoman.service.store.paging import PageRequest, ResultPage, page_of
from dragoman.service.types.translations import Text

_OPEN = """
SELECT x.id, t.key_id, t.name, t.file, t.spelling, t.source, x.ancestor,
       x.repository, x.repository_changed_at, t.value, t.changed_at, t.author, t.is_page
FROM conflicts x JOIN live_translations t USING (key_id, locale)
WHERE t.project_id = $1
"""


@dataclass(frozen=True)
class ConflictRow:
    id: int
    key_id: int
    key: str
    file: str
    locale: str
    source: Text
    # The common ancestor. None where both sides translated a key that had no value.
    base: Text | None
    repository: Text
    repository_changed_at: datetime
    database: Text
    database_changed_at: datetime
    database_author: str
    # A block of a page, whose key is a digest.
    is_block: bool


async def list_conflicts(
    database: Database, project_id: int, locales: list[str] | None, page: PageRequest
) -> ResultPage[ConflictRow]:
    """Oldest first."""
    rows = await database.fetch(
        f"""{_OPEN} AND ($2::text[] IS NULL OR t.locale = ANY($2)) AND x.id > $3
            ORDER BY x.id LIMIT $4""",
        project_id,
        locales,
        page.after or 0,
        page.rows,
    )
    return page_of(rows, page, lambda row: ConflictRow(*row))


async def count_conflicts(database: Database, project_id: int) -> dict[str, int]:
    """By locale, for those that have any."""
    rows = await database.fetch(
        """SELECT min(t.spelling) AS code, count(*)
           FROM conflicts JOIN live_translations t USING (key_id, locale)
           WHERE t.project_id = $1 GROUP BY t.locale ORDER BY t.locale""",
        project_id,
    )
    return {row["code"]: row["count"] for row in rows}


async def find_conflicts(
    connection: Connection, project_id: int, ids: Collection[int]
) -> list[ConflictRow]:
    rows = await connection.fetch(
        f"{_OPEN} AND x.id = ANY($2) ORDER BY x.id", project_id, list(ids)
    )
    return [ConflictRow(*row) for row in rows]


async def read_undecided_on_branch(
    connection: Connection, project_id: int
) -> dict[str, dict[int, Text]]:
    """By locale and key, the default branch's text where a merge would bring the database's."""
    rows = await connection.fetch(
        """SELECT locale, key_id, x.repository
           FROM conflicts x JOIN live_translations t USING (key_id, locale)
           WHERE t.project_id = $1 AND x.repository = t.base AND t.proposed <> t.base
             AND (t.proposed = t.value OR t.proposed IN (
                 SELECT value FROM translation_history h
                 WHERE h.key_id = t.key_id AND h.locale = t.locale
             ))""",
        project_id,
    )
    found: dict[str, dict[int, Text]] = {}
    for locale, key_id, text in rows:
        found.setdefault(locale, {})[key_id] = text
    return found

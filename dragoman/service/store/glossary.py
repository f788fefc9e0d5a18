"""A project's own terms, and the context that its requests carry."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from asyncpg import Record, UniqueViolationError

from dragoman.config.glossary.terms import GlossaryRows
from dragoman.service.store.database import Connection, Database, transaction
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.types.refusals import ConflictError, InvalidError, NotFoundError

MOST_TERMS = 50_000

# The terms as they would be if the glossary had only the locales $3, or else all.
_HAVING_TEXT = """FROM (
    SELECT id, source, CASE WHEN $3::text[] IS NULL THEN translations ELSE (
        SELECT jsonb_object_agg(key, value) FROM jsonb_each(translations) WHERE lower(key) = ANY($3)
    ) END AS translations
    FROM glossary_terms WHERE project_id = $1
) AS terms
WHERE translations IS NOT NULL AND (strpos(lower(source), lower($2)) > 0 OR EXISTS (
    SELECT FROM jsonb_each_text(translations) WHERE strpos(lower(value), lower($2)) > 0
))"""


@dataclass(frozen=True)
class TermRow:
    id: int
    source: str
    # By locale. A translation equal to the source means: leave the term as it is.
    translations: dict[str, str]


class ImportRecord(NamedTuple):
    author: str
    at: datetime


@asynccontextmanager
async def changing_glossary(database: Database, project_id: int) -> AsyncIterator[Connection]:
    """A transaction that takes its turn with other changes, and gives a new revision."""
    async with transaction(database) as connection:
        await connection.execute(
            """INSERT INTO glossaries (project_id) VALUES ($1)
               ON CONFLICT (project_id) DO UPDATE SET revision = DEFAULT""",
            project_id,
        )
        yield connection


async def read_revision(database: Database, project_id: int) -> UUID | None:
    """None where the project has never had a term or a context."""
    query = "SELECT revision FROM glossaries WHERE project_id = $1"
    revision: UUID | None = await database.fetchval(query, project_id)
    return revision


async def read_context(database: Database | Connection, project_id: int) -> str:
    query = "SELECT context FROM glossaries WHERE project_id = $1"
    return await database.fetchval(query, project_id) or ""


async def write_context(connection: Connection, project_id: int, text: str) -> None:
    query = "UPDATE glossaries SET context = $2 WHERE project_id = $1"
    await connection.execute(query, project_id, text)


async def read_entries(database: Database | Connection, project_id: int) -> GlossaryRows:
    query = "SELECT source, translations FROM glossary_terms WHERE project_id = $1"
    return {row["source"]: row["translations"] for row in await database.fetch(query, project_id)}


async def list_terms(
    database: Database, project_id: int, text: str, page: PageRequest, locales: list[str] | None
) -> ResultPage[TermRow]:
    """In alphabetical order: those that have `text` in the term or in a translation."""
    start = page.after or 0
    query = f"SELECT * {_HAVING_TEXT} ORDER BY lower(source), source OFFSET $4 LIMIT $5"
    rows = await database.fetch(query, project_id, text, locales, start, page.rows)
    following = str(start + page.limit) if len(rows) > page.limit else None
    return ResultPage([_term(row) for row in rows[: page.limit]], following)


async def count_terms(
    database: Database | Connection,
    project_id: int,
    text: str = "",
    locales: list[str] | None = None,
) -> int:
    return int(
        await database.fetchval(f"SELECT count(*) {_HAVING_TEXT}", project_id, text, locales)
    )


async def read_term(database: Database | Connection, project_id: int, term_id: int) -> TermRow:
    query = "SELECT * FROM glossary_terms WHERE project_id = $1 AND id = $2"
    return _existing(await database.fetchrow(query, project_id, term_id))


async def write_entries(
    connection: Connection, project_id: int, entries: GlossaryRows
) -> list[TermRow]:
    """Each term with all its translations. One that has none is removed."""
    await connection.execute(
        "DELETE FROM glossary_terms WHERE project_id = $1 AND source = ANY($2)",
        project_id,
        [source for source, rules in entries.items() if not rules],
    )
    rows = await connection.fetch(
        """INSERT INTO glossary_terms (project_id, source, translations)
           SELECT $1, key, value FROM json_each($2::json)
           ON CONFLICT (project_id, source) DO UPDATE SET translations = excluded.translations
           RETURNING *""",
        project_id,
        {source: rules for source, rules in entries.items() if rules},
    )
    if await count_terms(connection, project_id) > MOST_TERMS:
        raise InvalidError(f"a project's glossary may have at most {MOST_TERMS:,} terms")
    return [_term(row) for row in rows]


async def replace_term(connection: Connection, project_id: int, term: TermRow) -> TermRow:
    try:
        row = await connection.fetchrow(
            """UPDATE glossary_terms SET source = $3, translations = $4
               WHERE project_id = $1 AND id = $2 RETURNING *""",
            project_id,
            term.id,
            term.source,
            term.translations,
        )
    except UniqueViolationError:
        raise ConflictError(f"the glossary has the term “{term.source}” already") from None
    return _existing(row)


async def save_import(
    connection: Connection, project_id: int, before: GlossaryRows, after: GlossaryRows, author: str
) -> None:
    """The terms that it changed, as they were and as it left them."""
    await connection.execute(
        """INSERT INTO glossary_imports (project_id, before, after, author) VALUES ($1, $2, $3, $4)
           ON CONFLICT (project_id) DO UPDATE SET before = $2, after = $3, author = $4, at = DEFAULT
        """,
        project_id,
        before,
        after,
        author,
    )


async def find_import(database: Database | Connection, project_id: int) -> ImportRecord | None:
    query = "SELECT author, at FROM glossary_imports WHERE project_id = $1"
    row = await database.fetchrow(query, project_id)
    return ImportRecord(*row) if row else None


async def take_import(connection: Connection, project_id: int) -> tuple[GlossaryRows, GlossaryRows]:
    query = "DELETE FROM glossary_imports WHERE project_id = $1 RETURNING before, after"
    [(before, after)] = await connection.fetch(query, project_id)
    return before, after


def _existing(row: Record | None) -> TermRow:
    if row is None:
        raise NotFoundError("this term is not in the glossary: someone may have deleted it")
    return _term(row)


def _term(row: Record) -> TermRow:
    return TermRow(row["id"], row["source"], dict(sorted(row["translations"].items())))

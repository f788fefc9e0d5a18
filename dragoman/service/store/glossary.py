"""A project's own terms, and the context that its requests carry."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from uuid import UUID

from asyncpg import Record, UniqueViolationError

from dragoman.config.glossary.terms import GlossaryRows
from dragoman.service.store.database import Connection, Database, transaction
from dragoman.service.store.paging import PageRequest, ResultPage, page_of
from dragoman.service.types.refusals import ConflictError, InvalidError, NotFoundError

MOST_TERMS = 50_000


@dataclass(frozen=True)
class TermRow:
    id: int
    source: str
    # By locale. A translation equal to the source means: leave the term as it is.
    translations: dict[str, str]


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


async def read_context(database: Database, project_id: int) -> str:
    query = "SELECT context FROM glossaries WHERE project_id = $1"
    return await database.fetchval(query, project_id) or ""


async def write_context(connection: Connection, project_id: int, text: str) -> None:
    query = "UPDATE glossaries SET context = $2 WHERE project_id = $1"
    await connection.execute(query, project_id, text)


async def read_entries(database: Database | Connection, project_id: int) -> GlossaryRows:
    query = "SELECT source, translations FROM glossary_terms WHERE project_id = $1"
    return {row["source"]: row["translations"] for row in await database.fetch(query, project_id)}


async def list_terms(
    database: Database, project_id: int, text: str, page: PageRequest
) -> ResultPage[TermRow]:
    """Oldest first: those that have `text` in the term or in a translation."""
    rows = await database.fetch(
        """SELECT * FROM glossary_terms
           WHERE project_id = $1 AND id > $2
             AND (strpos(lower(source), lower($3)) > 0 OR EXISTS (
                 SELECT FROM jsonb_each_text(translations) WHERE strpos(lower(value), lower($3)) > 0
             ))
           ORDER BY id LIMIT $4""",
        project_id,
        page.after or 0,
        text,
        page.rows,
    )
    return page_of(rows, page, _term)


async def merge_entries(
    connection: Connection, project_id: int, entries: GlossaryRows
) -> list[TermRow]:
    """A term that exists keeps its translations into the locales that are not given."""
    rows = await connection.fetch(
        """INSERT INTO glossary_terms AS held (project_id, source, translations)
           SELECT $1, key, value FROM json_each($2::json)
           ON CONFLICT (project_id, source)
           DO UPDATE SET translations = held.translations || excluded.translations
           RETURNING *""",
        project_id,
        entries,
    )
    query = "SELECT count(*) FROM glossary_terms WHERE project_id = $1"
    if await connection.fetchval(query, project_id) > MOST_TERMS:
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
        raise ConflictError(f"the glossary has the term {term.source!r} already") from None
    return _existing(row)


async def delete_term(connection: Connection, project_id: int, term_id: int) -> TermRow:
    query = "DELETE FROM glossary_terms WHERE project_id = $1 AND id = $2 RETURNING *"
    return _existing(await connection.fetchrow(query, project_id, term_id))


async def delete_all_terms(connection: Connection, project_id: int) -> None:
    await connection.execute("DELETE FROM glossary_terms WHERE project_id = $1", project_id)


def _existing(row: Record | None) -> TermRow:
    if row is None:
        raise NotFoundError("the glossary has no such term")
    return _term(row)


def _term(row: Record) -> TermRow:
    return TermRow(row["id"], row["source"], dict(sorted(row["translations"].items())))

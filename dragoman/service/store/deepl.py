"""What DeepL was last given of a project's glossary."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from dragoman.service.store.database import Connection, Database, locking_connection
from dragoman.service.store.json_values import from_json, to_json

_LOCK_POLL = 0.2


@dataclass(frozen=True)
class DeeplCopy:
    # A fingerprint, since a glossary is visible only to the DeepL account that made it.
    credential: str = ""
    glossary_id: str = ""
    # Digests of the entries, by pair of languages: those that DeepL took, and those it refused.
    written: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)


@asynccontextmanager
async def changing_copy(database: Database, project_id: int) -> AsyncIterator[Connection]:
    """One at a time, across workers."""
    query = "SELECT pg_try_advisory_lock(hashtextextended('deepl', $1))"
    while True:
        async with locking_connection(database) as connection:
            if await connection.fetchval(query, project_id):
                yield connection
                return
        # Those who wait hold no connection, for a session's items could take up the whole pool.
        await asyncio.sleep(_LOCK_POLL)


async def read_copy(database: Database | Connection, project_id: int) -> DeeplCopy:
    query = "SELECT state FROM deepl_glossaries WHERE project_id = $1"
    return from_json(DeeplCopy, await database.fetchval(query, project_id) or {})


async def save_copy(connection: Connection, project_id: int, copy: DeeplCopy) -> None:
    await connection.execute(
        """INSERT INTO deepl_glossaries (project_id, state) VALUES ($1, $2)
           ON CONFLICT (project_id) DO UPDATE SET state = $2""",
        project_id,
        to_json(copy),
    )

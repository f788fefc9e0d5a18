"""Payloads too large for a workflow history. Equal content is kept once, while anyone uses it."""

from collections.abc import Sequence
from datetime import datetime

from dragoman.model.digests import digest
from dragoman.service.store.database import Database, transaction


async def store_payload(database: Database, namespace: str, workflow_id: str, data: bytes) -> str:
    """Returns the name to read it by."""
    name = digest(data, length=64)
    # The idle update locks the row, so that a clean-up cannot take it before its use is recorded.
    await database.execute(
        """
        WITH payload AS (
            INSERT INTO payloads (digest, data) VALUES ($3, $4)
            ON CONFLICT (digest) DO UPDATE SET digest = excluded.digest
            RETURNING digest
        )
        INSERT INTO payload_uses (namespace, workflow_id, digest) SELECT $1, $2, digest FROM payload
        ON CONFLICT (namespace, workflow_id, digest) DO UPDATE SET stored_at = now()
        """,
        namespace,
        workflow_id,
        name,
        data,
    )
    return name


async def read_payloads(database: Database, names: Sequence[str]) -> dict[str, bytes]:
    rows = await database.fetch("SELECT digest, data FROM payloads WHERE digest = ANY($1)", names)
    return {row["digest"]: row["data"] for row in rows}


async def workflows_storing_before(database: Database, namespace: str, time: datetime) -> list[str]:
    rows = await database.fetch(
        "SELECT DISTINCT workflow_id FROM payload_uses WHERE namespace = $1 AND stored_at < $2",
        namespace,
        time,
    )
    return [row["workflow_id"] for row in rows]


async def release_payloads(
    database: Database, namespace: str, workflow_id: str, stored_before: datetime
) -> None:
    await database.execute(
        "DELETE FROM payload_uses WHERE namespace = $1 AND workflow_id = $2 AND stored_at < $3",
        namespace,
        workflow_id,
        stored_before,
    )


async def delete_unused_payloads(database: Database) -> int:
    unused = "NOT EXISTS (SELECT FROM payload_uses WHERE payload_uses.digest = payloads.digest)"
    async with transaction(database) as connection:
        locked = await connection.fetch(
            f"SELECT digest FROM payloads WHERE {unused} FOR UPDATE SKIP LOCKED"
        )
        # Asked again, because a use may have been recorded just before the rows were locked.
        deleted = await connection.fetch(
            f"DELETE FROM payloads WHERE digest = ANY($1) AND {unused} RETURNING digest",
            [row["digest"] for row in locked],
        )
    return len(deleted)

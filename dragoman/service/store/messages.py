"""The messages of jobs. One that has finished never changes again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from asyncpg import Record

from dragoman.model.failures import Failure, FailureKind
from dragoman.model.reports import Status
from dragoman.service.store.database import Database
from dragoman.service.store.jobs import add_messages, changing_job
from dragoman.service.store.json_values import to_json
from dragoman.service.types.jobs import MessageType, PlannedMessage


@dataclass(frozen=True)
class MessageRecord:
    id: str
    # Within a lane, the lower number goes first.
    number: int
    job: str
    type: MessageType
    locale: str | None
    # The message that this one follows from.
    producer: str | None
    status: Status
    attempts: int
    # Why it failed, or what it waits for.
    error: Failure | None
    started_at: datetime | None
    finished_at: datetime | None


async def begin_attempt(database: Database, job_id: str, message_id: str) -> MessageRecord | None:
    """None if the message has finished. One that waits shows so until an attempt gets through."""
    async with changing_job(database, job_id) as connection:
        row = await connection.fetchrow(
            """UPDATE messages
               SET status = CASE status WHEN 'queued' THEN 'running' ELSE status END,
                   attempts = attempts + 1, started_at = coalesce(started_at, now())
               WHERE id = $1 AND finished_at IS NULL RETURNING *""",
            message_id,
        )
    return _message(row) if row else None


async def end_attempt(
    database: Database,
    message: MessageRecord,
    status: Status,
    error: Failure | None = None,
    following: Sequence[PlannedMessage] = (),
) -> None:
    async with changing_job(database, message.job) as connection:
        was_unfinished = await connection.fetchval(
            """UPDATE messages SET status = $2, error_kind = $3, error_message = $4,
                                   finished_at = CASE WHEN NOT $5 THEN now() END
               WHERE id = $1 AND finished_at IS NULL RETURNING true""",
            message.id,
            status,
            error and error.kind,
            error and to_json(error.message),
            status.is_active,
        )
        if was_unfinished and following:
            await add_messages(connection, message.job, following, message.id)


async def cancel_messages(database: Database, job_id: str) -> None:
    async with changing_job(database, job_id) as connection:
        await connection.execute(
            """UPDATE messages SET status = 'cancelled', finished_at = now()
               WHERE job_id = $1 AND finished_at IS NULL""",
            job_id,
        )


async def list_messages(database: Database, job_ids: Sequence[str]) -> list[MessageRecord]:
    query = "SELECT * FROM messages WHERE job_id = ANY($1) ORDER BY number"
    return [_message(row) for row in await database.fetch(query, job_ids)]


async def unfinished_messages(database: Database, project_id: int) -> list[MessageRecord]:
    rows = await database.fetch(
        """SELECT messages.* FROM jobs JOIN messages ON messages.job_id = jobs.id
           WHERE jobs.project_id = $1 AND jobs.finished_at IS NULL AND messages.finished_at IS NULL
           ORDER BY messages.number""",
        project_id,
    )
    return [_message(row) for row in rows]


def _message(row: Record) -> MessageRecord:
    kind = row["error_kind"]
    return MessageRecord(
        row["id"],
        row["number"],
        row["job_id"],
        MessageType(row["type"]),
        row["locale"],
        row["producer"],
        Status(row["status"]),
        row["attempts"],
        Failure(FailureKind(kind), row["error_message"]) if kind else None,
        row["started_at"],
        row["finished_at"],
    )

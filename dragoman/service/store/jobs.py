"""Jobs. A job's row is locked before any of its messages change, so its status stays true."""

import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime

from asyncpg import Record

from dragoman.model.reports import Status
from dragoman.service.store.database import Connection, Database, execute_each, transaction
from dragoman.service.store.paging import LARGEST_ID, PageRequest, ResultPage, page_of
from dragoman.service.types.jobs import (
    JobType,
    PlannedMessage,
    Trigger,
    first_messages,
    overall_status,
)
from dragoman.service.types.refusals import ConflictError, NotFoundError

# Past this, requests are refused. The jobs that the service itself needs never are.
MOST_UNFINISHED = 200


@dataclass(frozen=True)
class Job:
    id: str
    type: JobType
    status: Status
    trigger: Trigger
    session: str | None
    pull_request: bool
    created_at: datetime
    finished_at: datetime | None
    # The name of the token that asked for it.
    started_by: str | None


async def create_job(
    connection: Connection,
    project_id: int,
    job_type: JobType,
    trigger: Trigger,
    *,
    locales: Sequence[str] = (),
    pull_request: bool = False,
    session_id: str | None = None,
    started_by: str | None = None,
) -> Job:
    """Call within a transaction. A job with a session gets its messages when that has ended."""
    if (
        trigger is Trigger.REQUEST
        and len(await unfinished_jobs(connection, project_id)) >= MOST_UNFINISHED
    ):
        raise ConflictError(f"{MOST_UNFINISHED} jobs are unfinished: wait, or cancel some")
    [row] = await connection.fetch(
        """INSERT INTO jobs
               (id, project_id, type, trigger, pull_request, session_id, session_status, started_by)
           VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING *""",
        secrets.token_hex(8),
        project_id,
        job_type,
        trigger,
        pull_request,
        session_id,
        Status.QUEUED if session_id else None,
        started_by,
    )
    if session_id is None:
        await add_messages(connection, row["id"], first_messages(job_type, locales))
    return _job(row)


async def queue_push_sync(connection: Connection, project_id: int, trigger: Trigger) -> str:
    """A sync reads the newest commit, so one that has not begun serves any number of pushes."""
    return await queue_once(connection, project_id, JobType.INCREMENTAL_SYNC, trigger)


async def queue_once(
    connection: Connection, project_id: int, job_type: JobType, trigger: Trigger
) -> str:
    """Gives the id of a job of this type that has not begun, which is a new one if need be."""
    queued: str | None = await connection.fetchval(
        """SELECT id FROM jobs
           WHERE project_id = $1 AND finished_at IS NULL AND type = $2 AND status = 'queued'""",
        project_id,
        job_type,
    )
    return queued or (await create_job(connection, project_id, job_type, trigger)).id


async def accept_delivery(connection: Connection, project_id: int, delivery_id: str) -> str | None:
    """Queues a sync for a webhook delivery. None means that the delivery was seen before."""
    is_new = await connection.fetchval(
        "INSERT INTO deliveries VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING true",
        project_id,
        delivery_id,
    )
    return await queue_push_sync(connection, project_id, Trigger.WEBHOOK) if is_new else None


async def add_messages(
    connection: Connection,
    job_id: str,
    messages: Sequence[PlannedMessage],
    producer: str | None = None,
) -> None:
    await execute_each(
        connection,
        "INSERT INTO messages (id, job_id, type, locale, producer) VALUES ($1, $2, $3, $4, $5)",
        [(secrets.token_hex(8), job_id, each.type, each.locale, producer) for each in messages],
    )


@asynccontextmanager
async def changing_job(database: Database, job_id: str) -> AsyncIterator[Connection]:
    """A transaction that holds the job, and ends by bringing its status up to date."""
    async with transaction(database) as connection:
        await connection.execute("SELECT FROM jobs WHERE id = $1 FOR NO KEY UPDATE", job_id)
        yield connection
        parts = await connection.fetch(
            """SELECT status FROM messages WHERE job_id = $1
               UNION SELECT session_status FROM jobs WHERE id = $1 AND session_id IS NOT NULL""",
            job_id,
        )
        status = overall_status([Status(part["status"]) for part in parts])
        await connection.execute(
            """UPDATE jobs SET status = $2, finished_at = CASE WHEN NOT $3 THEN now() END
               WHERE id = $1 AND status <> $2""",
            job_id,
            status,
            status.is_active,
        )


async def follow_session(database: Database, job_id: str, status: Status, has_run: bool) -> None:
    """Passes on how a job's session stands. Its end queues the job's messages, once."""
    async with changing_job(database, job_id) as connection:
        was_active = await connection.fetchval(
            """UPDATE jobs SET session_status = $2
               WHERE id = $1 AND session_status IN ('queued', 'running', 'waiting')
               RETURNING true""",
            job_id,
            status,
        )
        if was_active and has_run and not status.is_active:
            await add_messages(connection, job_id, first_messages(JobType.BULK_TRANSLATE))


async def read_job(database: Database, project_id: int, job_id: str) -> Job:
    query = "SELECT * FROM jobs WHERE project_id = $1 AND id = $2"
    row = await database.fetchrow(query, project_id, job_id)
    if row is None:
        raise NotFoundError(f"there is no job {job_id}")
    return _job(row)


async def list_jobs(database: Database, project_id: int, page: PageRequest) -> ResultPage[Job]:
    """Newest first."""
    rows = await database.fetch(
        "SELECT * FROM jobs WHERE project_id = $1 AND number < $2 ORDER BY number DESC LIMIT $3",
        project_id,
        page.after or LARGEST_ID,
        page.rows,
    )
    return page_of(rows, page, _job, "number")


async def unfinished_jobs(database: Database | Connection, project_id: int) -> list[Job]:
    query = "SELECT * FROM jobs WHERE project_id = $1 AND finished_at IS NULL ORDER BY number"
    return [_job(row) for row in await database.fetch(query, project_id)]


async def projects_with_unfinished_jobs(database: Database) -> list[int]:
    rows = await database.fetch("SELECT DISTINCT project_id FROM jobs WHERE finished_at IS NULL")
    return [row["project_id"] for row in rows]


def _job(row: Record) -> Job:
    return Job(
        row["id"],
        JobType(row["type"]),
        Status(row["status"]),
        Trigger(row["trigger"]),
        row["session_id"],
        row["pull_request"],
        row["created_at"],
        row["finished_at"],
        row["started_by"],
    )

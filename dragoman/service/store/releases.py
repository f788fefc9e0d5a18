"""Builds and their workers, and what they record on sessions."""

from dataclasses import dataclass

from dragoman.service.store.database import Connection, Database, transaction
from dragoman.service.store.sessions import (
    Session,
    create_session,
    new_session_id,
    read_session,
    stays_latest,
)


@dataclass(frozen=True)
class LiveWorker:
    id: str
    build_id: str
    is_draining: bool


async def renew_worker(database: Database, worker: LiveWorker, lease: float) -> None:
    """Registers the worker, and its build if that is new, for `lease` seconds from now."""
    await database.execute(
        """WITH release AS (INSERT INTO releases (build_id) VALUES ($2) ON CONFLICT DO NOTHING)
           INSERT INTO workers (id, build_id, is_draining, expires_at, reads_sealed)
           VALUES ($1, $2, $3, now() + make_interval(secs => $4), true)
           ON CONFLICT (id) DO UPDATE
           SET is_draining = excluded.is_draining, expires_at = excluded.expires_at""",
        worker.id,
        worker.build_id,
        worker.is_draining,
        lease,
    )


async def remove_expired_workers(database: Database) -> int:
    return len(await database.fetch("DELETE FROM workers WHERE expires_at <= now() RETURNING id"))


async def live_workers(database: Database) -> list[LiveWorker]:
    """Those of the oldest build first."""
    rows = await database.fetch(
        """SELECT id, build_id, is_draining FROM workers JOIN releases USING (build_id)
           WHERE expires_at > now() ORDER BY first_seen_at"""
    )
    return [LiveWorker(*row) for row in rows]


async def builds_before(database: Database, build_id: str) -> set[str]:
    rows = await database.fetch(
        """SELECT build_id FROM releases
           WHERE first_seen_at < (SELECT first_seen_at FROM releases WHERE build_id = $1)""",
        build_id,
    )
    return {row["build_id"] for row in rows}


async def latest_sessions_to_recover(database: Database, lifetime: float) -> list[Session]:
    """Each branch's latest, if it failed of late or is a recovery that was never launched."""
    rows = await database.fetch(
        """SELECT latest.id FROM projects, LATERAL (
               SELECT DISTINCT ON (branch) * FROM sessions WHERE project_id = projects.id
               ORDER BY branch, number DESC
           ) AS latest
           WHERE projects.deleted_at IS NULL AND handed_over_at IS NULL AND (
               latest.status = 'failed' AND finished_at > now() - make_interval(secs => $1)
               OR latest.status = 'queued' AND is_recovery AND runner IS NULL
           )""",
        lifetime,
    )
    return [await read_session(database, row["id"]) for row in rows]


async def sessions_of_workflow(database: Database, workflow_id: str) -> list[Session]:
    """A session, then the continuations that it scheduled after throttling or an outage."""
    rows = await database.fetch(
        "SELECT id FROM sessions WHERE workflow_id = $1 ORDER BY number", workflow_id
    )
    return [await read_session(database, row["id"]) for row in rows]


async def queue_continuation(
    database: Database, session: Session, slug: str, reason: str, *, is_recovery: bool
) -> bool:
    """False if the session has a successor, which may be this very continuation."""
    next_id = new_session_id()
    async with transaction(database) as connection:
        if not await stays_latest(connection, session):
            return False
        await create_session(
            connection,
            next_id,
            slug,
            session.options,
            project_id=session.project_id,
            commit=session.commit,
            continues=session,
            continuations=session.continuations,
        )
        await connection.execute(
            "UPDATE sessions SET is_recovery = $2 WHERE id = $1", next_id, is_recovery
        )
        await set_recovery(connection, session.id, reason)
    return True


async def set_recovery(database: Database | Connection, session_id: str, reason: str) -> None:
    await database.execute("UPDATE sessions SET recovery = $2 WHERE id = $1", session_id, reason)


async def set_runner(
    database: Database | Connection, session_id: str, runner: str | None, engine: str | None
) -> None:
    """Until its runner starts it the session is queued, whatever it waited for before."""
    await database.execute(
        """UPDATE sessions SET runner = $2, engine = $3,
               status = CASE WHEN status = 'waiting' AND run_ids = '{}' THEN 'queued'
                             ELSE status END
           WHERE id = $1""",
        session_id,
        runner,
        engine,
    )


async def set_queued_for(database: Database, session_id: str, reason: str) -> None:
    """Says what a session waits for before it has a workflow. It stays queued."""
    await database.execute(
        "UPDATE sessions SET waiting_for = $2 WHERE id = $1 AND status = 'queued'",
        session_id,
        reason,
    )

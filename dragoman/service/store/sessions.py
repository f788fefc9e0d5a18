"""The session history."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass, fields
from datetime import datetime

from asyncpg import Record

from dragoman.model.failures import Failure, Finding
from dragoman.model.options import SessionOptions
from dragoman.model.reports import Status
from dragoman.model.usage import Usage
from dragoman.service.store.database import Connection, Database
from dragoman.service.store.json_values import from_json, to_json
from dragoman.service.store.paging import LARGEST_ID, PageRequest, ResultPage, page_of
from dragoman.service.types.refusals import NotFoundError

_IS_ACTIVE = "status IN ('queued', 'running', 'waiting')"


@dataclass(frozen=True)
class Session:
    id: str
    number: int
    project_id: int | None
    working_tree: str | None
    commit: str | None
    options: SessionOptions
    status: Status
    error: Failure | None
    warnings: list[Finding]
    continues: str | None
    lineage: str
    continuations: int
    engine: str | None
    workflow_id: str
    run_ids: list[str]
    waiting_for: str | None
    waiting_until: datetime | None
    current_items: int
    usage: Usage
    queued_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    # The Kubernetes Job that runs it.
    runner: str | None = None
    # Whether it continues a session of an older release.
    is_recovery: bool = False
    # Why it was, or was not, continued on a newer release.
    recovery: str | None = None
    # The project's setting when its options were chosen.
    project_model: str | None = None
    # The feature branch that it translates. Empty for the default branch.
    branch: str = ""
    # When that was found merged or deleted, so that nothing is left to continue.
    handed_over_at: datetime | None = None


def new_session_id() -> str:
    return secrets.token_hex(6)


async def create_session(
    database: Database | Connection,
    session_id: str,
    name: str,
    options: SessionOptions,
    *,
    project_id: int | None = None,
    working_tree: str | None = None,
    commit: str | None = None,
    continues: Session | None = None,
    continuations: int = 0,
    workflow_id: str | None = None,
    branch: str = "",
) -> Session:
    """Queue a session, or return the one with this ID. `name` makes its workflow ID readable.

    One that continues another is for that one's branch.
    """
    await database.execute(
        """INSERT INTO sessions (id, project_id, working_tree, commit, options, continues, lineage,
                                 continuations, workflow_id, project_model, branch)
           VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, CASE
               WHEN $10 THEN (SELECT project_model FROM sessions WHERE id = $6)
               ELSE (SELECT model FROM projects WHERE id = $2)
           END, $11) ON CONFLICT (id) DO NOTHING""",
        session_id,
        project_id,
        working_tree,
        commit,
        to_json(options),
        continues.id if continues else None,
        continues.lineage if continues else session_id,
        continuations,
        workflow_id or f"session/{name}/{session_id}",
        continues is not None and continues.options.model == options.model,
        continues.branch if continues else branch,
    )
    return await read_session(database, session_id)


async def read_session(database: Database | Connection, session_id: str) -> Session:
    row = await database.fetchrow("SELECT * FROM sessions WHERE id = $1", session_id)
    if row is None:
        raise NotFoundError(f"there is no session {session_id}")
    return _session(row)


async def list_sessions(
    database: Database | Connection, project_id: int, page: PageRequest, branch: str | None = None
) -> ResultPage[Session]:
    """Newest first. No branch means every one."""
    rows = await database.fetch(
        """SELECT * FROM sessions WHERE project_id = $1 AND number < $2
             AND ($4::text IS NULL OR branch = $4)
           ORDER BY number DESC LIMIT $3""",
        project_id,
        page.after or LARGEST_ID,
        page.rows,
        branch,
    )
    return page_of(rows, page, _session, position="number")


async def latest_session(
    database: Database | Connection, project_id: int, branch: str = ""
) -> Session | None:
    page = await list_sessions(database, project_id, PageRequest(limit=1), branch)
    return next(iter(page.items), None)


async def latest_of_branches(
    database: Database | Connection, project_id: int, branches: Collection[str]
) -> dict[str, Session]:
    rows = await database.fetch(
        """SELECT latest.* FROM unnest($2::text[]) AS wanted, LATERAL (
               SELECT * FROM sessions WHERE project_id = $1 AND branch = wanted
               ORDER BY number DESC LIMIT 1
           ) AS latest""",
        project_id,
        list(branches),
    )
    return {row["branch"]: _session(row) for row in rows}


async def hand_over_sessions(database: Database, project_id: int, branch: str, heir: str) -> None:
    """The heir's next session takes over what the branch's sessions have paid for."""
    await database.execute(
        """UPDATE sessions SET handed_over_at = now(), heir = $3
           WHERE project_id = $1 AND branch = $2 AND handed_over_at IS NULL""",
        project_id,
        branch,
        heir,
    )


async def sessions_left_to(database: Database, session: Session) -> list[Session]:
    """Those of features that ended since a session of its branch last ran, newest first."""
    rows = await database.fetch(
        """SELECT * FROM sessions WHERE project_id = $1 AND heir = $2 AND handed_over_at > (
               SELECT coalesce(max(queued_at), '-infinity') FROM sessions
               WHERE project_id = $1 AND branch = $2 AND number < $3
                 AND status IN ('succeeded', 'failed') AND run_ids <> '{}'
           ) ORDER BY number DESC LIMIT 200""",
        session.project_id,
        session.branch,
        session.number,
    )
    return [_session(row) for row in rows]


async def read_lineage(database: Database | Connection, lineage: str) -> list[Session]:
    """Oldest first."""
    rows = await database.fetch(
        "SELECT * FROM sessions WHERE lineage = $1 ORDER BY number", lineage
    )
    return [_session(row) for row in rows]


async def active_sessions(database: Database) -> list[Session]:
    rows = await database.fetch(f"SELECT * FROM sessions WHERE {_IS_ACTIVE} ORDER BY number")
    return [_session(row) for row in rows]


async def earlier_sessions(database: Database, session: Session, lifetime: float) -> list[Session]:
    """Those of the same branch or tree that may still hold progress, newest first."""
    rows = await database.fetch(
        """SELECT * FROM sessions
           WHERE (project_id = $1 OR working_tree = $2) AND number < $3 AND branch = $5
             AND coalesce(finished_at, now()) > now() - make_interval(secs => $4)
           ORDER BY number DESC LIMIT 200""",
        session.project_id,
        session.working_tree,
        session.number,
        lifetime,
        session.branch,
    )
    return [_session(row) for row in rows]


async def has_successor(database: Database | Connection, session: Session) -> bool:
    found = await database.fetchval(
        """SELECT EXISTS (SELECT FROM sessions
                          WHERE (project_id = $1 OR working_tree = $2) AND number > $3
                            AND branch = $4)""",
        session.project_id,
        session.working_tree,
        session.number,
        session.branch,
    )
    return bool(found)


async def stays_latest(connection: Connection, session: Session) -> bool:
    """Whether it has no successor. No other can be queued until this transaction ends."""
    await hold_queue(connection)
    return not await has_successor(connection, session)


async def hold_queue(connection: Connection) -> None:
    """No other transaction queues a session until this one ends."""
    await connection.execute("LOCK TABLE sessions IN SHARE ROW EXCLUSIVE MODE")


async def spent_by_earlier_attempts(database: Database, session: Session) -> float:
    """In its lineage, since somebody last asked for a session, which is when a job is made."""
    spent: float = await database.fetchval(
        """SELECT coalesce(sum(cost), 0) FROM sessions
           WHERE lineage = $1 AND number < $2 AND number >= (
               SELECT coalesce(max(number), 0) FROM sessions AS asked
               WHERE lineage = $1 AND EXISTS (
                   SELECT FROM jobs WHERE project_id = asked.project_id AND session_id = asked.id
               )
           )""",
        session.lineage,
        session.number,
    )
    return spent


async def left_locales_undone(database: Database, session: Session) -> bool:
    """Whether it ended after trying only some locales of a commit that no other has seen to."""
    if not session.options.locales or session.status not in (Status.SUCCEEDED, Status.FAILED):
        return False
    was_tried = await database.fetchval(
        """SELECT EXISTS (SELECT FROM sessions
                          WHERE project_id = $1 AND commit = $2 AND status <> 'superseded'
                            AND options->>'locales' = '[]' AND branch = $3)""",
        session.project_id,
        session.commit,
        session.branch,
    )
    return not was_tried


async def set_commit(database: Database | Connection, session_id: str, commit: str) -> None:
    await database.execute("UPDATE sessions SET commit = $2 WHERE id = $1", session_id, commit)


async def add_run(
    database: Database, session_id: str, run_id: str, engine: str | None
) -> Session | None:
    """Mark the session as running in this run. None if it may not run again.

    Only a failed session is ever reopened, which is what resetting its workflow does.
    """
    row = await database.fetchrow(
        f"""UPDATE sessions
            SET status = 'running', error = NULL, finished_at = NULL, engine = coalesce($3, engine),
                waiting_for = NULL, waiting_until = NULL, started_at = coalesce(started_at, now()),
                run_ids = array_append(array_remove(run_ids, $2), $2)
            WHERE id = $1 AND ({_IS_ACTIVE} OR (status = 'failed' AND run_ids <> '{{}}'))
            RETURNING *""",
        session_id,
        run_id,
        engine,
    )
    return _session(row) if row else None


async def set_survey(
    database: Database, session_id: str, current_items: int, warnings: Sequence[Finding]
) -> None:
    await database.execute(
        "UPDATE sessions SET current_items = $2, warnings = $3 WHERE id = $1",
        session_id,
        current_items,
        to_json(list(warnings)),
    )


async def set_waiting(
    database: Database | Connection, session_id: str, reason: str, seconds: float
) -> None:
    await database.execute(
        f"""UPDATE sessions
            SET status = 'waiting', waiting_for = $2,
                waiting_until = greatest(waiting_until, now() + make_interval(secs => $3))
            WHERE id = $1 AND {_IS_ACTIVE}""",
        session_id,
        to_json(reason),
        seconds,
    )


async def end_waiting(database: Database, session_id: str) -> None:
    await database.execute(
        """UPDATE sessions SET status = 'running', waiting_for = NULL, waiting_until = NULL
           WHERE id = $1 AND status = 'waiting'""",
        session_id,
    )


async def add_usage(database: Database, session_id: str, usage: Usage) -> None:
    await database.execute(
        """UPDATE sessions
           SET requests = requests + $2, input_tokens = input_tokens + $3,
               output_tokens = output_tokens + $4, cost = cost + $5,
               unpriced_requests = unpriced_requests + $6
           WHERE id = $1""",
        session_id,
        *astuple(usage),
    )


async def raise_usage_to(database: Database, session_id: str, usage: Usage) -> None:
    """Make up for requests that were paid for while the database was down."""
    await database.execute(
        """UPDATE sessions
           SET requests = greatest(requests, $2), input_tokens = greatest(input_tokens, $3),
               output_tokens = greatest(output_tokens, $4), cost = greatest(cost, $5),
               unpriced_requests = greatest(unpriced_requests, $6)
           WHERE id = $1""",
        session_id,
        *astuple(usage),
    )


async def end_session(
    database: Database | Connection, session_id: str, status: Status, error: Failure | None = None
) -> None:
    """Does nothing if it has ended already: the first outcome stands."""
    await database.execute(
        f"""UPDATE sessions
            SET status = $2, error = $3, finished_at = now(),
                waiting_for = NULL, waiting_until = NULL
            WHERE id = $1 AND {_IS_ACTIVE}""",
        session_id,
        status,
        to_json(error),
    )


def _session(row: Record) -> Session:
    values = dict(row)
    values["usage"] = {part.name: row[part.name] for part in fields(Usage)}
    return from_json(Session, values)

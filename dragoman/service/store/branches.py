"""What is remembered of a project's translation branches and their pull requests."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from asyncpg import Record

from dragoman.repository.remotes import Snapshot
from dragoman.service.store.database import Connection, Database, transaction
from dragoman.service.store.json_values import from_json, to_json
from dragoman.service.types.destinations import Destination
from dragoman.service.types.pull_requests import FileCoverage, Notes, PullRequest

_COLUMNS = """name, pull_request_number, pull_request_url, coverage, session_tip, left_at, checked,
              waiting_for"""


@dataclass(frozen=True)
class BranchRecord:
    # The open one.
    pull_request: PullRequest | None = None
    # Of the latest pull request, open or not.
    last_number: int | None = None
    # Of all locales. A locale's own translation branch has none.
    coverage: list[FileCoverage] = field(default_factory=list)
    # Where it stood when a session was last started.
    session_tip: str | None = None
    # Where it stood when all that could be taken from it was taken, if it had to stay.
    left_at: str | None = None
    # The commits at which its feature branch was last found not to be merged.
    checked: str | None = None
    # Why its feature branch has no session yet.
    waiting_for: str | None = None


async def read_branches(database: Database, project_id: int) -> dict[Destination, BranchRecord]:
    rows = await database.fetch(
        f"""SELECT {_COLUMNS} FROM branches WHERE project_id = $1
            UNION ALL SELECT {_COLUMNS} FROM further_branches WHERE project_id = $1""",
        project_id,
    )
    return dict(sorted((Destination.named(row["name"]), _record(row)) for row in rows))


async def read_coverage(database: Database, project_id: int) -> list[FileCoverage]:
    """Of the default branch."""
    query = "SELECT coverage FROM branches WHERE project_id = $1"
    return from_json(list[FileCoverage], await database.fetchval(query, project_id) or [])


async def read_snapshot(database: Database, project_id: int) -> Snapshot | None:
    """None until the repository has been fetched with a commit in it."""
    query = "SELECT snapshot FROM branches WHERE project_id = $1"
    stored = await database.fetchval(query, project_id)
    return from_json(Snapshot, stored) if stored else None


async def now(database: Database) -> datetime:
    """By the one clock that all workers share."""
    time: datetime = await database.fetchval("SELECT clock_timestamp()")
    return time


async def record_snapshot(
    database: Database, project_id: int, snapshot: Snapshot, seen_at: datetime
) -> None:
    """A slow fetch does not undo what a quicker one, or a push, has recorded since."""
    await database.execute(
        """INSERT INTO branches (project_id, snapshot, seen_at) VALUES ($1, $2, $3)
           ON CONFLICT (project_id) DO UPDATE SET snapshot = $2, seen_at = $3
           WHERE branches.seen_at < $3""",
        project_id,
        to_json(snapshot),
        seen_at,
    )


async def record_push(database: Database, project_id: int, name: str, tip: str | None) -> None:
    """Leaves the other branches as they were last seen, since pushes to them run alongside."""
    async with transaction(database) as connection:
        query = "SELECT snapshot FROM branches WHERE project_id = $1 FOR NO KEY UPDATE"
        if stored := await connection.fetchval(query, project_id):
            await connection.execute(
                """UPDATE branches SET snapshot = $2, seen_at = clock_timestamp()
                   WHERE project_id = $1""",
                project_id,
                to_json(from_json(Snapshot, stored).with_tip(name, tip)),
            )


async def record_session_tip(
    database: Database, project_id: int, destination: Destination, tip: str | None
) -> None:
    await _set(database, project_id, destination, session_tip=tip, waiting_for=None)


async def record_waiting(
    database: Database, project_id: int, destination: Destination, reason: str
) -> bool:
    """Says whether that is news."""
    query = "SELECT waiting_for FROM further_branches WHERE project_id = $1 AND name = $2"
    if await database.fetchval(query, project_id, destination.name) == reason:
        return False
    await _set(database, project_id, destination, waiting_for=reason)
    return True


async def record_checked(
    database: Database, project_id: int, destination: Destination, commits: str
) -> None:
    await _set(database, project_id, destination, checked=commits)


async def record_left(
    database: Database, project_id: int, destination: Destination, tip: str
) -> None:
    await _set(database, project_id, destination, left_at=tip)


async def record_pull_request(
    database: Database, project_id: int, destination: Destination, pull_request: PullRequest | None
) -> None:
    if pull_request is None:
        await _set(database, project_id, destination, pull_request_url=None)
    else:
        values = {"pull_request_number": pull_request.number, "pull_request_url": pull_request.url}
        await _set(database, project_id, destination, **values)


async def record_coverage(
    database: Database, project_id: int, destination: Destination, coverage: list[FileCoverage]
) -> None:
    await _set(database, project_id, destination, coverage=to_json(coverage))


async def forget_branch(database: Database, project_id: int, destination: Destination) -> None:
    """Also its pull request, or the forge's copy of that would bring the branch back."""
    if destination == Destination():
        cleared = dict.fromkeys(["pull_request_number", "pull_request_url", "left_at"])
        await _set(database, project_id, destination, notes={}, **cleared)
    else:
        query = "DELETE FROM further_branches WHERE project_id = $1 AND name = $2"
        await database.execute(query, project_id, destination.name)


async def read_notes(database: Database, project_id: int, destination: Destination) -> Notes:
    query = f"SELECT notes FROM {_table(destination)} WHERE project_id = $1 AND name = $2"
    return from_json(Notes, await database.fetchval(query, project_id, destination.name) or {})


async def change_notes(
    database: Database, project_id: int, destination: Destination, change: Callable[[Notes], Notes]
) -> Notes:
    async with transaction(database) as connection:
        # The update changes nothing, but locks the row as the insert would.
        stored = await connection.fetchval(
            f"""INSERT INTO {_table(destination)} (project_id, name) VALUES ($1, $2)
                ON CONFLICT {_key(destination)} DO UPDATE SET name = $2 RETURNING notes""",
            project_id,
            destination.name,
        )
        notes = change(from_json(Notes, stored))
        await _set(connection, project_id, destination, notes=to_json(notes))
    return notes


async def _set(
    database: Database | Connection, project_id: int, destination: Destination, **values: object
) -> None:
    columns = ", ".join(values)
    parameters = ", ".join(f"${number}" for number in range(3, len(values) + 3))
    await database.execute(
        f"""INSERT INTO {_table(destination)} (project_id, name, {columns})
            VALUES ($1, $2, {parameters})
            ON CONFLICT {_key(destination)} DO UPDATE SET ({columns}) = ROW({parameters})""",
        project_id,
        destination.name,
        *values.values(),
    )


def _table(destination: Destination) -> str:
    return "branches" if destination == Destination() else "further_branches"


def _key(destination: Destination) -> str:
    return "(project_id)" if destination == Destination() else "(project_id, name)"


def _record(row: Record) -> BranchRecord:
    _, number, url, coverage, *rest = row
    pull_request = PullRequest(number, url) if url else None
    return BranchRecord(pull_request, number, from_json(list[FileCoverage], coverage), *rest)

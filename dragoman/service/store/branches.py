"""What is remembered of a project's translation branch and its pull request."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from dragoman.repository.remotes import Snapshot
from dragoman.service.store.database import Database, transaction
from dragoman.service.store.json_values import from_json, to_json
from dragoman.service.types.pull_requests import FileCoverage, Notes, PullRequest


@dataclass(frozen=True)
class BranchRecord:
    snapshot: Snapshot
    # The open one.
    pull_request: PullRequest | None
    # Of the latest pull request, open or not.
    last_number: int | None
    coverage: list[FileCoverage]


async def get_branch(database: Database, project_id: int) -> BranchRecord | None:
    """None until the repository has been fetched with a commit in it."""
    row = await database.fetchrow(
        """SELECT snapshot, pull_request_number, pull_request_url, coverage
           FROM branches WHERE project_id = $1 AND snapshot IS NOT NULL""",
        project_id,
    )
    if row is None:
        return None
    number, url = row["pull_request_number"], row["pull_request_url"]
    return BranchRecord(
        from_json(Snapshot, row["snapshot"]),
        PullRequest(number, url) if url else None,
        number,
        from_json(list[FileCoverage], row["coverage"]),
    )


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


async def read_session_tip(database: Database, project_id: int) -> str | None:
    query = "SELECT session_tip FROM branches WHERE project_id = $1"
    tip: str | None = await database.fetchval(query, project_id)
    return tip


async def record_session_tip(database: Database, project_id: int, tip: str | None) -> None:
    """Where the branch stands as a session is started."""
    await database.execute(
        """INSERT INTO branches (project_id, session_tip) VALUES ($1, $2)
           ON CONFLICT (project_id) DO UPDATE SET session_tip = $2""",
        project_id,
        tip,
    )


async def record_pull_request(
    database: Database, project_id: int, pull_request: PullRequest | None
) -> None:
    await database.execute(
        """UPDATE branches
           SET pull_request_number = coalesce($2, pull_request_number), pull_request_url = $3
           WHERE project_id = $1""",
        project_id,
        pull_request.number if pull_request else None,
        pull_request.url if pull_request else None,
    )


async def record_coverage(
    database: Database, project_id: int, coverage: list[FileCoverage]
) -> None:
    query = "UPDATE branches SET coverage = $2 WHERE project_id = $1"
    await database.execute(query, project_id, to_json(coverage))


async def change_notes(
    database: Database, project_id: int, change: Callable[[Notes], Notes]
) -> Notes:
    async with transaction(database) as connection:
        # The update changes nothing, but locks the row as the insert would.
        stored = await connection.fetchval(
            """INSERT INTO branches (project_id) VALUES ($1)
               ON CONFLICT (project_id) DO UPDATE SET project_id = $1 RETURNING notes""",
            project_id,
        )
        notes = change(from_json(Notes, stored))
        query = "UPDATE branches SET notes = $2 WHERE project_id = $1"
        await connection.execute(query, project_id, to_json(notes))
    return notes

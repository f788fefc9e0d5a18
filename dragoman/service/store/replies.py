"""Replies that were paid for, in case their workflow ends before it has recorded them."""

from collections.abc import Collection

from pydantic import TypeAdapter

from dragoman.model.progress import Progress
from dragoman.service.store.database import Database

_PROGRESS = TypeAdapter(Progress)


async def save_reply(
    database: Database, session_id: str, run_id: str, activity_id: str, patch: Progress
) -> None:
    await database.execute(
        """INSERT INTO replies (session_id, run_id, activity_id, progress) VALUES ($1, $2, $3, $4)
           ON CONFLICT DO NOTHING""",
        session_id,
        run_id,
        activity_id,
        _PROGRESS.dump_json(patch),
    )


async def read_replies(
    database: Database, run_id: str, activity_ids: Collection[str]
) -> list[Progress]:
    rows = await database.fetch(
        "SELECT progress FROM replies WHERE run_id = $1 AND activity_id = ANY($2)",
        run_id,
        list(activity_ids),
    )
    return [_PROGRESS.validate_json(row["progress"]) for row in rows]


async def forget_replies(database: Database, session_id: str) -> None:
    await database.execute("DELETE FROM replies WHERE session_id = $1", session_id)


async def remove_old(database: Database, seconds: float) -> None:
    query = "DELETE FROM replies WHERE received_at < now() - make_interval(secs => $1)"
    await database.execute(query, seconds)

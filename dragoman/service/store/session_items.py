"""What became of each item that a session found stale."""

from collections.abc import Sequence
from dataclasses import dataclass

from dragoman.model.reports import ItemReport, ItemStatus, SessionReport
from dragoman.service.store.database import Connection, Database
from dragoman.service.store.json_values import from_json, to_json
from dragoman.service.store.sessions import Session


@dataclass(frozen=True)
class SessionItem:
    report: ItemReport
    # How many phrases it needs from the model, once it is planned, and how many of them it has.
    phrases: int
    phrases_done: int


@dataclass(frozen=True)
class Tally:
    total: int
    finished: int
    failed: int
    # Finished items, and the finished share of those that are under way.
    completed: float


async def record_items(database: Database, session_id: str, reports: Sequence[ItemReport]) -> None:
    """An item once translated stays so: a step that runs twice finds it current the second time."""
    await database.execute(
        """INSERT INTO session_items (session_id, target, source, locale, status, report)
           SELECT $1, report->>'target', report->>'source', report->>'locale', report->>'status',
                  report
           FROM jsonb_array_elements($2) AS report
           ON CONFLICT (session_id, target) DO UPDATE
           SET status = excluded.status, report = excluded.report
           WHERE NOT (session_items.status = 'translated' AND excluded.status = 'current')""",
        session_id,
        to_json(list(reports)),
    )


async def set_phrases(
    database: Database, session_id: str, target: str, phrases: int, done: int
) -> None:
    await database.execute(
        """UPDATE session_items SET phrases = $3, phrases_done = $4
           WHERE session_id = $1 AND target = $2""",
        session_id,
        target,
        phrases,
        done,
    )


async def add_phrases_done(database: Database, session_id: str, target: str, done: int) -> None:
    await database.execute(
        """UPDATE session_items SET phrases_done = least(phrases, phrases_done + $3)
           WHERE session_id = $1 AND target = $2""",
        session_id,
        target,
        done,
    )


async def read_items(database: Database | Connection, session_id: str) -> list[SessionItem]:
    rows = await database.fetch(
        "SELECT * FROM session_items WHERE session_id = $1 ORDER BY source, locale", session_id
    )
    return [
        SessionItem(from_json(ItemReport, row["report"]), row["phrases"], row["phrases_done"])
        for row in rows
    ]


async def read_report(database: Database | Connection, session: Session) -> SessionReport:
    items = [item.report for item in await read_items(database, session.id)]
    return SessionReport(
        session.id, session.status, items, session.usage, session.error, session.warnings
    )


async def tally_items(database: Database | Connection, session_id: str) -> Tally:
    (row,) = await database.fetch(
        """SELECT count(*), count(*) FILTER (WHERE status <> 'stale'),
                  count(*) FILTER (WHERE report->>'error' IS NOT NULL),
                  coalesce(sum(CASE WHEN status <> 'stale' THEN 1
                                    ELSE phrases_done::float / (phrases + 1) END), 0)
           FROM session_items WHERE session_id = $1""",
        session_id,
    )
    return Tally(*row)


async def translated_targets(database: Database, session_ids: Sequence[str]) -> set[str]:
    rows = await database.fetch(
        "SELECT target FROM session_items WHERE session_id = any($1) AND status = $2",
        session_ids,
        ItemStatus.TRANSLATED,
    )
    return {row["target"] for row in rows}

"""What became of each item that a session found stale, and the files that they start from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dragoman.model.items import Item
from dragoman.model.reports import ItemReport, ItemStatus, SessionReport
from dragoman.service.store.database import Connection, Database, execute_each
from dragoman.service.store.json_values import from_json, to_json
from dragoman.service.store.sessions import Session


@dataclass(frozen=True)
class SessionItem:
    report: ItemReport
    # How many phrases it needs from the model, once it is planned, and how many of them it has.
    phrases: int
    phrases_done: int
    # It is translated, but no commit has it.
    awaits_commit: bool


@dataclass(frozen=True)
class ItemCounts:
    total: int
    finished: int
    failed: int
    # Finished items, and the finished share of those that are under way.
    completed: float
    # Translated, and not among the finished ones, since no commit has them.
    uncommitted: int


async def record_items(database: Database, session_id: str, reports: Sequence[ItemReport]) -> None:
    """An item once translated stays so: a step that runs twice finds it current the second time."""
    await database.execute(
        """INSERT INTO session_items (session_id, source, locale, status, report)
           SELECT $1, report->>'source', report->>'locale', report->>'status', report
           FROM jsonb_array_elements($2) AS report
           ON CONFLICT (session_id, source, locale, (report->>'target')) DO UPDATE
           SET status = excluded.status, report = excluded.report, awaits_commit = false
           WHERE NOT (session_items.status = 'translated' AND excluded.status = 'current')""",
        session_id,
        to_json(list(reports)),
    )


async def set_phrases(
    database: Database, session_id: str, source: str, locale: str, phrases: int, done: int
) -> None:
    await database.execute(
        """UPDATE session_items SET phrases = $4, phrases_done = $5, awaits_commit = false
           WHERE session_id = $1 AND source = $2 AND locale = $3""",
        session_id,
        source,
        locale,
        phrases,
        done,
    )


async def mark_awaiting_commit(database: Database, session_id: str, item: Item) -> None:
    await database.execute(
        """UPDATE session_items SET awaits_commit = status = 'stale'
           WHERE session_id = $1 AND source = $2 AND locale = $3 AND report->>'target' = $4""",
        session_id,
        item.source,
        item.locale,
        item.target,
    )


async def add_phrases_done(
    database: Database, session_id: str, source: str, locale: str, done: int
) -> None:
    await database.execute(
        """UPDATE session_items SET phrases_done = least(phrases, phrases_done + $4)
           WHERE session_id = $1 AND source = $2 AND locale = $3""",
        session_id,
        source,
        locale,
        done,
    )


async def read_items(database: Database | Connection, session_id: str) -> list[SessionItem]:
    rows = await database.fetch(
        "SELECT * FROM session_items WHERE session_id = $1 ORDER BY source, locale", session_id
    )
    return [
        SessionItem(
            from_json(ItemReport, row["report"]),
            row["phrases"],
            row["phrases_done"],
            row["awaits_commit"],
        )
        for row in rows
    ]


async def read_report(database: Database | Connection, session: Session) -> SessionReport:
    items = [item.report for item in await read_items(database, session.id)]
    return SessionReport(
        session.id, session.status, items, session.usage, session.error, session.warnings
    )


async def tally_items(
    database: Database | Connection, session_id: str, locales: list[str] | None = None
) -> ItemCounts:
    (row,) = await database.fetch(
        """SELECT count(*), count(*) FILTER (WHERE status <> 'stale'),
                  count(*) FILTER (WHERE report->>'error' IS NOT NULL),
                  coalesce(sum(CASE WHEN status <> 'stale' OR awaits_commit THEN 1
                                    ELSE phrases_done::float / (phrases + 1) END), 0),
                  count(*) FILTER (WHERE awaits_commit AND status = 'stale')
           FROM session_items WHERE session_id = $1
             AND ($2::text[] IS NULL OR lower(replace(locale, '_', '-')) = ANY($2))""",
        session_id,
        locales,
    )
    return ItemCounts(*row)


async def items_of(
    database: Database, session_ids: Sequence[str], status: ItemStatus | None = None
) -> list[Item]:
    """Those that these sessions found stale, without their settings."""
    rows = await database.fetch(
        """SELECT DISTINCT source, report->>'target', locale FROM session_items
           WHERE session_id = any($1) AND status = coalesce($2, status)""",
        session_ids,
        status,
    )
    return [Item(*row) for row in rows]


async def keep_files(database: Database, session_id: str, files: Mapping[str, bytes]) -> None:
    """In place of those of an earlier survey. The files of sessions that have ended go too."""
    await database.execute(
        """DELETE FROM session_files USING sessions
           WHERE id = session_id AND (id = $1 OR finished_at IS NOT NULL)""",
        session_id,
    )
    await execute_each(
        database,
        "INSERT INTO session_files (session_id, path, content) VALUES ($1, $2, $3)",
        [(session_id, path, content) for path, content in files.items()],
    )


async def read_kept_files(
    database: Database, session_id: str, paths: Sequence[str]
) -> dict[str, bytes]:
    query = "SELECT path, content FROM session_files WHERE session_id = $1 AND path = any($2)"
    return {row["path"]: row["content"] for row in await database.fetch(query, session_id, paths)}

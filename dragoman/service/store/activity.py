"""The activity log: what jobs, sessions and people did to a project, step by step."""

import time
from dataclasses import dataclass
from datetime import datetime

from asyncpg import Record
from pydantic import JsonValue

from dragoman.model.digests import digest
from dragoman.service.store.database import Connection, Database
from dragoman.service.store.json_values import to_json
from dragoman.service.store.paging import LARGEST_ID, PageRequest, ResultPage, page_of
from dragoman.service.types.actions import Action


@dataclass(frozen=True)
class ActivityRecord:
    id: int
    action: str
    details: dict[str, JsonValue]
    at: datetime
    job: str | None
    message: str | None
    session: str | None


@dataclass(frozen=True)
class ActivityLog:
    """Writes to one project's log, on behalf of a job, a message, a session or none of them."""

    database: Database | Connection
    project_id: int
    job_id: str | None = None
    message_id: str | None = None
    session_id: str | None = None

    async def record(self, action: Action, key: str = "", /, **details: JsonValue) -> None:
        """A job, message or session records an action once per `key`, however often it retries."""
        owners = (self.job_id, self.message_id, self.session_id)
        occurrence = digest(*map(str, owners), action, key, length=32) if any(owners) else None
        await self.database.execute(
            """INSERT INTO activity
                   (project_id, job_id, message_id, session_id, action, details, occurrence)
               SELECT id, $2, $3, $4, $5, $6, $7 FROM projects WHERE id = $1
               ON CONFLICT (occurrence) DO NOTHING""",
            self.project_id,
            *owners,
            action,
            to_json(details),
            occurrence,
        )


async def list_activity(
    database: Database | Connection,
    project_id: int,
    page: PageRequest,
    *,
    job_id: str | None = None,
    message_id: str | None = None,
    session_id: str | None = None,
) -> ResultPage[ActivityRecord]:
    """Newest first."""
    rows = await database.fetch(
        """SELECT * FROM activity
           WHERE project_id = $1 AND id < $2
             AND ($3::text IS NULL OR job_id = $3)
             AND ($4::text IS NULL OR message_id = $4)
             AND ($5::text IS NULL OR session_id = $5)
           ORDER BY id DESC LIMIT $6""",
        project_id,
        page.after or LARGEST_ID,
        job_id,
        message_id,
        session_id,
        page.rows,
    )
    return page_of(rows, page, _entry)


def _entry(row: Record) -> ActivityRecord:
    return ActivityRecord(
        row["id"],
        row["action"],
        row["details"],
        row["at"],
        row["job_id"],
        row["message_id"],
        row["session_id"],
    )


class Stopwatch:
    def __init__(self) -> None:
        self._start = time.monotonic()

    @property
    def ms(self) -> int:
        return round((time.monotonic() - self._start) * 1000)

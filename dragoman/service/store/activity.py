"""The activity log: what jobs, sessions and people did to a project, step by step."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from asyncpg import Record
from pydantic import JsonValue

from dragoman.model.digests import digest
from dragoman.model.locales import locale_key
from dragoman.service.store.database import Connection, Database
from dragoman.service.store.json_values import to_json
from dragoman.service.store.paging import LARGEST_ID, PageRequest, ResultPage, page_of
from dragoman.service.types.actions import Action

_ENTRIES = """(
    SELECT a.*, coalesce(details->>'author', details->>'by', j.started_by) AS person
    FROM activity a LEFT JOIN jobs j ON j.id = a.job_id
) AS entries"""


@dataclass(frozen=True)
class ActivityRecord:
    id: int
    action: str
    details: dict[str, JsonValue]
    at: datetime
    job: str | None
    message: str | None
    session: str | None
    # Who did it, or started its job.
    person: str | None


@dataclass(frozen=True)
class ActivityFilter:
    # Parts of a key or term, and of a person's name, in any letter case.
    key: str = ""
    person: str = ""
    locale: str = ""
    since: datetime | None = None
    before: datetime | None = None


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
    wanted: ActivityFilter | None = None,
    locales: list[str] | None = None,
) -> ResultPage[ActivityRecord]:
    """Newest first. With `locales`, no entry that names none either: it may quote any."""
    wanted = wanted or ActivityFilter()
    rows = await database.fetch(
        f"""SELECT * FROM {_ENTRIES}
           WHERE project_id = $1 AND id < $2
             AND ($3::text IS NULL OR job_id = $3)
             AND ($4::text IS NULL OR message_id = $4)
             AND ($5::text IS NULL OR session_id = $5)
             AND ($7 = '' OR EXISTS (
                 SELECT FROM jsonb_array_elements_text(
                     jsonb_path_query_array(details, '$.keys[*] ? (@.type() == "string")')
                     || jsonb_build_array(details->'key', details->'term')
                 ) AS name WHERE strpos(lower(name), lower($7)) > 0
             ))
             AND ($8 = '' OR strpos(lower(person), lower($8)) > 0)
             AND ($9 = '' OR lower(replace(details->>'locale', '_', '-')) = $9)
             AND ($10::timestamptz IS NULL OR at >= $10) AND ($11::timestamptz IS NULL OR at < $11)
             AND ($12::text[] IS NULL OR lower(replace(details->>'locale', '_', '-')) = ANY($12))
           ORDER BY id DESC LIMIT $6""",
        project_id,
        page.after or LARGEST_ID,
        job_id,
        message_id,
        session_id,
        page.rows,
        wanted.key.strip(),
        wanted.person.strip(),
        locale_key(wanted.locale),
        wanted.since,
        wanted.before,
        locales,
    )
    return page_of(rows, page, _entry)


async def read_job_actions(
    database: Database, job_ids: Sequence[str], actions: Sequence[Action]
) -> list[ActivityRecord]:
    """Oldest first."""
    query = f"SELECT * FROM {_ENTRIES} WHERE job_id = ANY($1) AND action = ANY($2) ORDER BY id"
    return [_entry(row) for row in await database.fetch(query, job_ids, actions)]


def _entry(row: Record) -> ActivityRecord:
    return ActivityRecord(
        row["id"],
        row["action"],
        row["details"],
        row["at"],
        row["job_id"],
        row["message_id"],
        row["session_id"],
        row["person"],
    )


class Stopwatch:
    def __init__(self) -> None:
        self._start = time.monotonic()

    @property
    def ms(self) -> int:
        return round((time.monotonic() - self._start) * 1000)

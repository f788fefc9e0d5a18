"""The latest analyses of a project, and the crawl that an unfinished one has paid for."""

from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from dragoman.service.store.database import Connection, Database
from dragoman.service.store.json_values import from_json, to_json
from dragoman.service.types.analyses import RepositoryReport, WebsiteReport
from dragoman.service.types.jobs import JobType

_Report = TypeVar("_Report", RepositoryReport, WebsiteReport)

_TYPES = {RepositoryReport: JobType.REPO_ANALYSIS, WebsiteReport: JobType.CONTEXT_ANALYSIS}


@dataclass(frozen=True)
class Crawl:
    id: str
    started_at: datetime


async def save_report(
    connection: Connection,
    project_id: int,
    message_id: str,
    report: RepositoryReport | WebsiteReport,
) -> None:
    await connection.execute(
        """INSERT INTO analyses (project_id, type, message_id, report) VALUES ($1, $2, $3, $4)
           ON CONFLICT (project_id, type) DO UPDATE SET message_id = $3, report = $4""",
        project_id,
        _TYPES[type(report)],
        message_id,
        to_json(report),
    )


async def read_report(database: Database, project_id: int, shape: type[_Report]) -> _Report | None:
    query = "SELECT report FROM analyses WHERE project_id = $1 AND type = $2"
    stored = await database.fetchval(query, project_id, _TYPES[shape])
    return from_json(shape, stored) if stored else None


async def has_report_from(database: Database, project_id: int, message_id: str) -> bool:
    query = "SELECT true FROM analyses WHERE project_id = $1 AND message_id = $2"
    return bool(await database.fetchval(query, project_id, message_id))


async def find_crawl(database: Database, project_id: int, basis: str) -> Crawl | None:
    """Firecrawl keeps results for a day."""
    row = await database.fetchrow(
        """SELECT crawl_id, started_at FROM crawls
           WHERE project_id = $1 AND basis = $2 AND started_at > now() - interval '23 hours'""",
        project_id,
        basis,
    )
    return Crawl(*row) if row else None


async def save_crawl(database: Database, project_id: int, basis: str, crawl_id: str) -> Crawl:
    started_at = await database.fetchval(
        """INSERT INTO crawls (project_id, basis, crawl_id) VALUES ($1, $2, $3)
           ON CONFLICT (project_id) DO UPDATE SET basis = $2, crawl_id = $3, started_at = DEFAULT
           RETURNING started_at""",
        project_id,
        basis,
        crawl_id,
    )
    return Crawl(crawl_id, started_at)


async def forget_crawl(database: Database | Connection, project_id: int) -> None:
    await database.execute("DELETE FROM crawls WHERE project_id = $1", project_id)

"""Accounts and projects."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from datetime import datetime

from asyncpg import Record

from dragoman.service.store.database import Connection, Database
from dragoman.service.store.paging import PageRequest, ResultPage, page_of
from dragoman.service.types.projects import Project, PullRequests
from dragoman.service.types.refusals import ConflictError, NotFoundError

_FIELDS = tuple(field.name for field in fields(Project) if field.name != "reach")


async def ensure_account(database: Database | Connection, name: str) -> None:
    query = "SELECT name FROM accounts WHERE lower(name) = lower($1)"
    alike = [row["name"] for row in await database.fetch(query, name)]
    if alike and name not in alike:
        raise ConflictError(f"there is no account {name}: it is spelled {alike[0]}")
    await database.execute("INSERT INTO accounts (name) VALUES ($1) ON CONFLICT DO NOTHING", name)


async def list_accounts(database: Database, only: str | None, page: PageRequest) -> ResultPage[str]:
    rows = await database.fetch(
        """SELECT id, name FROM accounts WHERE ($1::text IS NULL OR name = $1) AND id > $2
           ORDER BY id LIMIT $3""",
        only,
        page.after or 0,
        page.rows,
    )
    return page_of(rows, page, lambda row: row["name"])


async def create_project(
    database: Database | Connection, account: str, name: str, repository: str, **settings: object
) -> Project:
    """`settings` are further fields of `Project`."""
    await ensure_account(database, account)
    values = {"account": account, "name": name, "repository": repository, **settings}
    row = await database.fetchrow(
        f"""INSERT INTO projects ({_columns(values)}) VALUES ({_parameters(values)})
            ON CONFLICT (account, name) DO NOTHING RETURNING *""",
        *values.values(),
    )
    if row is None:
        raise ConflictError(f"the project {account}/{name} exists, or is still being deleted")
    return _project(row)


async def update_project(
    database: Database | Connection, project_id: int, **settings: object
) -> Project:
    if not settings:
        return await read_project(database, project_id)
    row = await database.fetchrow(
        f"""UPDATE projects SET ({_columns(settings)}) = ROW({_parameters(settings)})
            WHERE id = ${len(settings) + 1} AND deleted_at IS NULL RETURNING *""",
        *settings.values(),
        project_id,
    )
    return _existing(row)


async def read_project(database: Database | Connection, project_id: int) -> Project:
    query = "SELECT * FROM projects WHERE id = $1 AND deleted_at IS NULL"
    return _existing(await database.fetchrow(query, project_id))


async def hold_project(connection: Connection, project_id: int) -> Project:
    """Nobody else changes its settings or credentials until the transaction ends."""
    query = "SELECT * FROM projects WHERE id = $1 AND deleted_at IS NULL FOR NO KEY UPDATE"
    return _existing(await connection.fetchrow(query, project_id))


async def find_project(database: Database, account: str, name: str) -> Project | None:
    query = "SELECT * FROM projects WHERE account = $1 AND name = $2 AND deleted_at IS NULL"
    row = await database.fetchrow(query, account, name)
    return _project(row) if row else None


async def list_projects(
    database: Database, account: str | None, slugs: Sequence[str] | None, page: PageRequest
) -> ResultPage[Project]:
    """Oldest first. No account means every account, and no slugs every project."""
    rows = await database.fetch(
        """SELECT * FROM projects
           WHERE ($1::text IS NULL OR account = $1) AND deleted_at IS NULL AND id > $2
             AND ($4::text[] IS NULL OR account || '/' || name = ANY($4))
           ORDER BY id LIMIT $3""",
        account,
        page.after or 0,
        page.rows,
        slugs,
    )
    return page_of(rows, page, _project)


async def spent_this_month(database: Database, project_id: int) -> float:
    spent = await database.fetchval(
        """SELECT coalesce(sum(cost), 0) FROM (
               SELECT cost, queued_at AS at FROM sessions WHERE project_id = $1
               UNION ALL SELECT cost, at FROM spending WHERE project_id = $1
           ) AS costs WHERE at >= date_trunc('month', now(), 'UTC')""",
        project_id,
    )
    return float(spent)


async def record_spending(database: Database, project_id: int, cost: float) -> None:
    """Counts a request that was made outside any session against the monthly budget."""
    query = "INSERT INTO spending (project_id, cost) SELECT id, $2 FROM projects WHERE id = $1"
    await database.execute(query, project_id, cost)


async def note_webhook_refusal(
    database: Database | Connection, project_id: int, is_refused: bool
) -> None:
    """Anyone can send a delivery, so a flood of them writes once a minute."""
    await database.execute(
        """UPDATE projects SET webhook_refused_at = CASE WHEN $2 THEN now() END
           WHERE id = $1 AND CASE
               WHEN $2 THEN coalesce(webhook_refused_at < now() - interval '1 minute', true)
               ELSE webhook_refused_at IS NOT NULL END""",
        project_id,
        is_refused,
    )


async def read_webhook_refusal(database: Database, project_id: int) -> datetime | None:
    query = "SELECT webhook_refused_at FROM projects WHERE id = $1"
    at: datetime | None = await database.fetchval(query, project_id)
    return at


async def mark_deleted(database: Database, project_id: int) -> None:
    await database.execute("UPDATE projects SET deleted_at = now() WHERE id = $1", project_id)


async def deleted_projects(database: Database) -> list[Project]:
    """Those that still have to be cleaned up."""
    rows = await database.fetch("SELECT * FROM projects WHERE deleted_at IS NOT NULL")
    return [_project(row) for row in rows]


async def purge_project(database: Database, project_id: int) -> None:
    await database.execute("DELETE FROM projects WHERE id = $1", project_id)


async def unscheduled_projects(database: Database) -> list[Project]:
    """Those whose polls are not yet scheduled as their settings ask."""
    rows = await database.fetch(
        """SELECT * FROM projects
           WHERE deleted_at IS NULL AND scheduled_interval IS DISTINCT FROM poll_interval"""
    )
    return [_project(row) for row in rows]


async def mark_scheduled(database: Database, project: Project) -> None:
    query = "UPDATE projects SET scheduled_interval = $2 WHERE id = $1"
    await database.execute(query, project.id, project.poll_interval)


def _columns(values: Mapping[str, object]) -> str:
    # Names go into the query's text, so only those of Project may pass.
    if unknown := values.keys() - set(_FIELDS):
        raise TypeError(f"a project has no {sorted(unknown)}")
    return ", ".join(values)


def _parameters(values: Mapping[str, object]) -> str:
    return ", ".join(f"${number}" for number in range(1, len(values) + 1))


def _existing(row: Record | None) -> Project:
    if row is None:
        raise NotFoundError("the project has been deleted")
    return _project(row)


def _project(row: Record) -> Project:
    values = {name: row[name] for name in _FIELDS}
    values.update(trusted_addresses=tuple(row["trusted_addresses"]))
    values.update(pull_requests=PullRequests(row["pull_requests"]))
    return Project(**values)

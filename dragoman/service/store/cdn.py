"""The layout of the CDN, and the record of the files that it holds."""

import asyncio
from collections.abc import AsyncIterator, Collection, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import astuple, dataclass
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from dragoman.model.locales import locale_key
from dragoman.service.store.catalogs import read_source_locale
from dragoman.service.store.database import (
    POOL_SIZE,
    Connection,
    Database,
    execute_each,
    locking_connection,
)


@dataclass(frozen=True)
class CdnFile:
    path: str
    # "" for the manifest.
    locale: str
    # "" while it is unknown whether a write went through.
    digest: str
    size: int
    key_count: int
    modified_at: datetime


class Namespace(NamedTuple):
    """A catalog's place on the CDN. Apps depend on it, so it is given once and then stays."""

    # Empty for one that was served before names were recorded.
    name: str
    # Whether its keys lie at the top of the bundle, not below its name.
    is_root: bool = False


@dataclass(frozen=True)
class CdnLayout:
    source_locale: str | None
    # By id, the paths of the catalogs in use.
    catalogs: dict[int, str]
    # By locale, every spelling that L10N.md gives it. Source languages are among them.
    languages: dict[str, list[str]]
    # By id, for those of the catalogs that have been served.
    namespaces: dict[int, Namespace]


@asynccontextmanager
async def holding_cdn(database: Database, project_id: int) -> AsyncIterator[Connection]:
    """The project's CDN lock.

    It is no transaction: a note that a file is being written must survive a crash.
    """
    async with _share_of(database), locking_connection(database) as connection:
        query = "SELECT pg_advisory_lock(hashtextextended('cdn', $1))"
        await connection.execute(query, project_id)
        yield connection


@lru_cache(maxsize=1)
def _share_of(database: Database) -> asyncio.Semaphore:
    """A store that hangs must not tie up the connections that syncs and requests need."""
    return asyncio.Semaphore(POOL_SIZE // 3)


async def read_layout(connection: Connection, project_id: int) -> CdnLayout:
    rows = await connection.fetch(
        """SELECT c.id, c.path, c.source_locale, c.namespace, c.is_root, g.spelling
           FROM catalogs c JOIN catalog_targets g ON g.catalog_id = c.id AND NOT g.retired
           WHERE c.project_id = $1 AND NOT c.is_page""",
        project_id,
    )
    source_locale = await read_source_locale(connection, project_id)
    codes = {row[column] for row in rows for column in ("source_locale", "spelling")}
    languages: dict[str, list[str]] = {}
    for code in sorted(codes | ({source_locale} if source_locale else set())):
        languages.setdefault(locale_key(code), []).append(code)
    served = {
        row["id"]: Namespace(row["namespace"], row["is_root"])
        for row in rows
        if row["namespace"] is not None
    }
    return CdnLayout(source_locale, {row["id"]: row["path"] for row in rows}, languages, served)


async def save_namespaces(
    connection: Connection, project_id: int, namespaces: Mapping[int, Namespace]
) -> None:
    """A catalog that is out of use keeps its place until one of these needs it."""
    for catalog_id, (name, is_root) in namespaces.items():
        await connection.execute(
            """UPDATE catalogs
               SET namespace = CASE WHEN id = $2 THEN $3 END, is_root = id = $2 AND $4
               WHERE project_id = $1
                 AND (id = $2 OR lower(namespace) = lower($3) OR (is_root AND $4))""",
            project_id,
            catalog_id,
            name,
            is_root,
        )


async def forget_namespaces(connection: Connection, project_id: int) -> None:
    query = "UPDATE catalogs SET namespace = NULL, is_root = false WHERE project_id = $1"
    await connection.execute(query, project_id)


async def read_cdn_files(connection: Connection, project_id: int) -> dict[str, CdnFile]:
    rows = await connection.fetch(
        """SELECT path, locale, digest, size, key_count, modified_at
           FROM cdn_files WHERE project_id = $1""",
        project_id,
    )
    return {row["path"]: CdnFile(*row) for row in rows}


async def save_cdn_files(connection: Connection, project_id: int, files: Iterable[CdnFile]) -> None:
    await execute_each(
        connection,
        """INSERT INTO cdn_files (project_id, path, locale, digest, size, key_count, modified_at)
           VALUES ($1, $2, $3, $4, $5, $6, $7)
           ON CONFLICT (project_id, path) DO UPDATE
           SET digest = $4, size = $5, key_count = $6, modified_at = $7""",
        [(project_id, *astuple(file)) for file in files],
    )


async def forget_cdn_files(connection: Connection, project_id: int, paths: Collection[str]) -> None:
    query = "DELETE FROM cdn_files WHERE project_id = $1 AND path = ANY($2)"
    await connection.execute(query, project_id, list(paths))

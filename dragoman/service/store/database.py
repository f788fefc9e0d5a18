"""The connection pool, and the migrations that bring a database up to date."""

import asyncio
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TypeAlias, cast

import asyncpg
import asyncpg.pool

from dragoman.model.failures import ConfigError, UnavailableError

Database: TypeAlias = asyncpg.Pool
# For queries that share a transaction or a lock.
Connection: TypeAlias = asyncpg.pool.PoolConnectionProxy

MIGRATIONS = Path(__file__).parent / "migrations"
# Old builds keep running beside new ones, so a migration only adds, unless its name ends so.
BREAKING_SUFFIX = "_breaking"
POOL_SIZE = 10
CONNECT_TIMEOUT = 10.0
MIGRATION_LOCK = int.from_bytes(b"dragoman")


@asynccontextmanager
async def open_database(url: str) -> AsyncIterator[Database]:
    """A pool on a migrated database. It replaces connections that the server has dropped."""
    database = await _connect(url)
    try:
        await _migrate(database, url)
        yield database
    finally:
        database.terminate()


@asynccontextmanager
async def transaction(database: Database) -> AsyncIterator[Connection]:
    async with database.acquire() as connection, connection.transaction():
        yield connection


@asynccontextmanager
async def locking_connection(database: Database) -> AsyncIterator[Connection]:
    """For locks that outlast a transaction. They go when the block ends."""
    async with database.acquire() as connection:
        try:
            yield connection
            await connection.reset()
        except BaseException:
            with suppress(asyncpg.InterfaceError):
                connection.terminate()
            raise


async def execute_each(
    database: Database | Connection, query: str, rows: Sequence[Sequence[object]]
) -> None:
    """Given no rows, asyncpg would leave a transaction open for the connection's next user."""
    if rows:
        await database.executemany(query, rows)


async def _connect(url: str) -> Database:
    try:
        # A pool with a minimum keeps trying to refill itself in an outage, and logs each attempt.
        database = await asyncpg.create_pool(
            url,
            min_size=0,
            max_size=POOL_SIZE,
            timeout=CONNECT_TIMEOUT,
            init=_speak_json,
            reset=_leave_as_it_is,
        )
        async with database.acquire():
            return database
    except ValueError:
        # The cause quotes the part that it could not read, which may be the password.
        raise ConfigError(
            "DRAGOMAN_DATABASE_URL must look like postgresql://user:password@host:5432/database, "
            "with special characters in the password percent-encoded"
        ) from None
    except (OSError, asyncpg.CannotConnectNowError, asyncpg.TooManyConnectionsError) as error:
        cause = str(error) or "no answer"
        raise UnavailableError(f"cannot reach PostgreSQL at {_place(url)}: {cause}") from error
    except (asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise ConfigError(f"PostgreSQL at {_place(url)} refused Dragoman: {error}") from error


def _place(url: str) -> str:
    """Host and database, without the credentials."""
    return url.partition("://")[2].rpartition("@")[2].partition("?")[0]


async def _speak_json(connection: asyncpg.Connection) -> None:
    for name in ("json", "jsonb"):
        await connection.set_type_codec(
            name, encoder=json.dumps, decoder=json.loads, schema="pg_catalog"
        )


async def _leave_as_it_is(_: asyncpg.Connection) -> None:
    """By default, every query is followed by a second that resets its connection."""


async def _migrate(database: Database, url: str) -> None:
    known = {path.stem for path in MIGRATIONS.glob("*.sql")}
    applied = await _applied_migrations(database)
    if breaking := sorted(name for name in applied - known if name.endswith(BREAKING_SUFFIX)):
        raise ConfigError(
            f"the database at {_place(url)} was changed by a newer Dragoman "
            f"({', '.join(breaking)}) and this one cannot use it: upgrade Dragoman"
        )
    if known <= applied:
        return
    try:
        async with locking_connection(database) as connection:
            await _apply_pending(connection)
    except asyncpg.InsufficientPrivilegeError as error:
        raise ConfigError(f"cannot migrate the database at {_place(url)}: {error}") from error


async def _applied_migrations(database: Database) -> set[str]:
    try:
        rows = await database.fetch("SELECT migration_id FROM public._pogo_migration")
    except asyncpg.UndefinedTableError:
        return set()
    return {row["migration_id"] for row in rows}


async def _apply_pending(connection: Connection) -> None:
    from pogo_core.util import migrate, sql

    # Waiting inside PostgreSQL would hold a snapshot, which blocks an index built concurrently.
    while True:
        if await connection.fetchval("SELECT pg_try_advisory_lock($1)", MIGRATION_LOCK):
            break
        await asyncio.sleep(0.05)
    # One that a crash undoes is applied again.
    await connection.execute("SET synchronous_commit = off")
    db = cast(asyncpg.Connection, connection)
    await sql.ensure_pogo_sync(db)
    migrations = await sql.read_migrations(MIGRATIONS, db, schema_name="public")
    for migration in sorted(migrations, key=lambda migration: migration.id):
        if not migration.applied:
            async with migrate.transaction(db, migration.load()):
                await migration.apply(db)
                await sql.migration_applied(db, migration.id, migration.hash, schema_name="public")

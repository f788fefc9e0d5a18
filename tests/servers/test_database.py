import asyncio

import asyncpg
import pytest

from dragoman.model.failures import ConfigError, UnavailableError
from dragoman.service.store.database import MIGRATIONS, execute_each, open_database
from tests.support.processes import free_port
from tests.support.servers import fresh_database
from tests.support.waiting import eventually


async def applied_migrations(url):
    async with open_database(url) as database:
        rows = await database.fetch("SELECT migration_id FROM _pogo_migration ORDER BY applied")
    return [row["migration_id"] for row in rows]


async def record_migration(database, name):
    await database.execute("INSERT INTO _pogo_migration VALUES ('x', $1, now(), 'public')", name)


async def test_processes_that_start_together_apply_each_migration_once_in_order(servers):
    with fresh_database(servers, "template0") as url:
        results = await asyncio.gather(*(applied_migrations(url) for _ in range(4)))
    assert results == [sorted(path.stem for path in MIGRATIONS.iterdir())] * 4


async def test_an_old_build_may_use_a_database_that_a_newer_one_added_to(database, database_url):
    await record_migration(database, "9000_future")
    assert "9000_future" in await applied_migrations(database_url)


async def test_a_breaking_migration_of_a_newer_build_is_refused(database, database_url):
    await record_migration(database, "9000_future_breaking")
    with pytest.raises(ConfigError, match=r"newer Dragoman \(9000_future_breaking\)"):
        await applied_migrations(database_url)


async def test_json_columns_hold_python_values(database):
    value = {"text": ["größe", 1, None]}
    assert await database.fetchval("SELECT $1::jsonb", value) == value


@pytest.mark.parametrize(
    ("url", "kind", "cause"),
    [
        ("postgresql://me:hunter2@127.0.0.1:{closed}/app", UnavailableError, "cannot reach"),
        ("postgresql://127.0.0.1:{closed}/app?password=hunter2", UnavailableError, "cannot reach"),
        ("postgresql://dragoman:hunter2@{server}/postgres", ConfigError, "authentication failed"),
        ("postgresql://me:hunter2/more@{server}/app", ConfigError, "percent-encoded"),
        ("mysql://me:hunter2@{server}/app", ConfigError, "must look like"),
    ],
)
async def test_errors_name_the_cause_and_hide_the_password(servers, url, kind, cause):
    server = servers.postgres_url.partition("@")[2].partition("/")[0]
    with pytest.raises(kind, match=cause) as raised:
        await applied_migrations(url.format(closed=free_port(), server=server))
    assert "hunter2" not in str(raised.value)


async def test_an_outage_leaves_the_pool_quiet_and_usable(database, servers, caplog):
    name = await database.fetchval("SELECT current_database()")
    admin = await asyncpg.connect(servers.postgres_url)
    await admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    await admin.execute(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1", name
    )
    await eventually(lambda: not database.get_size())
    with pytest.raises(asyncpg.PostgresError):
        await database.fetchval("SELECT 1")
    await admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    await admin.close()
    assert await database.fetchval("SELECT 1") == 1
    assert caplog.text == ""


async def test_a_statement_for_no_rows_leaves_no_transaction_open(database):
    async with database.acquire() as connection:
        await execute_each(connection, "DELETE FROM projects WHERE id = $1", [])
        assert not await connection.fetch(
            "SELECT FROM pg_locks WHERE pid = pg_backend_pid() AND mode = 'RowExclusiveLock'"
        )

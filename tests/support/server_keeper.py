"""Runs the servers of one pytest process, until that process ends in whatever way."""

import asyncio
import json
import sys
from pathlib import Path

import asyncpg

from dragoman.service.store.database import open_database
from tests.support.programs import CACHE
from worker.embedded.postgres import PostgresServer
from worker.embedded.sharing import shared
from worker.embedded.temporal import DYNAMIC_CONFIG, TemporalServer

TEMPLATE = "migrated"

QUICK_TO_NOTICE = {
    "system.namespaceCacheRefreshInterval": "200ms",
    "matching.wv.VersionDrainageStatusVisibilityGracePeriod": "3s",
    "matching.wv.VersionDrainageStatusRefreshInterval": "3s",
}


def with_database(url, name):
    return url.replace("/postgres?", f"/{name}?")


async def make_template(url):
    admin = await asyncpg.connect(url)
    await admin.execute("ALTER SYSTEM SET fsync = off")
    await admin.execute("SELECT pg_reload_conf()")
    await admin.execute(f"CREATE DATABASE {TEMPLATE}")
    await admin.close()
    async with open_database(with_database(url, TEMPLATE)):
        pass


async def keep(home):
    postgres = PostgresServer(home, CACHE)
    temporal = TemporalServer(home, CACHE, {**DYNAMIC_CONFIG, **QUICK_TO_NOTICE})
    async with shared(temporal) as temporal_ports, shared(postgres) as postgres_ports:
        await make_template(postgres.url(postgres_ports))
        addresses = {
            "postgres_url": postgres.url(postgres_ports),
            "temporal_address": temporal.address(temporal_ports),
            "temporal_ui_url": temporal.web_ui_url(temporal_ports),
        }
        print(json.dumps(addresses), flush=True)
        await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(keep(Path(sys.argv[1])))

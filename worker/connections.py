"""Connects a command to its servers, whether they are the operator's or embedded."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from temporalio.envconfig import ClientConnectConfig

from activities.context import Context
from activities.temporal import connect_temporal, external_temporal
from dragoman.service.store.database import open_database
from dragoman.settings import Settings
from worker.embedded.servers import embedded_servers
from worker.versioning import build_id


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Context]:
    async with embedded_servers(settings) as actual:
        assert actual.database_url and actual.temporal_address
        # TLS and API key settings are meant for another server than the embedded one.
        config = (
            external_temporal(settings)
            if settings.temporal_address
            else ClientConnectConfig(target_host=actual.temporal_address)
        )
        async with open_database(actual.database_url.get_secret_value()) as database:
            temporal = await connect_temporal(config, database)
            yield Context(actual, database, temporal, build_id(settings))

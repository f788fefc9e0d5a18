"""Connects a command to its servers, whether they are the operator's or embedded."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from temporalio.envconfig import ClientConnectConfig

from activities.context import Context
from activities.temporal import connect_temporal, external_temporal, sealing_client
from dragoman.service.store.database import open_database
from dragoman.service.store.sealing import payload_key
from dragoman.settings import Settings
from worker.embedded.disk import watching_disk
from worker.embedded.servers import embedded_servers
from worker.versioning import build_id


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Context]:
    async with _connect_unsealed(settings) as context:
        # The embedded database is as private as a key file beside it would be, and is shared by
        # commands that do not all have the secret key.
        encrypt = bool(settings.database_url and settings.secret_key)
        key = await payload_key(context.database, settings.with_stored_key(), encrypt=encrypt)
        temporal = await sealing_client(
            context.temporal, context.database, key, is_on=settings.seal_payloads
        )
        yield replace(context, temporal=temporal)


async def prepare_servers(settings: Settings) -> None:
    """Migrates the database and sets up the namespace, which takes no key."""
    async with _connect_unsealed(settings):
        pass


@asynccontextmanager
async def _connect_unsealed(settings: Settings) -> AsyncIterator[Context]:
    async with embedded_servers(settings) as actual, watching_disk(settings):
        assert actual.database_url and actual.temporal_address
        # TLS and API key settings are meant for another server than the embedded one.
        config = (
            external_temporal(settings)
            if settings.temporal_address
            else ClientConnectConfig(target_host=actual.temporal_address)
        )
        async with open_database(actual.database_url.get_secret_value()) as database:
            yield Context(actual, database, await connect_temporal(config), build_id(settings))

"""Connects a command to its servers, whether they are the operator's or embedded."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from temporalio.client import Client
from temporalio.envconfig import ClientConnectConfig

from activities.context import Context
from activities.temporal import connect_temporal, external_temporal, sealing_client
from dragoman.model.failures import UnavailableError
from dragoman.service.store.database import open_database
from dragoman.service.store.sealing import payload_key
from dragoman.settings import Settings
from worker.embedded.disk import watching_disk
from worker.embedded.servers import embedded_servers
from worker.versioning import build_id

_HEALTH_TIMEOUT = 30.0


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
        async with open_database(actual.database_url.get_secret_value()) as database:
            if settings.temporal_address:
                temporal = await connect_temporal(external_temporal(settings))
            else:
                temporal = await _connect_embedded(actual.temporal_address)
            yield Context(actual, database, temporal, build_id(settings))


async def _connect_embedded(address: str) -> Client:
    """It listens a moment before it serves. TLS and API key settings are not meant for it."""
    deadline = time.monotonic() + _HEALTH_TIMEOUT
    while True:
        try:
            return await connect_temporal(ClientConnectConfig(target_host=address))
        except UnavailableError:
            if time.monotonic() > deadline:
                raise
        await asyncio.sleep(0.05)

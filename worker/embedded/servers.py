"""Runs whichever of the two servers the settings do not name."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from pydantic import SecretStr

from dragoman.model.failures import UnavailableError
from dragoman.settings import Settings
from worker.embedded.disk import is_full, no_space
from worker.embedded.postgres import PostgresServer
from worker.embedded.sharing import shared
from worker.embedded.temporal import NAMESPACE, TemporalServer


@asynccontextmanager
async def embedded_servers(settings: Settings) -> AsyncIterator[Settings]:
    """Yields the settings with the addresses filled in."""
    async with AsyncExitStack() as stack:
        try:
            async with asyncio.TaskGroup() as starting:
                postgres = starting.create_task(_postgres_settings(stack, settings))
                temporal = starting.create_task(_temporal_settings(stack, settings))
        except ExceptionGroup as errors:
            error = errors.exceptions[0]
            if not isinstance(error, UnavailableError | OSError):
                raise error from None
            if is_full(settings.home):
                raise UnavailableError(f"{no_space(settings.home)} {error}") from error
            raise UnavailableError(
                f"{error}\nTo use existing servers instead, set TEMPORAL_ADDRESS "
                "(host:7233) and DRAGOMAN_DATABASE_URL (postgresql://user:password@host/database)."
            ) from error
        yield settings.model_copy(update=postgres.result() | temporal.result())


async def _postgres_settings(stack: AsyncExitStack, settings: Settings) -> dict[str, object]:
    if settings.database_url:
        return {}
    server = PostgresServer(settings.home, settings.cache)
    ports = await stack.enter_async_context(shared(server))
    return {"database_url": SecretStr(server.url(ports))}


async def _temporal_settings(stack: AsyncExitStack, settings: Settings) -> dict[str, object]:
    if settings.temporal_address:
        return {}
    server = TemporalServer(settings.home, settings.cache)
    ports = await stack.enter_async_context(shared(server))
    return {
        "temporal_address": server.address(ports),
        "temporal_namespace": NAMESPACE,
        "temporal_ui_url": server.web_ui_url(ports),
    }

"""Starts the embedded servers in the background, for a command that will probably need them."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from dragoman.model.failures import DragomanError
from dragoman.settings import Settings
from worker.embedded import postgres, temporal
from worker.embedded.programs import is_fetched
from worker.embedded.servers import embedded_servers


@contextmanager
def servers_ahead(settings: Settings, released: Event) -> Iterator[None]:
    """Nothing is downloaded for a guess, and a fault is left for their real user to report.

    Setting `released` lets the servers stop while the command does the rest of its work.
    """
    packages = postgres.PACKAGE, temporal.PACKAGE
    if not all(is_fetched(settings.cache, package) for package in packages):
        yield
        return

    async def hold() -> None:
        with suppress(DragomanError):
            async with embedded_servers(settings):
                await asyncio.to_thread(released.wait)

    holder = Thread(target=asyncio.run, args=(hold(),), name="embedded servers")
    holder.start()
    try:
        yield
    finally:
        released.set()
        holder.join()

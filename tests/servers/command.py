"""Stands for a command: uses the servers until it is interrupted, and again while it cleans up."""

import asyncio
import json
import signal

from dragoman.settings import load_settings
from worker.connections import connect


async def main():
    async with connect(load_settings()) as context:
        settings = context.settings
        addresses = {
            "postgres": settings.database_url.get_secret_value(),
            "temporal": settings.temporal_address,
            "ui": settings.temporal_ui_url,
        }
        try:
            print("ready", json.dumps(addresses), flush=True)
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            await context.database.execute("SELECT 1")
            await context.temporal.count_workflows()
            print("cleaned up")


if __name__ == "__main__":
    # A shell has its background jobs ignore Ctrl-C, and the tests may run as one.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    asyncio.run(main())

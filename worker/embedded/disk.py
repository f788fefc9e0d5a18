"""Names a full disk, which the embedded servers show only by failing to answer."""

import asyncio
import logging
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from dragoman.settings import Settings

# PostgreSQL writes its log in files of this size, so it stops with less.
LEAST_FREE = 16 * 2**20
WATCH_INTERVAL = 1.0

logger = logging.getLogger(__name__)


def is_full(folder: Path) -> bool:
    with suppress(OSError):
        return shutil.disk_usage(folder).free < LEAST_FREE
    return False


def no_space(home: Path) -> str:
    return f"There is no space left on the disk of DRAGOMAN_HOME ({home})."


async def until_full_for(settings: Settings, seconds: float) -> None:
    """Returns once the embedded servers have had no space for that long."""
    full_for = 0.0
    while not full_for > seconds:
        await asyncio.sleep(WATCH_INTERVAL)
        is_stuck = settings.has_embedded_server and is_full(settings.home)
        full_for = full_for + WATCH_INTERVAL if is_stuck else 0.0


@asynccontextmanager
async def watching_disk(settings: Settings) -> AsyncIterator[None]:
    watch = asyncio.create_task(_report_changes(settings))
    try:
        yield
    finally:
        watch.cancel()


async def _report_changes(settings: Settings) -> None:
    while True:
        await until_full_for(settings, 0)
        logger.error("%s Work goes on once you free some.", no_space(settings.home))
        while is_full(settings.home):  # noqa: ASYNC110
            await asyncio.sleep(WATCH_INTERVAL)
        logger.warning("The disk of DRAGOMAN_HOME has space again.")

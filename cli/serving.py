"""Runs the parts of the service in this process, until a signal stops them."""

import asyncio
import math
import os
import secrets
import signal
from contextlib import suppress
from dataclasses import replace
from tempfile import NamedTemporaryFile

from pydantic import SecretStr

from activities.context import Context
from cli.allocator import return_freed_memory
from cli.local_service import LocalService, advertised
from cli.output import stderr
from dragoman.model.failures import ConfigError, DragomanError
from dragoman.service.store.tokens import create_first_token
from dragoman.settings import Settings, load_settings
from worker.process import Work, first_error, run_connected, start_logging
from worker.service import run_workers


def serve_everything(host: str, port: int) -> None:
    from api.server import listen, local_url, run_api

    settings = with_secret_key(load_settings(), is_alone=True)
    if settings.share_credentials is None:
        settings = settings.model_copy(update={"share_credentials": True})

    async def work(context: Context, stop: asyncio.Event) -> None:
        url, token = local_url(listener), None
        await _introduce(context, url)
        if settings.admin_token is None:
            token = secrets.token_urlsafe(32)
            with_token = context.settings.model_copy(update={"admin_token": SecretStr(token)})
            context = replace(context, settings=with_token)
        with advertised(settings.home, LocalService(url, token)):
            async with asyncio.TaskGroup() as parts:
                parts.create_task(run_workers(context, stop))
                parts.create_task(run_api(context, listener, stop))

    with listen(host, port) as listener:
        run_service(settings, work)


def serve_api(host: str, port: int) -> None:
    # Imported late, since it would nearly double the time that a worker or a runner takes to start.
    from api.server import listen, local_url, run_api

    async def work(context: Context, stop: asyncio.Event) -> None:
        await _introduce(context, local_url(listener))
        await run_api(context, listener, stop)

    with listen(host, port) as listener:
        run_service(with_secret_key(load_settings()), work)


def serve_worker() -> None:
    async def work(context: Context, stop: asyncio.Event) -> None:
        stderr.print(f"Dragoman is working, as engine {context.build_id}")
        await run_workers(context, stop)

    run_service(with_secret_key(load_settings()), work, wait_for_servers=math.inf)


def run_service(settings: Settings, work: Work, *, wait_for_servers: float = 0.0) -> None:
    """SIGTERM or Ctrl-C sets the event. A second one stops without waiting."""
    start_logging()
    return_freed_memory()

    async def main() -> None:
        stop = asyncio.Event()
        task = asyncio.current_task()
        assert task

        def ask_to_stop() -> None:
            if stop.is_set():
                task.cancel()
            else:
                stderr.print("Stopping once the work in hand is done. Ask again to stop at once.")
            stop.set()

        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, ask_to_stop)
        await run_connected(settings, work, stop, wait_for_servers)

    try:
        with suppress(asyncio.CancelledError):
            asyncio.run(main())
    except* DragomanError as group:
        raise first_error(group) from None


def with_secret_key(settings: Settings, *, is_alone: bool = False) -> Settings:
    """Makes a key, and keeps it in DRAGOMAN_HOME, if no other machine can be in need of it."""
    if settings.secret_key:
        return settings
    path = settings.secret_key_file
    if not path.exists():
        if settings.database_url and not is_alone:
            raise ConfigError(
                "set DRAGOMAN_SECRET_KEY to the same random text for every API and worker process: "
                "`openssl rand -base64 32` makes one"
            )
        settings.home.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile("w", dir=settings.home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(32))
            draft.flush()
            os.fsync(draft.fileno())
            # Unlike a rename, this cannot replace the key of a process that started alongside.
            os.link(draft.name, path)
    return settings.with_stored_key()


async def _introduce(context: Context, url: str) -> None:
    if context.settings.admin_token is None and (
        token := await create_first_token(context.database)
    ):
        stderr.print(f"Administrator token, shown only this once: {token}")
    stderr.print(f"Dragoman is listening on {url}")
    if context.settings.temporal_ui_url:
        stderr.print(f"Temporal's Web UI is on {context.settings.temporal_ui_url}")

"""Serves the web application until told to stop."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from activities.context import Context
from api.app import create_app
from api.hosts import RefuseOtherHosts, names_to_answer
from dragoman.model.failures import ConfigError

SHUTDOWN_GRACE = 5


class _HttpServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        # The process has other parts to stop too, so it handles signals itself.
        yield


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise ConfigError(f"cannot listen on {host}:{port}: {error.strerror}") from error
    # Connections inherit this. Without it, a response in two writes waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


async def run_api(context: Context, listener: socket.socket, stop: asyncio.Event) -> None:
    """Once `stop` is set, the requests in flight are finished."""
    app = create_app(context)
    address, port, *_ = listener.getsockname()
    names = names_to_answer(context.settings.allowed_hosts, address)
    if names is not None:
        app.add_middleware(RefuseOtherHosts, names, port)
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=SHUTDOWN_GRACE,
    )
    server = _HttpServer(config)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(server.serve([listener]))
        await stop.wait()
        server.should_exit = True

"""One server for all the commands that use a home folder: the last one out stops it.

Three locks in the server's folder say all there is to know:

- `running.lock` is inherited by the server's processes, so it is held exactly while they live.
- `users.lock` is shared by the commands that use the server.
- `control.lock` is held by whoever looks at the other two, or starts or stops the server.
"""

import asyncio
import fcntl
import logging
import os
import random
import signal
import socket
import subprocess
import threading
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Protocol

from dragoman.model.failures import UnavailableError
from worker.embedded.disk import is_full
from worker.embedded.locks import POLL_INTERVAL, is_held, lock_file, locked

HOST = "127.0.0.1"
# Below the range of outgoing connections, which could take the port of a server that restarts.
PORTS = range(20000, 32000)
START_ATTEMPTS = 3
START_TIMEOUT = 120.0
STOP_TIMEOUT = 20.0
WATCH_INTERVAL = 0.5
# A server sees none of the command's settings or secrets. On macOS, PostgreSQL needs a locale.
ENVIRONMENT = {
    "PATH": "/usr/bin:/bin",
    "LC_ALL": "C",
    "TEMPORAL_VERSION_CHECK_DISABLED": "1",
    # Temporal's heap is small, and would be collected many times a second.
    "GOGC": "300",
}

logger = logging.getLogger(__name__)


class Server(Protocol):
    name: str
    folder: Path
    port_count: int
    stop_signal: signal.Signals

    async def prepare(self, ports: Sequence[int]) -> list[str]:
        """Gets the folder ready while the server is down, and returns its command."""

    async def answers(self, ports: Sequence[int]) -> bool: ...


@asynccontextmanager
async def shared(server: Server) -> AsyncIterator[list[int]]:
    """Keeps the server running, on the ports that it yields."""
    server.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    control, users = server.folder / "control.lock", server.folder / "users.lock"
    with lock_file(users) as use:
        try:
            async with locked(control):
                may_move = not is_held(users)
                fcntl.flock(use, fcntl.LOCK_SH)
                ports = await _ensure_running(server, may_move=may_move)
            watch = asyncio.create_task(_restart_when_dead(server))
            try:
                yield ports
            finally:
                watch.cancel()
        finally:
            async with locked(control):
                fcntl.flock(use, fcntl.LOCK_UN)
                if not is_held(users):
                    await _stop(server)


async def _restart_when_dead(server: Server) -> None:
    while True:
        await asyncio.sleep(WATCH_INTERVAL)
        try:
            async with locked(server.folder / "control.lock"):
                if not _is_running(server) and not is_full(server.folder):
                    logger.warning("%s stopped unexpectedly; starting it again.", server.name)
                    await _ensure_running(server, may_move=False)
        except (UnavailableError, OSError) as error:
            logger.error("%s", error)


async def _ensure_running(server: Server, *, may_move: bool) -> list[int]:
    ports = _recorded_ports(server)
    if _is_running(server) and await _becomes_ready(server, ports):
        return ports
    for _ in range(START_ATTEMPTS):
        await _stop(server)
        if not ports or (may_move and not all(map(_is_free, ports))):
            ports = _choose_ports(server)
        _spawn(server, await server.prepare(ports))
        if await _becomes_ready(server, ports):
            return ports
    log = server.folder / "server.log"
    last_lines = " ".join(log.read_text(errors="replace").splitlines()[-3:])
    raise UnavailableError(f"{server.name} did not start: {last_lines} (see {log})")


def _is_running(server: Server) -> bool:
    return is_held(server.folder / "running.lock")


async def _becomes_ready(server: Server, ports: Sequence[int]) -> bool:
    deadline = time.monotonic() + START_TIMEOUT
    while ports and _is_running(server) and time.monotonic() < deadline:
        if await server.answers(ports):
            return True
        await asyncio.sleep(POLL_INTERVAL)
    return False


def _spawn(server: Server, command: list[str]) -> None:
    running = server.folder / "running.lock"
    with running.open("w") as lock, (server.folder / "server.log").open("w") as log:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = subprocess.Popen(
            # The server records its own process ID, in case this command is killed right now.
            ["/bin/sh", "-c", 'echo $$ > "$0" && exec "$@"', running, *command],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[lock.fileno()],
            cwd="/",
            env=ENVIRONMENT,
            # Out of reach of Ctrl-C: an interrupted command needs the server to clean up.
            start_new_session=True,
        )
    threading.Thread(target=process.wait, daemon=True).start()


async def _stop(server: Server) -> None:
    for how in (server.stop_signal, signal.SIGKILL):
        deadline = time.monotonic() + STOP_TIMEOUT
        sent = False
        while _is_running(server) and time.monotonic() < deadline:
            if not sent and (pid := (server.folder / "running.lock").read_text().strip()):
                with suppress(ProcessLookupError):
                    os.kill(int(pid), how)
                sent = True
            await asyncio.sleep(POLL_INTERVAL)
    if _is_running(server):
        raise UnavailableError(f"{server.name} in {server.folder} does not stop")


def _recorded_ports(server: Server) -> list[int]:
    try:
        return [int(port) for port in (server.folder / "ports").read_text().split()]
    except FileNotFoundError:
        return []


def _choose_ports(server: Server) -> list[int]:
    free = filter(_is_free, random.SystemRandom().sample(PORTS, 200))
    ports = [next(free) for _ in range(server.port_count)]
    (server.folder / "ports").write_text(" ".join(map(str, ports)))
    return ports


def _is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True

"""Temporal's single-process server, with its state in SQLite and its Web UI on."""

import asyncio
import json
import signal
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path

from worker.embedded.programs import fetch_package
from worker.embedded.sharing import HOST

PACKAGE = "temporalio-cli=1.7"
NAMESPACE = "default"
_LOADER = Path("/lib64/ld-linux-x86-64.so.2")

DYNAMIC_CONFIG: Mapping[str, object] = {
    "frontend.enableServerVersionCheck": False,
    # Priorities and fairness between projects are exact only with these three.
    "matching.enableFairness": True,
    "matching.numTaskqueueReadPartitions": 1,
    "matching.numTaskqueueWritePartitions": 1,
    # Otherwise the shortest timer takes a second.
    "history.timerProcessorMaxTimeShift": "10ms",
    # Otherwise its one shard hands out tasks 20 times a second, and each step waits for that twice.
    "history.transferProcessorMaxPollRPS": 1000,
    # A session lets its requests run out before each continue-as-new. By default, Temporal would
    # suggest one after every hundred requests or so.
    "limit.historySize.suggestContinueAsNew": 16 * 2**20,
    "limit.historySize.warn": 24 * 2**20,
    "limit.historyCount.suggestContinueAsNew": 8192,
}


class TemporalServer:
    name = "Temporal"
    port_count = 2
    # It loses nothing this way, and a graceful stop would add to the time of every command.
    stop_signal = signal.SIGKILL

    def __init__(
        self, home: Path, cache: Path, dynamic_config: Mapping[str, object] = DYNAMIC_CONFIG
    ) -> None:
        self.folder = home / "temporal"
        self._cache = cache
        self._dynamic_config = dynamic_config

    async def prepare(self, ports: Sequence[int]) -> list[str]:
        programs = await fetch_package(self._cache, PACKAGE)
        return [
            *_loader(),
            str(programs / "temporal"),
            "server",
            "start-dev",
            "--disable-config-file",
            "--disable-config-env",
            "--env-file=/dev/null",
            f"--ip={HOST}",
            f"--port={ports[0]}",
            f"--ui-port={ports[1]}",
            f"--db-filename={self.folder / 'temporal.db'}",
            "--sqlite-pragma=journal_mode=WAL",
            "--sqlite-pragma=synchronous=FULL",
            *(
                f"--dynamic-config-value={key}={json.dumps(value)}"
                for key, value in self._dynamic_config.items()
            ),
        ]

    async def answers(self, ports: Sequence[int]) -> bool:
        try:
            _, connection = await asyncio.open_connection(HOST, ports[0])
        except OSError:
            return False
        connection.close()
        return True

    def address(self, ports: Sequence[int]) -> str:
        return f"{HOST}:{ports[0]}"

    def web_ui_url(self, ports: Sequence[int]) -> str:
        return f"http://{HOST}:{ports[1]}"


def _loader() -> list[str]:
    """Before its own workers start, the server hashes the running executable: all 600 MB of it.

    Started through the system's loader, it hashes that instead. The hash only labels those workers.
    """
    is_usable = sysconfig.get_platform() == "linux-x86_64" and _LOADER.exists()
    return [str(_LOADER)] if is_usable else []

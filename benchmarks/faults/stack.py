"""A whole installation on loopback, whose processes come back after they are killed."""

import json
import logging
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from tests.support.gitea import Gitea, run_gitea
from tests.support.object_store import ObjectStore, run_object_store
from tests.support.processes import DRAGOMAN, Background, free_port
from tests.support.programs import CACHE
from tests.support.service import Service
from tests.support.waiting import run_blocking, wait_until
from worker.embedded.postgres import PostgresServer
from worker.embedded.temporal import TemporalServer

ADMIN_TOKEN = "admin-token-of-the-fault-run-0123456789"
SECRET_KEY = "secret-key-of-the-fault-run-0123456789"

logger = logging.getLogger(__name__)


class Program:
    """Started again whenever it ends, as a container is. Each start has a log of its own."""

    def __init__(self, name, folder, command, is_up, env=None):
        self.name = name
        self.starts = []
        self.kills = []
        self._folder, self._command, self._is_up, self._env = folder, command, is_up, env
        self._downtime = 0.0
        self._is_over = threading.Event()
        self._keeper = threading.Thread(target=self._keep_running)

    def __enter__(self):
        self._start()
        self._keeper.start()
        return self

    def __exit__(self, *_):
        self._is_over.set()
        self._keeper.join()
        self.starts[-1].signal_group(signal.SIGKILL)
        self.starts[-1].wait()

    def wait_until_up(self):
        wait_until(lambda: self.starts[-1].poll() is None and self._is_up(self.starts[-1]))

    def kill(self, downtime):
        process, self._downtime = self.starts[-1], downtime
        self.kills.append(datetime.now(UTC))
        process.signal_group(signal.SIGKILL)
        process.wait()
        logger.info("Killed %s", process.log.stem)

    def crashes(self):
        """The logs of the starts that came up and then ended by themselves."""
        ended = [each for each in self.starts if each.poll() not in (None, -signal.SIGKILL)]
        return [each.log for each in ended if self._is_up(each)]

    def _start(self):
        log = self._folder / f"{self.name}-{len(self.starts) + 1}.log"
        self.starts.append(Background(self._command(), log, self._env, cwd="/"))
        self.started_at = time.time()
        logger.info("Started %s", log.stem)

    def _keep_running(self):
        while not self._is_over.wait(0.1):
            if self.starts[-1].poll() is not None and not self._is_over.wait(self._downtime):
                self._downtime = 0.5
                self._start()


@dataclass(frozen=True)
class Stack:
    postgres: Program
    temporal: Program
    api: Program
    workers: list[Program]
    gitea: Gitea
    store: ObjectStore
    service: Service
    temporal_address: str
    folder: Path

    def wait_until_up(self):
        for program in (self.postgres, self.temporal, self.api, *self.workers):
            program.wait_until_up()
        wait_until(self.service.is_ready)

    def folder_of(self, repository):
        """Where Gitea keeps it."""
        [bare] = (self.folder / "gitea").glob(f"*/*/{repository.name}.git")
        return bare


@contextmanager
def run_stack(folder, timing):
    for name in ("logs", "gitea", "store"):
        (folder / name).mkdir()
    logs, port = folder / "logs", free_port()
    with ExitStack() as running, ThreadPoolExecutor() as threads:
        starting_gitea = threads.submit(running.enter_context, run_gitea(folder / "gitea"))
        store = threads.submit(running.enter_context, run_object_store(folder / "store"))
        postgres, temporal, address, database_url = _start_servers(running, folder, logs)
        store = store.result()
        starting_store = threads.submit(store.start)
        env = store.environment | {
            "DRAGOMAN_DATABASE_URL": database_url,
            "TEMPORAL_ADDRESS": address,
            "DRAGOMAN_ADMIN_TOKEN": ADMIN_TOKEN,
            "DRAGOMAN_SECRET_KEY": SECRET_KEY,
            "DRAGOMAN_TIMING": json.dumps(timing),
        }

        def dragoman(name, *arguments):
            own = {"DRAGOMAN_HOME": folder / name, "DRAGOMAN_CACHE": folder / name / "cache"}
            command = [DRAGOMAN, *arguments]
            return running.enter_context(Program(name, logs, lambda: command, _greets, env | own))

        api = dragoman("api", "api", "--port", port)
        workers = [dragoman(name, "worker") for name in ("worker-a", "worker-b")]
        service = Service(f"http://127.0.0.1:{port}", ADMIN_TOKEN, folder)
        running.enter_context(service.http)
        starting_store.result()
        gitea = starting_gitea.result()
        stack = Stack(postgres, temporal, api, workers, gitea, store, service, address, folder)
        stack.wait_until_up()
        yield stack


def _start_servers(running, folder, logs):
    """The embedded servers' own commands, but with nobody else to restart them."""

    def start(server):
        server.folder.mkdir()
        ports = [free_port() for _ in range(server.port_count)]
        program = Program(
            server.name,
            logs,
            lambda: run_blocking(server.prepare(ports)),
            lambda _: run_blocking(server.answers(ports)),
            # Temporal then collects less garbage, and has no idle thread that spins.
            {"GOGC": 400, "GOMAXPROCS": 1},
        )
        return running.enter_context(program), ports

    database, engine = PostgresServer(folder, CACHE), TemporalServer(folder, CACHE)
    temporal, temporal_ports = start(engine)
    postgres, postgres_ports = start(database)
    temporal.wait_until_up()
    postgres.wait_until_up()
    return postgres, temporal, engine.address(temporal_ports), database.url(postgres_ports)


def _greets(process):
    return "Dragoman is " in process.output()

"""A PostgreSQL server that only this machine can reach, and only with a generated password."""

import asyncio
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import asyncpg

from dragoman.model.failures import UnavailableError
from worker.embedded.programs import fetch_package
from worker.embedded.sharing import ENVIRONMENT, HOST

PACKAGE = "postgresql=18"
USER = "dragoman"
NOBODY = 65534

# PostgreSQL refuses to run as root, and an ordinary user cannot pass through root's home to the
# programs and the data. So it runs as `nobody`, keeping the one capability that lets it pass.
_AS_NOBODY = [
    "setpriv",
    f"--reuid={NOBODY}",
    f"--regid={NOBODY}",
    "--clear-groups",
    "--inh-caps=+dac_override",
    "--ambient-caps=+dac_override",
    "--securebits=+no_setuid_fixup",
]


class PostgresServer:
    name = "PostgreSQL"
    port_count = 1
    stop_signal = signal.SIGINT

    def __init__(self, home: Path, cache: Path) -> None:
        self.folder = home / "postgres"
        self._cache = cache
        self._data = self.folder / "data"
        self._password = self.folder / "password"

    async def prepare(self, ports: Sequence[int]) -> list[str]:
        programs = await fetch_package(self._cache, PACKAGE)
        if not self._data.exists():
            await asyncio.to_thread(self._create_data, programs)
        # No server is running, whatever process has that ID by now.
        (self._data / "postmaster.pid").unlink(missing_ok=True)
        return _unprivileged(
            str(programs / "postgres"),
            f"-D{self._data}",
            f"--listen_addresses={HOST}",
            f"--port={ports[0]}",
            "--unix_socket_directories=",
        )

    async def answers(self, ports: Sequence[int]) -> bool:
        try:
            connection = await asyncpg.connect(self.url(ports))
        except (OSError, asyncpg.CannotConnectNowError, asyncpg.PostgresConnectionError):
            return False
        await connection.close()
        return True

    def url(self, ports: Sequence[int]) -> str:
        password = self._password.read_text()
        return f"postgresql://{USER}:{password}@{HOST}:{ports[0]}/postgres?sslmode=disable"

    def _create_data(self, programs: Path) -> None:
        """Built under another name, so that an interruption leaves no half-made database."""
        for abandoned in self.folder.glob("new-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        draft = Path(tempfile.mkdtemp(prefix="new-", dir=self.folder))
        if os.geteuid() == 0:
            os.chown(draft, NOBODY, NOBODY)
        self._password.write_text(secrets.token_hex(32))
        command = _unprivileged(
            str(programs / "initdb"),
            f"--pgdata={draft}",
            f"--username={USER}",
            f"--pwfile={self._password}",
            "--auth=scram-sha-256",
            # Stretching adds nothing to a random password, and slows every connection.
            "--set=scram_iterations=1",
            "--set=max_connections=300",
            "--encoding=UTF8",
            "--locale=C",
            "--locale-provider=builtin",
            "--builtin-locale=C.UTF-8",
            "--no-sync",
        )
        environment = ENVIRONMENT | {"TZ": "UTC"}
        done = subprocess.run(command, capture_output=True, cwd="/", env=environment)
        if done.returncode != 0:
            cause = done.stderr.decode(errors="replace").strip()
            raise UnavailableError(f"cannot create a PostgreSQL database: {cause}")
        draft.rename(self._data)


def _unprivileged(*command: str) -> list[str]:
    if os.geteuid() != 0:
        return list(command)
    if not shutil.which(_AS_NOBODY[0], path=ENVIRONMENT["PATH"]):
        raise UnavailableError(
            "PostgreSQL does not run as root, and there is no `setpriv` to start it as another "
            "user. Run Dragoman without sudo, or install util-linux."
        )
    return [*_AS_NOBODY, *command]

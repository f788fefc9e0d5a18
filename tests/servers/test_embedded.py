import asyncio
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Event
from types import SimpleNamespace
from urllib.parse import urlsplit

import asyncpg
import httpx
import pytest
from temporalio import workflow

from activities.guard import OUTAGES
from dragoman.model.failures import ConfigError, UnavailableError
from dragoman.settings import Settings
from tests.support.processes import background, is_listening
from tests.support.programs import CACHE, program
from tests.support.waiting import eventually, wait_until
from worker import connections
from worker.connections import connect
from worker.embedded import disk, sharing
from worker.embedded.ahead import servers_ahead
from worker.embedded.locks import is_held
from worker.embedded.programs import fetch_package
from worker.versioning import start_pinned, versioned_worker

pytestmark = pytest.mark.slow

SERVERS = ("postgres", "temporal")
# It may read whatever root can, since Python itself may be installed in root's home.
AS_ANOTHER_USER = [
    *("setpriv", "--reuid=1", "--regid=1", "--clear-groups"),
    *("--inh-caps=+dac_override", "--ambient-caps=+dac_override", "--securebits=+no_setuid_fixup"),
]


@pytest.fixture
def home(tmp_path):
    for name in SERVERS:
        program(name)
    home = tmp_path / "private home"
    home.mkdir(mode=0o700)
    yield home
    left = [lock for lock in home.rglob("running.lock") if is_held(lock)]
    for lock in left:
        os.kill(int(lock.read_text()), signal.SIGKILL)
    assert left == []


@contextmanager
def command(home, name="command", prefix=()):
    script = [*prefix, sys.executable, "-P", Path(__file__).with_name("command.py")]
    log = home.with_name(f"{name}.log")
    with background(script, log=log, env={"DRAGOMAN_HOME": home}, stop=signal.SIGINT) as process:
        yield process


def addresses(process):
    return json.loads(process.wait_until(lambda: re.search("ready (.*)\n", process.output()))[1])


def ports(process):
    return [urlsplit("//" + url.split("//")[-1]).port for url in addresses(process).values()]


def pids(home):
    return [int((home / name / "running.lock").read_text()) for name in SERVERS]


def interrupt(process):
    process.signal_group(signal.SIGINT)
    assert process.wait(90) == 0
    assert process.output().endswith("cleaned up\n")


def embedded(home, **others):
    return Settings(
        **{"home": home, "cache": CACHE, "database_url": None, "temporal_address": None} | others
    )


def test_commands_started_together_share_servers_until_the_last_is_interrupted(home):
    with command(home, "first") as first, command(home, "second") as second:
        assert addresses(first) == addresses(second)
        interrupt(first)
        assert all(map(is_listening, ports(second)))
        interrupt(second)
        assert not any(map(is_listening, ports(second)))


def test_servers_left_by_a_killed_command_are_adopted(home):
    with command(home, "killed") as killed:
        addresses(killed)
        left = pids(home)
        killed.kill()
    with command(home, "next") as following:
        assert addresses(following) == addresses(killed)
        assert pids(home) == left
    assert not any(map(is_listening, ports(following)))


def test_servers_that_are_started_ahead_are_stopped_even_if_nobody_uses_them(home):
    locks = [home / name / "running.lock" for name in SERVERS]
    with servers_ahead(embedded(home), Event()):
        wait_until(lambda: all(lock.exists() and lock.read_text() for lock in locks))
    assert not any(map(is_held, locks))


def test_no_server_is_downloaded_ahead(home):
    with servers_ahead(embedded(home, cache=home / "cache"), Event()):
        pass
    assert list(home.iterdir()) == []


async def test_after_a_power_cut_reused_process_ids_and_ports_are_left_alone(home):
    with command(home) as killed:
        taken = ports(killed)
        for pid in [killed.pid, *pids(home)]:
            os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not any(is_held(home / name / "running.lock") for name in SERVERS))
    with ExitStack() as stack:
        bystander = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        for name in (
            "postgres/running.lock",
            "temporal/running.lock",
            "postgres/data/postmaster.pid",
        ):
            (home / name).write_text(f"{bystander.pid}\n")
        for port in taken:
            stack.enter_context(socket.create_server(("127.0.0.1", port)))
        async with connect(embedded(home)) as context:
            assert await context.database.fetchval("SHOW port") != str(taken[0])
            assert (await context.temporal.count_workflows()).count == 0
        assert bystander.poll() is None


@workflow.defn(sandboxed=False)
class EchoWhenTold:
    told = False

    @workflow.run
    async def run(self, text: str) -> str:
        await workflow.wait_condition(lambda: self.told)
        return text

    @workflow.signal
    def tell(self) -> None:
        self.told = True


async def test_work_goes_on_after_both_servers_are_killed(home):
    text = "too large for a history " * 2000
    async with connect(embedded(home)) as context, versioned_worker(context, "q", [EchoWhenTold]):
        handle = await start_pinned(
            context,
            lambda pin: context.temporal.start_workflow(
                EchoWhenTold.run, text, id="echo", task_queue="q", versioning_override=pin
            ),
        )
        before = await context.database.fetchval("SELECT pg_postmaster_start_time()")
        for pid in pids(home):
            os.kill(pid, signal.SIGKILL)
        (stored,) = await context.temporal.data_converter.encode([text])
        assert stored.ByteSize() < 1000

        async def restarted():
            with suppress(*OUTAGES):
                await handle.describe()
                return await context.database.fetchval("SELECT pg_postmaster_start_time()") > before

        await eventually(restarted)
        await handle.signal(EchoWhenTold.tell)
        assert await handle.result() == text


async def test_servers_are_local_and_private_in_a_home_with_a_very_long_path(home):
    deep = home.joinpath(*["a long name for a folder"] * 12)
    async with connect(embedded(deep)) as context:
        assert await context.database.fetchval("SELECT upper('é')") == "É"
        assert await context.database.fetchval("SHOW listen_addresses") == "127.0.0.1"
        url = urlsplit(context.settings.database_url.get_secret_value())
        with pytest.raises(asyncpg.InvalidPasswordError):
            await asyncpg.connect(url.geturl().replace(url.password, "guess"))
        async with httpx.AsyncClient(trust_env=False) as web:
            await eventually(lambda: is_listening(urlsplit(context.settings.temporal_ui_url).port))
            page = await web.get(context.web_ui_link("session/acme/docs/1"))
        assert page.status_code == 200
        assert page.url.raw_path == b"/namespaces/default/workflows/session%2Facme%2Fdocs%2F1"
    assert [(deep / name).stat().st_mode & 0o777 for name in SERVERS] == [0o700, 0o700]


def test_a_user_who_is_not_root_gets_servers_too(home):
    with command(home, prefix=AS_ANOTHER_USER if os.geteuid() == 0 else ()) as process:
        assert all(map(is_listening, ports(process)[:2]))
        assert (home / "postgres/data").stat().st_uid == (os.geteuid() or 1)
        interrupt(process)


@pytest.mark.parametrize(
    ("external", "started"), [("database_url", "temporal"), ("temporal_address", "postgres")]
)
async def test_either_server_may_be_external(home, settings, external, started):
    given = {name: getattr(settings, name) for name in (external, "temporal_namespace")}
    async with connect(embedded(home, **given)) as context:
        assert getattr(context.settings, external) == given[external]
        assert (await context.temporal.count_workflows()).count == 0
    assert [folder.name for folder in home.iterdir()] == [started]


async def test_a_failed_fetch_says_how_to_use_existing_servers(home, monkeypatch):
    async def unreachable(*args, **options):
        raise RuntimeError("no route\nto host")

    monkeypatch.setattr("rattler.solve", unreachable)
    expected = r"(?s)from conda-forge: no route to host.*TEMPORAL_ADDRESS.*DRAGOMAN_DATABASE_URL"
    with pytest.raises(UnavailableError, match=expected):
        async with connect(embedded(home, cache=home / "empty cache")):
            pass


async def test_a_cache_path_too_long_for_the_programs_is_refused(home):
    with pytest.raises(ConfigError, match=r"DRAGOMAN_CACHE .* 220 bytes"):
        async with connect(embedded(home, cache=home / ("x" * 220))):
            pass


async def test_a_server_that_cannot_start_is_reported_with_its_log(home, settings):
    (home / "temporal").mkdir()
    (home / "temporal/temporal.db").write_text("not a database, " * 100)
    with pytest.raises(UnavailableError, match=r"Temporal did not start: .*server\.log"):
        async with connect(embedded(home, database_url=settings.database_url)):
            pass


async def test_a_fetch_that_was_interrupted_is_done_again_and_only_once(tmp_path, capfd):
    half_done = tmp_path / "programs/zlib/half done"
    half_done.mkdir(parents=True)

    folders = await asyncio.gather(*(fetch_package(tmp_path, "zlib") for _ in range(3)))

    assert set(folders) == {tmp_path / "programs/zlib/bin"}
    assert (tmp_path / "programs/zlib/include/zlib.h").exists()
    assert not half_done.exists()
    assert capfd.readouterr() == ("", "Fetching zlib from conda-forge, once.\n")


async def test_a_full_disk_is_named_and_so_is_its_end(home, servers, monkeypatch, caplog):
    usage = SimpleNamespace(free=2**30)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    monkeypatch.setattr(disk, "WATCH_INTERVAL", 0.01)
    settings = embedded(home, temporal_address=servers.temporal_address)
    async with connect(settings):
        usage.free = 4096
        await disk.until_full_for(settings, 0.1)
        assert caplog.text.count(f"no space left on the disk of DRAGOMAN_HOME ({home})") == 1
        usage.free = 2**30
        await eventually(lambda: "has space again" in caplog.text)


async def test_a_server_that_cannot_start_on_a_full_disk_names_it(home, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    (home / "temporal").mkdir()
    (home / "temporal" / "ports").symlink_to("/dev/full")
    monkeypatch.setattr(sharing, "_recorded_ports", lambda server: [])
    with pytest.raises(UnavailableError, match="no space left on the disk of DRAGOMAN_HOME"):
        async with connect(embedded(home, database_url="postgresql://unused")):
            pass


async def test_a_server_that_listens_before_it_serves_is_waited_for(home, monkeypatch):
    refusals, serving = ["Frontend is not healthy yet"] * 2, connections.connect_temporal

    async def starting(config):
        if refusals:
            raise UnavailableError(refusals.pop())
        return await serving(config)

    monkeypatch.setattr(connections, "connect_temporal", starting)
    async with connect(Settings(home=home, cache=CACHE)) as context:
        assert await context.temporal.service_client.check_health()

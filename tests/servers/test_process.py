import asyncio
import socket

import pytest

from dragoman.model.failures import UnavailableError
from tests.support.processes import DRAGOMAN, background, free_port
from tests.support.waiting import eventually
from worker import process
from worker.membership import PULSE_FILE


async def relay(port, address):
    """Makes the server at `address` answer on this port too."""

    async def copy(reader, writer):
        try:
            while data := await reader.read(65536):
                writer.write(data)
        finally:
            writer.close()

    async def serve(reader, writer):
        server_reader, server_writer = await asyncio.open_connection(*address.split(":"))
        both = copy(reader, server_writer), copy(server_reader, writer)
        await asyncio.gather(*both, return_exceptions=True)

    return await asyncio.start_server(serve, "127.0.0.1", port, family=socket.AF_INET)


async def test_a_worker_that_starts_in_an_outage_waits(servers, servers_env, settings, tmp_path):
    port = free_port()
    env = servers_env | {"TEMPORAL_ADDRESS": f"127.0.0.1:{port}"}
    with background([DRAGOMAN, "worker"], log=tmp_path / "worker.log", env=env) as worker:
        worker.wait_until(lambda: "Waiting for a server: cannot connect" in worker.output())
        async with await relay(port, servers.temporal_address):
            await eventually((settings.home / PULSE_FILE).exists)
            worker.kill()
    assert "Traceback" not in worker.output()


async def test_work_begins_again_after_an_outage_but_not_for_ever(settings, monkeypatch):
    monkeypatch.setattr(process, "RECONNECT_INTERVAL", 0)
    outages = [ConnectionResetError(), ExceptionGroup("", [UnavailableError("away")])]

    async def work(context, stop):
        if outages:
            raise outages.pop()

    await process.run_connected(settings, work, asyncio.Event(), wait_for_servers=600)
    assert not outages
    outages.append(UnavailableError("away"))
    with pytest.raises(UnavailableError):
        await process.run_connected(settings, work, asyncio.Event(), wait_for_servers=0)

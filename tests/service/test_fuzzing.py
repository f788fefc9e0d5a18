"""Schemathesis looks for a request that the API answers with a server error."""

import asyncio
import socket

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from schemathesis import GenerationMode

from api.server import listen, local_url, run_api
from dragoman.service.store.projects import create_project
from dragoman.service.store.tokens import Role, create_token

EXAMPLES = 6


@pytest.fixture
async def api(context, monkeypatch):
    """No worker runs and no name resolves, so no generated address is stored or reached."""
    listener, stop = listen("127.0.0.1", 0), asyncio.Event()
    own_address, resolve = listener.getsockname(), socket.getaddrinfo

    def resolve_only_the_api(host, port, *args, **options):
        if (host, port) != own_address:
            raise socket.gaierror(socket.EAI_NONAME, "not resolved in this test")
        return resolve(host, port, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_only_the_api)
    serving = asyncio.create_task(run_api(context, listener, stop))
    yield local_url(listener)
    stop.set()
    await serving


async def test_no_request_causes_a_server_error(context, api, tmp_path, monkeypatch):
    # Nothing would finish the clean-up of a deleted project.
    monkeypatch.setattr("api.operations.projects.REMOVAL_WAIT", 0)
    await create_project(context.database, "acme", "docs", str(tmp_path))
    _, token = await create_token(context.database, "acme", "fuzzer", Role.ADMINISTRATOR)
    await asyncio.to_thread(fuzz, api, token)


def fuzz(url, token):
    schema = schemathesis.openapi.from_url(f"{url}/openapi.json")
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) > 30
    # Deleting the project or the token would leave the other routes nothing to work on.
    for operation in sorted(
        operations, key=lambda each: (each.method == "delete", -len(each.path))
    ):
        try_out(operation, GenerationMode.POSITIVE, url, token)
        if operation.body or operation.query:
            try_out(operation, GenerationMode.NEGATIVE, url, token)


def try_out(operation, mode, url, token):
    @settings(max_examples=EXAMPLES, phases=[Phase.generate])
    @given(operation.as_strategy(generation_mode=mode))
    def answered(case):
        if "account" in (case.path_parameters or {}):
            case.path_parameters.update(account="acme", project="docs")
        response = case.call(base_url=url, headers={"Authorization": f"Bearer {token}"})
        assert response.status_code < 500, f"{case.as_curl_command()}: {response.text}"

    answered()

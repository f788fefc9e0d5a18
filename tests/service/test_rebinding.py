"""A name that is pointed elsewhere: one that a project connects to, or one for the API."""

import socket
from dataclasses import replace

import httpx
import pytest
from starlette.responses import Response

from api.hosts import RefuseOtherHosts, names_to_answer
from dragoman.model.timing import Timing
from dragoman.repository.remotes import ForgeCredential, with_host
from dragoman.service import addresses
from dragoman.service.credentials import allowed_remote, provider_credential
from dragoman.service.store.credentials import save_credential
from dragoman.service.store.projects import create_project
from dragoman.service.types.projects import Project
from dragoman.translation.sending import send_batch
from tests.support.batches import batch, brief

NAME = "rebinding.invalid"


@pytest.fixture
def rebind(monkeypatch):
    """The name passes its check, and leads nowhere after the call. Its first address is closed."""
    resolve, answers = socket.getaddrinfo, ["::1", "127.0.0.1"]

    def answer(host, *arguments, **options):
        if host not in (NAME, NAME.encode()):
            return resolve(host, *arguments, **options)
        assert answers, "the name was resolved again"
        return [(0, 0, 0, "", (address, 0)) for address in answers]

    monkeypatch.setattr(socket, "getaddrinfo", answer)
    monkeypatch.setattr(addresses, "_is_public", lambda address: address.is_loopback)
    return answers.clear


async def test_a_provider_is_reached_where_it_was_checked(database, settings, model, rebind):
    project = await create_project(database, "acme", "rebound", "/nowhere")
    url = model.url.replace("127.0.0.1", NAME)
    await save_credential(database, settings, project.id, "openai", {"base_url": url})
    credential = await provider_credential(database, settings, project, model.name)
    rebind()

    assert (await send_batch(brief(model.name), batch("Hello"), credential, Timing())).accepted
    assert model.requests[0].headers["host"] == httpx.URL(url).netloc.decode()


async def test_a_remote_holds_the_addresses_that_were_checked(rebind):
    api = "http://127.0.0.2/api"
    project = Project(1, "acme", "docs", f"git@{NAME}:acme/docs.git")
    plain = await allowed_remote(project, ForgeCredential())
    apart = await allowed_remote(replace(project, forge_api=api), ForgeCredential())

    assert plain.addresses == plain.api_addresses == apart.addresses == ("::1", "127.0.0.1")
    assert apart.api_addresses == ("127.0.0.2",)


@pytest.mark.parametrize(
    ("url", "pinned"),
    [
        ("git@forge.invalid:acme/docs.git", "git@[::1]:acme/docs.git"),
        ("ssh://git@Forge.invalid:2222/a@b/docs", "ssh://git@[::1]:2222/a@b/docs"),
        ("git://[::2]/docs", "git://[::1]/docs"),
    ],
)
def test_only_the_host_of_an_address_is_exchanged(url, pinned):
    assert with_host(url, "::1") == pinned


@pytest.mark.parametrize(
    ("allowed", "listening_on", "host", "status"),
    [
        (None, "127.0.0.1", f"{NAME}:8000", 421),
        (None, "127.0.0.1", NAME, 200),
        (None, "127.0.0.1", f"{NAME}:8443", 200),
        (None, "::1", "localhost.invalid:8000", 421),
        (None, "127.0.0.1", "127.0.0.1.invalid:8000", 421),
        (None, "127.0.0.1", "LocalHost:8000", 200),
        (None, "::1", "[::1]:8000", 200),
        (None, "::1", "[::1]", 200),
        (None, "0.0.0.0", f"{NAME}:8000", 200),
        ("a.invalid, https://B.invalid/", "127.0.0.1", "b.invalid.:8000", 200),
        ("a.invalid", "0.0.0.0", f"{NAME}:8000", 421),
        ("*", "127.0.0.1", f"{NAME}:8000", 200),
    ],
)
async def test_which_names_are_answered(allowed, listening_on, host, status):
    names = names_to_answer(allowed, listening_on)
    app = Response() if names is None else RefuseOtherHosts(Response(), names, 8000)
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
        response = await client.get("http://127.0.0.1/", headers={"host": host})

    assert response.status_code == status

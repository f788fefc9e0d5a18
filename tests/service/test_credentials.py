"""Secrets at rest, whose key serves a project, and which addresses it may be sent to."""

import socket

import pytest
from pydantic import SecretStr

from api.operations.access import Caller
from api.operations.project_forms import NewProject
from api.operations.projects import check_new_project
from api.operations.projects import create_project as set_up_project
from dragoman.model.failures import ConfigError
from dragoman.providers.credentials import Credential
from dragoman.service.addresses import PrivateAddressError, require_public
from dragoman.service.credentials import project_remote, provider_credential, webhook_secret
from dragoman.service.store.credentials import reseal_credentials, save_credential
from dragoman.service.store.projects import create_project, find_project
from dragoman.service.store.tokens import Role, create_token
from dragoman.service.types.refusals import ForbiddenError

MODEL = "openai/gpt-4o-mini"


@pytest.fixture
async def project(database):
    return await create_project(database, "acme", "docs", "https://forge.invalid/acme/docs.git")


@pytest.fixture
def resolve_to(monkeypatch):
    """Makes every name resolve to the given addresses. Nothing is looked up or connected to."""

    def set_answer(*addresses):
        found = [(0, 0, 0, "", (address, 0)) for address in addresses]
        monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)

    return set_answer


def with_keys(settings, keys):
    return settings.model_copy(update={"secret_key": SecretStr(keys)})


async def test_no_secret_is_stored_as_it_was_given(database, settings, project):
    await save_credential(database, settings, project.id, "openai", {"key": "hunter2"})
    _, token = await create_token(database, "acme", "ann", Role.READER)

    stored = repr([tuple(row) for row in await database.fetch("SELECT * FROM credentials, tokens")])
    assert "openai" in stored and "hunter2" not in stored and token not in stored


async def test_the_secret_key_can_be_rotated(database, settings, project):
    old, both, new = (with_keys(settings, keys) for keys in ("old", "new, old", "new"))
    await save_credential(database, old, project.id, "webhook", {"secret": "hunter2"})
    with pytest.raises(ConfigError, match="DRAGOMAN_SECRET_KEY"):
        await webhook_secret(database, new, project)

    assert await reseal_credentials(database, both) == 1
    assert await webhook_secret(database, new, project) == "hunter2"


async def test_the_operators_key_serves_only_where_shared(database, settings, project, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "operator")
    sharing = settings.model_copy(update={"share_credentials": True})

    assert (await provider_credential(database, sharing, project, MODEL)).key == "operator"
    with pytest.raises(ConfigError, match="no credential for openai"):
        await provider_credential(database, settings, project, MODEL)


async def test_the_operators_key_never_goes_to_a_projects_endpoint(
    database, settings, monkeypatch, closed_url
):
    monkeypatch.setenv("OPENAI_API_KEY", "operator")
    sharing = settings.model_copy(update={"share_credentials": True})
    project = await create_project(database, "acme", "app", "/a", trusted_addresses=[closed_url])
    values = {"base_url": closed_url}
    await save_credential(database, settings, project.id, "openai", values)

    found = await provider_credential(database, sharing, project, MODEL)
    assert found == Credential("", closed_url)


async def test_addresses_are_checked_again_when_they_are_used(
    database, settings, project, resolve_to
):
    values = {"base_url": "https://model.invalid/v1"}
    await save_credential(database, settings, project.id, "openai", values)
    resolve_to("127.0.0.1")

    with pytest.raises(PrivateAddressError):
        await project_remote(database, settings, project)
    with pytest.raises(PrivateAddressError):
        await provider_credential(database, settings, project, MODEL)


@pytest.mark.parametrize(
    "private", ["10.1.2.3", "100.64.0.1", "::1", "fd12::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1"]
)
async def test_one_private_address_among_a_names_addresses_is_enough(resolve_to, private):
    public = "1.2.3.4"
    resolve_to(public)
    await require_public("git@forge.invalid:acme/docs.git")

    resolve_to(public, private)
    with pytest.raises(PrivateAddressError):
        await require_public("git@forge.invalid:acme/docs.git")


async def test_a_private_endpoint_in_a_new_project_leaves_nothing_behind(context, monkeypatch):
    answers = {"forge.invalid": "1.2.3.4", "model.invalid": "127.0.0.1"}
    new = NewProject(
        slug="acme/docs",
        repository="https://forge.invalid/acme/docs.git",
        provider_credentials={"openai": {"base_url": "https://model.invalid/v1"}},
    )
    with monkeypatch.context() as patch, pytest.raises(ForbiddenError, match="is local or private"):
        patch.setattr(socket, "getaddrinfo", lambda host, *_: [(0, 0, 0, "", (answers[host], 0))])
        await set_up_project(context, Caller("ann", "acme", Role.ADMINISTRATOR), new)
    assert await find_project(context.database, "acme", "docs") is None


async def test_a_project_can_be_tried_before_it_is_stored(context, bare_repository):
    new = NewProject(slug="acme/docs", repository=bare_repository.url)
    [warning] = await check_new_project(context, Caller("root", None, Role.ADMINISTRATOR), new)
    assert "no commits" in warning
    assert await find_project(context.database, "acme", "docs") is None


async def test_an_address_whose_host_is_ambiguous_is_refused(resolve_to):
    resolve_to("1.2.3.4")
    with pytest.raises(ConfigError, match="ambiguous"):
        await require_public("ssh://forge.invalid#@other.invalid/a.git")

"""Storing a project's secrets. None is ever given back."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass
from typing import Annotated

from pydantic import StringConstraints

from activities.context import Context
from api.operations.access import Caller
from api.operations.inputs import Input, matching
from api.operations.jobs import queue_job
from api.operations.trust import WebAddress, vet_addresses
from api.operations.versions import Version, require_seen, version_of
from dragoman.config.providers import PROVIDERS
from dragoman.model.failures import ConfigError
from dragoman.repository.remotes import ForgeCredential
from dragoman.service.forges.registry import FORGES
from dragoman.service.store import credentials
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.database import Connection, Database, transaction
from dragoman.service.store.projects import hold_project, note_webhook_refusal, update_project
from dragoman.service.store.sealing import reseal_payload_key
from dragoman.service.types.actions import ServiceAction
from dragoman.service.types.jobs import JobType, Trigger
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import ForbiddenError, InvalidError, NotFoundError

Secret = Annotated[str, StringConstraints(strip_whitespace=True, max_length=20_000)]
WebhookSecret = Annotated[str, StringConstraints(min_length=1, max_length=1000)]

SERVICES = (*(name for name, provider in PROVIDERS.items() if provider.is_remote), "firecrawl")
# These have no public address of their own.
_SELF_HOSTED = ("azure", "ollama")


class WebhookLogin(Input):
    secret: WebhookSecret


class ForgeLogin(Input):
    """A token, an SSH key with the server's host key, or a GitHub App.

    Only the fields that are given change, but a token and an App replace one another.
    """

    token: Secret = ""
    username: Secret = ""
    ssh_key: Secret = ""
    ssh_host_key: Secret = ""
    app_id: Secret = ""
    app_key: Secret = ""

    def joined(self, forge: str, held: dict[str, str]) -> dict[str, str]:
        if self.app_id and not FORGES[forge].has_apps:
            raise InvalidError(f"an App serves only GitHub, and the project's forge is {forge}")
        replaced = ("app_id", "app_key") if self.token else ("token",) if self.app_id else ()
        values = held | dict.fromkeys(replaced, "") | self.model_dump(exclude_unset=True)
        credential = ForgeCredential(**values)
        if not (credential.token or credential.ssh_key or credential.app_id):
            raise InvalidError("give a token, an ssh_key or an app_id")
        return asdict(credential)


class ProviderLogin(Input):
    """Only the fields that are given change. Null clears the endpoint."""

    key: Annotated[Secret, matching("[!-~]*", "has a space or a character that no key has")] = ""
    base_url: WebAddress | None = None
    """Where the provider is, if not at its usual address."""

    def joined(self, provider: str, held: dict[str, str]) -> dict[str, str]:
        if provider not in SERVICES:
            raise InvalidError(f"there is no provider {provider}: use one of {', '.join(SERVICES)}")
        values = {"key": ""} | held | self.model_dump(exclude_unset=True)
        if not values.get("base_url"):
            values.pop("base_url", None)
            if provider in _SELF_HOSTED:
                raise InvalidError(f"{provider} needs its base_url")
            if not values["key"]:
                raise InvalidError(f"{provider} needs a key")
        return values


@dataclass(frozen=True)
class CredentialSummary:
    name: str
    # The names of the fields that it has a value for.
    fields: list[str]
    base_url: str | None


@dataclass(frozen=True)
class CredentialList:
    items: list[CredentialSummary]
    version: str
    next: None = None


async def list_credentials(context: Context, project: Project) -> CredentialList:
    stamps = await credentials.credential_stamps(context.database, project.id)
    items = []
    for name in stamps:
        held = await _held(context, context.database, project, name)
        items.append(CredentialSummary(name, [f for f in held if held[f]], held.get("base_url")))
    return CredentialList(items, version_of(stamps))


async def save_webhook_secret(
    context: Context, project: Project, caller: Caller, login: WebhookLogin, version: Version
) -> None:
    async with _changing(context, project, credentials.WEBHOOK, version) as connection:
        await _save(context, connection, project, caller, credentials.WEBHOOK, login.model_dump())
        await note_webhook_refusal(connection, project.id, False)


async def save_forge_login(
    context: Context, project: Project, caller: Caller, login: ForgeLogin, version: Version
) -> None:
    async with _changing(context, project, credentials.FORGE, version) as connection:
        held = await _held(context, connection, project, credentials.FORGE)
        values = login.joined(project.forge, held)
        await _save(context, connection, project, caller, credentials.FORGE, values)
    # Without this credential, the first import cannot have got far.
    if project.repository_error or not held:
        await queue_job(context, project, JobType.INITIAL_IMPORT, trigger=Trigger.SETTINGS)


async def save_provider_login(
    context: Context,
    project: Project,
    caller: Caller,
    provider: str,
    login: ProviderLogin,
    version: Version,
) -> None:
    async with _changing(context, project, provider, version) as connection:
        held = await _held(context, connection, project, provider)
        values = login.joined(provider, held)
        if login.base_url:
            known = (await hold_project(connection, project.id)).trusted_addresses
            trusted = await vet_addresses(caller, [login.base_url], known)
            await update_project(connection, project.id, trusted_addresses=trusted)
            keeps_key = values["key"] and not login.key
            if keeps_key and login.base_url != held.get("base_url") and not caller.runs_instance:
                # Or anyone who may change the endpoint could have the key sent to them.
                raise ForbiddenError("give the key again, to have it sent to this endpoint")
        await _save(context, connection, project, caller, provider, values)


async def remove_credential(
    context: Context, project: Project, caller: Caller, name: str, version: Version
) -> None:
    if name not in await credentials.credential_names(context.database, project.id):
        raise NotFoundError(f"{project.slug} has no {name} credential")
    async with _changing(context, project, name, version) as connection:
        await credentials.delete_credential(connection, project.id, name)
        log = ActivityLog(connection, project.id)
        await log.record(ServiceAction.CREDENTIAL_REMOVED, name=name, by=caller.name)


async def reseal_all(context: Context, caller: Caller) -> int:
    caller.require_instance("encrypt the credentials anew")
    await reseal_payload_key(context.database, context.settings)
    return await credentials.reseal_credentials(context.database, context.settings)


@asynccontextmanager
async def _changing(
    context: Context, project: Project, name: str, version: Version
) -> AsyncIterator[Connection]:
    async with transaction(context.database) as connection:
        await hold_project(connection, project.id)
        stamp = (await credentials.credential_stamps(connection, project.id)).get(name)
        refusal = f"nothing was done, because someone changed the {name} credential meanwhile"
        require_seen({name: stamp}, version, refusal)
        yield connection


async def _held(
    context: Context, database: Database | Connection, project: Project, name: str
) -> dict[str, str]:
    try:
        return await credentials.read_credential(database, context.settings, project.id, name)
    except ConfigError:
        # Its key of encryption is lost, so it can only be replaced whole.
        return {}


async def _save(
    context: Context,
    connection: Connection,
    project: Project,
    caller: Caller,
    name: str,
    values: dict[str, str],
) -> None:
    await credentials.save_credential(connection, context.settings, project.id, name, values)
    log = ActivityLog(connection, project.id)
    await log.record(ServiceAction.CREDENTIAL_SAVED, name=name, by=caller.name)

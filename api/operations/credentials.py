"""Storing a project's secrets. None is ever given back."""

from dataclasses import asdict
from typing import Annotated

from pydantic import StringConstraints

from activities.context import Context
from api.operations.access import Caller
from api.operations.inputs import Input
from api.operations.jobs import queue_job
from api.operations.trust import WebAddress, vet_addresses
from dragoman.config.providers import PROVIDERS
from dragoman.repository.remotes import ForgeCredential
from dragoman.service.store import credentials
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.projects import update_project
from dragoman.service.store.sealing import reseal_payload_key
from dragoman.service.types.actions import ServiceAction
from dragoman.service.types.jobs import JobType, Trigger
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import InvalidError, NotFoundError

Secret = Annotated[str, StringConstraints(strip_whitespace=True, max_length=20_000)]
WebhookSecret = Annotated[str, StringConstraints(min_length=1, max_length=1000)]

SERVICES = (*(name for name, provider in PROVIDERS.items() if provider.is_remote), "firecrawl")
# These have no public address of their own.
_SELF_HOSTED = ("azure", "ollama")


class WebhookLogin(Input):
    secret: WebhookSecret


class ForgeLogin(Input):
    """A token, an SSH key with the server's host key, or a GitHub App."""

    token: Secret = ""
    username: Secret = ""
    ssh_key: Secret = ""
    ssh_host_key: Secret = ""
    app_id: Secret = ""
    app_key: Secret = ""

    def checked(self) -> dict[str, str]:
        if not (self.token or self.ssh_key or self.app_id):
            raise InvalidError("give a token, an ssh_key or an app_id")
        return asdict(ForgeCredential(**self.model_dump()))


class ProviderLogin(Input):
    key: Annotated[Secret, StringConstraints(pattern=r"^[!-~]*$")] = ""
    base_url: WebAddress | None = None
    """Where the provider is, if not at its usual address."""

    def checked(self, provider: str) -> dict[str, str]:
        if provider not in SERVICES:
            raise InvalidError(f"there is no provider {provider}: use one of {', '.join(SERVICES)}")
        if provider in _SELF_HOSTED and not self.base_url:
            raise InvalidError(f"{provider} needs a base_url")
        if not (self.key or self.base_url):
            raise InvalidError(f"{provider} needs a key")
        return self.model_dump(exclude_none=True)


async def save_webhook_secret(
    context: Context, project: Project, caller: Caller, login: WebhookLogin
) -> None:
    await _save(context, project, caller, credentials.WEBHOOK, login.model_dump())


async def save_forge_login(
    context: Context, project: Project, caller: Caller, login: ForgeLogin
) -> None:
    stored = await credentials.credential_names(context.database, project.id)
    await _save(context, project, caller, credentials.FORGE, login.checked())
    # Without this credential, the first import cannot have got far.
    if project.repository_error or credentials.FORGE not in stored:
        await queue_job(context, project, JobType.INITIAL_IMPORT, trigger=Trigger.SETTINGS)


async def save_provider_login(
    context: Context, project: Project, caller: Caller, provider: str, login: ProviderLogin
) -> None:
    values = login.checked(provider)
    if login.base_url:
        trusted = await vet_addresses(caller, [login.base_url], project.trusted_addresses)
        await update_project(context.database, project.id, trusted_addresses=trusted)
    await _save(context, project, caller, provider, values)


async def remove_credential(context: Context, project: Project, caller: Caller, name: str) -> None:
    if name not in await credentials.credential_names(context.database, project.id):
        raise NotFoundError(f"{project.slug} has no {name} credential")
    await credentials.delete_credential(context.database, project.id, name)
    log = ActivityLog(context.database, project.id)
    await log.record(ServiceAction.CREDENTIAL_REMOVED, name=name, by=caller.name)


async def reseal_all(context: Context, caller: Caller) -> int:
    caller.require_instance("encrypt the credentials anew")
    await reseal_payload_key(context.database, context.settings)
    return await credentials.reseal_credentials(context.database, context.settings)


async def _save(
    context: Context, project: Project, caller: Caller, name: str, values: dict[str, str]
) -> None:
    await credentials.save_credential(context.database, context.settings, project.id, name, values)
    log = ActivityLog(context.database, project.id)
    await log.record(ServiceAction.CREDENTIAL_SAVED, name=name, by=caller.name)

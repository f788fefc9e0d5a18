"""Which credential a project uses for its forge and its providers, and where that may be sent."""

from dragoman.config.providers import split_model
from dragoman.model.failures import ConfigError
from dragoman.providers.credentials import (
    Credential,
    credential_from_environment,
    has_key_in_environment,
)
from dragoman.repository.remotes import ForgeCredential, Remote
from dragoman.service.addresses import require_allowed
from dragoman.service.store.credentials import FORGE, WEBHOOK, credential_names, read_credential
from dragoman.service.store.database import Database
from dragoman.service.types.projects import Project
from dragoman.settings import Settings


async def webhook_secret(database: Database, settings: Settings, project: Project) -> str | None:
    return (await read_credential(database, settings, project.id, WEBHOOK)).get("secret")


async def project_remote(database: Database, settings: Settings, project: Project) -> Remote:
    credential = ForgeCredential(**await read_credential(database, settings, project.id, FORGE))
    return await allowed_remote(project, credential)


async def allowed_remote(project: Project, credential: ForgeCredential) -> Remote:
    """Raises unless the project may reach its repository and forge."""
    addresses = await require_allowed(project, project.repository)
    api_addresses = (
        await require_allowed(project, project.forge_api) if project.forge_api else addresses
    )
    return Remote(
        project.repository,
        project.forge,
        credential,
        api_url=project.forge_api or "",
        default_branch=project.default_branch or "",
        addresses=addresses,
        api_addresses=api_addresses,
    )


async def own_credential(
    database: Database, settings: Settings, project: Project, provider: str
) -> Credential | None:
    """What the project itself has stored for a provider, such as "openai" or "firecrawl"."""
    values = await read_credential(database, settings, project.id, provider)
    if not values:
        return None
    base_url = values.get("base_url", "")
    addresses = await require_allowed(project, base_url) if base_url else ()
    return Credential(values.get("key", ""), base_url, addresses)


async def provider_credential(
    database: Database, settings: Settings, project: Project, model: str
) -> Credential:
    """The project's own, or else the operator's.

    The two are never mixed, so the operator's key cannot go to an endpoint that a project chose.
    """
    provider, _ = split_model(model)
    if own := await own_credential(database, settings, project, provider.name):
        return own
    is_shared = settings.share_credentials and (
        has_key_in_environment(model) or not provider.needs_key
    )
    if is_shared or not provider.is_remote:
        return credential_from_environment(model)
    raise ConfigError(
        f"{project.slug} has no credential for {provider.name}: add one under Credentials, "
        f"or with `dragoman project credential {project.slug} {provider.name}`"
    )


async def has_credential(
    database: Database, settings: Settings, project: Project, model: str
) -> bool:
    """Whether `available_credential` would give one."""
    is_own = split_model(model)[0].name in await credential_names(database, project.id)
    return is_own or (bool(settings.share_credentials) and has_key_in_environment(model))


async def available_credential(
    database: Database, settings: Settings, project: Project, model: str
) -> Credential | None:
    """Like `provider_credential`, for work that can do without this provider."""
    own = await own_credential(database, settings, project, split_model(model)[0].name)
    if own is None and settings.share_credentials and has_key_in_environment(model):
        return credential_from_environment(model)
    return own

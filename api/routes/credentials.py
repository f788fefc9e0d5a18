from fastapi import APIRouter

from api.dependencies import PROJECT_PATH, AppContext, CurrentCaller, ManagedProject
from api.operations import credentials
from api.operations.credentials import CredentialList, ForgeLogin, ProviderLogin, WebhookLogin
from api.operations.versions import Version

router = APIRouter(tags=["credentials"])


@router.get(f"{PROJECT_PATH}/credentials")
async def list_credentials(context: AppContext, project: ManagedProject) -> CredentialList:
    """What each consists of, and its endpoint. No secret is given back."""
    return await credentials.list_credentials(context, project)


@router.put(f"{PROJECT_PATH}/credentials/webhook", status_code=204)
async def save_webhook_secret(
    context: AppContext,
    project: ManagedProject,
    caller: CurrentCaller,
    login: WebhookLogin,
    version: Version = None,
) -> None:
    await credentials.save_webhook_secret(context, project, caller, login, version)


@router.put(f"{PROJECT_PATH}/credentials/forge", status_code=204)
async def save_forge_credential(
    context: AppContext,
    project: ManagedProject,
    caller: CurrentCaller,
    login: ForgeLogin,
    version: Version = None,
) -> None:
    await credentials.save_forge_login(context, project, caller, login, version)


@router.put(f"{PROJECT_PATH}/credentials/{{name}}", status_code=204)
async def save_provider_credential(
    context: AppContext,
    project: ManagedProject,
    caller: CurrentCaller,
    name: str,
    login: ProviderLogin,
    version: Version = None,
) -> None:
    """`name` is a provider, such as `openai`, `deepl` or `firecrawl`."""
    await credentials.save_provider_login(context, project, caller, name, login, version)


@router.delete(f"{PROJECT_PATH}/credentials/{{name}}", status_code=204)
async def remove_credential(
    context: AppContext,
    project: ManagedProject,
    caller: CurrentCaller,
    name: str,
    version: Version = None,
) -> None:
    await credentials.remove_credential(context, project, caller, name, version)


@router.post("/api/v1/credentials/reseal")
async def reseal_credentials(context: AppContext, caller: CurrentCaller) -> dict[str, int]:
    """Encrypts every stored credential under the first key of `DRAGOMAN_SECRET_KEY`."""
    return {"resealed": await credentials.reseal_all(context, caller)}

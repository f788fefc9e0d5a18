import secrets

from fastapi import APIRouter, Response

from api.dashboard.cookies import Notice
from api.dashboard.forms import naming_fields, parse
from api.dashboard.links import PROJECT_PAGE
from api.dashboard.visits import Administrator, ProjectVisit
from api.operations import credentials, projects
from api.operations.credentials import SERVICES, ForgeLogin, ProviderLogin, WebhookLogin
from dragoman.service.store.projects import read_webhook_refusal
from dragoman.service.types.refusals import InvalidError

router = APIRouter(prefix=f"{PROJECT_PAGE}/credentials")


@router.get("")
async def show_credentials(visit: Administrator) -> Response:
    stored = await credentials.list_credentials(visit.context, visit.project)
    return visit.render(
        "credentials.html",
        stored=stored,
        providers=SERVICES,
        webhook_refused_at=await read_webhook_refusal(visit.context.database, visit.project.id),
    )


@router.post("/test")
async def test_connection(visit: Administrator) -> Response:
    warnings = await projects.check_project(visit.context, visit.project)
    return visit.render("parts/connection.html", warnings=warnings)


@router.post("/forge")
async def save_forge_login(visit: Administrator) -> Response:
    login = parse(ForgeLogin, visit.form.filled(*ForgeLogin.model_fields))
    if not login.model_fields_set:
        raise InvalidError("Fill in what is to be stored.")
    with naming_fields():
        await credentials.save_forge_login(
            visit.context, visit.project, visit.caller, login, visit.form.version
        )
    return _done(visit, Notice("The repository's credential is stored."))


@router.post("/provider")
async def save_provider_login(visit: Administrator) -> Response:
    login = parse(ProviderLogin, visit.form.filled(*ProviderLogin.model_fields))
    if not login.model_fields_set:
        raise InvalidError("Fill in the API key, the endpoint or both.")
    await _save_provider_login(visit, login)
    return _done(visit, Notice(f"The {'API key' if login.key else 'endpoint'} is stored."))


@router.post("/provider/remove-endpoint")
async def remove_endpoint(visit: Administrator) -> Response:
    await _save_provider_login(visit, ProviderLogin(base_url=None))
    return _done(visit, Notice("The endpoint is removed."))


@router.post("/webhook")
async def renew_webhook_secret(visit: Administrator) -> Response:
    login = WebhookLogin(secret=secrets.token_hex(24))
    await credentials.save_webhook_secret(
        visit.context, visit.project, visit.caller, login, visit.form.version
    )
    advice = "Copy the new secret into the forge's webhook now. It is not shown again."
    return _done(visit, Notice(advice, secret=login.secret))


@router.post("/remove")
async def remove_credential(visit: Administrator) -> Response:
    name = visit.form.text("name")
    await credentials.remove_credential(
        visit.context, visit.project, visit.caller, name, visit.form.version
    )
    return _done(visit, Notice("The credential is removed."))


async def _save_provider_login(visit: ProjectVisit, login: ProviderLogin) -> None:
    provider, version = visit.form.text("provider"), visit.form.version
    with naming_fields():
        await credentials.save_provider_login(
            visit.context, visit.project, visit.caller, provider, login, version
        )


def _done(visit: ProjectVisit, notice: Notice) -> Response:
    return visit.go_to(visit.link("/credentials"), notice)

import secrets

from fastapi import APIRouter, Response

from api.dashboard.cookies import Notice
from api.dashboard.forms import Fields, parse
from api.dashboard.links import project_link
from api.dashboard.visits import Visitor
from api.operations import projects
from api.operations.credentials import SERVICES, ForgeLogin, ProviderLogin
from api.operations.project_forms import NewProject
from dragoman.config.providers import PROVIDERS, split_model
from dragoman.repository.remotes import DEFAULT_TRANSLATION_BRANCH
from dragoman.service.store.tokens import Role
from dragoman.service.types.refusals import InvalidError

router = APIRouter(prefix="/connect")


@router.get("")
async def show_form(visit: Visitor) -> Response:
    visit.caller.require(Role.ADMINISTRATOR)
    return visit.render(
        "connect.html",
        providers=[name for name in SERVICES if name in PROVIDERS],
        translation_branch=DEFAULT_TRANSLATION_BRANCH,
        webhook_secret=secrets.token_hex(24),
    )


@router.post("/test")
async def test_connection(visit: Visitor) -> Response:
    new = _new_project(visit.form)
    warnings = await projects.check_new_project(visit.context, visit.caller, new)
    return visit.render("parts/connection.html", warnings=warnings)


@router.post("")
async def connect(visit: Visitor) -> Response:
    project = await projects.create_project(visit.context, visit.caller, _new_project(visit.form))
    return visit.go_to(project_link(project), Notice(f"{project.slug} is connected."))


def _new_project(form: Fields) -> NewProject:
    settings = ("slug", "repository", "forge", "forge_api", "default_branch", "model")
    new = parse(
        NewProject,
        {
            **form.filled(*settings, "monthly_budget", "webhook_secret"),
            **form.ticked("cdn", "automatic_sessions"),
            "forge_credential": form.filled(*ForgeLogin.model_fields) or None,
        },
    )
    if login := form.filled(*ProviderLogin.model_fields):
        provider = form.text("provider") or (new.model and split_model(new.model)[0].name)
        if not provider:
            raise InvalidError("Name a model, or choose the provider that the API key is for.")
        new.provider_credentials = {provider: parse(ProviderLogin, login)}
    return new

from fastapi import APIRouter, Response

from api.dashboard.cookies import Notice, UnusedSecret, delete_cookie, read_cookie, set_cookie
from api.dashboard.forms import Fields, naming_fields, parse
from api.dashboard.links import project_link
from api.dashboard.visits import Visitor
from api.dashboard.wording import words
from api.operations import projects
from api.operations.credentials import SERVICES, ForgeLogin, ProviderLogin
from api.operations.project_forms import NewProject
from dragoman.config.providers import DEFAULT_MODELS, PROVIDERS, split_model
from dragoman.repository.remotes import DEFAULT_TRANSLATION_BRANCH, PLAIN_GIT, parse_address
from dragoman.service.forges.registry import usual_forge
from dragoman.service.types.refusals import InvalidError

router = APIRouter(prefix="/connect")


@router.get("")
async def show_form(visit: Visitor) -> Response:
    visit.caller.require_creator()
    unused = read_cookie(visit.request, UnusedSecret) or UnusedSecret()
    response = visit.render(
        "connect.html",
        providers=[name for name in SERVICES if name in PROVIDERS],
        translation_branch=DEFAULT_TRANSLATION_BRANCH,
        webhook_secret=unused.secret,
        usual_provider=_provider_of(None),
    )
    set_cookie(visit.request, response, unused)
    return response


@router.post("/test")
async def test_connection(visit: Visitor) -> Response:
    new = _new_project(visit.form)
    with naming_fields():
        warnings = await projects.check_new_project(visit.context, visit.caller, new)
    return visit.render("parts/connection.html", warnings=warnings)


@router.post("")
async def connect(visit: Visitor) -> Response:
    new = _new_project(visit.form)
    visit.caller.require_creator()
    is_local = parse_address(new.repository).scheme == "file"
    if not (new.forge or is_local) and usual_forge(new.repository) == PLAIN_GIT:
        raise InvalidError(
            "The address does not show which forge this is, so choose one under Forge. "
            "With plain git there is no pull request."
        )
    with naming_fields():
        project = await projects.create_project(visit.context, visit.caller, new)
    facts = [f"{project.slug} is connected."]
    facts += (f"The key is stored for {words(name)}." for name in new.provider_credentials)
    facts += ["This is its webhook's secret, for the last time:"] if new.webhook_secret else []
    notice = Notice(" ".join(facts), secret=new.webhook_secret or "")
    response = visit.go_to(project_link(project), notice)
    delete_cookie(response, UnusedSecret)
    return response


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
        provider = form.text("provider") or _provider_of(new.model)
        new.provider_credentials = {provider: parse(ProviderLogin, login)}
    return new


def _provider_of(model: str | None) -> str:
    return split_model(model or DEFAULT_MODELS[0])[0].name

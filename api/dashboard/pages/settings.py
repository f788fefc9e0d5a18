from fastapi import APIRouter, Response

from api.dashboard.cookies import Notice
from api.dashboard.forms import parse
from api.dashboard.links import PROJECT_PAGE, link
from api.dashboard.visits import Administrator
from api.operations import projects
from api.operations.losses import read_unmerged_work, require_unmerged_work_seen
from api.operations.project_forms import ProjectChanges
from dragoman.service.types.refusals import InvalidError
from dragoman.service.types.reviewers import read_names, read_reviewers, write_reviewers

# An empty field clears these.
_OPTIONAL = ("forge_api", "default_branch", "model", "monthly_budget", "website")

router = APIRouter(prefix=f"{PROJECT_PAGE}/settings")


@router.get("")
async def show_settings(visit: Administrator) -> Response:
    return visit.render(
        "settings.html",
        version=projects.settings_version(visit.project),
        reviewers=write_reviewers(visit.project.reviewers),
        unmerged=await read_unmerged_work(visit.context, visit.project),
    )


@router.post("")
async def change_settings(visit: Administrator) -> Response:
    form = visit.form
    given = {
        **dict.fromkeys(_OPTIONAL),
        **form.filled(*_OPTIONAL, "repository", "forge", "poll_interval", "pull_requests"),
        **form.ticked("cdn", "cdn_unmerged", "automatic_sessions"),
        **(form.ticked("validation_allowed") if visit.caller.runs_instance else {}),
        "branches": read_names(form.text("branches")),
        "reviewers": read_reviewers(form.text("reviewers")),
        "version": form.version,
    }
    changes = parse(ProjectChanges, given)
    await projects.change_project(visit.context, visit.project, visit.caller, changes)
    return visit.go_to(visit.link("/settings"), Notice("The settings are saved."))


@router.post("/delete")
async def delete_project(visit: Administrator) -> Response:
    slug = visit.project.slug
    if visit.form.text("slug") != slug:
        raise InvalidError(f"Type {slug} to confirm.")
    await require_unmerged_work_seen(visit.context, visit.project, visit.form.version)
    await projects.delete_project(visit.context, visit.project)
    return visit.go_to(link(), Notice(f"{slug} is deleted. Its repository is untouched."))

from fastapi import APIRouter, Response

from api.dashboard.cookies import Notice
from api.dashboard.forms import parse
from api.dashboard.links import PROJECT_PAGE
from api.dashboard.visits import Paging, Reader, Translator
from api.dashboard.wording import counted
from api.operations import conflicts
from api.operations.conflicts import Resolution
from dragoman.service.store.conflicts import count_conflicts
from dragoman.service.types.refusals import InvalidError
from dragoman.service.types.translations import text_of

router = APIRouter(prefix=f"{PROJECT_PAGE}/conflicts")


@router.get("")
async def show_conflicts(visit: Reader, page: Paging, locale: str = "") -> Response:
    return visit.render(
        "conflicts.html",
        page=await conflicts.list_conflicts(visit.context, visit.project, locale, page),
        locale=locale,
        counts=await count_conflicts(visit.context.database, visit.project.id),
    )


@router.post("")
async def resolve_conflicts(visit: Translator) -> Response:
    form = visit.form
    if not form.all("id"):
        raise InvalidError("Select the conflicts to resolve.")
    merge = text_of(form.forms()) if form.forms() else None
    given = {"ids": form.all("id"), "choice": form.text("choice"), "value": merge}
    resolution = parse(Resolution, given)
    done = await conflicts.resolve_conflicts(visit.context, visit.project, visit.caller, resolution)
    resolved = counted(done.resolved, "conflict")
    return visit.go_back(
        Notice(f"Resolved {resolved}. The next publication sends the chosen text.")
    )

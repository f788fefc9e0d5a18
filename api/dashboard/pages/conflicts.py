from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from api.dashboard.cookies import Notice
from api.dashboard.forms import parse
from api.dashboard.links import PROJECT_PAGE
from api.dashboard.visits import Paging, Reader, Translator
from api.dashboard.wording import counted
from api.gate import keeps_to_reach
from api.operations import conflicts
from api.operations.conflicts import Resolution
from dragoman.service.store.conflicts import count_conflicts
from dragoman.service.types.refusals import InvalidError, NotFoundError
from dragoman.service.types.translations import text_of

router = APIRouter(prefix=f"{PROJECT_PAGE}/conflicts")


@router.get("")
@keeps_to_reach
async def show_conflicts(visit: Reader, page: Paging, locale: str = "") -> Response:
    found = await conflicts.list_conflicts(visit.context, visit.project, locale, page)
    if page.after and not found.items:
        return RedirectResponse(visit.link("/conflicts", locale=locale), 303)
    counts = await count_conflicts(visit.context.database, visit.project.id)
    return visit.render(
        "conflicts.html",
        page=found,
        locale=locale,
        counts=visit.project.reach.of_locales(counts),
    )


@router.post("")
@keeps_to_reach
async def resolve_conflicts(visit: Translator) -> Response:
    form = visit.form
    if not form.all("id"):
        raise InvalidError("Select the conflicts to resolve.")
    merge = text_of(form.forms()) if form.forms() else None
    given = {"ids": form.all("id"), "choice": form.text("choice"), "value": merge}
    resolution = parse(Resolution, given)
    try:
        done = await conflicts.resolve_conflicts(
            visit.context, visit.project, visit.caller, resolution
        )
    except NotFoundError as error:
        return visit.show_again(error)
    resolved = counted(done.resolved, "conflict")
    return visit.go_back(
        Notice(f"Resolved {resolved}. The next publication sends the chosen text.")
    )

from fastapi import APIRouter, Response

from api.dashboard.forms import midnight
from api.dashboard.links import PROJECT_PAGE
from api.dashboard.visits import Paging, Reader
from api.gate import keeps_to_reach
from api.operations.activity import list_actions
from api.operations.overviews import known_locales
from dragoman.service.store.activity import ActivityFilter

router = APIRouter(prefix=f"{PROJECT_PAGE}/activity")


@router.get("")
@keeps_to_reach
async def show_activity(
    visit: Reader,
    page: Paging,
    key: str = "",
    person: str = "",
    locale: str = "",
    since: str = "",
    until: str = "",
) -> Response:
    wanted = ActivityFilter(key, person, locale, midnight(since, 0), midnight(until, 1))
    return visit.render(
        "activity.html",
        page=await list_actions(visit.context, visit.project, page, wanted),
        wanted=wanted,
        since=since,
        until=until,
        locales=sorted(await known_locales(visit.context, visit.project)),
    )

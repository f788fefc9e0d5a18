from datetime import UTC, date, datetime, time, timedelta

from fastapi import APIRouter, Response

from api.dashboard.links import PROJECT_PAGE
from api.dashboard.visits import Paging, Reader
from api.operations.overviews import known_locales
from dragoman.service.store.activity import ActivityFilter, list_activity
from dragoman.service.types.refusals import InvalidError

router = APIRouter(prefix=f"{PROJECT_PAGE}/activity")


@router.get("")
async def show_activity(
    visit: Reader,
    page: Paging,
    key: str = "",
    person: str = "",
    locale: str = "",
    since: str = "",
    until: str = "",
) -> Response:
    wanted = ActivityFilter(key, person, locale, _midnight(since, 0), _midnight(until, 1))
    return visit.render(
        "activity.html",
        page=await list_activity(visit.context.database, visit.project.id, page, wanted=wanted),
        wanted=wanted,
        since=since,
        until=until,
        locales=sorted(await known_locales(visit.context, visit.project)),
    )


def _midnight(day: str, days_later: int) -> datetime | None:
    if not day:
        return None
    try:
        return datetime.combine(date.fromisoformat(day) + timedelta(days_later), time(), UTC)
    except (ValueError, OverflowError):
        raise InvalidError("Give a day as year, month and day, such as 2026-03-31.") from None

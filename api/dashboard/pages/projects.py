from dataclasses import replace

from fastapi import APIRouter, Response

from api.dashboard.links import PROJECT_PAGE
from api.dashboard.visits import Paging, Reader, Visitor
from api.operations.keys import list_catalogs
from api.operations.overviews import list_overviews, read_overview
from dragoman.service.store.activity import list_activity

PROJECTS_SHOWN = 12

router = APIRouter()


@router.get("/")
async def show_projects(visit: Visitor, page: Paging) -> Response:
    found = await list_overviews(visit.context, visit.caller, replace(page, limit=PROJECTS_SHOWN))
    return visit.render("projects.html", page=found)


@router.get(PROJECT_PAGE)
async def show_overview(visit: Reader) -> Response:
    return visit.render(
        "overview.html",
        overview=await read_overview(visit.context, visit.project),
        catalogs=(await list_catalogs(visit.context, visit.project)).items,
    )


@router.get(f"{PROJECT_PAGE}/activity")
async def show_activity(visit: Reader, page: Paging) -> Response:
    entries = await list_activity(visit.context.database, visit.project.id, page)
    return visit.render("activity.html", page=entries)

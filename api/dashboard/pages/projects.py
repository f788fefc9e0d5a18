from dataclasses import replace

from fastapi import APIRouter, Response

from api.dashboard.links import PROJECT_PAGE
from api.dashboard.visits import Paging, Reader, Visitor
from api.gate import keeps_to_reach
from api.operations.jobs import list_jobs
from api.operations.keys import list_catalogs
from api.operations.overviews import list_overviews, read_overview
from dragoman.service.store.paging import PageRequest
from dragoman.service.store.projects import read_webhook_refusal

PROJECTS_SHOWN = 12
JOBS_SHOWN = 5

router = APIRouter()


@router.get("/")
async def show_projects(visit: Visitor, page: Paging) -> Response:
    found = await list_overviews(visit.context, visit.caller, replace(page, limit=PROJECTS_SHOWN))
    return visit.render("projects.html", page=found)


@router.get(PROJECT_PAGE)
@keeps_to_reach
async def show_overview(visit: Reader) -> Response:
    return visit.render(
        "overview.html",
        overview=await read_overview(visit.context, visit.project),
        catalogs=(await list_catalogs(visit.context, visit.project)).items,
        jobs=(await list_jobs(visit.context, visit.project, PageRequest(limit=JOBS_SHOWN))).items,
        webhook_refused_at=await read_webhook_refusal(visit.context.database, visit.project.id),
    )

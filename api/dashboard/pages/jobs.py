from fastapi import APIRouter, Response

from api.dashboard.cookies import Notice
from api.dashboard.forms import parse
from api.dashboard.links import PROJECT_PAGE
from api.dashboard.visits import Paging, Reader, Translator
from api.gate import keeps_to_reach
from api.operations import jobs
from api.operations.jobs import NewJob

router = APIRouter(prefix=f"{PROJECT_PAGE}/jobs")


@router.get("")
@keeps_to_reach
async def show_jobs(visit: Reader, page: Paging) -> Response:
    return visit.render("jobs.html", page=await jobs.list_jobs(visit.context, visit.project, page))


@router.post("")
@keeps_to_reach
async def start_job(visit: Translator) -> Response:
    new = parse(NewJob, visit.form.filled("type", "locale"))
    job = await jobs.start_job(visit.context, visit.project, visit.caller, new)
    return visit.go_to(visit.link(f"/jobs/{job.id}"))


@router.get("/{job_id}")
@keeps_to_reach
async def show_job(visit: Reader, job_id: str) -> Response:
    return visit.render("job.html", job=await jobs.show_job(visit.context, visit.project, job_id))


@router.post("/{job_id}/cancel")
@keeps_to_reach
async def cancel_job(visit: Translator, job_id: str) -> Response:
    await jobs.cancel_job(visit.context, visit.project, visit.caller, job_id)
    return visit.go_back(Notice("The job is cancelled. A step that is under way runs to its end."))

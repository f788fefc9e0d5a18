from fastapi import APIRouter

from api.dependencies import (
    PROJECT_PATH,
    AppContext,
    CurrentCaller,
    Paging,
    ReadableProject,
    TranslatableProject,
)
from api.gate import keeps_to_reach
from api.operations import jobs
from api.operations.jobs import JobDetails, JobSummary, NewJob
from dragoman.service.store.paging import ResultPage

router = APIRouter(prefix=f"{PROJECT_PATH}/jobs", tags=["jobs"])


@router.post("", status_code=202)
@keeps_to_reach
async def start_job(
    context: AppContext, project: TranslatableProject, caller: CurrentCaller, new: NewJob
) -> JobDetails:
    """A translator may publish and sync the glossary. The other jobs need an administrator."""
    return await jobs.start_job(context, project, caller, new)


@router.get("")
@keeps_to_reach
async def list_jobs(
    context: AppContext, project: ReadableProject, page: Paging
) -> ResultPage[JobSummary]:
    """Newest first."""
    return await jobs.list_jobs(context, project, page)


@router.get("/{job_id}")
@keeps_to_reach
async def show_job(context: AppContext, project: ReadableProject, job_id: str) -> JobDetails:
    return await jobs.show_job(context, project, job_id)


@router.post("/{job_id}/cancel", status_code=202)
@keeps_to_reach
async def cancel_job(
    context: AppContext, project: TranslatableProject, caller: CurrentCaller, job_id: str
) -> JobDetails:
    return await jobs.cancel_job(context, project, caller, job_id)

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import AwareDatetime

from api.dependencies import (
    PROJECT_PATH,
    AppContext,
    CurrentCaller,
    ManagedProject,
    Paging,
    ReadableProject,
)
from api.gate import keeps_to_reach
from api.operations import activity, branches, projects
from api.operations.branches import BranchSummary
from api.operations.project_forms import NewProject, ProjectChanges
from api.operations.projects import ProjectDetails, ProjectSummary
from api.operations.versions import Version
from dragoman.service.store.activity import ActivityFilter, ActivityRecord
from dragoman.service.store.paging import ResultPage

router = APIRouter(tags=["projects"])


@router.post("/api/v1/projects", status_code=201)
async def create_project(
    context: AppContext, caller: CurrentCaller, new: NewProject
) -> ProjectDetails:
    """Creates the account if need be, and starts `initial_import`."""
    return await projects.show_project(context, await projects.create_project(context, caller, new))


@router.get("/api/v1/projects")
async def list_projects(
    context: AppContext, caller: CurrentCaller, page: Paging
) -> ResultPage[ProjectSummary]:
    return await projects.list_projects(context, caller, page)


@router.get(PROJECT_PATH)
@keeps_to_reach
async def show_project(context: AppContext, project: ReadableProject) -> ProjectDetails:
    return await projects.show_project(context, project)


@router.patch(PROJECT_PATH)
async def change_project(
    context: AppContext, project: ManagedProject, caller: CurrentCaller, changes: ProjectChanges
) -> ProjectDetails:
    changed = await projects.change_project(context, project, caller, changes)
    return await projects.show_project(context, changed)


@router.delete(
    PROJECT_PATH, status_code=204, responses={202: {"description": "The clean-up goes on."}}
)
async def delete_project(
    context: AppContext, project: ManagedProject, version: Version = None
) -> Response:
    """Stops the project's work and removes its data and CDN files. Its repository is untouched."""
    is_done = await projects.delete_project(context, project, version)
    return Response(status_code=204 if is_done else 202)


@router.post(f"{PROJECT_PATH}/connection")
async def check_connection(context: AppContext, project: ManagedProject) -> dict[str, list[str]]:
    """Tries the repository and its forge with the stored credential."""
    return {"warnings": await projects.check_project(context, project)}


@router.get(f"{PROJECT_PATH}/branches")
@keeps_to_reach
async def list_branches(context: AppContext, project: ReadableProject) -> ResultPage[BranchSummary]:
    """The translation branches, each with its pull request and its latest session."""
    return await branches.list_branches(context, project)


@router.get(f"{PROJECT_PATH}/activity")
@keeps_to_reach
async def list_actions(
    context: AppContext,
    project: ReadableProject,
    page: Paging,
    job: str | None = None,
    session: str | None = None,
    key: Annotated[str, Query(description="Part of a key or term")] = "",
    person: Annotated[str, Query(description="Part of a token's or a git author's name")] = "",
    locale: str = "",
    since: AwareDatetime | None = None,
    before: AwareDatetime | None = None,
) -> ResultPage[ActivityRecord]:
    """Newest first."""
    wanted = ActivityFilter(key, person, locale, since, before)
    return await activity.list_actions(
        context, project, page, wanted, job_id=job, session_id=session
    )

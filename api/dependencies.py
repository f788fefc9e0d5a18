"""What a route asks for by annotating a parameter."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from activities.context import Context
from api.gate import open_project
from api.operations.access import Caller, authenticate
from dragoman.service.store.paging import LARGEST_ID, PageRequest
from dragoman.service.store.tokens import Role
from dragoman.service.types.projects import Project

PROJECT_PATH = "/api/v1/projects/{account}/{project}"

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


AppContext = Annotated[Context, Depends(_context)]


async def _caller(context: AppContext, bearer: Bearer) -> Caller:
    return await authenticate(context, bearer.credentials if bearer else "")


CurrentCaller = Annotated[Caller, Depends(_caller)]


def _project_for(role: Role) -> Callable[..., Awaitable[Project]]:
    # The last two are for the OpenAPI document.
    async def find(
        request: Request, context: AppContext, caller: CurrentCaller, account: str, project: str
    ) -> Project:
        return await open_project(request, context, caller, role)

    return find


ReadableProject = Annotated[Project, Depends(_project_for(Role.READER))]
TranslatableProject = Annotated[Project, Depends(_project_for(Role.TRANSLATOR))]
ManagedProject = Annotated[Project, Depends(_project_for(Role.ADMINISTRATOR))]


async def _paging(
    cursor: Annotated[
        str | None, Query(pattern=r"^[0-9]{1,18}$", description="The `next` of the page before")
    ] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> PageRequest:
    return PageRequest(int(cursor) if cursor else None, limit)


Paging = Annotated[PageRequest, Depends(_paging)]
PathId = Annotated[int, Path(ge=1, le=LARGEST_ID)]

"""What a route asks for by annotating a parameter."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, Path, Query, Request
from fastapi.dependencies.models import Dependant
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from activities.context import Context
from api.gate import open_project
from api.operations.access import Caller, authenticate
from dragoman.service.store.paging import LARGEST_ID, PageRequest
from dragoman.service.store.tokens import Role
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import InvalidError

PROJECT_PATH = "/api/v1/projects/{account}/{project}"
# Every list takes them, also one that always fits on one page.
_PAGING = {"cursor", "limit"}

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


AppContext = Annotated[Context, Depends(_context)]


async def _caller(request: Request, context: AppContext, bearer: Bearer) -> Caller:
    caller = await authenticate(context, bearer.credentials if bearer else "")
    _refuse_unknown_parameters(request)
    return caller


def _refuse_unknown_parameters(request: Request) -> None:
    """With a filter ignored, a request would read or delete more than was meant."""
    known = _query_names(request.scope["route"].dependant)
    ignored = _PAGING if request.method == "GET" else set()
    if unknown := sorted(request.query_params.keys() - known - ignored):
        taken = f"only {', '.join(sorted(known))}" if known else "none"
        raise InvalidError(f"{unknown[0]}: there is no such parameter; this route takes {taken}")


def _query_names(dependant: Dependant) -> set[str]:
    own = {parameter.alias for parameter in dependant.query_params}
    return own.union(*map(_query_names, dependant.dependencies))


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

"""What a page asks for by annotating a parameter: who is there, and in which project."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request, Response

from activities.context import Context
from api.dashboard.cookies import Notice, signed_in_token
from api.dashboard.forms import Fields, Sent
from api.dashboard.links import own_page, project_link
from api.dashboard.responses import redirect, render
from api.dashboard.wording import sentence
from api.dependencies import AppContext
from api.gate import open_project
from api.operations.access import Caller, authenticate
from dragoman.service.store.paging import LARGEST_ID, PageRequest
from dragoman.service.store.tokens import Role
from dragoman.service.types.projects import Project


@dataclass(frozen=True)
class Visit:
    request: Request
    context: Context
    caller: Caller
    form: Fields

    def render(self, template: str, status: int = 200, /, **values: object) -> Response:
        return render(self.request, template, status, **values)

    def go_to(self, address: str, notice: Notice | None = None) -> Response:
        return redirect(self.request, address, notice)

    def go_back(self, notice: Notice) -> Response:
        return self.go_to(own_page(self.request.headers.get("referer", "")), notice)

    def show_again(self, refusal: Exception) -> Response:
        """For a form about something that has changed. What was typed into it is kept."""
        response = self.go_back(Notice(sentence(str(refusal)), "warning"))
        response.headers["X-Refused"] = "true"
        return response


@dataclass(frozen=True)
class ProjectVisit(Visit):
    project: Project

    def link(self, path: str = "", **query: object) -> str:
        return project_link(self.project, path, **query)

    def render(self, template: str, status: int = 200, /, **values: object) -> Response:
        return super().render(template, status, project=self.project, here=self.link, **values)


async def _caller(request: Request, context: AppContext) -> Caller:
    caller = await authenticate(context, await signed_in_token(request))
    # An error page has no visit, but still shows who is signed in.
    request.state.caller = caller
    return caller


async def _visit(
    request: Request, context: AppContext, caller: Annotated[Caller, Depends(_caller)], form: Sent
) -> Visit:
    return Visit(request, context, caller, form)


Visitor = Annotated[Visit, Depends(_visit)]


def _visit_as(role: Role) -> Callable[..., Awaitable[ProjectVisit]]:
    async def enter(visit: Visitor) -> ProjectVisit:
        opened = await open_project(visit.request, visit.context, visit.caller, role)
        return ProjectVisit(visit.request, visit.context, visit.caller, visit.form, opened)

    return enter


Reader = Annotated[ProjectVisit, Depends(_visit_as(Role.READER))]
Translator = Annotated[ProjectVisit, Depends(_visit_as(Role.TRANSLATOR))]
Administrator = Annotated[ProjectVisit, Depends(_visit_as(Role.ADMINISTRATOR))]


async def _paging(after: Annotated[int | None, Query(ge=0, le=LARGEST_ID)] = None) -> PageRequest:
    return PageRequest(after)


Paging = Annotated[PageRequest, Depends(_paging)]

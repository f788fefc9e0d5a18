"""The one way from a request to a project, for the API and the dashboard alike."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from fastapi import Request

from activities.context import Context
from api.operations.access import Caller
from dragoman.service.store.projects import find_project
from dragoman.service.store.tokens import Role
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import NotFoundError

Endpoint = TypeVar("Endpoint", bound=Callable[..., object])

_keeping_to_reach: set[object] = set()


def keeps_to_reach(endpoint: Endpoint) -> Endpoint:
    """Declares that a route shows and changes only the languages of `project.reach`.

    A token that is limited to languages is refused by any other, unless its path names a language.
    """
    _keeping_to_reach.add(endpoint)
    return endpoint


async def open_project(request: Request, context: Context, caller: Caller, role: Role) -> Project:
    """One that the caller does not reach looks like none at all."""
    path, reach = request.path_params, caller.reach
    account, name = path["account"], path["project"]
    is_visible = caller.belongs_to(account) and reach.has_project(f"{account}/{name}")
    project = await find_project(context.database, account, name) if is_visible else None
    if project is None:
        raise NotFoundError(f"there is no project {account}/{name}")
    caller.require(role)
    if "locale" in path:
        reach.require_locales([path["locale"]])
    elif request.scope["endpoint"] not in _keeping_to_reach:
        reach.require_every_locale()
    reach.require_locales(filter(None, request.query_params.getlist("locale")))
    return replace(project, reach=reach)

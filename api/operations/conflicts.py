"""Listing and resolving conflicts between the repository and the database."""

from dataclasses import dataclass
from typing import Self

from pydantic import Field, model_validator

from activities.context import Context
from api.operations.access import Caller
from api.operations.inputs import Id, Input
from api.operations.keys import MAX_AT_ONCE, Value
from dragoman.model.locales import locale_key
from dragoman.service.store import conflicts
from dragoman.service.store.conflicts import ConflictRow
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.sync.editing import ConflictChoice, Translator
from dragoman.service.types.projects import Project


class Resolution(Input):
    ids: list[Id] = Field(min_length=1, max_length=MAX_AT_ONCE)
    choice: ConflictChoice
    value: Value | None = None
    """The merged text, for the choice `manual`."""

    @model_validator(mode="after")
    def _manual_has_value(self) -> Self:
        if self.choice == ConflictChoice.MANUAL and self.value is None:
            raise ValueError("the choice `manual` needs a `value`")
        return self


@dataclass(frozen=True)
class Resolved:
    resolved: int


async def list_conflicts(
    context: Context, project: Project, locale: str | None, page: PageRequest
) -> ResultPage[ConflictRow]:
    only = [locale_key(locale)] if locale else project.reach.locale_keys
    return await conflicts.list_conflicts(context.database, project.id, only, page)


async def resolve_conflicts(
    context: Context, project: Project, caller: Caller, resolution: Resolution
) -> Resolved:
    """The chosen values are approved, and reach git and the CDN with the next publication."""
    async with context.database.acquire() as connection:
        found = await conflicts.find_conflicts(connection, project.id, resolution.ids)
    project.reach.require_locales(conflict.locale for conflict in found)
    merge = resolution.value if resolution.choice == ConflictChoice.MANUAL else None
    translator = Translator(context.database, project.id, caller.name)
    return Resolved(await translator.resolve(resolution.ids, resolution.choice, merge))

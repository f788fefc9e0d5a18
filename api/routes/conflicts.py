"""Keys that were changed in both the repository and the database."""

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
from api.operations import conflicts
from api.operations.conflicts import Resolution, Resolved
from dragoman.service.store.conflicts import ConflictRow
from dragoman.service.store.paging import ResultPage

router = APIRouter(prefix=PROJECT_PATH, tags=["conflicts"])


@router.get("/conflicts")
@keeps_to_reach
async def list_conflicts(
    context: AppContext, project: ReadableProject, page: Paging, locale: str | None = None
) -> ResultPage[ConflictRow]:
    return await conflicts.list_conflicts(context, project, locale, page)


@router.post("/conflicts/resolve")
@keeps_to_reach
async def resolve_conflicts(
    context: AppContext, project: TranslatableProject, caller: CurrentCaller, resolution: Resolution
) -> Resolved:
    """Resolves all of them or none. The next publication sends the chosen values."""
    return await conflicts.resolve_conflicts(context, project, caller, resolution)

"""The translation memory."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from api.dependencies import PROJECT_PATH, AppContext, PathId, ReadableProject, TranslatableProject
from api.gate import keeps_to_reach
from api.operations import keys, memory
from api.operations.memory import KeyMatch, MemoryImport
from dragoman.service.store.paging import ResultPage

router = APIRouter(prefix=PROJECT_PATH, tags=["memory"])

_MEDIA_TYPE = "application/xml"
_TMX = {"content": {_MEDIA_TYPE: {"schema": {"type": "string"}}}}


@router.get("/keys/{key_id}/translations/{locale}/matches")
async def find_matches(
    context: AppContext, project: ReadableProject, key_id: PathId, locale: str
) -> ResultPage[KeyMatch]:
    """The translations of the most similar texts in the account's projects, the nearest first."""
    key = await keys.read_key(context, project, key_id, locale)
    return await memory.find_matches(context, project, key)


@router.get("/memory.tmx", response_class=Response, responses={200: _TMX})
@keeps_to_reach
async def export_memory(
    context: AppContext,
    project: ReadableProject,
    locale: Annotated[str | None, Query(description="Every language by default")] = None,
) -> Response:
    """The project's own current translations, and what was imported into it."""
    return Response(
        await memory.export_tmx(context, project, locale),
        media_type=_MEDIA_TYPE,
        headers={"Content-Disposition": 'attachment; filename="memory.tmx"'},
    )


@router.post("/memory.tmx", openapi_extra={"requestBody": {"required": True, **_TMX}})
@keeps_to_reach
async def import_memory(
    context: AppContext, project: TranslatableProject, request: Request
) -> MemoryImport:
    """The body is the file. Its pairs are added to those that were imported before."""
    return await memory.import_tmx(context, project, await request.body())


@router.delete("/memory.tmx", status_code=204)
async def remove_imports(context: AppContext, project: TranslatableProject) -> None:
    """Removes every imported pair."""
    await memory.remove_imports(context, project)

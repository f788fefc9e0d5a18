"""A project's own glossary, and the context that its requests carry."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from api.dependencies import (
    PROJECT_PATH,
    AppContext,
    CurrentCaller,
    Paging,
    PathId,
    ReadableProject,
    TranslatableProject,
)
from api.gate import keeps_to_reach
from api.operations import glossary, glossary_files
from api.operations.glossary import NewTerm, ProjectContext, TermView
from api.operations.glossary_files import GlossaryImport
from api.operations.versions import Version
from dragoman.service.store.paging import ResultPage

router = APIRouter(prefix=PROJECT_PATH, tags=["glossary"])


_CSV = {"content": {"text/csv": {"schema": {"type": "string"}}}}


@router.get("/glossary")
@keeps_to_reach
async def list_terms(
    context: AppContext,
    project: ReadableProject,
    page: Paging,
    q: Annotated[str, Query(description="Text in the term or a translation")] = "",
) -> ResultPage[TermView]:
    return await glossary.list_terms(context, project, q, page)


@router.post("/glossary")
@keeps_to_reach
async def add_term(
    context: AppContext, project: TranslatableProject, caller: CurrentCaller, term: NewTerm
) -> TermView:
    """Adds a term, or sets these translations of one that exists."""
    return await glossary.add_term(context, project, caller, term)


@router.put("/glossary/{term_id}")
@keeps_to_reach
async def change_term(
    context: AppContext,
    project: TranslatableProject,
    caller: CurrentCaller,
    term_id: PathId,
    term: NewTerm,
) -> TermView:
    """Replaces the term and all its translations."""
    return await glossary.change_term(context, project, caller, term_id, term)


@router.delete("/glossary/{term_id}", status_code=204)
@keeps_to_reach
async def delete_term(
    context: AppContext,
    project: TranslatableProject,
    caller: CurrentCaller,
    term_id: PathId,
    version: Version = None,
) -> None:
    await glossary.delete_term(context, project, caller, term_id, version)


@router.get("/glossary.csv", response_class=Response, responses={200: _CSV})
@keeps_to_reach
async def export_glossary(context: AppContext, project: ReadableProject) -> Response:
    return Response(await glossary_files.export_csv(context, project), media_type="text/csv")


@router.post("/glossary.csv", openapi_extra={"requestBody": {"required": True, **_CSV}})
@keeps_to_reach
async def import_glossary(
    context: AppContext,
    project: TranslatableProject,
    caller: CurrentCaller,
    request: Request,
    replace: Annotated[bool, Query(description="Remove the terms that the file lacks")] = False,
    version: Version = None,
) -> GlossaryImport:
    """The body is the file. With an empty `version`, a 409 first shows what would be lost."""
    data = await request.body()
    return await glossary_files.import_csv(context, project, caller, data, replace, version)


@router.post("/glossary/undo-import", status_code=204)
async def undo_import(
    context: AppContext, project: TranslatableProject, caller: CurrentCaller
) -> None:
    """Undoes the latest import, but for what someone has changed since."""
    await glossary_files.undo_import(context, project, caller, None)


@router.get("/context")
@keeps_to_reach
async def read_context(context: AppContext, project: ReadableProject) -> ProjectContext:
    return await glossary.read_context(context, project)


@router.put("/context")
async def change_context(
    context: AppContext, project: TranslatableProject, caller: CurrentCaller, new: ProjectContext
) -> ProjectContext:
    return await glossary.change_context(context, project, caller, new)

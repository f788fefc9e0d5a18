"""Keys, their translations, and how far each language is."""

from typing import Annotated

from fastapi import APIRouter, Query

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
from api.operations import keys
from api.operations.keys import Approval, KeyDetail, NewComment, TranslationEdit
from dragoman.service.store.keys import CatalogRow, FileKind, KeyFilter, KeyRow
from dragoman.service.store.paging import ResultPage
from dragoman.service.store.review_counts import FileReview, KeyCoverage
from dragoman.service.sync.editing import Approvals
from dragoman.service.types.translations import State

router = APIRouter(prefix=PROJECT_PATH, tags=["keys"])

_TRANSLATION = "/keys/{key_id}/translations/{locale}"
_Locale = Annotated[str | None, Query(description="The first language by default")]


@router.get("/keys")
@keeps_to_reach
async def search_keys(
    context: AppContext,
    project: ReadableProject,
    page: Paging,
    locale: _Locale = None,
    q: Annotated[str, Query(description="Part of the key, the source or the value")] = "",
    state: State | None = None,
    file: Annotated[str | None, Query(description="The path of a source catalog or page")] = None,
    kind: Annotated[FileKind, Query(description="Where no file is named")] = FileKind.CATALOG,
    doubted: Annotated[bool, Query(description="Only values whose meaning is doubted")] = False,
    commented: Annotated[bool, Query(description="Only keys that have a comment")] = False,
) -> ResultPage[KeyRow]:
    """Keys of catalogs, or a page's blocks of prose in their order, as the file spells them."""
    wanted = KeyFilter(q, state, file, doubted, kind, commented)
    return await keys.search_keys(context, project, locale, wanted, page)


@router.get("/queue")
@keeps_to_reach
async def read_queue(
    context: AppContext, project: ReadableProject, page: Paging, locale: _Locale = None
) -> ResultPage[KeyRow]:
    """What awaits review in pages and catalogs: doubted text, outdated text, then the rest."""
    return await keys.read_queue(context, project, locale, KeyFilter(kind=None), page)


@router.get("/pages")
@keeps_to_reach
async def list_pages(
    context: AppContext, project: ReadableProject, page: Paging, locale: _Locale = None
) -> ResultPage[FileReview]:
    return await keys.list_pages(context, project, locale, page)


@router.get(_TRANSLATION)
async def read_key(
    context: AppContext, project: ReadableProject, key_id: PathId, locale: str
) -> KeyDetail:
    return await keys.read_key(context, project, key_id, locale)


@router.put(_TRANSLATION)
async def edit_translation(
    context: AppContext,
    project: TranslatableProject,
    caller: CurrentCaller,
    key_id: PathId,
    locale: str,
    edit: TranslationEdit,
) -> KeyRow:
    """422 names the check that the value fails, and 409 means that `version` is stale."""
    return await keys.edit_translation(context, project, caller, key_id, locale, edit)


@router.post(f"{_TRANSLATION}/suggestion")
async def suggest_translation(
    context: AppContext,
    project: TranslatableProject,
    caller: CurrentCaller,
    key_id: PathId,
    locale: str,
) -> KeyDetail:
    """Asks the project's model, which counts against the budget. The value stays as it is."""
    return await keys.suggest_translation(context, project, caller, key_id, locale)


@router.post(f"{_TRANSLATION}/comments", status_code=201)
async def add_comment(
    context: AppContext,
    project: TranslatableProject,
    caller: CurrentCaller,
    key_id: PathId,
    locale: str,
    comment: NewComment,
) -> KeyDetail:
    return await keys.add_comment(context, project, caller, key_id, locale, comment)


@router.delete(f"{_TRANSLATION}/comments/{{comment_id}}", status_code=204)
async def remove_comment(
    context: AppContext,
    project: TranslatableProject,
    caller: CurrentCaller,
    key_id: PathId,
    locale: str,
    comment_id: PathId,
) -> None:
    await keys.remove_comment(context, project, caller, key_id, locale, comment_id)


@router.post("/keys/approve")
@keeps_to_reach
async def approve_translations(
    context: AppContext, project: TranslatableProject, caller: CurrentCaller, approval: Approval
) -> Approvals:
    """Approves values as they stand, and says why it refused any."""
    return await keys.approve_translations(context, project, caller, approval)


@router.get("/coverage")
@keeps_to_reach
async def read_coverage(context: AppContext, project: ReadableProject) -> ResultPage[KeyCoverage]:
    return await keys.read_coverage(context, project)


@router.get("/catalogs")
@keeps_to_reach
async def list_catalogs(context: AppContext, project: ReadableProject) -> ResultPage[CatalogRow]:
    return await keys.list_catalogs(context, project)

"""The public files of projects that have the CDN on."""

from typing import Annotated

from fastapi import APIRouter, Header, Response
from fastapi.responses import JSONResponse

from api.dependencies import AppContext
from api.operations.cdn import read_cdn_file
from dragoman.model.digests import digest
from dragoman.service.cdn.storage import CACHE_CONTROL, CONTENT_TYPE
from dragoman.service.types.refusals import NotFoundError

router = APIRouter(prefix="/cdn/{account}/{project}", tags=["cdn"])

_CORS = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "ETag"}
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, HEAD, OPTIONS",
    "Access-Control-Allow-Headers": "Cache-Control, If-None-Match, *",
    "Access-Control-Max-Age": "86400",
}


@router.get("/{path:path}")
@router.head("/{path:path}", include_in_schema=False)
async def read_file(
    context: AppContext,
    account: str,
    project: str,
    path: str,
    if_none_match: Annotated[str, Header()] = "",
) -> Response:
    """`manifest.json`, `{locale}/translations.json` or `{locale}/{namespace}.json`."""
    try:
        content = await read_cdn_file(context, account, project, path)
    except NotFoundError as error:
        # Without the headers a browser reports a network error, which clients retry.
        return JSONResponse({"detail": str(error)}, 404, _CORS | {"Cache-Control": "no-store"})
    tag = f'"{digest(content)}"'
    headers = _CORS | {"ETag": tag, "Cache-Control": CACHE_CONTROL}
    if {tag, "*"} & {each.strip().removeprefix("W/") for each in if_none_match.split(",")}:
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=CONTENT_TYPE)


@router.options("/{path:path}", include_in_schema=False)
async def allow_any_origin() -> Response:
    return Response(status_code=204, headers=_CORS | _PREFLIGHT)

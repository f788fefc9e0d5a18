"""Which status each error is answered with, and in what words."""

import logging
from dataclasses import dataclass

import asyncpg
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect
from temporalio.service import RPCError

from activities.guard import OUTAGES
from api.operations.versions import UnseenError
from dragoman.model.failures import DragomanError, UnavailableError
from dragoman.service.forges.webhooks import PayloadError, SignatureError
from dragoman.service.types.refusals import (
    ConflictError,
    ForbiddenError,
    NotFoundError,
    UnauthenticatedError,
)

_STATUSES = {
    PayloadError: 400,
    SignatureError: 401,
    UnauthenticatedError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    UnavailableError: 503,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}
# Every error that `explain` has an answer for.
EXPECTED = (
    DragomanError,
    RequestValidationError,
    ClientDisconnect,
    asyncpg.DataError,
    asyncpg.ForeignKeyViolationError,
    *OUTAGES,
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Problem:
    detail: str


def answer_errors(app: FastAPI) -> None:
    for kind in EXPECTED:
        app.add_exception_handler(kind, _answer)


def explain(error: Exception) -> tuple[int, str]:
    match error:
        case DragomanError():
            statuses = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
            return next(statuses, 422), str(error)
        case RequestValidationError():
            return 422, _faults(error)
        case ClientDisconnect():
            return 400, "the request broke off"
        case asyncpg.DataError():
            return 422, "a value is out of range, or is text that cannot be stored"
        case asyncpg.ForeignKeyViolationError():
            return 409, "what the request refers to has just been deleted"
        case _:
            server = "Temporal" if isinstance(error, RPCError) else "the database"
            logger.warning("Cannot reach %s: %r", server, error)
            return 503, f"{server} is unavailable: try again"


async def _answer(request: Request, error: Exception) -> JSONResponse:
    status, detail = explain(error)
    printable = detail.encode(errors="replace").decode()
    more = {"version": error.version} if isinstance(error, UnseenError) else {}
    return JSONResponse({"detail": printable, **more}, status, _HEADERS.get(status))


def _faults(error: RequestValidationError) -> str:
    """Names the fields, and never repeats their values, which may be secrets."""
    if isinstance(error.body, bytes):
        return "send the body as JSON, with Content-Type: application/json"
    described = []
    for fault in error.errors()[:10]:
        if fault["type"] == "json_invalid":
            return f"the body is not JSON: {fault['ctx']['error']} at character {fault['loc'][1]}"
        place = ".".join(str(part) for part in fault["loc"][1:]) or fault["loc"][0]
        described.append(f"{place}: {fault['msg'].removeprefix('Value error, ')}")
    return "; ".join(described)

"""Errors in plain words: a page for the browser, and a sentence for a script to show."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, RedirectResponse
from starlette.exceptions import HTTPException

from api.dashboard.labels import describe_unseen
from api.dashboard.links import link
from api.dashboard.responses import is_from_script, render
from api.dashboard.wording import sentence
from api.errors import EXPECTED, explain
from api.operations.versions import UnseenError

_TITLES = {
    403: "You cannot do that",
    404: "Not found",
    500: "Something went wrong",
    503: "Not available right now",
}
_CAUSES = {
    404: "There is no page at this address.",
    405: "This address only takes a form. Go back to the page that has it.",
}
_SIGNED_OUT = "You are signed out. Sign in again in another tab, and nothing typed here is lost."
_BAD_ADDRESS = "A part of this address cannot be understood. Go back, and follow the link again."
_UNEXPECTED = "This is a fault in Dragoman. The service's log has the details."


def answer_errors_with_pages(app: FastAPI) -> None:
    for kind in (*EXPECTED, HTTPException, Exception):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> Response:
    status, cause = _explain(error)
    if is_from_script(request) and isinstance(error, UnseenError):
        return JSONResponse({"detail": sentence(cause), "version": error.version}, status)
    if is_from_script(request):
        return PlainTextResponse(_SIGNED_OUT if status == 401 else sentence(cause), status)
    if status == 401:
        wanted = str(request.url).removeprefix(f"{request.url.scheme}://{request.url.netloc}")
        is_worth_returning = request.method == "GET" and wanted != link()
        return RedirectResponse(link("/sign-in", next=is_worth_returning and wanted), 303)
    title = _TITLES.get(status, "That did not work")
    return render(request, "error.html", status, code=status, title=title, cause=cause)


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, UnseenError):
        return 409, describe_unseen(error)
    if isinstance(error, RequestValidationError):
        return 422, _BAD_ADDRESS
    if isinstance(error, HTTPException):
        return error.status_code, _CAUSES.get(error.status_code, error.detail)
    return explain(error) if isinstance(error, EXPECTED) else (500, _UNEXPECTED)

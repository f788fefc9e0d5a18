from fastapi import APIRouter, Query, Request, Response

from api.dashboard.cookies import SignIn, UnusedSecret, delete_cookie, read_cookie, set_cookie
from api.dashboard.forms import Sent
from api.dashboard.links import link, own_page
from api.dashboard.responses import redirect, render
from api.dependencies import AppContext
from api.operations.access import ExpiredError, authenticate
from dragoman.service.store.tokens import end_sign_in
from dragoman.service.types.refusals import InvalidError, UnauthenticatedError

router = APIRouter()


@router.get("/sign-in")
async def show_form(request: Request, wanted: str = Query("", alias="next")) -> Response:
    held = read_cookie(request, SignIn)
    cookie = held or SignIn()
    response = render(request, "sign_in.html", csrf=cookie.csrf, wanted=own_page(wanted))
    if not held:
        set_cookie(request, response, cookie)
    return response


@router.post("/sign-in")
async def sign_in(request: Request, context: AppContext, form: Sent) -> Response:
    try:
        await authenticate(context, form.text("token"))
    except ExpiredError as error:
        raise InvalidError(f"{error}. Ask an administrator for a new one.") from None
    except UnauthenticatedError:
        raise InvalidError("That token is wrong, or has been revoked.") from None
    await _end_sign_in(request, context)
    response = redirect(request, own_page(form.text("next")))
    set_cookie(request, response, SignIn(form.text("token")))
    return response


@router.post("/sign-out")
async def sign_out(request: Request, context: AppContext, form: Sent) -> Response:
    await _end_sign_in(request, context)
    response = redirect(request, link("/sign-in"))
    delete_cookie(response, SignIn)
    delete_cookie(response, UnusedSecret)
    return response


async def _end_sign_in(request: Request, context: AppContext) -> None:
    if (held := read_cookie(request, SignIn)) and held.token:
        await end_sign_in(context.database, held.csrf, SignIn.SECONDS)

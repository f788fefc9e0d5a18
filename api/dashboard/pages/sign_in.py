from fastapi import APIRouter, Query, Request, Response

from api.dashboard.cookies import SignIn, delete_cookie, read_cookie, set_cookie
from api.dashboard.forms import Sent
from api.dashboard.links import link, own_page
from api.dashboard.responses import redirect, render
from api.dependencies import AppContext
from api.operations.access import authenticate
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
    except UnauthenticatedError:
        raise InvalidError("That token is wrong, or has been revoked.") from None
    response = redirect(request, own_page(form.text("next")))
    set_cookie(request, response, SignIn(form.text("token")))
    return response


@router.post("/sign-out")
async def sign_out(request: Request, form: Sent) -> Response:
    response = redirect(request, link("/sign-in"))
    delete_cookie(response, SignIn)
    return response

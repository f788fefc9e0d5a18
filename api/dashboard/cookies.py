"""The cookies. They are encrypted, so that none shows a secret or can be made up."""

import json
import secrets
from dataclasses import asdict, dataclass, field
from typing import ClassVar, Literal, TypeVar

from cryptography.fernet import InvalidToken, MultiFernet
from fastapi import Request, Response

from api.dashboard.links import ROOT, origin_of
from dragoman.service.store.credentials import cipher
from dragoman.service.store.tokens import has_sign_in_ended


@dataclass(frozen=True)
class SignIn:
    """The token is looked up for every request, so revoking it ends the sign-in."""

    NAME: ClassVar[str] = "dragoman_sign_in"
    SECONDS: ClassVar[int] = 14 * 86400

    # Empty while the sign-in form is shown.
    token: str = ""
    # Every form repeats this, which a page of another site cannot.
    csrf: str = field(default_factory=secrets.token_urlsafe)


@dataclass(frozen=True)
class Notice:
    """What the next page says about a form that was sent."""

    NAME: ClassVar[str] = "dragoman_notice"
    SECONDS: ClassVar[int] = 120

    text: str
    tone: Literal["success", "warning"] = "success"
    # To be copied now, since it is never shown again.
    secret: str = ""


@dataclass(frozen=True)
class UnusedSecret:
    """The webhook secret that Connect shows until a project takes it. The forge may have it."""

    NAME: ClassVar[str] = "dragoman_webhook_secret"
    SECONDS: ClassVar[int] = 86400

    secret: str = field(default_factory=lambda: secrets.token_hex(24))


Cookie = TypeVar("Cookie", SignIn, Notice, UnusedSecret)


def read_cookie(request: Request, kind: type[Cookie]) -> Cookie | None:
    sealed = request.cookies.get(kind.NAME, "").encode()
    try:
        name, fields = json.loads(_cipher(request).decrypt(sealed, kind.SECONDS))
    except InvalidToken:
        return None
    return kind(**fields) if name == kind.NAME else None


async def signed_in_token(request: Request) -> str:
    """Empty without a sign-in. A copy of the cookie is worth nothing after Sign out."""
    sign_in = read_cookie(request, SignIn)
    if sign_in is None or await has_sign_in_ended(request.app.state.context.database, sign_in.csrf):
        return ""
    return sign_in.token


def set_cookie(request: Request, response: Response, cookie: Cookie) -> None:
    content = json.dumps([cookie.NAME, asdict(cookie)], ensure_ascii=False)
    response.set_cookie(
        cookie.NAME,
        _cipher(request).encrypt(content.encode()).decode(),
        max_age=cookie.SECONDS,
        path=ROOT,
        secure=origin_of(request).startswith("https:"),
        httponly=True,
        samesite="lax",
    )


def delete_cookie(response: Response, kind: type[Cookie]) -> None:
    response.delete_cookie(kind.NAME, path=ROOT)


def _cipher(request: Request) -> MultiFernet:
    return cipher(request.app.state.context.settings)

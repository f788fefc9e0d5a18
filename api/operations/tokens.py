"""Issuing and revoking tokens."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated

from pydantic import AwareDatetime, Field

from activities.context import Context
from api.operations.access import Caller
from api.operations.inputs import Input, Locale, Name
from api.operations.views import view_of
from dragoman.model.locales import locale_key
from dragoman.service.store import tokens
from dragoman.service.store.database import transaction
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.store.projects import ensure_account, find_project
from dragoman.service.store.tokens import Role, Token
from dragoman.service.types.refusals import (
    ConflictError,
    ForbiddenError,
    InvalidError,
    NotFoundError,
)

# The database's driver takes the last instant of 9999 for infinity, which has no time zone.
LAST_YEAR = 9000

_Slug = Annotated[str, Field(max_length=200)]


class NewToken(Input):
    name: Annotated[str, Field(min_length=1, max_length=100)]
    """Who or what holds the token. Histories show it as the author."""
    role: Role
    account: Name | None = None
    """By default the caller's own, or that of the projects. It is created if need be."""
    projects: Annotated[list[_Slug], Field(min_length=1, max_length=500)] | None = None
    """The only ones that it reaches, such as `acme/docs`. By default, those of the caller."""
    locales: Annotated[list[Locale], Field(min_length=1, max_length=500)] | None = None
    """The only languages that it reads and writes. By default, those of the caller."""
    expires_at: AwareDatetime | None = None
    """By default when the caller's token does, which may be never."""


@dataclass(frozen=True)
class IssuedToken(Token):
    # Shown this once.
    token: str


async def issue_token(context: Context, caller: Caller, new: NewToken) -> IssuedToken:
    caller.require(Role.ADMINISTRATOR)
    named = [slug.partition("/")[0] for slug in new.projects or () if "/" in slug]
    account = new.account or caller.account or next(iter(named), None)
    if account is None:
        raise InvalidError("name the account that the token is for")
    if not caller.belongs_to(account):
        raise ForbiddenError(f"this token can only issue tokens for {caller.account}")
    limits = (
        await _project_ids(context, caller, account, new.projects),
        _locales(caller, new.locales),
        _expiry(caller, new.expires_at),
    )
    await ensure_account(context.database, account)
    token, secret = await tokens.create_token(
        context.database, account, new.name, new.role, *limits
    )
    return view_of(token, IssuedToken, token=secret)


async def _project_ids(
    context: Context, caller: Caller, account: str, asked: list[str] | None
) -> list[int] | None:
    if (names := asked or caller.projects) is None:
        return None
    ids = []
    for slug in dict.fromkeys(name if "/" in name else f"{account}/{name}" for name in names):
        owner, _, name = slug.partition("/")
        if owner != account:
            raise InvalidError(f"a token is for one account, and {slug} is not in {account}")
        if not caller.reach.has_project(slug):
            raise ForbiddenError(f"this token does not reach {slug}, nor can one that it issues")
        if (project := await find_project(context.database, account, name)) is None:
            raise InvalidError(f"there is no project {slug}")
        ids.append(project.id)
    return ids


def _locales(caller: Caller, asked: list[str] | None) -> list[str] | None:
    if (codes := asked or caller.locales) is None:
        return None
    caller.reach.require_locales(codes)
    return list({locale_key(code): code for code in codes}.values())


def _expiry(caller: Caller, asked: datetime | None) -> datetime | None:
    if asked and asked <= datetime.now(UTC):
        raise InvalidError("the token would have expired already: choose a later time")
    if asked and asked.year > LAST_YEAR:
        raise InvalidError(f"choose a time up to the year {LAST_YEAR}, or none")
    if asked and caller.expires_at and asked > caller.expires_at:
        raise ForbiddenError(
            f"this token expires at {caller.expires_at:%Y-%m-%d %H:%M} UTC, "
            "and cannot issue one that lasts longer"
        )
    return asked or caller.expires_at


async def list_tokens(context: Context, caller: Caller, page: PageRequest) -> ResultPage[Token]:
    caller.require(Role.ADMINISTRATOR)
    return await tokens.list_tokens(context.database, caller.account, caller.reach, page)


async def revoke_token(context: Context, caller: Caller, token_id: int) -> Token:
    caller.require(Role.ADMINISTRATOR)
    async with transaction(context.database) as connection:
        await tokens.lock_tokens(connection)
        token = await tokens.revoke_token(connection, caller.account, caller.reach, token_id)
        if token is None:
            raise NotFoundError("there is no such token")
        has_way_in = context.settings.admin_token or await tokens.has_instance_token(connection)
        if token.account is None and not has_way_in:
            raise ConflictError(
                "this is the only token of the instance's administrator, who would be locked out: "
                "first start the service with a DRAGOMAN_ADMIN_TOKEN"
            )
    return token

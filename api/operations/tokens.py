"""Issuing and revoking tokens."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from activities.context import Context
from api.operations.access import Caller
from api.operations.inputs import Input, Name
from api.operations.views import view_of
from dragoman.service.store import tokens
from dragoman.service.store.database import transaction
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.store.projects import ensure_account
from dragoman.service.store.tokens import Role, Token
from dragoman.service.types.refusals import (
    ConflictError,
    ForbiddenError,
    InvalidError,
    NotFoundError,
)


class NewToken(Input):
    name: Annotated[str, Field(min_length=1, max_length=100)]
    """Who or what holds the token. Histories show it as the author."""
    role: Role
    account: Name | None = None
    """By default the caller's own. It is created if need be."""


@dataclass(frozen=True)
class IssuedToken(Token):
    # Shown this once.
    token: str


async def issue_token(context: Context, caller: Caller, new: NewToken) -> IssuedToken:
    caller.require(Role.ADMINISTRATOR)
    account = new.account or caller.account
    if account is None:
        raise InvalidError("name the account that the token is for")
    if not caller.belongs_to(account):
        raise ForbiddenError(f"this token can only issue tokens for {caller.account}")
    await ensure_account(context.database, account)
    token, secret = await tokens.create_token(context.database, account, new.name, new.role)
    return view_of(token, IssuedToken, token=secret)


async def list_tokens(context: Context, caller: Caller, page: PageRequest) -> ResultPage[Token]:
    caller.require(Role.ADMINISTRATOR)
    return await tokens.list_tokens(context.database, caller.account, page)


async def revoke_token(context: Context, caller: Caller, token_id: int) -> Token:
    caller.require(Role.ADMINISTRATOR)
    async with transaction(context.database) as connection:
        await tokens.lock_tokens(connection)
        token = await tokens.revoke_token(connection, caller.account, token_id)
        if token is None:
            raise NotFoundError("there is no such token")
        has_way_in = context.settings.admin_token or await tokens.has_instance_token(connection)
        if token.account is None and not has_way_in:
            raise ConflictError(
                "this is the only token of the instance's administrator, who would be locked out: "
                "first start the service with a DRAGOMAN_ADMIN_TOKEN"
            )
    return token

"""Who is calling, and what they may reach."""

import hmac
from dataclasses import dataclass

from activities.context import Context
from dragoman.service.store.projects import find_project
from dragoman.service.store.tokens import Role, find_token, hash_secret
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import ForbiddenError, NotFoundError, UnauthenticatedError


@dataclass(frozen=True)
class Caller:
    # The token's name, which histories show as the author.
    name: str
    # None for the administrator of the whole instance.
    account: str | None
    role: Role

    @property
    def runs_instance(self) -> bool:
        return self.account is None

    def belongs_to(self, account: str) -> bool:
        return self.account in (None, account)

    def require(self, role: Role) -> None:
        if not self.role.covers(role):
            raise ForbiddenError(f"this needs the {role} role, and the token has {self.role}")

    def require_instance(self, to: str) -> None:
        if not self.runs_instance:
            raise ForbiddenError(f"only the instance's administrator may {to}")


async def authenticate(context: Context, secret: str) -> Caller:
    configured = context.settings.admin_token
    if secret and configured:
        expected = hash_secret(configured.get_secret_value())
        if hmac.compare_digest(hash_secret(secret), expected):
            return Caller("administrator", None, Role.ADMINISTRATOR)
    if token := await find_token(context.database, secret):
        return Caller(token.name, token.account, token.role)
    raise UnauthenticatedError("the token is missing, wrong or revoked")


async def open_project(
    context: Context, caller: Caller, account: str, name: str, role: Role
) -> Project:
    """The way from a caller to a project. Another account's project looks like none at all."""
    visible = caller.belongs_to(account)
    project = await find_project(context.database, account, name) if visible else None
    if project is None:
        raise NotFoundError(f"there is no project {account}/{name}")
    caller.require(role)
    return project

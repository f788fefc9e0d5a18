"""Who is calling, and what they may reach."""

import hmac
from dataclasses import dataclass
from datetime import datetime

from activities.context import Context
from api.operations.views import view_of
from dragoman.service.store.tokens import Role, find_token, hash_secret
from dragoman.service.types.reach import Reach
from dragoman.service.types.refusals import ForbiddenError, UnauthenticatedError


class ExpiredError(UnauthenticatedError):
    """The token was right, until its time ran out."""


@dataclass(frozen=True)
class Caller:
    # The token's name, which histories show as the author.
    name: str
    # None for the administrator of the whole instance.
    account: str | None
    role: Role
    # What the token is limited to. None means all, and never.
    projects: tuple[str, ...] | None = None
    locales: tuple[str, ...] | None = None
    expires_at: datetime | None = None

    @property
    def reach(self) -> Reach:
        return Reach(self.projects, self.locales)

    @property
    def runs_instance(self) -> bool:
        return self.account is None

    def belongs_to(self, account: str) -> bool:
        return self.account in (None, account)

    def require(self, role: Role) -> None:
        if not self.role.covers(role):
            raise ForbiddenError(f"this needs the {role} role, and the token has {self.role}")

    def require_creator(self) -> None:
        self.require(Role.ADMINISTRATOR)
        if not self.reach.is_whole:
            raise ForbiddenError("a token that is limited to projects or languages adds no project")

    def require_instance(self, to: str) -> None:
        if not self.runs_instance:
            raise ForbiddenError(f"only the instance's administrator may {to}")


async def authenticate(context: Context, secret: str) -> Caller:
    configured = context.settings.admin_token
    if secret and configured:
        expected = hash_secret(configured.get_secret_value())
        if hmac.compare_digest(hash_secret(secret), expected):
            return Caller("administrator", None, Role.ADMINISTRATOR)
    token = await find_token(context.database, secret)
    if token is None:
        raise UnauthenticatedError("the token is missing, wrong or revoked")
    if token.has_expired:
        raise ExpiredError(f"the token expired at {token.expires_at:%Y-%m-%d %H:%M} UTC")
    return view_of(token, Caller)

"""All that the rest of Dragoman knows about a code host."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from dragoman.model.reports import Status
from dragoman.repository.remotes import ForgeCredential, Remote
from dragoman.service.forges.api import TokenSource
from dragoman.service.forges.webhooks import Webhooks
from dragoman.service.types.pull_requests import PullRequest

STATUS_CONTEXT = "dragoman"


class ForgeClient(Protocol):
    """For one repository. Raises UnavailableError or RefusedError. Every call may be repeated."""

    async def find_pull_request(self) -> PullRequest | None:
        """The open one from this repository's own translation branch."""

    async def open_pull_request(self, base: str, title: str, body: str) -> PullRequest:
        """Gives the one that is open already, if somebody was quicker."""

    async def update_pull_request(self, number: int, base: str, body: str) -> None: ...

    async def close_pull_request(self, number: int) -> None: ...

    async def request_review(self, number: int, reviewer: str) -> None:
        """Of a user, or of a team as `organization/team`. Those asked before stay asked."""

    async def set_status(
        self, branch: str, commit: str, status: Status, description: str, url: str
    ) -> None:
        """Of a commit on `branch`. `url` may be empty."""


async def stored_token(remote: Remote, refused: str) -> str:
    return remote.credential.token


@dataclass(frozen=True, kw_only=True)
class Forge:
    # As users give it, and as projects store it.
    name: str
    # A repository on one of these hosts needs no `forge` setting.
    hosts: tuple[str, ...] = ()
    # None where there is a branch, but no pull request.
    client: Callable[[Remote, TokenSource], ForgeClient] | None
    webhooks: Webhooks
    # Where it keeps a pull request's last commit, also once the branch is deleted.
    pull_request_ref: str = "refs/pull/{number}/head"

    # The user name that goes with the token, for git over HTTP.
    git_username: str = "x-access-token"
    # The token for git and the API. Given one that was refused, it gives another if it can.
    token: Callable[[Remote, str], Awaitable[str]] = stored_token
    # Whether `token` can make one from an App's ID and key.
    has_apps: bool = False
    credential_warnings: Callable[[ForgeCredential], list[str]] = lambda credential: []
    # From the message of a refusal by its git server to a remedy, or "".
    remedy: Callable[[str], str] = lambda refusal: ""

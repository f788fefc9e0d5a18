"""What Dragoman asks of a code host, beyond git."""

from typing import Protocol

from dragoman.model.reports import Status
from dragoman.service.types.pull_requests import PullRequest

STATUS_CONTEXT = "dragoman"


class Forge(Protocol):
    """Raises UnavailableError or RefusedError. Every call may be repeated."""

    async def find_pull_request(self) -> PullRequest | None:
        """The open one from this repository's own translation branch."""

    async def open_pull_request(self, base: str, title: str, body: str) -> PullRequest:
        """Gives the one that is open already, if somebody was quicker."""

    async def update_pull_request(self, number: int, base: str, body: str) -> None: ...

    async def close_pull_request(self, number: int) -> None: ...

    async def set_status(self, commit: str, status: Status, description: str, url: str) -> None:
        """`url` may be empty."""

"""GitHub and GitHub Enterprise."""

from urllib.parse import quote

from pydantic import BaseModel

from dragoman.model.failures import UnavailableError
from dragoman.model.reports import Status
from dragoman.repository.remotes import Remote, parse_address
from dragoman.service.forges.api import Api, RequestRefusedError, locate
from dragoman.service.forges.forge import STATUS_CONTEXT
from dragoman.service.types.pull_requests import PullRequest

HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}

_STATES = {
    Status.SUCCEEDED: "success",
    Status.SUPERSEDED: "success",
    Status.FAILED: "failure",
    Status.CANCELLED: "error",
}


class Side(BaseModel):
    class Repository(BaseModel):
        id: int

    ref: str
    # None once a fork is deleted.
    repo: Repository | None = None


class Pull(BaseModel):
    number: int
    html_url: str
    body: str | None = None
    head: Side
    base: Side

    def as_pull_request(self) -> PullRequest:
        return PullRequest(self.number, self.html_url, self.base.ref, self.body or "")


def locate_github(remote: Remote) -> tuple[str, str]:
    """The API's address, and "owner/name"."""
    address = parse_address(remote.url)
    host = address.host.removeprefix("www.").removeprefix("ssh.")
    if not remote.api_url and (host == "github.com" or host.endswith(".ghe.com")):
        return f"https://api.{host}", address.path
    return locate(remote, "/api/v3")


class GitHub:
    def __init__(self, api: Api, repository: str, branch: str) -> None:
        self._api = api
        self._branch = branch
        self._owner = repository.partition("/")[0]
        self._path = f"/repos/{quote(repository)}"

    async def find_pull_request(self) -> PullRequest | None:
        head = f"{self._owner}:{self._branch}"
        path = f"{self._path}/pulls"
        pulls = await self._api.ask(list[Pull], "GET", path, state="open", head=head)
        return pulls[0].as_pull_request() if pulls else None

    async def open_pull_request(self, base: str, title: str, body: str) -> PullRequest:
        values = {"head": self._branch, "base": base, "title": title, "body": body}
        try:
            pull = await self._api.ask(Pull, "POST", f"{self._path}/pulls", **values)
        except RequestRefusedError as error:
            if existing := await self.find_pull_request():
                return existing
            # The repository was just listed, so it is the branch that is not known yet.
            if error.status == 404:
                raise UnavailableError(f"{self._api.name} has yet to notice the push.") from error
            raise
        return pull.as_pull_request()

    async def update_pull_request(self, number: int, base: str, body: str) -> None:
        await self._api.send("PATCH", f"{self._path}/pulls/{number}", base=base, body=body)

    async def close_pull_request(self, number: int) -> None:
        await self._api.send("PATCH", f"{self._path}/pulls/{number}", state="closed")

    async def set_status(self, commit: str, status: Status, description: str, url: str) -> None:
        await self._api.send(
            "POST",
            f"{self._path}/statuses/{commit}",
            state=_STATES.get(status, "pending"),
            context=STATUS_CONTEXT,
            description=description,
            target_url=url or None,
        )

"""GitLab, where a pull request is called a merge request."""

from urllib.parse import quote

from pydantic import BaseModel

from dragoman.model.reports import Status
from dragoman.service.forges.api import Api, RequestRefusedError
from dragoman.service.forges.forge import STATUS_CONTEXT
from dragoman.service.types.pull_requests import PullRequest

_STATES = {
    Status.SUCCEEDED: "success",
    Status.FAILED: "failed",
    Status.CANCELLED: "canceled",
    Status.SUPERSEDED: "canceled",
}


class _MergeRequest(BaseModel):
    iid: int
    web_url: str
    description: str | None = None
    target_branch: str
    source_project_id: int | None
    target_project_id: int

    def as_pull_request(self) -> PullRequest:
        return PullRequest(self.iid, self.web_url, self.target_branch, self.description or "")


class GitLab:
    def __init__(self, api: Api, repository: str, branch: str) -> None:
        self._api = api
        self._branch = branch
        self._path = f"/projects/{quote(repository, safe='')}"
        self._requests = f"{self._path}/merge_requests"

    async def find_pull_request(self) -> PullRequest | None:
        query = {"state": "opened", "source_branch": self._branch, "per_page": 100}
        for request in await self._api.ask(list[_MergeRequest], "GET", self._requests, **query):
            if request.source_project_id == request.target_project_id:
                return request.as_pull_request()
        return None

    async def open_pull_request(self, base: str, title: str, body: str) -> PullRequest:
        try:
            request = await self._api.ask(
                _MergeRequest,
                "POST",
                self._requests,
                source_branch=self._branch,
                target_branch=base,
                title=title,
                description=body,
            )
        except RequestRefusedError:
            if existing := await self.find_pull_request():
                return existing
            raise
        return request.as_pull_request()

    async def update_pull_request(self, number: int, base: str, body: str) -> None:
        path = f"{self._requests}/{number}"
        await self._api.send("PUT", path, target_branch=base, description=body)

    async def close_pull_request(self, number: int) -> None:
        await self._api.send("PUT", f"{self._requests}/{number}", state_event="close")

    async def set_status(self, commit: str, status: Status, description: str, url: str) -> None:
        try:
            await self._api.send(
                "POST",
                f"{self._path}/statuses/{commit}",
                state=_STATES.get(status, "running"),
                name=STATUS_CONTEXT,
                description=description,
                target_url=url or None,
            )
        except RequestRefusedError as error:
            # GitLab refuses to enter the state that a status is already in.
            if "Cannot transition" not in str(error):
                raise

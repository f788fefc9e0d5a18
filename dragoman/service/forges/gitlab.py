"""GitLab, where a pull request is called a merge request."""

import hmac
from urllib.parse import quote

from pydantic import BaseModel

from dragoman.model.failures import RefusedError, UnavailableError
from dragoman.model.reports import Status
from dragoman.repository.remotes import Remote
from dragoman.service.forges.api import Api, RequestRefusedError, TokenSource, locate
from dragoman.service.forges.forge import STATUS_CONTEXT, Forge
from dragoman.service.forges.webhooks import (
    Event,
    EventKind,
    Headers,
    Webhooks,
    closing_event,
    push_event,
    text_at,
)
from dragoman.service.types.pull_requests import PullRequest

# A status is a job in the commit's own pipeline, and cannot be allowed to fail. Any state but
# these two would turn that pipeline red or keep it running, and so hold up a deployment.
_STATES = {
    Status.SUCCEEDED: "success",
    Status.FAILED: "skipped",
    Status.CANCELLED: "skipped",
    Status.SUPERSEDED: "skipped",
}


class _User(BaseModel):
    id: int


class _MergeRequest(BaseModel):
    iid: int
    web_url: str
    description: str | None = None
    target_branch: str
    source_project_id: int | None
    target_project_id: int
    reviewers: list[_User] | None = None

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

    async def request_review(self, number: int, reviewer: str) -> None:
        users = await self._api.ask(list[_User], "GET", "/users", username=reviewer)
        if not users:
            raise RefusedError("GitLab has no user of that name, and cannot ask a group.")
        # The list is replaced as a whole.
        path = f"{self._requests}/{number}"
        asked = (await self._api.ask(_MergeRequest, "GET", path)).reviewers or []
        ids = list(dict.fromkeys(user.id for user in (*asked, users[0])))
        now = await self._api.ask(_MergeRequest, "PUT", path, reviewer_ids=ids)
        if users[0] not in (now.reviewers or []):
            raise RefusedError("They cannot read the project, or its plan allows one reviewer.")

    async def set_status(
        self, branch: str, commit: str, status: Status, description: str, url: str
    ) -> None:
        if status not in _STATES:
            return
        try:
            await self._api.send(
                "POST",
                f"{self._path}/statuses/{commit}",
                state=_STATES[status],
                # Without it, GitLab picks any branch that has the commit.
                ref=branch,
                name=STATUS_CONTEXT,
                description=description,
                target_url=url or None,
            )
        except RequestRefusedError as error:
            if error.status == 409:
                raise UnavailableError(
                    "GitLab is busy with another status of the commit."
                ) from error
            raise


def _client(remote: Remote, token: TokenSource) -> GitLab:
    url, repository = locate(remote, "/api/v4")
    return GitLab(
        Api("GitLab", url, token, remote.api_addresses), repository, remote.translation_branch
    )


def _is_authentic(secret: bytes, headers: Headers, body: bytes) -> bool:
    token = headers.get("x-gitlab-token", "")
    return hmac.compare_digest(token.encode("latin-1", "replace"), secret)


def _read_event(name: str, payload: object) -> Event:
    if name in ("Push Hook", ""):
        return push_event(text_at(payload, "ref"), text_at(payload, "project", "default_branch"))
    action = text_at(payload, "object_attributes", "action")
    if name == "Merge Request Hook" and action in ("merge", "close"):
        branch = text_at(payload, "object_attributes", "source_branch")
        return closing_event(branch, is_merged=action == "merge")
    return Event(EventKind.OTHER)


FORGE = Forge(
    name="gitlab",
    hosts=("gitlab.com",),
    client=_client,
    webhooks=Webhooks(
        event_headers=("x-gitlab-event",),
        id_headers=("idempotency-key", "x-gitlab-event-uuid"),
        is_authentic=_is_authentic,
        read_event=_read_event,
    ),
    pull_request_ref="refs/merge-requests/{number}/head",
    git_username="oauth2",
)

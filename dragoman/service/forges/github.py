"""GitHub and GitHub Enterprise."""

import re
from functools import partial
from urllib.parse import quote

from pydantic import BaseModel

from dragoman.model.failures import UnavailableError
from dragoman.model.reports import Status
from dragoman.repository.remotes import ForgeCredential, Remote, parse_address
from dragoman.service.forges.api import Api, RequestRefusedError, TokenSource, locate
from dragoman.service.forges.forge import STATUS_CONTEXT, Forge, stored_token
from dragoman.service.forges.github_app import installation_token
from dragoman.service.forges.webhooks import (
    Event,
    EventKind,
    Headers,
    Webhooks,
    closing_event,
    is_signed,
    push_event,
    text_at,
    value_at,
)
from dragoman.service.types.pull_requests import PullRequest

_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}

_INSTALLATION_TOKEN_WARNING = (
    "The forge token is a GitHub installation token, such as the default token of Actions. It "
    "expires within hours, and pushes made with the default token start no checks. Use a GitHub "
    "App or a personal access token."
)
_WORKFLOW_REMEDY = (
    "The translation branch has to take in a change to .github/workflows from the default branch, "
    "which GitHub allows only with the Workflows permission. Give the App or the fine-grained "
    "token that permission, read and write, or a classic token the scope `workflow`."
)
_STATES = {
    Status.SUCCEEDED: "success",
    Status.SUPERSEDED: "success",
    Status.FAILED: "failure",
    Status.CANCELLED: "error",
}


class PullBranch(BaseModel):
    class Repository(BaseModel):
        id: int

    ref: str
    # None once a fork is deleted.
    repo: Repository | None = None


class Pull(BaseModel):
    number: int
    html_url: str
    body: str | None = None
    head: PullBranch
    base: PullBranch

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

    async def request_review(self, number: int, reviewer: str) -> None:
        organization, _, name = reviewer.rpartition("/")
        asked = {"team_reviewers" if organization else "reviewers": [name]}
        await self._api.send("POST", f"{self._path}/pulls/{number}/requested_reviewers", **asked)

    async def set_status(
        self, branch: str, commit: str, status: Status, description: str, url: str
    ) -> None:
        await self._api.send(
            "POST",
            f"{self._path}/statuses/{commit}",
            state=_STATES.get(status, "pending"),
            context=STATUS_CONTEXT,
            description=description,
            target_url=url or None,
        )


def read_event(name: str, payload: object) -> Event:
    if name in ("push", ""):
        return push_event(text_at(payload, "ref"), text_at(payload, "repository", "default_branch"))
    if name == "delete" and text_at(payload, "ref_type") == "branch":
        # Gitea tells of a deleted branch only in this way.
        ref = f"refs/heads/{text_at(payload, 'ref').removeprefix('refs/heads/')}"
        return push_event(ref, text_at(payload, "repository", "default_branch"))
    if name == "pull_request" and text_at(payload, "action") == "closed":
        is_merged = value_at(payload, "pull_request", "merged") is True
        return closing_event(text_at(payload, "pull_request", "head", "ref"), is_merged=is_merged)
    return Event(EventKind.PING if name == "ping" else EventKind.OTHER)


def _is_authentic(secret: bytes, headers: Headers, body: bytes) -> bool:
    return is_signed(secret, headers.get("x-hub-signature-256", ""), body)


def _client(remote: Remote, token: TokenSource) -> GitHub:
    return GitHub(*_api_and_repository(remote, token), remote.translation_branch)


def _api_and_repository(remote: Remote, token: TokenSource) -> tuple[Api, str]:
    url, repository = locate_github(remote)
    # GitHub's own hosts have their API under another name, which no project chooses.
    is_chosen = remote.api_url or parse_address(url).host == parse_address(remote.url).host
    addresses = remote.api_addresses if is_chosen else ()
    return Api("GitHub", url, token, addresses, _HEADERS), repository


async def _token(remote: Remote, refused: str) -> str:
    if not remote.credential.app_id:
        return remote.credential.token
    api, repository = _api_and_repository(remote, partial(stored_token, remote))
    return await installation_token(api, repository, remote.credential, refused)


def _credential_warnings(credential: ForgeCredential) -> list[str]:
    return [_INSTALLATION_TOKEN_WARNING] if credential.token.startswith("ghs_") else []


def _remedy(refusal: str) -> str:
    is_about_workflows = re.search(r"`workflows?` (scope|permission)", refusal)
    return _WORKFLOW_REMEDY if is_about_workflows else ""


FORGE = Forge(
    name="github",
    hosts=("github.com",),
    client=_client,
    webhooks=Webhooks(
        event_headers=("x-github-event",),
        id_headers=("x-github-delivery",),
        is_authentic=_is_authentic,
        read_event=read_event,
    ),
    token=_token,
    has_apps=True,
    credential_warnings=_credential_warnings,
    remedy=_remedy,
)

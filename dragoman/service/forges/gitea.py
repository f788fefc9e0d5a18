"""Gitea and Forgejo, whose API follows GitHub's except in how a pull request is found."""

from dragoman.model.failures import RefusedError, UnavailableError
from dragoman.repository.remotes import Remote
from dragoman.service.forges.api import Api, RequestRefusedError, TokenSource, locate
from dragoman.service.forges.forge import Forge
from dragoman.service.forges.github import GitHub, Pull, read_event
from dragoman.service.forges.webhooks import Headers, Webhooks, first_header, is_signed, json_in
from dragoman.service.types.pull_requests import PullRequest

PAGE_SIZE = 50
MOST_PAGES = 200


class Gitea(GitHub):
    async def find_pull_request(self) -> PullRequest | None:
        path = f"{self._path}/pulls"
        # A server may give fewer than were asked for, so only an empty page is the last.
        for page in range(1, MOST_PAGES + 1):
            pulls = await self._api.ask(
                list[Pull], "GET", path, state="open", page=page, limit=PAGE_SIZE
            )
            if not pulls:
                return None
            for pull in pulls:
                if pull.head.ref == self._branch and pull.head.repo == pull.base.repo:
                    return pull.as_pull_request()
        raise RefusedError(f"The repository has over {MOST_PAGES} pages of open pull requests.")

    async def update_pull_request(self, number: int, base: str, body: str) -> None:
        try:
            await super().update_pull_request(number, base, body)
        except RequestRefusedError as error:
            # Of two edits at the same moment, Gitea refuses one.
            if "is already changed" in str(error):
                raise UnavailableError(str(error)) from error
            raise


def _client(remote: Remote, token: TokenSource) -> Gitea:
    url, repository = locate(remote, "/api/v1")
    return Gitea(
        Api("Gitea", url, token, remote.api_addresses), repository, remote.translation_branch
    )


def _is_authentic(secret: bytes, headers: Headers, body: bytes) -> bool:
    names = ("x-forgejo-signature", "x-gitea-signature", "x-hub-signature-256")
    # Of a form, Gitea signs the JSON inside, where GitHub signs the whole.
    return is_signed(secret, first_header(headers, names), json_in(body))


FORGE = Forge(
    name="gitea",
    client=_client,
    webhooks=Webhooks(
        event_headers=("x-forgejo-event", "x-gitea-event", "x-github-event"),
        id_headers=("x-forgejo-delivery", "x-gitea-delivery", "x-github-delivery"),
        is_authentic=_is_authentic,
        read_event=read_event,
    ),
)

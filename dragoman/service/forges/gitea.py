"""Gitea and Forgejo, whose API follows GitHub's except in how a pull request is found."""

from dragoman.repository.remotes import RefusedError
from dragoman.service.forges.github import GitHub, Pull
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

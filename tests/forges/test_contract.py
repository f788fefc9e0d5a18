"""What every forge must do: against a real Gitea, and stand-ins for GitHub and GitLab."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from dragoman.model.failures import UnavailableError
from dragoman.model.reports import Status
from dragoman.repository.remotes import ForgeCredential, ForgeKind, RefusedError, Remote
from dragoman.service.forges import gitea
from dragoman.service.forges.access import open_forge
from tests.support.checkouts import BRANCH
from tests.support.forges import StandInGitHub, StandInGitLab
from tests.support.processes import free_port


@pytest.fixture(params=[ForgeKind.GITEA, ForgeKind.GITHUB, ForgeKind.GITLAB])
def host(request, monkeypatch):
    """A repository with main, stable, the translation branch, and pull requests of others."""
    if request.param is ForgeKind.GITEA:
        monkeypatch.setattr(gitea, "PAGE_SIZE", 1)
        repository = request.getfixturevalue("gitea_repository")
        commit = repository.push({"a.md": "Hello"})
        repository.commit({"de/a.md": "Hallo"})
        branches = [f"HEAD:refs/heads/{name}" for name in (BRANCH, "feature")]
        repository.git("push", "origin", *branches, f"{commit}:refs/heads/stable")
        yield SimpleNamespace(
            remote=Remote(repository.url, request.param, ForgeCredential(repository.token)),
            commit=commit,
            statuses=lambda: repository.statuses(commit),
            add_other=lambda: repository.call(
                "POST", "/pulls", head="feature", base="main", title="A"
            ),
        )
        return
    with (StandInGitHub if request.param is ForgeKind.GITHUB else StandInGitLab)() as forge:
        url, commit = f"{forge.origin}/acme/docs.git", "a" * 40
        yield SimpleNamespace(
            remote=Remote(url, request.param, ForgeCredential(forge.token)),
            commit=commit,
            statuses=lambda: forge.statuses[commit],
            add_other=lambda: (forge.add_pull("feature"), forge.add_pull(BRANCH, is_fork=True)),
        )


async def test_there_is_one_pull_request_until_it_is_closed(host):
    forge = await open_forge(host.remote)
    assert await forge.find_pull_request() is None
    opened = await forge.open_pull_request("main", "Title", "Über")
    host.add_other()
    assert await forge.open_pull_request("main", "Title", "Again") == opened
    found = await forge.find_pull_request()
    assert (found, found.base, found.body) == (opened, "main", "Über")
    assert opened.url.endswith(f"/{opened.number}")

    await forge.update_pull_request(opened.number, "stable", "Newer")
    found = await forge.find_pull_request()
    assert (found, found.base, found.body) == (opened, "stable", "Newer")

    await forge.close_pull_request(opened.number)
    assert await forge.find_pull_request() is None
    assert (await forge.open_pull_request("main", "Title", "Next")).number > opened.number


async def test_every_status_can_be_set_and_set_again(host):
    forge = await open_forge(host.remote)
    await forge.set_status(host.commit, Status.RUNNING, "Translating", "")
    assert host.statuses()[-1] in ("pending", "running")
    for status in Status:
        await forge.set_status(host.commit, status, "Translating", "http://127.0.0.1/pull/1")
    await forge.set_status(host.commit, Status.FAILED, "Failed", "")
    assert host.statuses()[-1] in ("failure", "failed")
    await forge.set_status(host.commit, Status.SUCCEEDED, "Done", "")
    assert host.statuses()[-1] == "success"


async def test_refusals_and_outages_are_told_apart(host):
    async def find(**changes):
        await (await open_forge(replace(host.remote, **changes))).find_pull_request()

    with pytest.raises(RefusedError, match="wrong, expired or revoked") as refusal:
        await find(credential=ForgeCredential("mistyped-token"))
    assert "mistyped-token" not in str(refusal.value)
    with pytest.raises(RefusedError, match="does not exist"):
        await find(url=host.remote.url.replace("docs", "typo"))
    with pytest.raises(UnavailableError):
        await find(api_url=f"http://127.0.0.1:{free_port()}")

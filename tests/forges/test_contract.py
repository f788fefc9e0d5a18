"""What every forge must do: against a real Gitea, and stand-ins for GitHub and GitLab."""

from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import pytest

from dragoman.model.failures import RefusedError, UnavailableError
from dragoman.model.reports import Status
from dragoman.repository.remotes import ForgeCredential, Remote
from dragoman.service.forges import gitea
from dragoman.service.forges.access import open_forge
from tests.support.checkouts import BRANCH
from tests.support.forges import StandInGitHub, StandInGitLab
from tests.support.processes import free_port


@pytest.fixture(params=["gitea", "github", "gitlab"])
def host(request, monkeypatch):
    """A repository with main, stable, the translation branch, and pull requests of others."""
    if request.param == "gitea":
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
    with (StandInGitHub if request.param == "github" else StandInGitLab)() as forge:
        url, commit = f"{forge.origin}/acme/docs.git", "a" * 40
        yield SimpleNamespace(
            remote=Remote(url, request.param, ForgeCredential(forge.token)),
            commit=commit,
            statuses=lambda: forge.statuses.get(commit, []),
            add_other=lambda: (forge.add_pull("feature"), forge.add_pull(BRANCH, is_fork=True)),
        )


async def test_there_is_one_pull_request_until_it_is_closed(host):
    forge = open_forge(host.remote)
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
    forge, is_gitlab = open_forge(host.remote), host.remote.forge == "gitlab"
    set_status = partial(forge.set_status, "main", host.commit)
    await set_status(Status.RUNNING, "Translating", "")
    assert host.statuses() == ([] if is_gitlab else ["pending"])
    for status in Status:
        await set_status(status, "Translating", "http://127.0.0.1/pull/1")
    await set_status(Status.FAILED, "Failed", "")
    assert host.statuses()[-1] == ("skipped" if is_gitlab else "failure")
    await set_status(Status.SUCCEEDED, "Done", "")
    assert host.statuses()[-1] == "success"


@pytest.mark.parametrize("kind", ["github", "gitlab"])
async def test_reviewers_are_asked_one_by_one(kind):
    with (StandInGitHub if kind == "github" else StandInGitLab)() as server:
        url = f"{server.origin}/acme/docs.git"
        forge = open_forge(Remote(url, kind, ForgeCredential(server.token)))
        number = (await forge.open_pull_request("main", "Title", "")).number
        names = ["anna", "ben", *(["acme/german"] if kind == "github" else [])]
        for name in names:
            await forge.request_review(number, name)
        with pytest.raises(RefusedError):
            await forge.request_review(number, "nobody")
        assert server.pulls[0]["reviewers"] == names


@pytest.fixture
def gitlab():
    with StandInGitLab() as server:
        remote = Remote(f"{server.origin}/acme/docs.git", "gitlab", ForgeCredential(server.token))
        server.set_status = partial(open_forge(remote).set_status, "main", "a" * 40)
        yield server


@pytest.mark.parametrize("status", Status)
async def test_on_gitlab_the_users_own_pipeline_stays_green(gitlab, status):
    gitlab.pipelines = [
        {"sha": "a" * 40, "ref": ref, "jobs": {"test": "success"}} for ref in ("main", "feature")
    ]
    await gitlab.set_status(Status.RUNNING, "Translating", "")
    await gitlab.set_status(status, "Ended", "")
    assert [gitlab.state_of(each) for each in gitlab.pipelines] == ["success", "success"]
    assert gitlab.pipelines[1]["jobs"] == {"test": "success"}


async def test_on_gitlab_a_concurrent_update_is_waited_for(gitlab):
    gitlab.faults = [(409, {"message": "Another update to this commit status is in progress"})]
    with pytest.raises(UnavailableError):
        await gitlab.set_status(Status.SUCCEEDED, "Done", "")


async def test_refusals_and_outages_are_told_apart(host):
    async def find(**changes):
        await open_forge(replace(host.remote, **changes)).find_pull_request()

    with pytest.raises(RefusedError, match="wrong, expired or revoked") as refusal:
        await find(credential=ForgeCredential("mistyped-token"))
    assert "mistyped-token" not in str(refusal.value)
    with pytest.raises(RefusedError, match="does not exist"):
        await find(url=host.remote.url.replace("docs", "typo"))
    with pytest.raises(UnavailableError):
        await find(api_url=f"http://127.0.0.1:{free_port()}")


async def test_on_gitea_a_concurrent_edit_of_the_description_is_waited_for():
    with StandInGitHub() as forge:
        forge.faults = [(400, {"message": "the issue is already changed"})]
        remote = Remote(f"{forge.origin}/acme/docs.git", "gitea", ForgeCredential(forge.token))
        with pytest.raises(UnavailableError, match="already changed"):
            await open_forge(remote).update_pull_request(1, "main", "Newer")

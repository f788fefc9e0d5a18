import asyncio
from types import SimpleNamespace

import pytest

from api.operations import announcing
from dragoman.service.types.projects import Project
from tests.support.service import WEBHOOK_SECRET, answer

FILES = {"L10N.md": "---\nsource_language: en\n---\n"}


@pytest.fixture
def project(service):
    created = service.create_project(FILES)
    created.wait_for_jobs()
    return created


def test_a_delivery_starts_one_job_however_often_it_comes(project):
    first = answer(project.deliver(delivery="one"), 202)
    job = project.wait_for_job(first["job"])

    assert answer(project.deliver(delivery="one"), 202) == {"status": "duplicate", "job": None}
    assert (job["type"], job["trigger"]) == ("incremental_sync", "webhook")
    assert [each["type"] for each in project.jobs()] == ["incremental_sync", "initial_import"]
    assert project.actions().count("WEBHOOK_RECEIVED") == 1


def test_only_the_current_secret_is_accepted(service, project):
    answer(project.deliver(secret="a guess"), 401)
    answer(service.http.post(project.webhook_url, content=b"{}"), 401)

    project.put("/credentials/webhook", secret="new")
    answer(project.deliver(secret=WEBHOOK_SECRET), 401)
    answer(project.deliver(secret="new", event="ping"), 202)

    answer(service.http.delete(f"{project.path}/credentials/webhook"), 204)
    answer(project.deliver(secret=""), 401)
    assert len(project.jobs()) == 1
    assert project.actions("CREDENTIAL_") == ["CREDENTIAL_SAVED", "CREDENTIAL_REMOVED"]


def test_only_pushes_to_the_projects_two_branches_matter(project):
    def outcome(branch):
        return answer(project.deliver(branch), 202)["status"]

    assert (outcome("feature"), outcome("dragoman/translations")) == ("ignored", "accepted")
    project.remote.push(FILES, "release")
    project.patch(default_branch="release")
    assert (outcome("main"), outcome("release")) == ("ignored", "accepted")


async def test_a_burst_shares_the_first_signal_that_leaves_after_it(monkeypatch):
    signals = asyncio.Queue()

    async def notify(*_):
        signals.put_nowait(outcome := asyncio.Future())
        await outcome

    def deliver():
        return asyncio.create_task(announcing.notify_together(context, Project(1, "a", "b", "/")))

    context = SimpleNamespace(workflows=SimpleNamespace(notify=notify))
    first = deliver()
    under_way = await signals.get()
    burst = asyncio.gather(*(deliver() for _ in range(50)), return_exceptions=True)
    under_way.set_result(None)
    await first
    (await signals.get()).set_exception(failure := TimeoutError())

    assert await burst == [failure] * 50
    assert signals.empty()

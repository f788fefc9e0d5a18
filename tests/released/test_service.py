"""Today's service starts on a release's database, repository, CDN files and histories."""

import asyncio
import json
import shutil
import subprocess
from types import SimpleNamespace

import pytest
from temporalio.client import WorkflowHandle

from tests.released import frozen
from tests.released.frozen import RELEASES, read, read_files, read_history, read_json, run_id_of
from tests.support.checkouts import BRANCH, ENVIRONMENT
from tests.support.folders import unchecked
from tests.support.model import StandInModel, scramble
from tests.support.programs import program
from tests.support.servers import environment, fresh_database, settings_from
from tests.support.service import QUICK_TIMING, WEBHOOK_SECRET, ProjectClient, answer, run_service
from worker.connections import connect
from worker.service import run_workers

CENTURY = 100 * 365 * 86400
# These follow the calendar.
VOLATILE = {"spent_this_month"}


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def restored(request, servers, namespace, gitea_repository, tmp_path):
    release, remote = request.param, gitea_repository
    stored = read_json(release / "service.json")

    def relocated(name):
        address = remote.url.removesuffix(".git")
        return read(release / name).replace(frozen.REPOSITORY.encode(), address.encode())

    commits = read(release / "repository.fast-export.gz")
    command = ["git", "fast-import", "--quiet"]
    subprocess.run(command, input=commits, cwd=remote.folder, env=ENVIRONMENT, check=True)
    remote.git("push", "origin", *(f"origin/{name}:refs/heads/{name}" for name in ("main", BRANCH)))
    shutil.copytree(release / "cdn", tmp_path / "home" / "cdn")
    with fresh_database(servers, "template0") as url:
        command = [program("psql"), "--quiet", "--set=ON_ERROR_STOP=1", url]
        subprocess.run(command, input=relocated("database.sql.gz"), check=True)
        env = environment(servers, url, namespace, tmp_path / "home")
        del env["DRAGOMAN_TEMPORAL_UI_URL"]
        env |= {"DRAGOMAN_SECRET_KEY": stored["secret_key"], "DRAGOMAN_CACHE": tmp_path / "cache"}
        with run_service(env, tmp_path, "api") as service:
            project = ProjectClient(service, frozen.SLUG, remote)
            answers = json.loads(relocated("answers.json.gz"))
            yield SimpleNamespace(folder=release, project=project, answers=answers, **stored)


@pytest.fixture
def released_histories(restored, monkeypatch):
    """No Temporal server can be given a history, so the client is handed the frozen ones."""
    histories = map(read_history, restored.folder.glob("histories/Session-*"))
    events = {run_id_of(history): history.events for history in histories}
    fetch = WorkflowHandle.fetch_history_events

    async def replay(run_id):
        for event in events[run_id]:
            yield event

    def fetch_either(handle, **options):
        return replay(handle.run_id) if handle.run_id in events else fetch(handle, **options)

    monkeypatch.setattr(WorkflowHandle, "fetch_history_events", fetch_either)


async def test_an_upgraded_service_loses_nothing(restored, released_histories):
    """One story, since restoring is slow. The workers run in this process."""
    project = restored.project
    assert_same_answers(restored, "")
    assert_same_cdn(restored)
    with project.service.client(restored.translator_token) as translator:
        assert answer(translator.get("/api/v1/caller"))["role"] == "translator"

    project.put("/credentials/forge", token=project.remote.token)
    timing = QUICK_TIMING | {"progress_lifetime": CENTURY}
    settings = settings_from(project.service.env | {"DRAGOMAN_TIMING": timing})
    stop = asyncio.Event()
    async with connect(settings) as context:
        workers = asyncio.create_task(run_workers(context, stop))
        try:
            await asyncio.to_thread(go_on_working, restored)
        finally:
            stop.set()
            await workers


def go_on_working(restored):
    project, remote = restored.project, restored.project.remote
    assert project.run_job("full_sync")["status"] == "succeeded"
    assert_same_answers(restored, ("/keys", "/conflicts"))
    then, now = restored.answers["/coverage"]["items"], project.get("/coverage")["items"]
    assert [row["total"] - row["blocks"] for row in now] == [row["total"] for row in then]
    assert project.get("/keys", locale="de", file="docs/hats.md")["items"]
    assert_same_cdn(restored, "translations.json")

    remote.push({"L10N.md": unchecked(remote.read("L10N.md", "main"))})
    with StandInModel(frozen.MODEL_PORT) as model:
        project.post("/sessions")
        project.wait_for_jobs()
    assert project.sessions()[0]["status"] == "succeeded"
    sent = {(request.locale, text[:40]) for request in model.requests for text in request.strings}
    paid = {tuple(pair) for pairs in restored.paid.values() for pair in pairs}
    assert ("de", "Never answered.") in sent and not sent & paid
    assert {request.key for request in model.requests} == {restored.model_key}
    assert remote.read("pl/hats.md") == scramble(remote.read("docs/hats.md", "main"))
    (pull_request,) = remote.pull_requests()
    assert "Willkommen im Laden." in pull_request["body"]

    assert project.run_job("publish", locale="de")["status"] == "succeeded"
    catalog = json.loads(remote.read("web/de.json"))
    assert catalog["cart"]["empty"] == "Dein Warenkorb ist leer"
    assert catalog["save"] == "Für später merken"
    assert (catalog["close"], catalog["help"]) == (scramble("Close the window"), "Hilfe anfordern")

    jobs = len(project.jobs())
    remote.add_webhook(project.webhook_url, WEBHOOK_SECRET)
    remote.push({"NEWS": "Upgraded.\n"})
    project.service.process.wait_until(lambda: len(project.jobs()) > jobs)


def assert_same_answers(restored, prefixes):
    project = restored.project
    for path, then in restored.answers.items():
        if path.startswith(prefixes):
            now = answer(project.service.http.get(project.path + path))
            assert without_additions(now, then) == without_additions(then, then), path


def without_additions(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        names = now.keys() & then.keys() - VOLATILE
        return {name: without_additions(now[name], then[name]) for name in names}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


def assert_same_cdn(restored, ending=""):
    files = read_files(restored.folder / "cdn")
    paths = [path for path in files if path.endswith(ending)]
    assert paths
    for path in paths:
        assert restored.project.service.http.get(f"/cdn/{path}").content == files[path], path

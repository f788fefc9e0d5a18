"""Sessions of the service, handled with Temporal's own command."""

import json
import subprocess

import pytest

from tests.support import model as replies
from tests.support.folders import QUICK_TIMING, l10n, page
from tests.support.model import scramble
from tests.support.processes import DRAGOMAN, background, clean_env
from tests.support.programs import program
from tests.support.service import run_service
from tests.support.waiting import wait_until

FILES = {"L10N.md": l10n(), "docs/a.md": page("a", 120), "docs/b.md": page("b", 2)}


def temporal(service, *arguments):
    server = {name: service.env[name] for name in ("TEMPORAL_ADDRESS", "TEMPORAL_NAMESPACE")}
    command = [program("temporal"), "workflow", *arguments]
    return subprocess.run(command, env=clean_env(server), check=True, capture_output=True).stdout


def workflow_of(project, session):
    return ["--workflow-id", f"session/{project.slug}/{session['id']}"]


def test_a_reset_redoes_only_what_is_unfinished(service, model):
    unlucky = "Paragraph 77 of a."
    model.translate = lambda text: "<g9/>" if text == unlucky else scramble(text)
    project = service.create_project(FILES, model=model)
    failed = project.wait_for_session(status="failed")
    assert project.remote.read("de/b.md") == scramble(FILES["docs/b.md"])

    def reset():
        model.requests.clear()
        arguments = ["--type", "FirstWorkflowTask", "--reason", "try again"]
        wait_until(lambda: b"FAILED" in temporal(service, "describe", *workflow, "-o", "json"))
        temporal(service, "reset", *workflow, *arguments)
        model.wait_for(lambda: model.requests)

    workflow = workflow_of(project, failed)
    reset()
    project.wait_for_session(status="failed")
    assert set(model.strings) == {unlucky}
    model.translate = scramble
    reset()
    assert project.wait_for_session(status="succeeded")["id"] == failed["id"]
    assert model.strings == [unlucky]
    assert project.remote.read("de/a.md") == scramble(FILES["docs/a.md"])


def test_a_waiting_session_answers_a_query_and_cancels_cleanly(service, model):
    model.key = "sk-throttled-for-this-test-alone"
    model.fault = replies.throttled(retry_after=200)
    project = service.create_project(FILES, model=model)
    workflow = workflow_of(project, project.wait_for_session(status="waiting"))

    def progress():
        answer = json.loads(
            temporal(service, "query", *workflow, "--name", "progress", "-o", "json")
        )
        (result,) = answer["queryResult"]
        return result["waiting_seconds"] > 0 and result

    assert wait_until(progress)["items"] == 2
    temporal(service, "cancel", *workflow)
    project.wait_for_session(status="cancelled")
    wait_until(lambda: b"STATUS_CANCELED" in temporal(service, "describe", *workflow, "-o", "json"))
    assert len(project.sessions()) == 1


@pytest.fixture
def api_alone(servers_env, tmp_path):
    timing = {"DRAGOMAN_TIMING": json.dumps(QUICK_TIMING)}
    with run_service(servers_env | timing, tmp_path, command="api") as service:
        yield service


def test_a_newer_session_waits_for_a_reply_however_slow(servers_env, model, tmp_path):
    timing = {"DRAGOMAN_TIMING": json.dumps({"handover_timeout": 0.1})}
    with run_service(servers_env | timing, tmp_path) as service:
        model.hold()
        project = service.create_project({"L10N.md": l10n(), "docs/a.md": "Slow.\n"}, model=model)
        model.wait_for(lambda: model.in_flight)
        commit = project.push({"docs/b.md": "New.\n"})
        project.wait_for_session(commit, "running")
        model.latency = 1
        model.release()
        project.wait_for_session(commit, "succeeded")
    assert model.strings == ["Slow.", "New."]


def test_a_refresh_redoes_a_file_that_was_under_way_when_the_glossary_changed(service, model):
    model.hold()
    project = service.create_project({"L10N.md": l10n(), "docs/a.md": "A berth.\n"}, model=model)
    model.wait_for(lambda: model.in_flight)
    project.post("/glossary", source="berth", translations={"de": "Liegeplatz"})
    model.release()
    project.wait_for_session(status="succeeded")
    for _ in range(2):
        project.post("/sessions", refresh=True)
        project.wait_for_session(status="succeeded")
    glossaries = [request.message.get("glossary") for request in model.requests]
    assert glossaries == [None, {"berth": "Liegeplatz"}]


def test_another_worker_finishes_the_file_of_a_killed_one(api_alone, model, tmp_path):
    def worker(name):
        environment = api_alone.env | {"DRAGOMAN_CACHE": tmp_path / name}
        return background([DRAGOMAN, "worker"], log=tmp_path / f"{name}.log", env=environment)

    text = page("a", 480)
    model.hold(after=2)
    with worker("killed") as killed:
        project = api_alone.create_project({"L10N.md": l10n(), "docs/a.md": text}, model=model)
        killed.wait_until(lambda: len(model.requests) == 2 + 8)
        killed.kill()
    model.release()
    with worker("next"):
        project.wait_for_session(status="succeeded")
    assert project.remote.read("de/a.md") == scramble(text)
    assert len(model.requests) == 12 + 8

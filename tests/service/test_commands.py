"""The service's processes, and the commands that manage it."""

import json
import re
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.catalog_projects import l10n
from tests.support.processes import DRAGOMAN, background, clean_env, run_dragoman
from tests.support.service import answer, run_service

FILES = {"L10N.md": l10n(), "en.json": '{"hello": "Hello"}\n'}


def without(env, *names):
    return {name: value for name, value in env.items() if name not in names}


@pytest.fixture
def dragoman(service, tmp_path):
    env = {
        "DRAGOMAN_URL": service.url,
        "DRAGOMAN_TOKEN": service.admin_token,
        "DRAGOMAN_HOME": tmp_path,
    }

    def run(*args, stdin=b"", status=0):
        command = [DRAGOMAN, *args]
        done = subprocess.run(command, env=clean_env(env), input=stdin, capture_output=True)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout) if "--json" in args else (done.stdout + done.stderr).decode()

    return run


def test_a_project_from_set_up_to_deletion(service, dragoman, model):
    remote, slug = service.new_remote(FILES), "commands/app"
    created = dragoman("project", "create", slug, remote.url, "automatic_sessions=false", "--json")
    assert created["webhook_url"] == f"{service.url}/webhooks/{slug}"
    assert len(created["webhook_secret"]) >= 32

    key = model.key.encode()
    dragoman("project", "credential", slug, "openai", "--base-url", model.url, stdin=key)
    assert "openai, webhook" in dragoman("project", "set", slug, f"model={model.name}")
    assert "en.json → de.json" in dragoman("session", "start", slug, "--wait")
    changed = dragoman("project", "set", slug, "branches=a/*,b", "reviewers=de:anna,ben", "--json")
    assert (changed["branches"], changed["reviewers"]) == (["a/*", "b"], {"de": ["anna", "ben"]})
    remote.start_branch("b", {"en.json": '{"bye": "Bye"}'})
    dragoman("session", "start", slug, "--branch", "b", "--wait")
    assert "dragoman/branches/b" in dragoman("project", "branches", slug)
    assert "SYNC_COMPLETED" in dragoman("project", "run", slug, "full_sync", "--wait")
    assert "needs a locale" in dragoman("project", "run", slug, "publish", status=2)

    dragoman("project", "delete", slug, "--yes")
    assert "there is no project" in dragoman("session", "list", slug, status=2)


def test_waiting_for_a_failure_exits_with_1_and_shows_the_cause(service, dragoman):
    project = service.create_project(service.new_remote())
    assert "no commit" in dragoman("session", "start", project.slug, "--wait", status=1)


def test_a_job_that_succeeds_shows_its_problems(service, dragoman):
    project = service.create_project(FILES | {"de.json": "{"}, model=None)
    shown = dragoman("project", "run", project.slug, "full_sync", "--wait")
    assert re.search(r"(?m)^warning: de\.json", shown)


def test_locales_may_be_listed_between_commas(service, dragoman):
    files = FILES | {"L10N.md": l10n(targets=["de", "fr", "ja"])}
    project = service.create_project(files, model=None)
    project.wait_for_jobs()
    options = "--locale", "de,fr", "--wait", "--json"

    session = dragoman("session", "start", project.slug, "--model", "pseudo/accents", *options)
    assert {item["locale"] for item in session["items"]} == {"de", "fr"}
    job = dragoman("project", "run", project.slug, "batch_publish", *options)
    assert [message["locale"] for message in job["messages"]] == ["de", "fr"]
    assert "it is empty" in dragoman("session", "start", project.slug, "--locale", "", status=2)


def test_a_secret_may_come_as_windows_saves_it(service, dragoman):
    project = service.create_project(FILES)
    command = ("project", "credential", project.slug, "webhook")

    assert "not UTF-8" in dragoman(*command, stdin="new".encode("utf-16"), status=2)
    dragoman(*command, stdin="new\r\n".encode("utf-8-sig"))
    answer(project.deliver(secret="new"), 202)


def test_an_empty_secret_wipes_no_key(service, dragoman, model):
    project = service.create_project(FILES, model)
    command = ("project", "credential", project.slug, "openai")

    def fields():
        stored = project.get("/credentials")["items"]
        return next(set(each["fields"]) for each in stored if each["name"] == "openai")

    assert "the key is empty" in dragoman(*command, stdin=b"\n", status=2)
    assert fields() == {"key", "base_url"}
    dragoman(*command, "--base-url", model.url)
    assert fields() == {"base_url"}


def test_tokens_are_issued_and_revoked(service, dragoman):
    slug = service.create_project(FILES).slug
    limits = "--project", slug, "--locale", "de,fr", "--expires", "2999-03-31"
    issued = dragoman("token", "create", "ann", *limits, "--json")
    assert (issued["projects"], issued["locales"]) == ([slug], ["de", "fr"])
    assert issued["expires_at"] == "2999-04-01T00:00:00Z"
    dragoman("token", "revoke", str(issued["id"]))
    answer(service.client(issued["token"]).get("/api/v1/caller"), 401)


def test_the_first_start_makes_its_own_secrets(servers_env, tmp_path):
    env = without(servers_env, "DRAGOMAN_ADMIN_TOKEN", "DRAGOMAN_SECRET_KEY")
    home = Path(env["DRAGOMAN_HOME"])
    with run_service(env, tmp_path) as first:
        [token] = re.findall(r"drg_\S+", first.process.output())
        listed = run_dragoman("token", "list", env={"DRAGOMAN_HOME": home})
        assert "administrator" in listed.stdout
        elsewhere = {"DRAGOMAN_HOME": home, "DRAGOMAN_URL": f"{first.url}/other"}
        assert "set DRAGOMAN_TOKEN" in run_dragoman("token", "list", env=elsewhere).stderr
        for name in ("secret-key", "service.json"):
            assert (home / name).stat().st_mode & 0o077 == 0
    assert first.process.returncode == 0

    with run_service(env, tmp_path, "api") as second:
        assert "drg_" not in second.process.output()
        assert answer(second.client(token).get("/api/v1/caller"))["account"] is None


def test_a_worker_finishes_its_request_on_sigterm_and_another_goes_on(servers_env, tmp_path, model):
    def worker(name):
        return background([DRAGOMAN, "worker"], log=tmp_path / name, env=servers_env)

    model.hold()
    with run_service(servers_env, tmp_path, "api") as api:
        project = api.create_project(FILES, model)
        assert project.jobs()[0]["status"] == "queued"
        with worker("first.log") as first:
            first.wait_until(lambda: model.in_flight)
            first.send_signal(signal.SIGTERM)
            first.wait_until(lambda: "Stopping" in first.output())
            model.release()
            assert first.wait(60) == 0
        with worker("second.log"):
            project.wait_for_session(status="succeeded")
    assert model.strings == ["Hello"]


def test_wrong_settings_are_named(service, servers_env):
    no_key = run_dragoman("worker", env=without(servers_env, "DRAGOMAN_SECRET_KEY"))
    assert (no_key.returncode, "DRAGOMAN_SECRET_KEY" in no_key.stderr) == (2, True)

    taken = run_dragoman("serve", "--port", service.url.rpartition(":")[2], env=servers_env)
    assert (taken.returncode, "cannot listen" in taken.stderr) == (2, True)

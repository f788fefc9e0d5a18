"""Keys and jobs through the API of the running service."""

import json
from contextlib import contextmanager

from tests.support.analysis import actions_of
from tests.support.catalog_projects import as_files, l10n
from tests.support.checkouts import Checkout
from tests.support.dashboard import page_of
from tests.support.model import scramble
from tests.support.processes import background, free_port, is_listening
from tests.support.service import answer, run_service
from tests.support.waiting import wait_until

ENGLISH = {"save": "Save", "open": "Open {{file}}"}
FILES = as_files(
    {"L10N.md": l10n(targets=["de", "fr"]), "en.json": ENGLISH, "de.json": {"save": "Speichern"}}
)


def imported(service, remote=FILES, **settings):
    project = service.create_project(remote, cdn=True, **settings)
    assert {job["status"] for job in project.wait_for_jobs()} == {"succeeded"}
    return project


def key(project, name, locale="de"):
    [found] = project.get("/keys", locale=locale, q=name)["items"]
    return found


def approve(project, name, value):
    path = f"/keys/{key(project, name)['id']}/translations/de"
    return project.put(path, value=value, state="approved")


def on_cdn(project):
    return answer(project.service.http.get(f"/cdn/{project.slug}/de/translations.json"))


def in_git(project):
    return json.loads(project.remote.read("de.json"))


@contextmanager
def git_server(folder, port):
    options = ["--listen=127.0.0.1", f"--port={port}", f"--base-path={folder}", "--reuseaddr"]
    command = ["git", "daemon", *options, "--export-all", "--enable=receive-pack"]
    with background(command, log=folder / "daemon.log") as daemon:
        daemon.wait_until(lambda: is_listening(port))
        yield
    wait_until(lambda: not is_listening(port))


def test_each_job_runs_its_messages(service, model):
    project = imported(service, model=model, automatic_sessions=False)
    uploads = ["CDN_UPLOAD", "CDN_UPLOAD"]
    expected = {
        "initial_import": ["SYNC_START", "CDN_SETUP"],
        "incremental_sync": ["REPO_PUSH_SYNC", "CDN_MERGE"],
        "full_sync": ["SYNC_START", *uploads],
        "source_sync": ["SYNC_START"],
        "bulk_translate": ["REPO_PUSH_SYNC", *uploads],
        "publish": ["PUBLISH_BATCH", "CDN_UPLOAD"],
        "batch_publish": ["PUBLISH_BATCH", "PUBLISH_BATCH"],
        "cdn_upload": uploads,
        "cdn_merge": ["CDN_MERGE"],
        "cdn_cleanup": ["CDN_CLEANUP"],
        "cdn_setup": ["CDN_SETUP"],
        "glossary_sync": ["GLOSSARY_SYNC"],
    }

    for kind, messages in expected.items():
        job = project.run_job(kind, **({"locale": "de"} if kind == "publish" else {}))
        assert [(m["type"], m["status"]) for m in job["messages"]] == [
            (message, "succeeded") for message in messages
        ], job
        assert job["status"] == "succeeded"
        assert {entry["message"] for entry in job["activity"]} >= {m["id"] for m in job["messages"]}

    assert (key(project, "save", "fr")["value"], key(project, "save", "fr")["state"]) == (
        scramble("Save"),
        "machine",
    )
    assert on_cdn(project) == {"save": "Speichern"}


def test_a_new_source_language_starts_a_source_sync_and_loses_no_draft(service):
    project = imported(service)
    project.put(f"/keys/{key(project, 'save', 'fr')['id']}/translations/fr", value="Sauver")

    config = l10n(sources={"de.json": "{locale}.json"}, targets=["en", "fr"])
    project.push({"L10N.md": config.replace("language: en", "language: de")})

    types = [job["type"] for job in project.wait_for_jobs()]
    assert types == ["source_sync", "incremental_sync", "initial_import"]
    french = key(project, "save", "fr")
    assert (french["source"], french["value"]) == ("Speichern", "Sauver")
    assert (french["state"], key(project, "save", "en")["value"]) == ("outdated", "Save")


def test_edits_and_conflicts_have_their_statuses(service):
    project = imported(service)
    read = key(project, "open")
    path = f"{project.path}/keys/{read['id']}/translations/de"
    edit = {"value": "{{file}} öffnen", "state": "draft", "version": read["version"]}
    assert (read["source"], read["value"], read["state"]) == (ENGLISH["open"], None, "untranslated")

    assert (
        "{{file}}" in answer(service.http.put(path, json=edit | {"value": "Öffnen"}), 422)["detail"]
    )
    answer(service.http.put(path, json=edit | {"state": "machine"}), 422)
    mistyped = answer(service.http.put(path, json=edit | {"value": 5}), 422)
    assert mistyped["detail"].startswith("value: must be a string, or an object")
    answer(service.http.put(path.removesuffix("de") + "es", json=edit), 404)
    with service.client(service.issue_token(project.account, "reader")) as reader:
        answer(reader.put(path, json=edit), 403)
    assert answer(service.http.put(path, json=edit))["state"] == "draft"
    answer(service.http.put(path, json=edit), 409)

    project.push(as_files({"de.json": {"open": "Öffne {{file}}"}}))
    project.wait_for_jobs()
    [conflict] = project.get("/conflicts")["items"]
    assert [conflict[side] for side in ("key", "locale", "base", "repository", "database")] == [
        "open",
        "de",
        None,
        "Öffne {{file}}",
        "{{file}} öffnen",
    ]
    resolve, ids = f"{project.path}/conflicts/resolve", [conflict["id"]]
    answer(service.http.post(resolve, json={"ids": ids, "choice": "manual"}), 422)
    answer(service.http.post(resolve, json={"ids": ids, "choice": "database"}), 200)
    assert project.get("/conflicts") == {"items": [], "next": None}
    assert project.get("/coverage")["items"][0]["unpublished"] == 1
    assert answer(service.http.get(path))["history"][0]["state"] == "approved"


def test_a_poll_notices_that_the_pull_request_was_closed(service, model, gitea_repository, visitor):
    gitea_repository.push(FILES)
    credential = {"token": gitea_repository.token}
    project = service.create_project(
        gitea_repository, model, forge="gitea", forge_credential=credential, poll_interval=1
    )
    wait_until(lambda: "is open" in visitor.read(page_of(project)))
    project.wait_for_session(status="succeeded")
    [request] = gitea_repository.pull_requests()

    gitea_repository.close_pull_request(request["number"])

    wait_until(lambda: "None open" in visitor.read(page_of(project)))
    project.patch(poll_interval=0)


def test_a_publication_joins_the_pull_request_of_a_session(service, model, gitea_repository):
    gitea_repository.push(FILES)
    credential = {"token": gitea_repository.token}
    project = imported(
        service, gitea_repository, model=model, forge="gitea", forge_credential=credential
    )
    project.run_job("bulk_translate")
    wait_until(lambda: key(project, "open")["state"] == "machine")
    [request] = gitea_repository.pull_requests()

    approve(project, "open", "{{file}} öffnen")
    assert "PR_UPDATED" in actions_of(project.run_job("publish", locale="de"))
    assert [each["number"] for each in gitea_repository.pull_requests()] == [request["number"]]

    approve(project, "open", "Öffne {{file}}")
    gitea_repository.merge_pull_request(request["number"])
    project.run_job("incremental_sync")
    assert project.get("/conflicts")["items"] == []

    job = project.run_job("source_sync", pull_request=True)
    steps = ["PR_GENERATION_STARTED", "BRANCH_PUSHED", "PR_CREATED", "SYNC_COMPLETED"]
    assert [action for action in actions_of(job) if action in steps] == steps
    assert in_git(project) == on_cdn(project) == {"save": "Speichern", "open": "Öffne {{file}}"}


def test_a_long_translation_delays_no_publication_and_undoes_none(service, model):
    project = imported(service, model=model, automatic_sessions=False)
    model.hold()
    translation = project.post("/jobs", type="bulk_translate")
    model.wait_for(lambda: model.in_flight == 2)

    approve(project, "open", "{{file}} öffnen")
    steps = actions_of(project.run_job("publish", locale="de"))
    assert steps[0] == "PUBLISH_STARTED"
    assert steps[steps.index("BRANCH_PUSHED") + 1 : steps.index("PUBLISH_COMPLETED")] == [
        "CDN_UPDATE_STARTED",
        "CDN_FILES_UPLOADED",
        "CDN_MANIFEST_UPDATED",
        "CDN_UPDATE_COMPLETED",
    ]
    assert project.get(f"/jobs/{translation['id']}")["status"] == "running"

    model.release()
    project.wait_for_job(translation["id"], "succeeded")
    assert in_git(project) == on_cdn(project) == {"save": "Speichern", "open": "{{file}} öffnen"}


def test_with_the_object_store_down_a_sync_completes_and_a_publication_waits(
    servers_env, tmp_path, object_store
):
    with run_service(servers_env | object_store.environment, tmp_path) as service:
        project = imported(service)
        object_store.stop()

        approve(project, "save", "Sichern")
        publication = project.post("/jobs", type="publish", locale="de")
        project.wait_for_job(publication["id"], "waiting")
        project.push(as_files({"en.json": ENGLISH | {"quit": "Quit"}}))
        wait_until(lambda: project.jobs()[0]["messages"][0]["status"] == "succeeded")
        assert key(project, "quit")["state"] == "untranslated"
        refused = answer(service.http.get(f"/cdn/{project.slug}/manifest.json"), 503)
        assert object_store.url not in refused["detail"]

        object_store.start()
        assert {job["status"] for job in project.wait_for_jobs()} == {"succeeded"}
        assert in_git(project) == on_cdn(project) == {"save": "Sichern"}


def test_with_git_down_a_publication_waits(service, bare_repository, tmp_path):
    port = free_port()
    remote = Checkout(f"git://127.0.0.1:{port}/remote.git", tmp_path / "own", bare_repository.url)
    remote.push(FILES)
    with git_server(tmp_path, port):
        project = imported(service, remote)

    approve(project, "save", "Sichern")
    publication = project.post("/jobs", type="publish", locale="de")
    project.wait_for_job(publication["id"], "waiting")
    assert on_cdn(project) == {"save": "Speichern"}

    with git_server(tmp_path, port):
        project.wait_for_job(publication["id"], "succeeded")
    assert in_git(project) == on_cdn(project) == {"save": "Sichern"}

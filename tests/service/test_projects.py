"""Setting up, changing and deleting projects, and the input that is refused."""

import http.client

import pytest

from api.limits import BODY_LIMIT
from tests.support.catalog_projects import l10n
from tests.support.service import answer
from tests.support.waiting import wait_until

FILES = {"L10N.md": l10n(), "en.json": '{"hello": "Hello"}\n', "de.json": '{"hello": "Hallo"}\n'}


@pytest.fixture(scope="module")
def project(shared_service):
    created = shared_service.create_project(FILES)
    created.wait_for_jobs()
    return created


def test_a_new_project_imports_its_repository(service, project):
    job = project.wait_for_job(project.jobs()[-1]["id"])
    assert (job["type"], job["status"]) == ("initial_import", "succeeded")
    assert [message["type"] for message in job["messages"]] == ["SYNC_START", "CDN_SETUP"]
    assert job["activity"][0]["action"] == "SYNC_STARTED"

    again = {"slug": project.slug, "repository": project.remote.url}
    answer(service.http.post("/api/v1/projects", json=again), 409)


@pytest.mark.parametrize("slug", ["docs", "acme/..", "acme/docs/more", "acme/docs\n"])
def test_a_name_that_could_not_be_a_path_is_refused(service, project, slug):
    body = {"slug": slug, "repository": project.remote.url}
    refusal = answer(service.http.post("/api/v1/projects", json=body), 422)
    assert "such as acme/docs" in refusal["detail"]


def test_the_connection_can_be_checked(service, project, tmp_path):
    assert project.post("/connection") == {"warnings": []}
    broken = service.create_project(FILES, repository=str(tmp_path))
    answer(service.http.post(f"{broken.path}/connection"), 422)


def test_a_change_touches_only_what_it_names(service):
    project = service.create_project(FILES, monthly_budget=5, default_branch="main")
    changed = project.patch(monthly_budget=None, cdn=True)
    assert (changed["monthly_budget"], changed["default_branch"]) == (None, "main")

    project.patch(cdn=False)
    types = [job["type"] for job in project.wait_for_jobs()]
    assert types == ["cdn_cleanup", "cdn_setup", "initial_import"]
    assert project.actions("PROJECT_") == ["PROJECT_CREATED", "PROJECT_CHANGED", "PROJECT_CHANGED"]


def test_deleting_stops_the_work_removes_the_files_and_frees_the_name(service, model):
    model.hold()
    project = service.create_project(FILES | {"en.json": '{"bye": "Bye"}\n'}, model, cdn=True)
    project.wait_for_jobs()
    model.wait_for(lambda: model.in_flight)
    files = service.folder / "home" / "cdn" / project.slug
    assert list(files.rglob("*.json"))

    answer(service.http.delete(project.path))
    answer(service.http.get(project.path), 404)
    answer(project.deliver(), 404)
    model.release()

    body = {"slug": project.slug, "repository": project.remote.url, "automatic_sessions": False}
    wait_until(lambda: service.http.post("/api/v1/projects", json=body).status_code == 201)
    assert not list(files.rglob("*.json"))
    assert (project.sessions(), project.get()["credentials"]) == ([], [])
    assert project.remote.tip() is None


def test_a_poll_finds_a_reviewers_fix_on_the_translation_branch(service, model):
    project = service.create_project({"L10N.md": l10n(), "en.json": '{"bye": "Bye"}\n'}, model)
    project.wait_for_session(status="succeeded")
    project.patch(poll_interval=1)
    wait_until(lambda: "POLL_FOUND_COMMIT" in project.actions())
    project.wait_for_jobs()

    project.remote.push({"de.json": '{"bye": "Tschüss"}\n'}, "dragoman/translations")

    wait_until(lambda: project.get("/keys", locale="de")["items"][0]["value"] == "Tschüss")
    project.patch(poll_interval=0)
    assert len(project.sessions()) == 1


def test_a_repository_that_cannot_be_read_says_so(service, tmp_path):
    project = service.create_project(FILES, repository=str(tmp_path), automatic_sessions=True)
    [job] = project.wait_for_jobs()
    wait_until(lambda: "SESSION_NOT_STARTED" in project.actions())
    assert job["status"] == "failed"
    assert project.get()["repository_error"]


def test_lists_page_without_gaps_or_repeats(project):
    for _ in range(4):
        project.post("/jobs", type="cdn_merge")
    pages = [project.get("/jobs", limit=2)]
    while pages[-1]["next"]:
        pages.append(project.get("/jobs", limit=2, cursor=pages[-1]["next"]))
    paged = [job["id"] for page in pages for job in page["items"]]
    assert paged == [job["id"] for job in project.jobs()]
    assert len(pages) >= 3


def test_a_locale_is_found_however_it_is_spelled(project):
    job = project.run_job("publish", locale="DE")
    assert [message["locale"] for message in job["messages"]] == ["de", "de"]


@pytest.mark.parametrize(
    ("method", "path", "body", "cause"),
    [
        ("PATCH", "", {"repository": "docs"}, "absolute path"),
        ("PATCH", "", {"repository": None}, "cannot be cleared"),
        ("PATCH", "", {"repository": "http://ann:hunter2@127.0.0.1/a"}, "forge credential"),
        ("PATCH", "", {"forge": "github"}, "local path"),
        ("PATCH", "", {"model": "gpt-5"}, "provider/model"),
        ("PATCH", "", {"cnd": True}, "cnd"),
        ("PATCH", "", {"poll_interval": 10**30}, "poll_interval"),
        ("PATCH", "", {"default_branch": "dragoman/translations"}, "pushed to"),
        ("POST", "/jobs", {"type": "sync"}, "full_sync"),
        ("POST", "/jobs", {"type": "publish"}, "needs a locale"),
        ("POST", "/jobs", {"type": "publish", "locale": "fr"}, "only de"),
        ("POST", "/jobs", {"type": "full_sync", "force": True}, "does not take force"),
        ("POST", "/sessions", {"refresh": True, "force": True}, "not both"),
        ("PUT", "/credentials/webhook", {"secret": "hunter2\0"}, "NUL"),
        ("PUT", "/credentials/openai", {"key": "hunter2 é"}, "key"),
        ("PUT", "/credentials/ollama", {"key": "hunter2"}, "base_url"),
        ("PUT", "/credentials/forge", {"ssh_key": "hunter2"}, "ssh_host_key"),
        ("GET", "/jobs?cursor=abc", None, "cursor"),
        ("GET", f"/sessions?cursor={2**63}", None, "cursor"),
        ("GET", "/jobs/a%00", None, "NUL"),
        ("GET", "/activity?job=%00", None, "NUL"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_never_echoed(project, method, path, body, cause):
    response = project.service.http.request(method, project.path + path, json=body)
    assert response.status_code in (400, 422)
    assert cause in response.json()["detail"]
    assert "hunter2" not in response.text


@pytest.mark.parametrize(
    "body",
    [b"{", b"[" * 100_000, b"\xff", b'{"model": "\\ud800"}', b'{"\\ud800": 1}', b'{"budget": NaN}'],
    ids=["cut off", "nested", "not UTF-8", "surrogate", "surrogate key", "NaN"],
)
def test_a_malformed_body_is_refused(service, project, body):
    headers = {"Content-Type": "application/json"}
    response = service.http.post(f"{project.path}/sessions", content=body, headers=headers)
    assert response.status_code in (400, 422)


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_is_refused_before_it_has_ended(service, chunked):
    connection = http.client.HTTPConnection(service.url.removeprefix("http://"), timeout=60)
    connection.putrequest("POST", "/api/v1/projects")
    if chunked:
        connection.putheader("Transfer-Encoding", "chunked")
        connection.endheaders(b"%x\r\n" % (2 * BODY_LIMIT) + b" " * (BODY_LIMIT + 1))
    else:
        connection.putheader("Content-Length", str(BODY_LIMIT + 1))
        connection.endheaders()
    assert connection.getresponse().status == 413
    connection.close()


def test_a_project_that_changed_since_it_was_read_is_not_deleted(service):
    project = service.create_project(service.new_remote())
    read = {"version": project.get()["version"]}
    project.patch(monthly_budget=5)

    refusal = answer(service.http.delete(project.path, params=read), 409)
    assert service.http.delete(project.path, params={"version": refusal["version"]}).is_success


def test_an_app_replaces_no_token_of_a_forge_that_has_no_apps(service, project):
    app = {"app_id": "12", "app_key": "key"}
    refusal = answer(service.http.put(f"{project.path}/credentials/forge", json=app), 422)
    assert "serves only GitHub" in refusal["detail"]


def test_metrics_count_work_and_name_no_project(service, project):
    text = service.client(None).get("/metrics").text
    assert 'dragoman_jobs{status="succeeded"} 0.0' not in text
    assert 'route="/api/v1/projects/{account}/{project}/jobs"' in text
    assert project.account not in text


@pytest.mark.parametrize("headers", [{"X-Forwarded-Proto": "https"}, {"Forwarded": "proto=https"}])
def test_metrics_through_a_proxy_need_the_instances_token(service, project, headers):
    tenant = service.issue_token(project.account, "administrator")
    for token, status in ((None, 401), (tenant, 403), (service.admin_token, 200)):
        with service.client(token) as client:
            assert client.get("/metrics", headers=headers).status_code == status


def test_the_api_describes_itself_without_another_sites_script(service):
    described = answer(service.client(None).get("/docs", follow_redirects=True))
    assert "/api/v1/projects" in described["paths"]

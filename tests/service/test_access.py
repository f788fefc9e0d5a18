"""Tokens and roles, checked on every route of the OpenAPI document."""

import pytest

from tests.support.catalog_projects import l10n
from tests.support.service import answer

PUBLIC = ("/healthz", "/readyz", "/metrics", "/webhooks/", "/cdn/")
# Valid bodies, by the end of the path, so that a request gets as far as the data.
BODIES = {
    "/comments": {"text": "Seen"},
    "/translations/{locale}": {"value": "Anders", "state": "approved"},
    "/glossary/{term_id}": {"source": "Other", "translations": {"de": "Anders"}},
    "/jobs": {"type": "cdn_cleanup"},
    "/{project}": {"monthly_budget": 1},
}


def new_project(service, text):
    files = {"L10N.md": l10n(), "en.json": f'{{"greeting": "{text}"}}\n'}
    project = service.create_project(files, model=None)
    project.post("/sessions", model="pseudo/accents")
    project.wait_for_jobs()
    return project


@pytest.fixture(scope="module")
def theirs(shared_service):
    return new_project(shared_service, "Confidential")


@pytest.fixture(scope="module")
def ours(shared_service):
    return new_project(shared_service, "Hello")


@pytest.fixture(scope="module")
def routes(shared_service):
    paths = answer(shared_service.http.get("/openapi.json"))["paths"]
    return [(verb, path) for path in paths for verb in paths[path] if not path.startswith(PUBLIC)]


@pytest.fixture(scope="module")
def their_ids(shared_service, theirs):
    """A route with a new kind of ID needs an entry here."""
    token = {"name": "Confidential", "account": theirs.account, "role": "reader"}
    term = theirs.post("/glossary", source="Confidential", translations={"de": "Vertraulich"})
    theirs.wait_for_jobs()
    return {
        "job_id": theirs.jobs()[0]["id"],
        "session_id": theirs.sessions()[0]["id"],
        "key_id": theirs.get("/keys", locale="de")["items"][0]["id"],
        "comment_id": 1,
        "term_id": term["id"],
        "token_id": answer(shared_service.http.post("/api/v1/tokens", json=token))["id"],
    }


def call(client, verb, path, project, ids):
    names = {"account": project.account, "project": "docs", "locale": "de", "name": "webhook"}
    body = next((body for end, body in BODIES.items() if path.endswith(end)), {})
    url = path.format(**names, **ids)
    return client.request(verb, url, json=None if verb == "get" else body)


def state_of(project):
    tokens = answer(project.service.http.get("/api/v1/tokens?limit=1000"))["items"]
    own_tokens = [token for token in tokens if token["account"] == project.account]
    return project.get(), project.actions(), project.get("/keys", locale="de"), own_tokens


def test_every_route_needs_a_token(service, routes, theirs, their_ids):
    for token in (None, "drg_guess"):
        with service.client(token) as client:
            for verb, path in routes:
                answer(call(client, verb, path, theirs, their_ids), 401)


def test_every_route_refuses_a_parameter_that_it_would_ignore(service, routes, theirs, their_ids):
    with service.client(service.issue_token(theirs.account, "administrator")) as client:
        before = state_of(theirs)
        answer(client.delete(f"{theirs.path}/memory.tmx?locale=de"), 422)
        answer(client.get(f"{theirs.path}/coverage?limit=5"))
        client.params = {"stat": "draft"}
        for verb, path in routes:
            refusal = answer(call(client, verb, path, theirs, their_ids), 422)
            assert refusal["detail"].startswith("stat: there is no such parameter"), path
    assert state_of(theirs) == before


def test_no_token_reaches_another_account(service, routes, ours, theirs, their_ids):
    before = state_of(theirs)
    with service.client(service.issue_token(ours.account, "administrator")) as client:
        for verb, path in routes:
            if "{account}" in path:
                answer(call(client, verb, path, theirs, their_ids), 404)
            if "_id}" in path:
                assert call(client, verb, path, ours, their_ids).status_code == 404, path
            if verb == "get":
                text = call(client, verb, path, ours, their_ids).text
                assert theirs.account not in text and "Confidential" not in text, path
        for owner in ("job", "session"):
            filtered = client.get(f"{ours.path}/activity?{owner}={their_ids[f'{owner}_id']}")
            assert answer(filtered)["items"] == []
        project = {"slug": f"{theirs.account}/new", "repository": ours.remote.url}
        answer(client.post("/api/v1/projects", json=project), 403)
        token = {"name": "guest", "account": theirs.account, "role": "reader"}
        answer(client.post("/api/v1/tokens", json=token), 403)
    assert state_of(theirs) == before


def test_a_reader_reads_everything_and_changes_nothing(service, routes, theirs, their_ids):
    with service.client(service.issue_token(theirs.account, "reader")) as client:
        before = state_of(theirs)
        for verb, path in routes:
            if "{account}" in path:
                response = call(client, verb, path, theirs, their_ids)
                may_read = verb == "get" and not path.endswith("/credentials")
                assert response.status_code == (200 if may_read else 403), path
        answer(client.get("/api/v1/tokens"), 403)
        answer(client.post("/api/v1/tokens", json={"name": "me", "role": "reader"}), 403)
    assert state_of(theirs) == before


def test_a_translator_publishes_but_neither_manages_nor_starts_sessions(service, ours):
    with service.client(service.issue_token(ours.account, "translator")) as client:
        answer(client.post(f"{ours.path}/jobs", json={"type": "publish", "locale": "de"}), 202)
        answer(client.post(f"{ours.path}/jobs", json={"type": "bulk_translate"}), 403)
        answer(client.post(f"{ours.path}/sessions"), 403)
        answer(client.patch(ours.path, json={"cdn": True}), 403)
        answer(client.put(f"{ours.path}/credentials/openai", json={"key": "k"}), 403)


def test_a_revoked_token_stops_working_at_once(service, ours):
    with service.client(service.issue_token(ours.account, "administrator")) as manager:
        issued = answer(manager.post("/api/v1/tokens", json={"name": "ann", "role": "reader"}), 201)
        with service.client(issued["token"]) as ann:
            expected = {"name": "ann", "account": ours.account, "role": "reader"}
            expected |= {"projects": None, "locales": None, "expires_at": None}
            assert answer(ann.get("/api/v1/caller")) == expected
            assert issued["token"] not in manager.get("/api/v1/tokens").text

            answer(manager.delete(f"/api/v1/tokens/{issued['id']}"))
            answer(ann.get("/api/v1/caller"), 401)


def test_only_the_instances_administrator_names_private_places(service, ours, closed_url):
    port = closed_url.rpartition(":")[2]
    urls = [closed_url, f"http://localhost:{port}"]
    paths = [str(service.folder), f"file://{service.folder}"]
    with service.client(service.issue_token(ours.account, "administrator")) as client:
        for repository in [*urls, *paths, f"ssh://git@localhost:{port}/a.git"]:
            new = {"slug": f"{ours.account}/new", "repository": repository}
            answer(client.post("/api/v1/projects", json=new), 403)
            answer(client.patch(ours.path, json={"repository": repository}), 403)
        for url in urls:
            answer(client.patch(ours.path, json={"website": url}), 403)
            answer(client.patch(ours.path, json={"forge_api": url}), 403)
            answer(client.put(f"{ours.path}/credentials/openai", json={"base_url": url}), 403)
        answer(client.patch(ours.path, json={"validation_allowed": True}), 403)
        answer(client.patch(ours.path, json={"poll_interval": 1}), 403)
        answer(client.post("/api/v1/credentials/reseal"), 403)
        answer(client.patch(ours.path, json={"repository": ours.remote.url, "cdn": False}))


def test_moving_a_project_drops_what_was_entrusted_to_its_old_place(service):
    project = service.create_project({"L10N.md": l10n()}, forge_credential={"token": "t"})
    first, second = project.remote.url, service.new_remote({"L10N.md": l10n()}).url
    kept = project.patch(repository=second, validation_allowed=True)
    assert (kept["credentials"], kept["validation_allowed"]) == (["forge", "webhook"], True)

    with service.client(service.issue_token(project.account, "administrator")) as client:
        moved = answer(client.patch(project.path, json={"repository": first}))
    assert (moved["credentials"], moved["validation_allowed"]) == (["webhook"], False)


def test_a_service_on_loopback_answers_to_no_other_name(shared_service):
    host = f"rebinding.invalid:{shared_service.http.base_url.port}"
    refused = shared_service.http.get("/healthz", headers={"host": host})

    assert "DRAGOMAN_ALLOWED_HOSTS" in answer(refused, 421)["detail"]

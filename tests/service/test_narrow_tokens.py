"""Tokens that are limited to projects or languages, or that expire, on every route and page.

All French text, and all text of the account's other project, holds a word that gives it away.
"""

import pkgutil
from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest

from api import routes
from api.dashboard import pages
from dragoman.service.store.database import open_database
from dragoman.service.store.tokens import Role, create_token, hash_secret
from tests.support.catalog_projects import as_files, l10n
from tests.support.dashboard import FormClient, edit, key_of, page_of, words_in
from tests.support.service import answer
from tests.support.waiting import run_blocking

ROUTES = [
    (method, prefix + route.path)
    for package, prefix in ((routes, ""), (pages, "/dashboard"))
    for module in pkgutil.iter_modules(package.__path__)
    for route in import_module(f"{package.__name__}.{module.name}").router.routes
    for method in route.methods
    if not route.path.startswith(("/webhooks/", "/cdn/", "/sign-", "/dashboard/codec"))
    and (prefix or route.path.startswith("/api/"))
]
FRENCH, SIBLING = "Interdit", "Confidential"
SOURCE = {"greeting": "Welcome to the station", "bye": "Goodbye", "more": "More"}
TMX = f"""<tmx version="1.4"><header srclang="en"/><body><tu>
<tuv xml:lang="en"><seg>Train</seg></tuv><tuv xml:lang="de"><seg>Zug</seg></tuv>
<tuv xml:lang="fr"><seg>{FRENCH} %s</seg></tuv></tu></body></tmx>"""


@pytest.fixture(scope="module")
def project(shared_service):
    sources = {"en.json": "{locale}.json", "docs/*.md": "{locale}/{relpath}"}
    files = {
        "L10N.md": l10n(sources=sources, targets=["fr", "de"]),
        "en.json": SOURCE,
        "docs/a.md": "# Trains\n",
        "de.json": {"greeting": "Willkommen", "bye": "Tschüss"},
        "fr.json": {"greeting": f"{FRENCH} 1", "bye": f"{FRENCH} 2"},
    }
    made = shared_service.create_project(as_files(files), reviewers={"fr": [FRENCH]})
    made.wait_for_jobs()
    changed = {}
    for locale, text in (("de", "Ade"), ("fr", FRENCH)):
        edit(made, "bye", f"{text} 3", locale=locale)
        made.post(f"{translation(made, 'bye', locale)}/comments", text=text)
        changed[f"{locale}.json"] = files[f"{locale}.json"] | {"bye": f"{text} 4"}
    # Its update is in the session's report, and its broken value among the job's problems.
    changed["en.json"] = SOURCE | {"greeting": "Welcome to the stations"}
    changed["fr.json"]["more"] = f"{FRENCH} {{{{{FRENCH}}}}}"
    made.push(as_files(changed))
    made.wait_for_jobs()
    made.post("/sessions", model="pseudo/accents")
    made.post("/glossary", source="station", translations={"de": "Bahnhof", "fr": FRENCH})
    made.post("/glossary", source="train", translations={"fr": FRENCH})
    answer(shared_service.http.post(f"{made.path}/memory.tmx", content=TMX % 5))
    made.wait_for_jobs()
    return made


@pytest.fixture(scope="module")
def sibling(shared_service, project):
    files = {
        "L10N.md": l10n(),
        "en.json": {"hello": "Welcome to the new stations"},
        "de.json": {"hello": SIBLING},
    }
    made = shared_service.create_project(as_files(files), slug=f"{project.account}/{SIBLING}")
    made.wait_for_jobs()
    return made


def translation(project, name, locale):
    return f"/keys/{key_of(project, name)['id']}/translations/{locale}"


def issue(client, status=201, **fields):
    body = {"name": "narrow", "role": "administrator", **fields}
    return answer(client.post("/api/v1/tokens", json=body), status)


def narrow(project, **limits):
    return issue(project.service.http, account=project.account, **limits)["token"]


def walk(project, token, locale="de", methods=("GET",), **query):
    """Calls every route with ids that exist, and with what most forms and bodies need."""
    service = project.service
    ids = {
        "account": project.account,
        "project": project.slug.split("/")[1],
        "locale": locale,
        "name": "webhook",
        "key_id": project.get("/keys", locale="de")["items"][0]["id"],
        "session_id": (project.sessions() or [{"id": "none"}])[0]["id"],
        "job_id": project.jobs()[0]["id"],
        "term_id": (project.get("/glossary")["items"] or [{"id": 1}])[-1]["id"],
        "token_id": 1,
        "comment_id": 1,
    }
    visitor = FormClient(service.url, token)
    with service.client(token) as client:
        for method, path in (route for route in ROUTES if route[0] in methods):
            address = path.format(**ids)
            if not path.startswith("/dashboard"):
                body = None if method == "GET" else {}
                yield path, client.request(method, address, params=query, json=body)
            else:
                form = None if method == "GET" else {"csrf": visitor.csrf}
                yield path, visitor.request(method, address, params=query, data=form)
    visitor.close()


def french_of(project):
    terms = project.get("/glossary")["items"]
    return (
        project.get()["version"],
        project.get("/context"),
        project.get("/keys", locale="fr"),
        project.get("/conflicts", locale="fr"),
        {term["source"]: term["translations"].get("fr") for term in terms},
        project.service.http.get(f"{project.path}/memory.tmx?locale=fr").text,
    )


WRITES = ("POST", "PUT", "PATCH", "DELETE")


def test_no_route_shows_another_language_or_project(service, project, sibling):
    def telling(token, word):
        return {path for path, response in walk(project, token) if word in response.text}

    whole = service.issue_token(project.account, "administrator", FRENCH)
    ends = {path.rpartition("/")[2] for path in telling(whole, FRENCH)}
    assert ends >= {"conflicts", "activity", "glossary", "glossary.csv", "memory.tmx", "tokens"}
    assert ends >= {"{session_id}", "jobs"}
    ends = {path.rpartition("/")[2] for path in telling(whole, SIBLING)}
    assert ends >= {"matches", "projects"}

    token = narrow(project, projects=["docs"], locales=["de"])
    refused = set()
    for path, response in walk(project, token):
        for word in (FRENCH, SIBLING, "fr.json", "French", '"fr"'):
            assert word not in response.text, path
        assert response.status_code in (200, 403), path
        refused |= {path.rpartition("/")[2]} if response.status_code == 403 else set()
    assert refused == {"analysis", "proposals", "credentials", "settings", "connect"}


def test_every_route_refuses_another_project(project, sibling):
    token = narrow(project, projects=[project.slug])
    for path, response in walk(sibling, token, methods=("GET", *WRITES)):
        assert "{account}" not in path or response.status_code == 404, path


def test_every_route_refuses_another_language(project):
    token, before = narrow(project, locales=["de"]), french_of(project)
    for path, response in walk(project, token, "fr", ("GET", *WRITES)):
        assert "{locale}" not in path or response.status_code == 403, path
        project.wait_for_jobs()
    with project.service.client(token) as client:
        for end in ("keys", "queue", "pages", "conflicts", "activity", "memory.tmx"):
            answer(client.get(f"{project.path}/{end}?locale=de&locale=FR"), 403)
        answer(client.get(f"{project.path}/keys?locale=de-AT"), 403)
        assert answer(client.get(f"{project.path}/glossary?q={FRENCH}"))["items"] == []
    assert french_of(project) == before


def test_a_body_cannot_name_another_language(service, project):
    [conflict] = project.get("/conflicts", locale="fr")["items"]
    session = project.sessions()[-1]
    sync = project.jobs()[-1]["id"]
    before = french_of(project)
    with service.client(narrow(project, locales=["de"])) as client:
        for path, body in [
            ("/keys/approve", {"locale": "fr", "keys": [{"id": conflict["key_id"]}]}),
            ("/conflicts/resolve", {"ids": [conflict["id"]], "choice": "database"}),
            ("/glossary", {"source": "station", "translations": {"de": "Halt", "fr": "Gare"}}),
            ("/jobs", {"type": "publish", "locale": "fr"}),
            ("/jobs", {"type": "bulk_translate", "locales": ["de", "fr"]}),
            ("/jobs", {"type": "full_sync", "pull_request": True}),
            (f"/jobs/{sync}/cancel", {}),
            ("/sessions", {"locales": ["fr"]}),
            (f"/sessions/{session['id']}/retry", {}),
            (f"/sessions/{session['id']}/cancel", {}),
        ]:
            refusal = answer(client.post(project.path + path, json=body), 403)
            assert "limited to de" in refusal["detail"]
        csv = f"{project.path}/glossary.csv"
        answer(client.post(csv, content="en,de,fr\nstation,Halt,Gare\n"), 403)
        answer(client.post(f"{csv}?replace=true", content="en,de\nstation,Halt\n"), 403)
        imported = answer(client.post(f"{project.path}/memory.tmx", content=TMX % 6))
        assert imported == {"pairs": {"de": 1}}
    assert french_of(project) == before


def test_within_its_language_a_token_does_all_that_its_role_allows(service, project):
    edit(project, "greeting", f"{FRENCH} 7", locale="fr")
    before = french_of(project)
    with service.client(narrow(project, role="translator", locales=["DE"])) as client:
        rows = answer(client.get(f"{project.path}/keys"))["items"]
        assert {row["locale"] for row in rows} == {"de"}
        address = project.path + translation(project, "greeting", "de")
        answer(client.put(address, json={"value": "Herzlich willkommen", "state": "approved"}))
        [conflict] = answer(client.get(f"{project.path}/conflicts"))["items"]
        resolution = {"ids": [conflict["id"]], "choice": "database"}
        answer(client.post(f"{project.path}/conflicts/resolve", json=resolution))
        job = answer(client.post(f"{project.path}/jobs", json={"type": "batch_publish"}))
        assert [message["locale"] for message in job["messages"]] == ["de"]
        assert project.wait_for_job(job["id"])["status"] == "succeeded"
        actions = answer(client.get(f"{project.path}/activity"))["items"]
        assert {"TRANSLATION_EDITED", "PUBLISH_STARTED"} <= {each["action"] for each in actions}

        [term] = answer(client.get(f"{project.path}/glossary"))["items"]
        address = f"{project.path}/glossary/{term['id']}"
        change = {"source": "station", "translations": {"de": "Halt"}, "version": term["version"]}
        answer(client.put(address, json=change | {"source": "stop"}), 403)
        assert answer(client.put(address, json=change))["translations"] == {"de": "Halt"}
        answer(client.delete(address), 204)
    assert french_of(project) == before
    assert project.get("/glossary")["items"][0]["translations"] == {"fr": FRENCH}


def test_a_narrow_token_issues_nothing_wider_or_longer_lived(service, project, sibling):
    end = datetime.now(UTC) + timedelta(days=2)
    wide = issue(service.http, account=project.account)
    token = narrow(project, projects=["docs"], locales=["de", "pt_BR"], expires_at=end.isoformat())
    with service.client(token) as client:
        own, child = answer(client.get("/api/v1/caller")), issue(client)
        assert own["projects"] == [project.slug] and own.items() <= child.items()
        assert issue(client, locales=["pt-br"])["locales"] == ["pt-br"]
        issue(client, 403, locales=["de", "fr"])
        issue(client, 403, projects=[sibling.slug])
        issue(client, 403, expires_at=(end + timedelta(seconds=1)).isoformat())
        issue(client, 422, projects=[])
        assert issue(client, projects=None, locales=None, expires_at=None)["locales"]
        answer(client.delete(f"/api/v1/tokens/{wide['id']}"), 404)
        answer(client.delete(f"/api/v1/tokens/{child['id']}"))
        new = {"slug": f"{project.account}/new", "repository": project.remote.url}
        assert "adds no project" in answer(client.post("/api/v1/projects", json=new), 403)["detail"]
    assert "no project" in issue(service.http, 422, projects=[f"{project.account}/typo"])["detail"]
    issue(service.http, 422, account="other", projects=[project.slug])
    for time in ("2020-01-01T00:00:00Z", "9999-12-31T23:59:59.999999Z"):
        issue(service.http, 422, account=project.account, expires_at=time)


def test_its_session_is_for_its_languages_and_takes_over_from_no_wider_one(service, model):
    files = {"L10N.md": l10n(targets=["de", "fr"]), "en.json": SOURCE}
    project = service.create_project(as_files(files), model, automatic_sessions=False)
    project.wait_for_jobs()
    model.hold()
    with service.client(narrow(project, locales=["de", "ja"])) as client:
        own = answer(client.post(f"{project.path}/sessions"), 202)["id"]
        assert project.get(f"/sessions/{own}")["options"]["locales"] == ["de"]
        answer(client.post(f"{project.path}/sessions/{own}/cancel"), 202)
        wider = project.post("/sessions")["id"]
        assert wider in answer(client.post(f"{project.path}/sessions"), 403)["detail"]
    model.release()
    project.wait_for_jobs()


def test_a_token_does_not_pass_to_a_project_that_takes_the_name_of_its_own(service):
    first = service.create_project({"L10N.md": l10n()})
    with service.client(issue(service.http, projects=[first.slug])["token"]) as client:
        answer(client.delete(first.path), 204)
        second = service.create_project(first.remote, slug=first.slug)
        answer(client.get(second.path), 404)
        assert issue(client)["projects"] == []


def test_a_token_and_its_sign_in_end_when_it_expires(service, project):
    visitor = FormClient(service.url, service.admin_token)
    form = {"name": "Temp", "role": "reader", "account": project.account, "projects": "docs"}
    visitor.submit("/dashboard/tokens", **form, locales="de, ja", last_day="2999-03-31")
    visitor.close()
    with service.client(service.issue_token(project.account, "administrator")) as client:
        [made] = [t for t in answer(client.get("/api/v1/tokens"))["items"] if t["name"] == "Temp"]
    assert (made["locales"], made["expires_at"]) == (["de", "ja"], "2999-04-01T00:00:00Z")

    issued = issue(service.http, account=project.account, expires_at="2999-01-01T00:00:00Z")
    signed_in = FormClient(service.url, issued["token"])
    assert f"{project.slug} · German, Japanese" in signed_in.read("/dashboard/tokens")

    async def expire():
        async with open_database(service.env["DRAGOMAN_DATABASE_URL"]) as database:
            query = "UPDATE tokens SET expires_at = now() WHERE id = $1"
            await database.execute(query, issued["id"])

    run_blocking(expire())
    assert signed_in.get(page_of(project)).headers["location"].startswith("/dashboard/sign-in")
    assert "expired at" in words_in(signed_in.submit("/dashboard/sign-in", token=issued["token"]))
    signed_in.close()
    with service.client(issued["token"]) as client:
        assert "expired at" in answer(client.get(project.path), 401)["detail"]


async def test_a_release_that_knows_no_limits_does_not_find_a_narrow_token(database):
    _, whole = await create_token(database, None, "a", Role.READER)
    _, limited = await create_token(database, None, "b", Role.READER, locales=["de"])
    query = "SELECT name FROM tokens WHERE hash = ANY($1)"
    found = await database.fetch(query, [hash_secret(whole), hash_secret(limited)])
    assert [row["name"] for row in found] == ["a"]

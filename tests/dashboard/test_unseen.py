"""No save acts on, or erases, what its author has not seen."""

import pytest

from activities.context import Context
from api.operations import tokens
from api.operations.access import Caller
from dragoman.service.store.tokens import Role, create_first_token, find_token
from dragoman.service.types.refusals import ConflictError
from dragoman.settings import Settings
from tests.support.catalog_projects import as_files, l10n
from tests.support.dashboard import FormClient, page_of, words_in
from tests.support.service import answer
from tests.support.showcase import propose

FILES = {
    "L10N.md": l10n("glossary: terms.csv", targets=["de", "fr"]),
    "terms.csv": "en,de\nquay,Kai\n",
    "en.json": {"save": "Save"},
}


@pytest.fixture(scope="module")
def shared_project(shared_service):
    project = shared_service.create_project(as_files(FILES))
    project.wait_for_jobs()
    return project


@pytest.fixture
def project(shared_project):
    path = f"{shared_project.path}/glossary.csv?replace=true"
    answer(shared_project.service.http.post(path, content="en,de"))
    return shared_project


def terms_of(project):
    return {row["source"]: row["translations"] for row in project.get("/glossary")["items"]}


def refusal(response, status=409):
    assert response.status_code == status
    return words_in(response)


def credential(project, name):
    return next(each for each in project.get("/credentials")["items"] if each["name"] == name)


def test_a_key_and_its_endpoint_are_stored_apart(project, visitor, model):
    page = page_of(project, "/credentials")
    project.put("/credentials/openai", key="old", base_url="http://127.0.0.1:1/v1")
    stale = visitor.open_form(page, f"{page}/provider")
    for typed in ({"key": "sk-new"}, {"base_url": model.url}):
        sent = visitor.open_form(page, f"{page}/provider")(provider="openai", **typed)
        assert sent.status_code == 303
    assert "changed the openai credential" in refusal(stale(provider="openai", key="sk-late"))
    assert model.url in visitor.read(page) and "sk-new" not in visitor.read(page)

    project.patch(model=model.name)
    [key] = project.get("/keys", locale="de")["items"]
    project.post(f"/keys/{key['id']}/translations/de/suggestion")
    assert [request.key for request in model.requests] == ["sk-new"]
    visitor.open_form(page, f"{page}/provider/remove-endpoint")()
    assert credential(project, "openai") == {"name": "openai", "fields": ["key"], "base_url": None}


def test_an_accounts_administrator_cannot_have_a_stored_key_sent_elsewhere(service, project):
    trusted = "http://127.0.0.1:1/v1"
    project.put("/credentials/together", key="secret", base_url=trusted)
    project.put("/credentials/together", base_url=None)
    with service.client(service.issue_token(project.account, "administrator")) as owner:
        path = f"{project.path}/credentials/together"
        assert "key again" in answer(owner.put(path, json={"base_url": trusted}), 403)["detail"]
        answer(owner.put(path, json={"base_url": trusted, "key": "mine"}))


def test_a_new_token_leaves_the_rest_of_the_forges_credential(project):
    project.put("/credentials/forge", token="old", username="ann")
    project.put("/credentials/forge", token="new")
    assert credential(project, "forge")["fields"] == ["token", "username"]


def test_settings_change_only_where_they_were_touched(project, visitor):
    save = visitor.open_form(page_of(project, "/settings"))
    seen = project.get()["version"]
    project.patch(monthly_budget=5, cdn_unmerged=True)

    assert save(website="https://example.com").status_code == 303
    now = project.get()
    assert (now["monthly_budget"], now["cdn_unmerged"]) == (5, True)
    assert now["website"] == "https://example.com"
    assert "Monthly budget is now: 5 Yours: 9" in refusal(save(monthly_budget="9"))
    late = project.service.http.patch(project.path, json={"monthly_budget": 9, "version": seen})
    assert (
        project.patch(monthly_budget=9, version=answer(late, 409)["version"])["monthly_budget"] == 9
    )


def test_two_people_edit_one_term(project, visitor):
    term = project.post("/glossary", source="berth", translations={"de": "Platz"})
    path = f"/glossary/{term['id']}"
    save = visitor.open_form(
        page_of(project, f"/glossary?edit={term['id']}"), page_of(project, path)
    )
    project.put(path, source="berth", translations={"de": "Liegeplatz"})

    assert "German is now: Liegeplatz Yours: Koje" in refusal(save(translation=["Koje", "", ""]))
    assert save(translation=["Platz", "poste", ""]).headers["location"].endswith("/glossary")
    deleting = visitor.submit(page_of(project, f"{path}/delete"), version=term["version"])
    assert "was not deleted" in refusal(deleting)
    assert terms_of(project) == {"berth": {"de": "Liegeplatz", "fr": "poste"}}


def test_adding_a_term_that_exists_asks_first(project, visitor):
    project.post("/glossary", source="invoice", translations={"de": "Rechnung"})
    add = visitor.open_form(page_of(project, "/glossary"))
    question = refusal(add(source="Invoice", translation=["Faktura", "", ""]))
    assert "has “invoice” already. German: “Rechnung” would become “Faktura”" in question
    assert add(source="Invoice", translation=["", "facture", ""]).status_code == 303
    assert terms_of(project) == {"invoice": {"de": "Rechnung", "fr": "facture"}}


def test_a_proposal_counts_only_as_it_was_shown_and_a_dismissed_one_stays_away(project, visitor):
    page, accept = page_of(project, "/context"), page_of(project, "/proposals/accept")
    propose(project, "Tide", "First words.", "Tide")
    [shown] = project.get("/proposals", kind="term")["items"]
    accept_context = visitor.open_form(page, accept)
    project.put("/context", text="A colleague's words.")
    assert "A colleague's words." in refusal(accept_context())

    propose(project, "Tide", "Other words.", "Gezeit")
    visitor.submit(accept, id=shown["id"])
    accept_context()
    assert "Nothing was decided" in visitor.read(page)
    assert (terms_of(project), project.get("/context")["text"]) == ({}, "A colleague's words.")

    project.post("/proposals/dismiss", ids=[p["id"] for p in project.get("/proposals")["items"]])
    propose(project, "tide", "Other words.")
    assert project.get("/proposals")["items"] == []


def test_an_import_shows_what_goes_and_can_be_undone(project, visitor):
    page, before = page_of(project, "/glossary"), {"berth": {"de": "Platz"}, "sea": {"de": "See"}}
    for source, translations in before.items():
        project.post("/glossary", source=source, translations=translations)
    send, files = visitor.open_form(page, f"{page}/import"), {"file": ("a.csv", b"en,de\n")}

    preview = refusal(send(files, replace="on"))
    assert "2 of the glossary's translations: berth, German: “Platz” goes" in preview
    assert terms_of(project) == before
    visitor.headers["X-Requested-With"] = "fetch"
    assert send(files, replace="on", version=send(files, replace="on").json()["version"]).is_success
    assert terms_of(project) == {}

    project.post("/glossary", source="sea", translations={"de": "Meer"})
    visitor.open_form(page, f"{page}/undo-import")()
    assert terms_of(project) == {"berth": {"de": "Platz"}, "sea": {"de": "Meer"}}


def test_an_import_names_what_it_ignored(project, visitor):
    page = page_of(project, "/glossary")
    data = "ID,English,Deutsch\n1,berth,Platz\n2,sea,\n"
    visitor.open_form(page, f"{page}/import")({"file": ("a.csv", data.encode())})
    shown = visitor.read(page)
    assert "name no language: ID" in shown and "lack a term or translation: 3" in shown
    assert terms_of(project) == {"berth": {"de": "Platz"}}


def test_the_glossary_is_sorted_counted_and_stays_on_its_page(project, visitor):
    rows = "".join(f"term {number:02},Wort\n" for number in range(55))
    answer(project.service.http.post(f"{project.path}/glossary.csv", content=f"en,de\n{rows}"))
    second = page_of(project, "/glossary?after=50")
    add = visitor.open_form(second, page_of(project, "/glossary"))
    assert add(source="Anchor", translation=["Anker", "", ""]).headers["location"] == second
    assert "Terms 56 Anchor" in visitor.read(page_of(project, "/glossary"))
    assert "Terms 56 term 49" in visitor.read(second)
    assert "From the repository 1 A term above outranks the same one here quay" in visitor.read(
        second
    )


def test_the_glossary_is_exported_while_the_configuration_is_broken(service, visitor):
    project = service.create_project(as_files(FILES))
    project.wait_for_jobs()
    project.push({"L10N.md": "---\ntargets: [\n---\n"})
    project.wait_for_jobs()
    assert visitor.get(page_of(project, "/glossary/export")).text.strip("\ufeff\r\n") == "en,de,fr"
    assert "No terms yet" in visitor.read(page_of(project, "/glossary"))


async def test_the_instances_only_token_is_not_revoked(database):
    secret = await create_first_token(database)
    token, caller = await find_token(database, secret), Caller("a", None, Role.ADMINISTRATOR)
    alone = Context(Settings(admin_token=None), database, None, "test")
    with pytest.raises(ConflictError, match="locked out"):
        await tokens.revoke_token(alone, caller, token.id)
    assert await find_token(database, secret)

    configured = Context(Settings(admin_token="another way in" * 3), database, None, "test")
    assert (await tokens.revoke_token(configured, caller, token.id)).revoked_at


def test_a_copied_cookie_ends_with_its_sign_in(service, visitor):
    copy = FormClient(service.url)
    copy.cookies = visitor.cookies
    assert copy.get("/dashboard/tokens").status_code == 200
    visitor.submit("/dashboard/sign-out")
    assert copy.get("/dashboard/tokens").status_code == 303


def test_connect_takes_its_defaults_keeps_its_secret_and_asks_for_the_forge(service, visitor):
    connect, page = visitor.open_form("/dashboard/connect"), "/dashboard/connect"
    assert visitor.read(page) == visitor.read(page)
    unknown = connect(slug="defaults/app", repository="http://127.0.0.1:1/acme/app.git")
    assert "choose one under Forge" in refusal(unknown, 422)

    shown, url = visitor.read(page), service.new_remote().url
    done = connect(slug="defaults/app", repository=url, key="sk-any", automatic_sessions=[])
    notice = visitor.read(done.headers["location"])
    secret = notice.split("for the last time: ")[1].split()[0]
    assert "The key is stored for OpenAI" in notice
    assert secret in shown and secret not in visitor.read(page)


@pytest.mark.parametrize(
    ("path", "typed", "message"),
    [
        ("/settings", {"default_branch": "a b"}, "Branch: must be a branch's name"),
        ("/settings", {"monthly_budget": "-1"}, "Monthly budget: it must be 0 or more"),
        ("/credentials/provider", {"provider": "ollama", "key": "k"}, "needs its Endpoint"),
        ("/credentials/provider", {"provider": "anthropic", "key": "a b"}, "API key: has a space"),
    ],
)
def test_a_refusal_speaks_the_forms_words(shared_project, visitor, path, typed, message):
    page = page_of(shared_project, "/" + path.split("/")[1])
    assert message in refusal(visitor.open_form(page, page_of(shared_project, path))(**typed), 422)


def test_a_token_for_a_misspelled_account_is_refused(shared_project, visitor):
    account = shared_project.account
    issue = visitor.open_form("/dashboard/tokens")
    assert f"it is spelled {account}" in refusal(issue(name="Ann", account=account.title()))

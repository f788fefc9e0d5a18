"""From signing in to the CDN, and on through the work of a maintainer."""

import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.support.catalog_projects import as_files, l10n
from tests.support.dashboard import edit, key_of, page_of
from tests.support.model import bad_key, throttled
from tests.support.service import ProjectClient
from tests.support.showcase import propose

SOURCE = {"hello": "Hello {{name}}", "open": "Open", "close": "Close", "save": "Save"}
GERMAN = {"hello": "Hallo {{name}}", "open": "Auf", "close": "Zu", "save": "Sichern"}
FILES = as_files({"L10N.md": l10n(), "en.json": SOURCE})
TRANSLATED = FILES | as_files({"de.json": GERMAN})


def test_from_signing_in_to_the_cdn(service, model, open_tab):
    tab = open_tab(None)
    page = tab.page
    project = ProjectClient(service, f"a{uuid.uuid4().hex[:8]}/app", service.new_remote(FILES))
    page.goto("/")
    page.get_by_label("Access token").fill("wrong")
    tab.press("Sign in")
    tab.sees("That token is wrong")
    page.get_by_label("Access token").fill(service.admin_token)
    tab.press("Sign in")

    page.get_by_role("link", name="Connect a project").click()
    page.get_by_label("Repository address").fill(f"{service.folder}/acme/missing.git")
    expect(page.get_by_label("Name", exact=True)).to_have_value("acme/missing")
    tab.press("Test the connection")
    expect(page.locator("#connection")).to_contain_text("missing.git")
    page.get_by_label("Name", exact=True).fill(project.slug)
    page.get_by_label("Repository address").fill(project.remote.url)
    tab.press("Test the connection")
    tab.sees("can read the repository and push to it")
    expect(page.locator("#webhook")).to_have_text(project.webhook_url)
    secret = page.locator("#webhook-secret").inner_text()
    page.get_by_label("API key").fill(model.key)
    page.get_by_label("Endpoint").fill(model.url)
    page.get_by_label("Serve catalogs on the CDN").check()
    page.get_by_label("Model").fill("nobody/model")
    tab.press("Connect the project")
    tab.sees("unknown provider")
    page.get_by_label("Model").fill(model.name)
    model.hold()
    tab.press("Connect the project")
    tab.sees(f"{project.slug} is connected")
    assert project.deliver(secret=secret, event="ping").is_success

    page.locator("#facts a[href*='/sessions/']").click()
    tab.sees("0 of 4")
    temporal = page.get_by_role("link", name="Open in Temporal")
    temporal.focus()
    model.release()
    expect(page.locator("#outcome")).to_have_text("Succeeded")
    expect(temporal).to_be_focused()
    tab.sees("1 of 1 translated · 1 committed")
    tab.sees(project.sessions()[0]["commit"][:7])
    assert {request.key for request in model.requests} == {model.key}

    project.wait_for_jobs()
    page.get_by_role("link", name="Editor").click()
    expect(tab.row("hello")).to_contain_text("Machine")
    tab.open_key("hello").fill("Servus {{name}}")
    tab.press("Approve", tab.row("hello"))
    tab.press("Publish 1 change")
    expect(page.locator("#outcome")).to_have_text("Succeeded")
    tab.sees("Publish completed")
    served = service.http.get(f"/cdn/{project.slug}/de/translations.json").json()
    assert served == {"hello": "Servus {{name}}"}
    assert "Servus {{name}}" in project.remote.read("de.json")


def test_conflicts_are_resolved_singly_by_a_merge_and_in_bulk(service, open_tab):
    project = service.create_project(TRANSLATED)
    project.wait_for_jobs()
    for name, text in GERMAN.items():
        edit(project, name, f"{text} hier")
    project.push(as_files({"de.json": {name: f"{text} dort" for name, text in GERMAN.items()}}))
    project.wait_for_jobs()
    tab = open_tab(service.issue_token(project.account, "translator"))
    page = tab.visit(project, "/conflicts")
    cards = page.locator("article")

    opening = cards.filter(has=page.get_by_role("heading", name="open"))
    expect(opening.locator(".side .text")).to_have_text(["Auf", "Auf dort", "Auf hier"])
    expect(opening.locator("ins")).to_have_text(["dort", "hier"])
    expect(opening.locator("time")).to_have_count(2)
    tab.press("Keep the repository's", opening)
    expect(cards).to_have_count(3)

    greeting = cards.filter(has=page.get_by_role("heading", name="hello"))
    greeting.get_by_text("Write a merge").click()
    greeting.get_by_label("Merged text").fill("Hallo überall")
    tab.press("Save the merge", greeting)
    expect(greeting.get_by_role("alert")).to_contain_text("{{name}}")
    greeting.get_by_label("Merged text").fill("Hallo {{name}} überall")
    tab.press("Save the merge", greeting)
    expect(cards).to_have_count(2)

    page.get_by_label("Select all on this page").check()
    tab.press("Keep the database's", page.locator("#resolution"))
    tab.sees("Resolved 2 conflicts")
    tab.sees("No conflicts")
    assert [key_of(project, name)["value"] for name in GERMAN] == [
        "Hallo {{name}} überall",
        "Auf dort",
        "Zu hier",
        "Sichern hier",
    ]


def test_a_session_shows_its_cooldown_and_failure_and_is_cancelled_and_retried(
    service, model, open_tab
):
    model.key = f"sk-{uuid.uuid4().hex}"
    model.script(bad_key(), throttled(240))
    project = service.create_project(FILES, model)
    failed = project.wait_for_session(status="failed")
    tab = open_tab()
    page = tab.visit(project)
    tab.sees("The provider rejected the key")
    page.get_by_role("link", name="See the session").click()
    tab.sees(failed["engine"][:12])
    assert model.key not in page.content()

    tab.press("Retry")
    tab.sees(re.compile(r"Waiting until \d\d:\d\d:\d\d UTC"))
    expect(page.locator("#lineage li")).to_contain_text(["Failed", f"continues {failed['id']}"])
    tab.press("Cancel")
    expect(page.locator("#outcome")).to_have_text("Cancelled")


def test_a_live_page_keeps_what_is_open_focused_and_typed(service, open_tab):
    project = service.create_project(TRANSLATED)
    tab = open_tab()
    page = tab.page
    page.clock.install()
    tab.visit(project, "/sessions")
    tab.sees("No sessions yet")
    page.get_by_text("New session").click()
    page.get_by_label("Languages").fill("de")
    project.post("/sessions")
    page.clock.fast_forward(10_000)
    expect(page.locator("#sessions li")).to_have_count(1)
    expect(page.get_by_label("Languages")).to_be_focused()
    expect(page.get_by_label("Languages")).to_have_value("de")
    tab.press("Start")
    page.wait_for_url(re.compile(r"/sessions/\w+$"))
    assert project.get(f"/sessions/{page.url.rpartition('/')[2]}")["options"]["locales"] == ["de"]


def test_a_failure_is_shown_until_a_later_sync_succeeds(service, open_tab):
    project = service.create_project({"README.md": "No configuration."})
    project.wait_for_jobs()
    tab = open_tab()
    tab.visit(project).get_by_role("link", name="See the job").click()
    tab.sees("Sync failed, and will not be tried again")
    tab.sees("There is no L10N.md")
    project.push(TRANSLATED)
    project.wait_for_jobs()
    page = tab.visit(project)
    tab.sees("4 of 4 approved")
    expect(page.locator(".banner")).to_have_count(0)


def test_terms_and_context_are_edited_imported_and_accepted(service, open_tab):
    project = service.create_project(TRANSLATED)
    project.wait_for_jobs()
    propose(project, "Wayfarer", "It plans trips.")
    tab = open_tab(service.issue_token(project.account, "translator"))
    page = tab.visit(project, "/glossary")
    page.get_by_label("Select Wayfarer").check()
    tab.press("Accept")
    tab.sees("Accepted 1 proposal")
    page.get_by_label("Term", exact=True).fill("trip")
    page.get_by_label("German").fill("Fahrt")
    tab.press("Add the term")
    page.get_by_role("link", name="Edit trip").click()
    tab.sees("Edit the term")
    page.locator("li form").get_by_label("German").fill("Reise")
    tab.press("Save the term")
    tab.sees("“trip” is saved")
    page.get_by_text("Import CSV").click()
    file = {"name": "terms.csv", "mimeType": "text/csv", "buffer": b"en;de\r\nseat;Platz\r\n"}
    page.get_by_label("File").set_input_files(file)
    tab.press("Import")
    tab.sees("Imported 1 term")
    exported = page.request.get(page_of(project, "/glossary/export")).body().decode("utf-8-sig")
    assert set(exported.split()) == {"en,de", "Wayfarer,Wayfarer", "trip,Reise", "seat,Platz"}

    tab.visit(project, "/context").get_by_label("Proposal").fill("It plans group trips.")
    tab.press("Accept")
    expect(page.get_by_label("Product, readers and tone")).to_have_value("It plans group trips.")
    assert project.get("/context")["text"] == "It plans group trips."


def test_settings_credentials_and_tokens_are_managed(service, open_tab):
    project = service.create_project(TRANSLATED, website="https://example.com")
    tab = open_tab()
    page = tab.visit(project, "/settings")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Monthly budget").fill("12.5")
    page.get_by_label("Website").fill("")
    tab.press("Save the settings")
    tab.sees("The settings are saved")
    assert (project.get()["monthly_budget"], project.get()["website"]) == (12.5, None)

    tab.visit(project, "/credentials").get_by_label("API key").fill("sk-never-shown")
    tab.press("Store the key")
    tab.sees("OpenAI credential is stored")
    assert "sk-never-shown" not in page.content()
    tab.press("Remove openai")
    tab.sees("The credential is removed")
    tab.press("Make a new secret")
    secret = page.locator(".banner code").inner_text()
    assert project.deliver(secret=secret, event="ping").is_success
    assert project.get()["credentials"] == ["webhook"]

    owner = open_tab(service.issue_token(project.account, "administrator"))
    owner.page.on("dialog", lambda dialog: dialog.accept())
    owner.page.goto("/dashboard/tokens")
    owner.page.get_by_label("Name").fill("Reviewer")
    owner.press("Issue the token")
    token = owner.page.locator(".banner code").inner_text()
    assert service.client(token).get(project.path).status_code == 200
    owner.page.reload()
    assert token not in owner.page.content()
    owner.press("Revoke Reviewer")
    owner.sees("The token of Reviewer is revoked")
    assert service.client(token).get(project.path).status_code == 401

    owner.visit(project, "/settings").get_by_label("to confirm").fill(project.slug)
    owner.press("Delete the project")
    owner.sees("No projects yet")


@pytest.mark.parametrize(("typed", "name"), [("", "acme/docs"), ("acme/manual", "acme/manual")])
def test_an_address_typed_before_the_scripts_arrive_names_the_project(open_tab, typed, name):
    with open_tab().before_scripts("/dashboard/connect") as page:
        page.get_by_label("Name", exact=True).fill(typed)
        page.get_by_label("Repository address").fill("https://git.example/acme/docs.git")
    expect(page.get_by_label("Name", exact=True)).to_have_value(name)
    expect(page.locator("#webhook")).to_contain_text(f"/webhooks/{name}")

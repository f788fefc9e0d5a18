"""Reviewing pages and keys in a browser: the queue, branches, comments, and text that is kept."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.catalog_projects import as_files, l10n
from tests.support.checkouts import BRANCH
from tests.support.dashboard import edit, key_of
from tests.support.service import WEBHOOK_SECRET

FILES = "{count, plural, one {# file from {name}} other {# files from {name}}}"
SOURCE = {"refund": "Refunds take three days.", "trip": "Your trip", "files": FILES}
GERMAN = {"refund": "Erstattungen dauern drei Tage.", "trip": "Deine Reise"}
SOURCES = {"docs/*.md": "{locale}/{relpath}", "en.json": "{locale}.json"}
PAGE = "# Tea\n\nBoil **fresh** [water](https://water.example).\n\n```sh\nbrew --slow\n```\n"


@pytest.fixture
def project(service, model):
    config = l10n(sources=SOURCES, targets=["de", "ar"])
    files = {"L10N.md": config, "en.json": SOURCE, "de.json": GERMAN, "docs/tea.md": PAGE}
    project = service.create_project(as_files(files), model, automatic_sessions=False)
    project.wait_for_jobs()
    return project


def test_a_page_and_its_keys_go_from_machine_text_to_a_merged_pull_request_by_keyboard(
    service, model, open_tab, gitea_repository
):
    page = "# Guide\n\n" + "".join(f"Step {n} needs `tool{n}`.\n\n" for n in range(39))
    source = {f"key{n}": f"Label {n}" for n in range(60)}
    model.translate = lambda text: f"DE {text}"
    files = {"L10N.md": l10n(sources=SOURCES), "en.json": source, "docs/guide.md": page}
    repository, login = gitea_repository, {"token": gitea_repository.token}
    repository.push(as_files(files))
    project = service.create_project(repository, model, forge="gitea", forge_credential=login)
    repository.add_webhook(project.webhook_url, WEBHOOK_SECRET)
    project.wait_for_session(status="succeeded")
    project.wait_for_jobs()
    tab = open_tab(service.issue_token(project.account, "translator", "Translator"))
    keys = tab.visit(project, "/editor").keyboard
    box = tab.page.locator(".key-editor textarea:focus")

    def leave_with(key):
        with tab.page.expect_navigation():
            keys.press(key)

    leave_with("3")
    tab.sees("0 of 40 approved")
    keys.press("j")
    leave_with("Enter")
    expect(tab.page.locator("li.key")).to_have_count(40)
    keys.press("j")
    keys.press("Enter")
    expect(box).to_have_value("DE Guide")
    keys.press("Control+a")
    keys.type("Anleitung")
    keys.press("Control+Enter")
    expect(box).to_have_value("DE Step 0 needs `tool0`.")
    keys.press("Control+a")
    keys.type("Schritt 0 braucht ")
    keys.press("Control+Enter")
    tab.sees("it lost `tool0`")
    keys.type("`tool0`.")
    keys.press("Control+Enter")
    expect(box).to_have_value("DE Step 1 needs `tool1`.")
    for key in ("Escape", "Shift+X", "a"):
        keys.press(key)
    tab.sees("Approved 40 translations.")

    leave_with("1")
    expect(tab.page.locator("#views [aria-current]")).to_have_text("Queue 60")
    for key in (*"j" * 50, "Enter"):
        keys.press(key)
    expect(box).to_have_value("DE Label 49")
    keys.press("Control+Enter")
    expect(box).to_have_value("DE Label 50")
    for key in ("Escape", "Shift+X", "a"):
        keys.press(key)
    tab.sees("Nothing is left to review")
    leave_with("p")
    project.wait_for_jobs()

    published = project.remote.read("de/guide.md", BRANCH)
    assert published.startswith("# Anleitung\n\nSchritt 0 braucht `tool0`.\n\nDE Step 1 ")
    [pull] = repository.pull_requests()
    link = tab.visit(project).get_by_role("link", name=f"#{pull['number']} is open")
    expect(link).to_have_attribute("href", pull["html_url"])
    asked = len(model.requests)
    project.wait_for_session(repository.merge_pull_request(pull["number"]), "succeeded")
    project.wait_for_jobs()
    assert [each["merged"] for each in repository.pull_requests("all")] == [True]
    assert len(model.requests) == asked
    tab.visit(project)
    tab.sees("None open")
    assert project.remote.read("de/guide.md", "main") == published
    assert len(json.loads(project.remote.read("de.json", "main"))) == 60
    [coverage] = project.get("/coverage")["items"]
    assert (coverage["approved"], coverage["blocks"], coverage["unpublished"]) == (100, 40, 0)


def test_a_page_is_read_with_its_code_and_a_comment_reaches_the_model(tab, project, model):
    page = tab.visit(project, "/editor?locale=de&file=docs/tea.md")
    expect(page.locator("#rows li")).to_contain_text(["Tea", "Boil fresh water.", "brew --slow"])
    expect(page.locator("#rows strong")).to_have_text("fresh")
    expect(page.locator("#rows a")).to_have_count(0)
    page.get_by_role("button", name="Paragraph").click()
    box = page.locator("textarea[name=text]")
    box.fill("Getippt")
    box.press("Control+.")
    page.keyboard.type("Say Quellwasser.")
    page.get_by_label("Give it to the model").check()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".thread")).to_contain_text("Say Quellwasser.")
    expect(page.locator("#states")).to_contain_text("Commented 1")

    model.translate = lambda text: text.replace("Boil", "Koche")
    box.press("Control+g")
    expect(page.locator(".suggestion")).to_contain_text("Koche")
    assert "Say Quellwasser." in str(model.requests[-1])
    box.press("Control+u")
    expect(box).to_have_value("Koche **fresh** [water](https://water.example).")
    box.press("Control+i")
    box.press("Control+z")
    box.press("Control+z")
    expect(box).to_have_value("Getippt")

    asked = len(model.requests)
    project.post("/sessions", locales=["de"])
    project.wait_for_session(status="succeeded")
    assert sum("Say Quellwasser." in str(each) for each in model.requests[asked:]) == 1
    tab.press("Resolve")
    expect(page.locator(".thread li")).to_have_count(0)
    assert project.get("/keys", kind="page", commented=True)["items"] == []


def test_a_plural_has_a_box_for_each_branch_and_a_preview(tab, project):
    page = tab.visit(project, "/editor?locale=ar")
    tab.open_key("files")
    boxes, preview = page.locator(".boxes textarea"), page.get_by_label("Preview", exact=True)
    expect(boxes).to_have_count(6)
    expect(tab.row("files")).not_to_contain_text("count_plural")
    few = page.get_by_label("Translation, count: few")
    few.fill("# ملفات من {name}")
    expect(preview).to_contain_text("ملفات من Alex")
    expect(preview).to_have_css("direction", "rtl")
    expect(page.get_by_role("spinbutton")).to_have_value("3")
    tab.press("Approve", tab.row("files"))
    tab.sees("Not saved")
    tab.press("Save draft")
    expect(tab.row("files").locator(".value .category")).to_have_text(["few", "other"])

    tab.open_key("files")
    expect(few).to_have_value("# ملفات من {name}")
    for box in boxes.all():
        box.fill("# ملف من {name}")
    tab.press("Approve", tab.row("files"))
    expect(tab.row("files").locator(".marks")).to_contain_text("Approved")
    assert key_of(project, "files", "ar")["value"].count("{# ملف من {name}}") == 6


def test_a_changed_source_is_marked_and_blamed_on_nobody(tab, project):
    edit(project, "refund", "Das dauert drei Tage.", "draft")
    box, row = tab.open_key("refund"), tab.row("refund")
    box.fill("Das dauert 3 Tage.")
    project.push(as_files({"en.json": SOURCE | {"refund": "Refunds take five days."}}))
    project.wait_for_jobs()
    tab.press("Save draft")
    expect(row.locator(".banner")).to_contain_text("The source changed in the repository")
    expect(row.locator(".banner")).not_to_contain_text("administrator")
    expect(row.locator(".source-change :is(del, ins)")).to_have_text(["three", "five"])
    expect(row.locator(".titled .state")).to_have_text(["Outdated", "Draft"])
    expect(box).to_have_value("Das dauert 3 Tage.")
    assert project.get("/queue", locale="de")["items"][0]["previous_source"] == SOURCE["refund"]


def test_ticks_and_typed_text_outlive_all_else_on_the_page(tab, project, model):
    page, trip = tab.page, tab.row("trip")
    page.get_by_label("Select trip").check()
    box = tab.open_key("trip")
    tab.sees("1 selected")
    model.hold()
    box.press("Control+g")
    box.fill("Ihre Reise")
    tab.press("Approve selected")
    expect(page.locator("#toast")).to_contain_text("text that is not saved")
    trip.get_by_role("checkbox").uncheck()
    page.get_by_label("Select refund").check()
    tab.press("Approve selected")
    tab.sees("Approved 1 translation.")

    page.get_by_role("searchbox").fill("refund")
    expect(page.locator("#states")).to_contain_text("All 1")
    expect(page.locator(".key-name")).to_have_text(["refund"])
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_label("Language").select_option("ar")
    expect(page.get_by_label("Language")).to_have_value("de")
    expect(box).to_have_value("Ihre Reise")

    box.press("Control+.")
    page.keyboard.type("Formal?")
    tab.press("Save draft")
    expect(trip.locator(".titled")).to_contain_text("Draft")
    expect(trip.get_by_label("Comment", exact=True)).to_have_value("Formal?")
    assert key_of(project, "trip")["value"] == "Ihre Reise"
    model.release()

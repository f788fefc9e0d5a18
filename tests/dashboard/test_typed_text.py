"""In a browser, nothing that was typed is lost: not to a colleague, and not to another form."""

from playwright.sync_api import expect

from tests.support.catalog_projects import as_files, l10n
from tests.support.dashboard import edit, key_of
from tests.support.showcase import propose

GERMAN = {"open": "Auf", "close": "Zu", "save": "Sichern"}
FILES = {"L10N.md": l10n(), "en.json": {key: key.title() for key in GERMAN}, "de.json": GERMAN}
CONTEXT = "Product, readers and tone"


def test_two_people_save_the_context_and_a_dismissal_keeps_what_is_typed(service, open_tab):
    project = service.create_project(as_files(FILES))
    propose(project, "Wayfarer", "It plans trips.")
    first, second = open_tab(), open_tab()
    for tab, text in ((first, "The first text."), (second, "The second text.")):
        tab.visit(project, "/context").get_by_label(CONTEXT).fill(text)
    first.press("Save the context")
    first.sees("The context is saved")

    second.press("Dismiss")
    second.sees("Dismissed 1 proposal")
    expect(second.page.get_by_label(CONTEXT)).to_have_value("The second text.")
    second.press("Save the context")
    second.sees("Context is now: The first text.\nYours: The second text.")
    assert project.get("/context")["text"] == "The first text."
    second.press("Save the context")
    second.sees("The context is saved")
    assert project.get("/context")["text"] == "The second text."

    project.post("/glossary", source="trip", translations={"de": "Reise"})
    project.wait_for_jobs()
    page = first.visit(project, "/glossary")
    page.set_viewport_size({"width": 360, "height": 500})
    page.get_by_label("Term", exact=True).fill("seat")
    page.get_by_role("link", name="Edit trip").click()
    expect(page.locator("li form").get_by_label("Term", exact=True)).to_be_in_viewport()
    page.locator("li form").get_by_label("German").fill("Fahrt")
    first.press("Save the term")
    expect(page.get_by_text("“trip” is saved")).to_be_in_viewport()
    expect(page.get_by_label("Term", exact=True)).to_have_value("seat")


def test_a_merge_outlives_another_resolution_and_a_change_of_its_conflict(service, open_tab):
    project = service.create_project(as_files(FILES))
    project.wait_for_jobs()
    for name, text in GERMAN.items():
        edit(project, name, f"{text} hier")
    project.push(as_files({"de.json": {name: f"{text} dort" for name, text in GERMAN.items()}}))
    project.wait_for_jobs()
    tab = open_tab()
    page = tab.visit(project, "/conflicts")
    cards = {n: page.locator("article", has=page.get_by_role("heading", name=n)) for n in GERMAN}
    for name in ("open", "save"):
        cards[name].get_by_text("Write a merge").click()
        cards[name].get_by_label("Merged text").fill(f"{GERMAN[name]} überall")

    edit(project, "open", "Ein Entwurf", "draft")
    project.post("/conflicts/resolve", ids=[key_of(project, "save")["conflict"]], choice="database")
    tab.press("Keep the repository's", cards["close"])
    tab.sees("no longer here:\nSichern überall")
    tab.press("Save the merge", cards["open"])
    tab.sees("Nothing was resolved")
    expect(cards["open"].get_by_label("Merged text")).to_have_value("Auf überall")
    assert key_of(project, "open")["value"] == "Ein Entwurf"
    tab.press("Save the merge", cards["open"])
    tab.sees("No conflicts")
    assert key_of(project, "open")["value"] == "Auf überall"

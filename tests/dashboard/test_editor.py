import pytest
from playwright.sync_api import expect

from tests.support.catalog_projects import as_files, l10n
from tests.support.dashboard import edit, key_of, page_of
from tests.support.trees import MemoryTree, translate_tree

SOURCE = {
    "hello": "Hello {{name}}",
    "trip": "Your trip",
    "nights_one": "{{count}} night",
    "nights_other": "{{count}} nights",
    "letter": "\nFirst line\nSecond line",
    "windows": "One\r\nTwo",
    **{f"filler{number}": f"Filler {number}" for number in range(60)},
}
GERMAN = {"hello": "Hallo {{name}}", "letter": "\nErste Zeile\nZweite Zeile"}
ARABIC_FORMS = ["zero", "one", "two", "few", "many", "other"]


@pytest.fixture
def project(service, model):
    files = {"L10N.md": l10n(targets=["de", "ar"]), "en.json": SOURCE, "de.json": GERMAN}
    project = service.create_project(as_files(files), model, automatic_sessions=False)
    project.wait_for_jobs()
    return project


def stored(project, name, locale="de"):
    key = key_of(project, name, locale)
    return key["value"], key["state"]


def test_keys_are_searched_filtered_and_paged(tab):
    page = tab.page
    names = page.locator(".key-name")
    expect(names).to_have_count(50)
    expect(tab.row("hello").locator("mark")).to_have_text(["{{name}}", "{{name}}"])
    page.get_by_role("link", name="Next page").click()
    expect(names).to_have_count(15)
    page.get_by_role("searchbox").fill("LINE")
    expect(names).to_have_text(["letter"])
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.get_by_role("link", name="Untranslated 0").click()
    tab.sees("No keys match")
    page.get_by_role("link", name="Show all keys").click()
    page.get_by_role("link", name="Approved 2").click()
    expect(names).to_have_text(["hello", "letter"])


def test_a_search_typed_before_the_scripts_arrive_is_made(tab, project):
    with tab.before_scripts(page_of(project, "/editor?locale=de")) as page:
        page.get_by_role("searchbox").fill("LINE")
    expect(page.locator(".key-name")).to_have_text(["letter"])


def test_a_row_ticked_before_the_scripts_arrive_is_counted(tab, project):
    with tab.before_scripts(page_of(project, "/editor?locale=de")) as page:
        page.get_by_label("Select hello").dispatch_event("click")
    tab.sees("1 selected")


def test_typed_text_outlives_a_refusal_a_newer_version_and_a_suggestion(tab, project, model):
    project.post("/glossary", source="hello", translations={"de": "Servus"})
    box, row = tab.open_key("hello"), tab.row("hello")
    expect(row.locator(".terms")).to_contain_text("Servus")
    box.fill("Servus")
    tab.press("Save draft")
    expect(row.locator(".key-form .form-error")).to_contain_text("lost {{name}}")
    expect(box).to_have_value("Servus")
    box.press("End")
    box.press("Space")
    tab.press("{{name}}", row.locator(".inserts"))

    edit(project, "hello", "Moin {{name}}")
    tab.press("Save draft")
    expect(row.locator(".banner")).to_contain_text("Moin {{name}}")
    assert stored(project, "hello") == ("Moin {{name}}", "approved")

    model.translate = lambda text: text.replace("Hello", "Grüß dich")
    tab.press("Suggest", row)
    expect(row.locator(".suggestion")).to_contain_text("Grüß dich {{name}}")
    tab.open_key("trip")
    expect(box).to_have_value("Servus {{name}}")
    tab.press("Save draft", row)
    expect(row.locator(".marks")).to_contain_text("Draft")
    assert stored(project, "hello") == ("Servus {{name}}", "draft")

    tab.open_key("hello")
    expect(row.locator(".history strong")).to_have_text(
        ["Translator", "administrator", "repository"]
    )
    tab.press("Use", row)
    expect(box).to_have_value("Grüß dich {{name}}")
    tab.press("Restore", row.locator(".history li").last)
    expect(box).to_have_value("Hallo {{name}}")


def test_the_keyboard_does_it_all(tab, project):
    keys = tab.page.keyboard
    for key in ("j", "j", "Enter"):
        keys.press(key)
    expect(tab.row("trip").get_by_role("textbox")).to_be_focused()
    keys.type("Deine Reise / jaxk")
    keys.press("Control+Enter")
    boxes = tab.row("nights").get_by_role("textbox")
    expect(boxes.first).to_be_focused()
    keys.press("Control+i")
    expect(boxes.last).to_have_value("{{count}} nights")
    keys.press("Control+s")
    expect(tab.row("nights").locator(".key-name")).to_be_focused()
    expect(tab.page.locator("#states")).to_contain_text("Draft 1")
    assert stored(project, "trip") == ("Deine Reise / jaxk", "approved")

    for key in ("x", "k", "x"):
        keys.press(key)
    tab.sees("2 selected")
    edit(project, "trip", "Ihre Reise", "draft")
    keys.press("a")
    tab.sees("Approved 1 translation. 1 could not be approved")
    forms = {"one": "{{count}} night", "other": "{{count}} nights"}
    assert stored(project, "nights") == (forms, "approved")
    assert stored(project, "trip") == ("Ihre Reise", "draft")

    box = tab.open_key("hello")
    keys.type("!")
    tab.page.once("dialog", lambda dialog: dialog.dismiss())
    keys.press("Escape")
    expect(box).to_have_value("Hallo {{name}}!")
    keys.press("Backspace")
    keys.press("Escape")
    keys.press("/")
    expect(tab.page.get_by_role("searchbox")).to_be_focused()


def test_line_breaks_and_right_to_left_plurals_are_kept(tab, project):
    expect(tab.open_key("letter")).to_have_value(GERMAN["letter"])
    tab.press("Save draft")
    expect(tab.row("letter").locator(".marks")).to_contain_text("Draft")
    tab.open_key("windows").fill("Eins\nZwei")
    tab.press("Save draft")
    expect(tab.row("windows").locator(".marks")).to_contain_text("Draft")
    assert stored(project, "letter")[0] == GERMAN["letter"]
    assert stored(project, "windows")[0] == "Eins\r\nZwei"

    with tab.page.expect_navigation():
        tab.page.get_by_label("Language").select_option("ar")
    boxes = tab.open_key("nights")
    forms = {name: f"{{{{count}}}} ليلة {name}" for name in ARABIC_FORMS}
    for box, text in zip(boxes.all(), forms.values(), strict=True):
        expect(box).to_have_css("direction", "rtl")
        box.fill(text)
    tab.press("Save draft")
    expect(tab.row("nights").locator(".value .category")).to_have_text(ARABIC_FORMS)
    expect(tab.row("nights").locator(".value mark").first).to_have_css("direction", "ltr")
    assert stored(project, "nights", "ar") == (forms, "draft")


def test_doubted_text_is_found_explained_and_approved(service, open_tab):
    files = {"L10N.md": l10n("meaning_checks: true"), "en.json": {"a": "Save", "b": "Up to 25 MB"}}
    tree = MemoryTree(as_files(files))
    translate_tree(tree, translate={"Save": "Speichern", "Up to 25 MB": "Bis zu 250 MB"}.get)
    project = service.create_project(tree.files, automatic_sessions=False)
    project.wait_for_jobs()
    [listed] = project.get("/keys", doubted=True)["items"]
    assert (listed["key"], listed["doubt"]) == ("b", "numbers")

    tab = open_tab(service.issue_token(project.account, "translator", "Translator"))
    tab.visit(project, "/editor?locale=de&state=doubted")
    expect(tab.page.locator("li.key")).to_have_count(1)
    expect(tab.page.locator("li.key .marks")).to_contain_text("Doubted")
    tab.open_key("b")
    row = tab.row("b")
    expect(row).to_contain_text("its numbers differ from the source's")
    tab.press("Approve", row)
    expect(row.locator(".marks")).to_contain_text("Approved")
    assert project.get("/keys", doubted=True)["items"] == []


def test_a_match_from_the_memory_is_shown_and_applied(tab, project):
    edit(project, "filler1", "Füller & 1")
    box, row = tab.open_key("filler2"), tab.row("filler2")
    expect(row.locator(".matches li")).to_contain_text(["87% · by a person · de.json"])
    tab.press("Apply", row)
    expect(box).to_have_value("Füller & 1")

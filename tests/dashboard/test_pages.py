"""What holds for every page: it is accessible, it fits a phone, and foreign text stays text."""

import pytest
from playwright.sync_api import expect

from tests.support.catalog_projects import as_files, l10n
from tests.support.dashboard import edit, page_of
from tests.support.model import error
from tests.support.showcase import build_showcase, propose

TABS = (
    *("", "/editor", "/conflicts", "/sessions", "/jobs", "/glossary", "/context", "/activity"),
    *("/credentials", "/settings"),
)
MARKUP = """"'><img src=x class=injected>"""
WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 800}


def pages_of(project):
    paths = [f"/sessions/{project.sessions()[0]['id']}", f"/jobs/{project.jobs()[-1]['id']}"]
    return [page_of(project, path) for path in (*TABS, *paths)]


def faults_of(tab):
    faults = tab.audit()
    tab.page.set_viewport_size(PHONE)
    if tab.page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
        faults.append("it is wider than a phone")
    tab.page.set_viewport_size(WIDE)
    return [f"{tab.page.url}: {fault}" for fault in faults]


@pytest.mark.timeout(900)
def test_every_page_is_accessible_and_fits_a_phone(service, model, open_tab):
    project = build_showcase(service, model)
    tab = open_tab(service.issue_token(project.account, "administrator"))
    others = ["/dashboard/" + name for name in ("", "connect", "tokens", "sign-in", "nowhere")]
    faults = []
    views = ("view=queue", "view=pages", "file=docs/planning.md")
    others += [page_of(project, f"/editor?locale=de&{view}") for view in views]
    for address in (*pages_of(project), *others):
        tab.page.goto(address)
        tab.page.evaluate("document.querySelectorAll('.more').forEach(each => each.open = true)")
        if address.endswith("/editor"):
            tab.page.goto(f"{address}?locale=de")
            tab.row("home.welcome").get_by_role("checkbox").check()
            tab.open_key("trips.invite").fill("Nichts")
            tab.press("Save draft")
            tab.sees("Not saved")
        faults += faults_of(tab)
    assert faults == []


def test_markup_shows_as_text(service, model, open_tab):
    model.fault = lambda request: error(400, "invalid_request", f"Refused {MARKUP}")
    name = f"catalog{MARKUP}.json"
    files = {
        "L10N.md": l10n(sources={"en/*.json": "{locale}/{relpath}"}),
        f"en/{name}": {MARKUP: f"Source {MARKUP}", "new": "New"},
        f"de/{name}": {MARKUP: f"Ancestor {MARKUP}"},
        "en/plain.json": {"plain": "Plain"},
        f"en/broken{MARKUP}.json": "{",
    }
    project = service.create_project(as_files(files), model)
    project.wait_for_session(status="failed")
    project.wait_for_jobs()
    project.patch(automatic_sessions=False)
    token = service.issue_token(project.account, "administrator", MARKUP)
    edit(project, MARKUP, f"Database {MARKUP}", token=token)
    project.push(as_files({f"de/{name}": {MARKUP: f"Repository {MARKUP}"}}))
    project.post("/glossary", source="Source", translations={"de": MARKUP})
    project.wait_for_jobs()
    propose(project, MARKUP, f"</textarea>{MARKUP}")

    tab = open_tab(token)
    page, shown = tab.page, ""
    for address in (*pages_of(project), "/dashboard/", "/dashboard/tokens"):
        assert page.goto(address).ok
        if address.endswith("/editor"):
            expect(tab.open_key(MARKUP)).to_have_value(f"Database {MARKUP}")
        expect(page.locator(".injected")).to_have_count(0)
        shown += page.locator("main").text_content()
        if "/sessions/" in address:
            assert faults_of(tab) == []
    for word in ("Source ", "Ancestor ", "Database ", "Repository ", "Refused ", "en/broken"):
        assert word + MARKUP in shown
    for query in (f"?q={MARKUP}", f"?locale={MARKUP}"):
        tab.visit(project, f"/editor{query}")
        expect(page.locator(".injected")).to_have_count(0)

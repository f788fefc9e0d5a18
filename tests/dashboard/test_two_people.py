"""Two people in two browsers cannot lose each other's work, on any form."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from api.dashboard.links import PROJECT_PAGE
from tests.support.dashboard import ROUTES, Tab, page_of
from tests.support.races import FILES, RACES, WRITES_NOTHING


def test_every_form_has_a_race():
    forms = {path.removeprefix(PROJECT_PAGE) for method, path in ROUTES if method == "POST"}
    assert forms - WRITES_NOTHING == {race.route for race in RACES.values()}


@pytest.fixture(scope="module")
def people(browser, shared_service):
    """Each has a browser context, and so a sign-in, of their own."""
    tabs = [Tab(browser, shared_service.url).sign_in(shared_service.admin_token) for _ in "12"]
    for tab in tabs:
        tab.page.set_viewport_size({"width": 360, "height": 400})
        tab.page.on("dialog", lambda dialog: dialog.accept())
        # A page that updated itself would show the second person what the first has done.
        tab.page.add_init_script("Object.defineProperty(document, 'hidden', {value: true})")
    # Loading pages is most of the cost, and nobody looks at the one after the first person's form.
    tabs[0].page.add_init_script("navigation.onnavigate = (event) => event.preventDefault()")
    yield tabs
    for tab in tabs:
        tab.page.context.close()


def fill_in(tab, project, race, act, names):
    path = (race.page if act.page is None else act.page).format(**names)
    tab.page.goto(path if path.startswith("/dashboard") else page_of(project, path))
    for selector in act.opens:
        tab.page.locator(selector).dispatch_event("click")
    form = tab.page.locator(act.within.format(**names))
    for label, typed in act.typed.items():
        field = form.get_by_label(label.format(**names), exact=True)
        if typed is True:
            field.dispatch_event("click")
        elif isinstance(typed, bytes):
            field.set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": typed})
        else:
            field.fill(typed.format(**names))
    return form.get_by_role("button", name=act.button, exact=True)


def send(tab, button):
    with tab.page.expect_response(lambda response: response.request.method == "POST") as answered:
        button.dispatch_event("click")
    return answered.value


def is_refusal(response):
    return not response.ok or "x-refused" in response.headers


def texts_on(page):
    return page.evaluate(
        """[document.querySelector("main").innerText,
            ...[...document.querySelectorAll("input, textarea")].map(field => field.value)]"""
    )


@pytest.mark.parametrize("race", RACES.values(), ids=RACES)
def test_the_second_person_loses_nothing_of_the_firsts_or_their_own(service, model, people, race):
    project = service.create_project(FILES, model, automatic_sessions=False)
    project.wait_for_jobs()
    names = {"slug": project.slug, "account": project.account, "url": project.remote.url}
    names |= race.prepare(project, model) or {}
    first, second = people
    first_button = fill_in(first, project, race, race.first, names)
    second_button = fill_in(second, project, race, race.second, names)

    assert not is_refusal(send(first, first_button))
    response = send(second, second_button)

    route = re.sub(r"{\w+}", "[^/]+", race.route)
    assert re.fullmatch(f"({page_of(project)}|/dashboard){route}", urlsplit(response.url).path)
    assert race.is_refused in (None, is_refusal(response))
    if race.told:
        expect(second.page.locator("main")).to_contain_text(race.told)
    assert race.read(project) == race.kept
    for typed in race.second.typed.values() if race.is_refused else ():
        if isinstance(typed, str):
            assert any(typed.format(**names) in text for text in texts_on(second.page))
    assert (first.faults, second.faults) == ([], [])


def test_a_second_press_goes_ahead_on_a_page_that_updates_itself(service, model, open_tab):
    model.hold()
    project = service.create_project(FILES, model, automatic_sessions=False)
    project.post("/sessions", locales=["fr"])
    tab = open_tab()
    page = tab.visit(project)
    tab.press("Translate now")
    tab.sees("a session for French")
    project.patch(monthly_budget=77)
    tab.sees("of $77.00")
    tab.press("Translate now")
    page.wait_for_url(re.compile(r"/sessions/\w+$"))
    assert len(project.sessions()) == 2

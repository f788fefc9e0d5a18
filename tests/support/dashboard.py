"""The dashboard as a person uses it in a browser, and as a client without scripts does."""

import html
import pkgutil
import re
from contextlib import contextmanager
from html.parser import HTMLParser
from importlib import import_module

import httpx
from playwright.sync_api import expect

from api.dashboard import pages
from tests.support.browsers import axe_source
from tests.support.waiting import DEADLINE

ROUTES = [
    (method, route.path)
    for module in pkgutil.iter_modules(pages.__path__)
    for route in import_module(f"{pages.__name__}.{module.name}").router.routes
    for method in route.methods
]
# Chromium logs every refusal, also those that a page asks for and explains.
_REFUSAL = re.compile(r"Failed to load resource: .* status of 4\d\d")
_AUDIT = """async (options) => (await axe.run({preload: false, ...options})).violations
    .flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html} ${node.failureSummary}`))"""
# Only these rules depend on the colour scheme.
_COLOUR_RULES = {"runOnly": ["color-contrast", "link-in-text-block"]}


class Tab:
    def __init__(self, browser, url):
        context = browser.new_context(base_url=url, reduced_motion="reduce")
        context.set_default_timeout(DEADLINE * 1000)
        self.page = context.new_page()
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._note)

    def _note(self, message):
        is_refusal = _REFUSAL.match(message.text) and "/static/" not in message.location["url"]
        if message.type == "error" and not is_refusal:
            self.faults.append(message.text)

    def sign_in(self, token):
        """Without the form, which has its own tests, and which leads to a page that takes time."""
        requests = self.page.context.request
        csrf = csrf_in(requests.get("/dashboard/sign-in").text())
        form = {"csrf": csrf, "token": token}
        assert requests.post("/dashboard/sign-in", form=form, max_redirects=0).status == 303
        return self

    def visit(self, project, path=""):
        self.page.goto(page_of(project, path))
        return self.page

    @contextmanager
    def before_scripts(self, path):
        """Opens a page as over a slow line: its scripts arrive when the block ends."""
        self.page.route("**/static/*.js*", lambda route: None)
        self.page.goto(path, wait_until="commit")
        yield self.page
        self.page.unroute_all()
        self.page.wait_for_load_state()

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name).click()

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text)

    def row(self, key):
        """Of the editor, open or closed."""
        name = self.page.locator(".key-name, h2").get_by_text(key, exact=True)
        return self.page.locator("li.key, li.key-editor").filter(has=name)

    def open_key(self, key):
        """Gives the text boxes of its row."""
        self.row(key).locator(".key-name").click()
        boxes = self.row(key).get_by_role("textbox")
        expect(boxes.first).to_be_focused()
        return boxes

    def audit(self):
        """What axe-core finds, of any severity, in the light and the dark scheme."""
        self.page.evaluate(f"() => {{ {axe_source()} }}")
        found = []
        for scheme, rules in (("dark", _COLOUR_RULES), ("light", {})):
            self.page.emulate_media(color_scheme=scheme)
            found += self.page.evaluate(_AUDIT, {"resultTypes": ["violations"], **rules})
        return found


class FormClient(httpx.Client):
    """Follows no redirect and runs no script."""

    def __init__(self, url, token=None):
        super().__init__(base_url=url, timeout=DEADLINE, trust_env=False)
        self.csrf = csrf_in(self.get("/dashboard/sign-in").text)
        if token:
            assert self.submit("/dashboard/sign-in", token=token).status_code == 303
            self.csrf = csrf_in(self.get("/dashboard/sign-in").text)

    def submit(self, path, /, **fields):
        return self.post(path, data={"csrf": self.csrf, **fields})

    def read(self, path):
        """The words of a page, without its markup."""
        response = self.get(path, follow_redirects=True)
        assert response.status_code == 200, words_in(response)
        return words_in(response)

    def open_form(self, path, action=None):
        """Gives a function that sends the form as it is now shown, with some fields changed."""
        forms = _Forms(self.get(path).text).forms
        address, shown = next(form for form in forms if form[0] == (action or path))

        def send(files=None, **typed):
            headers = {"Referer": path}
            return self.post(address, data=shown | typed, files=files, headers=headers)

        return send


class _Forms(HTMLParser):
    """Each form's action, with what a browser would send for it."""

    def __init__(self, page):
        super().__init__()
        self.forms, self._name, self._is_in_box = [], None, False
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append((given.get("action"), {}))
        elif tag in ("select", "textarea"):
            self._name, self._is_in_box = given["name"], tag == "textarea"
        elif tag == "option" and "selected" in given:
            self._add(self._name, given["value"])
        elif tag == "input" and "name" in given and "form" not in given:
            is_sent = given.get("type") not in ("checkbox", "file") or "checked" in given
            if is_sent:
                self._add(given["name"], given.get("value", ""))

    def handle_data(self, data):
        if self._is_in_box:
            self._add(self._name, data.removeprefix("\n"))
            self._is_in_box = False

    def _add(self, name, value):
        self.forms[-1][1].setdefault(name, []).append(value)


def words_in(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def csrf_in(page):
    return re.search(r'name="csrf" value="([^"]+)"', page)[1]


def page_of(project, path=""):
    return f"/dashboard/projects/{project.slug}{path}"


def key_of(project, name, locale="de"):
    rows = project.get("/keys", locale=locale, q=name)["items"]
    return next(row for row in rows if row["key"] == name)


def edit(project, name, value, state="approved", locale="de", token=None):
    """Over the API, as the holder of the token or else as the administrator."""
    path = f"{project.path}/keys/{key_of(project, name, locale)['id']}/translations/{locale}"
    headers = {"Authorization": f"Bearer {token or project.service.admin_token}"}
    body = {"value": value, "state": state}
    project.service.http.put(path, json=body, headers=headers).raise_for_status()

"""The dashboard as a person uses it in a browser, and as a client without scripts does."""

import re
from contextlib import contextmanager

import httpx
from playwright.sync_api import expect

from tests.support.browsers import axe_source
from tests.support.waiting import DEADLINE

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


def csrf_in(html):
    return re.search(r'name="csrf" value="([^"]+)"', html)[1]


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

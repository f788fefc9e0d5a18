"""Every route is tried, so one that is added later cannot forget a check."""

import re

import pytest

from tests.support.dashboard import ROUTES, FormClient, key_of, page_of
from tests.support.model import StandInModel
from tests.support.service import answer
from tests.support.showcase import build_showcase

P = "/projects/{account}/{project}"
SIGNED_IN = [route for route in ROUTES if not route[1].startswith("/sign-")]
MANAGING = re.compile(r"^/(connect|tokens)|/(credentials|settings)")


def role_needed(method, path):
    if MANAGING.search(path) or (method == "POST" and "/sessions" in path):
        return "administrator"
    return "translator" if method == "POST" else "reader"


@pytest.fixture(scope="module")
def project(shared_service):
    with StandInModel() as model:
        yield build_showcase(shared_service, model)


@pytest.fixture(scope="module")
def address(project):
    """Fills a route's parameters with things that exist."""
    ids = {
        "account": project.account,
        "project": "docs",
        "locale": "de",
        "key_id": key_of(project, "home.welcome")["id"],
        "session_id": project.sessions()[0]["id"],
        "job_id": project.jobs()[0]["id"],
        "term_id": project.get("/glossary")["items"][0]["id"],
        "token_id": 1,
        "comment_id": 1,
    }
    return lambda path: "/dashboard" + path.format(**ids)


def client_of(project, role, account=None):
    service = project.service
    return FormClient(service.url, service.issue_token(account or project.account, role))


def send(client, method, address):
    # Enough for a form to be read, so that it is the role that decides.
    fields = {"slug": "a/b", "repository": "https://example.com/a", "name": "n", "role": "reader"}
    return client.get(address) if method == "GET" else client.submit(address, **fields)


def test_nothing_is_shown_or_done_before_signing_in(service, address):
    client = FormClient(service.url)
    for method, path in SIGNED_IN:
        response = send(client, method, address(path))
        assert response.status_code == 303, path
        assert response.headers["location"].startswith("/dashboard/sign-in"), path


def test_every_form_needs_the_token_of_this_sign_in(project, address):
    client, other = client_of(project, "administrator"), client_of(project, "administrator")
    attempts = [
        {},
        {"data": {"csrf": other.csrf}},
        {"data": {"csrf": "ü"}},
        {"data": {"csrf": client.csrf}, "headers": {"Sec-Fetch-Site": "cross-site"}},
    ]
    for path in (path for method, path in ROUTES if method == "POST"):
        for attempt in attempts:
            response = client.post(address(path), **attempt)
            assert (response.status_code, "another site" in response.text) == (403, True), path


@pytest.mark.parametrize("role", ["reader", "translator"])
def test_a_role_is_refused_what_it_may_not_do_and_is_not_offered_it(project, address, role):
    client = client_of(project, role)
    allowed = {"reader", role}
    refused = [route for route in SIGNED_IN if role_needed(*route) not in allowed]
    for method, path in refused:
        assert send(client, method, address(path)).status_code == 403, path
    offered = set()
    for method, path in SIGNED_IN:
        if method == "GET" and (method, path) not in refused:
            response = client.get(address(path))
            assert response.status_code == 200, path
            offered |= {("GET", each) for each in re.findall(r'href="(.*?)"', response.text)}
            posts = re.findall(r'(?:"post" |form)action="(.*?)"', response.text)
            offered |= {("POST", each) for each in posts}
            assert 'value="full_sync"' not in response.text
    # A reader's open row is a form too, with nothing that would send it.
    offered.discard(("POST", address(f"{P}/editor/{{locale}}/keys/{{key_id}}")))
    assert not offered & {(method, address(path)) for method, path in refused}
    assert client.submit(page_of(project, "/jobs"), type="full_sync").status_code == 403


def test_another_account_sees_nothing(service, project, address):
    own = service.create_project({"README.md": "Theirs."})
    client = client_of(project, "administrator", own.account)
    for method, path in (route for route in SIGNED_IN if route[1].startswith(P)):
        assert send(client, method, address(path)).status_code == 404, path
        if method == "GET" and "_id}" in path:
            through_own = address(path).replace(project.slug, own.slug)
            assert client.get(through_own).status_code == 404, path
    for path in ("/dashboard/", "/dashboard/tokens"):
        assert own.account in client.get(path).text
        assert project.account not in client.get(path).text


def test_the_cookie_hides_the_token_and_is_secure_where_it_can_be(service):
    for headers, is_secure in (({}, False), ({"X-Forwarded-Proto": "https"}, True)):
        client = FormClient(service.url)
        form = {"csrf": client.csrf, "token": service.admin_token}
        cookie = client.post("/dashboard/sign-in", data=form, headers=headers).headers["set-cookie"]
        assert {"HttpOnly", "SameSite=lax", "Path=/dashboard"} <= set(cookie.split("; "))
        assert ("; Secure" in cookie) is is_secure
        assert service.admin_token not in cookie


def test_a_sign_in_ends_when_asked_to_or_when_its_token_is_revoked(service):
    body = {"name": "Leaver", "account": "leavers", "role": "reader"}
    issued = answer(service.http.post("/api/v1/tokens", json=body))
    staying, leaving = (FormClient(service.url, issued["token"]) for _ in range(2))
    leaving.submit("/dashboard/sign-out")
    assert [each.get("/dashboard/").status_code for each in (staying, leaving)] == [200, 303]
    answer(service.http.delete(f"/api/v1/tokens/{issued['id']}"))
    assert staying.get("/dashboard/").status_code == 303


def test_signing_in_returns_to_the_page_wanted_but_never_to_another_site(service):
    wanted = "/dashboard/tokens?after=3"
    client = FormClient(service.url)
    assert f'name="next" value="{wanted}"' in client.get(wanted, follow_redirects=True).text
    for given in (wanted, "//example.com/", "https://example.com/", "javascript:alert(1)"):
        response = FormClient(service.url).submit(
            "/dashboard/sign-in", token=service.admin_token, next=given
        )
        assert response.headers["location"] == (wanted if given == wanted else "/dashboard/")


def test_errors_are_pages_in_plain_words_under_the_strict_policy(project):
    client = client_of(project, "reader")
    causes = {
        "/dashboard/nowhere": (404, "There is no page at this address"),
        "/dashboard/sign-out": (405, "only takes a form"),
        page_of(project, "/editor?locale=xx"): (404, "no keys in the language xx"),
        page_of(project, "/jobs?after=soon"): (422, "cannot be understood"),
        page_of(project, "/settings"): (403, "needs the administrator role"),
    }
    for path, (status, cause) in causes.items():
        response = client.get(path)
        assert (response.status_code, cause in response.text) == (status, True), path
        assert response.headers["content-type"].startswith("text/html")
        assert "default-src 'none'" in response.headers["content-security-policy"]
        assert "unsafe" not in response.headers["content-security-policy"]
    assert "dashboard" not in str(list(client.get("/openapi.json").json()["paths"]))

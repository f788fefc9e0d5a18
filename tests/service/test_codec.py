"""Reading sealed payloads with Temporal's own tools."""

import subprocess
from base64 import b64encode
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.dashboard import Tab
from tests.support.folders import l10n
from tests.support.processes import clean_env
from tests.support.programs import program

CODEC = "/dashboard/codec"
FILES = {"L10N.md": l10n(), "docs/a.md": "A confidential plan.\n"}


def test_the_command_line_shows_text_only_with_the_administrators_token(service, model):
    project = service.create_project(FILES, model=model)
    session = project.wait_for_session(status="succeeded")

    def show(*options):
        server = {name: service.env[name] for name in ("TEMPORAL_ADDRESS", "TEMPORAL_NAMESPACE")}
        command = [program("temporal"), "workflow", "show", "--detailed", *options]
        command += ["--workflow-id", f"session/{project.slug}/{session['id']}"]
        return subprocess.run(command, env=clean_env(server), capture_output=True, text=True)

    sealed = show().stdout
    assert "docs/a.md" in sealed and "confidential" not in sealed
    codec = ["--codec-endpoint", service.url + CODEC]
    codec += ["--codec-auth", f"Bearer {service.admin_token}"]
    assert "A confidential plan." in show(*codec).stdout
    with service.client(service.issue_token(project.account, "administrator")) as of_one_account:
        assert of_one_account.post(f"{CODEC}/decode", json={"payloads": []}).status_code == 403


def test_the_web_ui_shows_payloads_to_a_signed_in_administrator(service, model, browser):
    project = service.create_project(FILES, model=model)
    session = project.wait_for_session(status="succeeded")
    page = Tab(browser, service.url).sign_in(service.admin_token).page
    workflow = quote(f"session/{project.slug}/{session['id']}", safe="")
    web_ui, namespace = service.env["DRAGOMAN_TEMPORAL_UI_URL"], service.env["TEMPORAL_NAMESPACE"]
    page.goto(f"{web_ui}/namespaces/{namespace}/workflows/{workflow}")
    expect(page.locator("body")).to_contain_text("docs/a.md → de")
    expect(page.locator("body")).to_contain_text(b64encode(b"binary/encrypted").decode())

    page.get_by_test_id("data-encoder-status").first.click()
    page.get_by_text("Use my browser setting").click()
    page.locator("#data-encoder-endpoint-input").fill(service.url + CODEC)
    page.get_by_text("Include cross-origin credentials").click()
    page.get_by_role("button", name="Apply").click()
    page.reload()
    expect(page.locator("body")).to_contain_text(f'"id": "{session["id"]}"')


@pytest.mark.parametrize("route", ["encode", "decode"])
def test_a_sign_in_counts_only_in_requests_of_the_web_ui(service, route):
    with service.client(None) as browser:
        form = browser.get("/dashboard/sign-in").text
        csrf = form.split('name="csrf" value="')[1].split('"')[0]
        web_ui = {"Origin": service.env["DRAGOMAN_TEMPORAL_UI_URL"]}
        path, body = f"{CODEC}/{route}", {"payloads": []}
        assert browser.post(path, json=body, headers=web_ui).status_code == 401
        browser.post("/dashboard/sign-in", data={"csrf": csrf, "token": service.admin_token})

        for allowed in (
            browser.options(path, headers=web_ui),
            browser.post(path, json=body, headers=web_ui),
        ):
            assert allowed.is_success
            assert allowed.headers["Access-Control-Allow-Origin"] == web_ui["Origin"]
            assert allowed.headers["Access-Control-Allow-Credentials"] == "true"
        other = browser.post(path, json=body, headers={"Origin": "http://127.0.0.1:1"})
        assert other.status_code == 401
        assert "Access-Control-Allow-Origin" not in other.headers
        assert browser.post(path, content=b"\xff", headers=web_ui).status_code == 422

"""Reading sealed payloads with Temporal's own tools."""

import subprocess

import pytest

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

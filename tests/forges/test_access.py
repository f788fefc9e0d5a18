"""Finding a forge's API, getting in, and being throttled."""

import time
from datetime import timedelta

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from dragoman.model.failures import ConfigError, RefusedError, UnavailableError
from dragoman.repository.remotes import ForgeCredential, Remote
from dragoman.service.forges.access import credential_warnings, open_forge, use_git
from dragoman.service.forges.api import locate
from dragoman.service.forges.github import locate_github
from dragoman.service.forges.registry import usual_forge
from tests.support.forges import StandInGitHub


@pytest.fixture
def github():
    with StandInGitHub() as forge:
        yield forge


async def find(github, name="docs", **credential):
    credential = ForgeCredential(**credential or {"token": github.token})
    forge = open_forge(Remote(f"{github.origin}/acme/{name}", "github", credential))
    return await forge.find_pull_request()


def install_app(github):
    key = rsa.generate_private_key(65537, 2048)
    github.app_public_key = key.public_key()
    text = key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    return {"app_id": "12", "app_key": text.decode()}


@pytest.mark.parametrize(
    ("url", "api"),
    [
        ("https://github.com/acme/docs.git", "https://api.github.com"),
        ("git@github.com:acme/docs.git", "https://api.github.com"),
        ("ssh://git@ssh.github.com:443/acme/docs", "https://api.github.com"),
        ("https://acme.ghe.com/acme/docs", "https://api.acme.ghe.com"),
        ("https://git.example.com:8443/acme/docs", "https://git.example.com:8443/api/v3"),
        ("ssh://git@git.example.com:2222/acme/docs", "https://git.example.com/api/v3"),
    ],
)
def test_github_and_its_enterprise_forms(url, api):
    assert locate_github(Remote(url)) == (api, "acme/docs")


@pytest.mark.parametrize("url", ["https://example.com/lab/a/b/c.git", "git@example.com:a/b/c.git"])
def test_a_forge_below_a_path(url):
    remote = Remote(url, api_url="https://example.com/lab/api/v4/")
    assert locate(remote, "/api/v4") == ("https://example.com/lab/api/v4", "a/b/c")


@pytest.mark.parametrize(
    "remote", [Remote("https://bü..example/a/b"), Remote("/a/b", api_url="https://example:port")]
)
def test_an_address_that_cannot_be_asked_is_refused(remote):
    with pytest.raises(ConfigError, match="forge_api"):
        locate(remote, "/api/v4")


@pytest.mark.parametrize(
    ("status", "message", "headers", "wait"),
    [
        (429, "Slow down", {"Retry-After": "17"}, 17),
        (403, "Slow down", {"Retry-After": "17"}, 17),
        (403, "You have exceeded a secondary rate limit", {}, 60),
        (429, "Slow down", {"Retry-After": "99999999"}, 3600),
        (429, "Slow down", {"RateLimit-Reset": "1"}, 1),
        (502, "Bad Gateway", {}, None),
    ],
)
async def test_throttling_says_how_long_to_wait(github, status, message, headers, wait):
    github.faults = [(status, {"message": message}, headers)]
    with pytest.raises(UnavailableError) as outage:
        await find(github)
    assert outage.value.retry_after == wait


async def test_a_spent_hourly_limit_is_waited_out(github):
    headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": int(time.time()) + 1200}
    github.faults = [(403, {"message": "Exceeded"}, headers)]
    with pytest.raises(UnavailableError) as outage:
        await find(github)
    assert 900 < outage.value.retry_after <= 1200


async def test_a_refusal_quotes_the_forge_but_never_the_token(github):
    github.faults = [(403, {"message": f"Resource not accessible by {github.token}"})]
    with pytest.raises(RefusedError, match=r"lacks a permission.*not accessible by \*\*\*"):
        await find(github)


async def test_something_that_is_no_forge(github):
    github.faults = [(200, "<html>Sign in</html>")]
    with pytest.raises(RefusedError, match="does not answer like GitHub"):
        await find(github)


@pytest.mark.parametrize(("minutes", "grants"), [(60, 1), (5, 2)])
async def test_an_app_renews_its_token_only_near_its_end(github, minutes, grants):
    app = install_app(github)
    github.token_lifetime = timedelta(minutes=minutes)
    assert [await find(github, **app), await find(github, **app)] == [None, None]
    assert sum("access_tokens" in path for _, path in github.requests) == grants


async def test_a_permission_that_an_app_is_given_counts_at_once(github):
    app = install_app(github)
    github.permissions = frozenset()
    with pytest.raises(RefusedError, match="lacks a permission"):
        await find(github, **app)
    github.permissions = frozenset({"pull_requests"})
    assert await find(github, **app) is None


async def test_git_gets_a_new_token_once_the_apps_old_one_is_refused(github):
    remote = Remote(f"{github.origin}/acme/docs", "github", ForgeCredential(**install_app(github)))

    async def push(git):
        if "workflows" not in github.token_permissions:
            raise RefusedError(
                "refusing to allow a GitHub App to create or update workflow "
                "`.github/workflows/ci.yml` without `workflows` permission"
            )
        return "pushed"

    with pytest.raises(RefusedError, match="only with the Workflows permission"):
        await use_git(remote, push)
    github.permissions |= {"workflows"}
    assert await use_git(remote, push) == "pushed"


async def test_a_refused_personal_token_is_not_sent_twice(github):
    with pytest.raises(RefusedError):
        await find(github, token="revoked")
    assert len(github.requests) == 1


def test_a_forge_is_known_by_its_host():
    urls = ["git@github.com:a/b.git", "https://gitlab.com/a/b", "https://example.com/a/b", "/a"]
    assert [usual_forge(url) for url in urls] == ["github", "gitlab", "git", "git"]


async def test_an_app_that_cannot_get_in(github):
    other, app = install_app(github), install_app(github)
    with pytest.raises(RefusedError, match="not installed on acme/private"):
        await find(github, "private", **app)
    with pytest.raises(RefusedError, match="wrong, expired or revoked"):
        await find(github, **other)
    with pytest.raises(RefusedError, match="not an RSA private key"):
        await find(github, app_id="12", app_key=app["app_key"][:200])


def test_the_default_token_of_actions_is_warned_of():
    def warnings(token):
        return credential_warnings(Remote("/docs", credential=ForgeCredential(token)))

    assert "start no checks" in warnings("ghs_abc")[0]
    assert warnings("github_pat_abc") == []

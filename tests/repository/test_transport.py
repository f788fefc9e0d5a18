"""Git over HTTP and SSH against a real Gitea, and to repositories on this machine."""

import socket
from dataclasses import replace
from functools import partial

import pytest

from dragoman.model.failures import ConfigError, FailureKind, RefusedError, UnavailableError
from dragoman.repository import transport as transport_module
from dragoman.repository.clones import Clone
from dragoman.repository.remotes import Address, ForgeCredential, Head, Remote, parse_address
from dragoman.service.forges.access import check_connection, remote_head, use_git
from tests.support.checkouts import BRANCH, Checkout, git
from tests.support.gitea import new_ssh_key
from tests.support.processes import free_port

pytestmark = pytest.mark.slow


def over_http(repository, token=None):
    token = repository.token if token is None else token
    return Remote(repository.url, "gitea", ForgeCredential(token=token))


def over_ssh(repository):
    private, public = new_ssh_key()
    repository.call("POST", "/keys", title="dragoman", key=public, read_only=False)
    scanned = f"# a comment\r\n[127.0.0.1]:1 {repository.server.host_key}\r\n"
    credential = ForgeCredential(ssh_key=private.replace("\n", "\r\n"), ssh_host_key=scanned)
    return Remote(repository.ssh_url, credential=credential)


async def push_file(remote, folder, content, lease=None, others=None):
    """Gives the commit, or None where the lease was lost."""
    clone = Clone(folder / "clone")
    snapshot = await use_git(remote, lambda git: clone.update(partial(git.fetch, fallbacks={})))

    def push(transport, history):
        tree = history.tree(snapshot.head).with_changes({"de/a.md": content} | (others or {}))
        commit = history.commit(tree, [snapshot.head], "Translate")
        return commit if transport.push(history.clone, commit, lease) else None

    return await use_git(remote, lambda git: clone.use(partial(push, git)))


@pytest.fixture(params=["http", "ssh", "path", "file URL", "working tree"])
def reachable(request, tmp_path):
    if request.param in ("http", "ssh"):
        repository = request.getfixturevalue("gitea_repository")
        return repository, (over_http if request.param == "http" else over_ssh)(repository)
    folder = tmp_path / "the remote"
    git(tmp_path, "init", *([] if request.param == "working tree" else ["--bare"]), str(folder))
    url = folder.as_uri() if request.param == "file URL" else str(folder)
    return Checkout(url, tmp_path / "checkout"), Remote(url)


async def test_pushes_only_while_the_branch_is_where_it_was_read(reachable, tmp_path):
    repository, remote = reachable
    assert await remote_head(remote) is None
    head = repository.push({"a.md": "Hello"})
    assert await remote_head(remote) == Head("main", head)
    assert await check_connection(remote) == []

    first = await push_file(remote, tmp_path, b"one")
    assert repository.tip() == first
    assert await push_file(remote, tmp_path, b"two") is None
    fixed = repository.push({"de/a.md": "fixed"}, BRANCH)
    assert await push_file(remote, tmp_path, b"two", lease=first) is None
    assert repository.read("de/a.md") == "fixed"
    assert await push_file(remote, tmp_path, b"two", lease=fixed) == repository.tip()
    repository.git("fsck", "--strict")


async def test_a_refused_push_fails_with_the_reason_of_the_server(gitea_repository, tmp_path):
    gitea_repository.push({"a.md": "Hello"})
    gitea_repository.protect()
    with pytest.raises(RefusedError, match="Not allowed to push to protected branch") as refusal:
        await push_file(over_http(gitea_repository), tmp_path, b"one")
    assert refusal.value.kind is FailureKind.PUBLICATION
    assert gitea_repository.tip() is None


async def test_the_progress_of_a_large_push_does_not_hide_the_reason(gitea_repository, tmp_path):
    gitea_repository.push({"a.md": "Hello"})
    gitea_repository.protect()
    # Git shows progress from 100 objects on, if some are deltas.
    alike = {f"de/{number}.md": b"A line of text.\n" * 50 + b"%d" % number for number in range(150)}
    with pytest.raises(RefusedError, match="Not allowed to push to protected branch") as refusal:
        await push_file(over_http(gitea_repository), tmp_path, b"one", others=alike)
    assert "deltas" not in str(refusal.value)


@pytest.mark.parametrize(
    ("remarks", "kept"),
    [
        ("Line one\r\nLine two\r\n", ["Line one", "Line two"]),
        ("Scanning...\rA secret was found\n", ["A secret was found"]),
        ("Checking objects:  50% (1/2)\rChecking objects: 100% (2/2), done.\nNo\n", ["No"]),
        ("Step 1, done. Step 2 failed.\n", ["Step 1, done. Step 2 failed."]),
        ("Coverage: 100% (3/3), but unsigned\n", ["Coverage: 100% (3/3), but unsigned"]),
    ],
)
def test_only_progress_is_left_out_of_a_refusal(remarks, kept):
    assert transport_module.without_progress(remarks).splitlines() == kept


async def test_credentials_that_do_not_work_are_named_plainly(gitea_repository, tmp_path):
    repository = gitea_repository
    repository.push({"a.md": "Hello"})
    good, ssh = over_http(repository), over_ssh(repository)
    other_private, other_public = new_ssh_key()

    def with_ssh(**values):
        return replace(ssh, credential=replace(ssh.credential, **values))

    for remote, message in [
        (over_http(repository, "not-the-token"), "wrong, expired or revoked"),
        (over_http(repository, ""), "asks for a credential"),
        (over_http(repository, repository.server.read_only_token), "may not read and write"),
        (replace(good, url=good.url.replace("docs", "typo")), "does not exist"),
        (with_ssh(ssh_key=other_private), "wrong, expired or revoked"),
        (with_ssh(ssh_host_key=other_public), "host key"),
        (replace(ssh, credential=ForgeCredential()), "host key"),
        (replace(ssh, url=ssh.url.replace("docs", "typo")), "Git cannot use"),
        (Remote(str(tmp_path / "nothing")), "There is no folder"),
    ]:
        with pytest.raises(RefusedError, match=message):
            await check_connection(remote)


async def test_the_token_is_not_stored_in_the_clone(gitea_repository, tmp_path):
    gitea_repository.push({"a.md": "Hello"})
    await push_file(over_http(gitea_repository), tmp_path, b"one")
    files = [file for file in (tmp_path / "clone").rglob("*") if file.is_file()]
    assert files
    assert not any(gitea_repository.token.encode() in file.read_bytes() for file in files)


@pytest.mark.parametrize("scheme", ["http", "https", "ssh", "git"])
async def test_a_server_that_is_down_is_an_outage(scheme):
    with pytest.raises(UnavailableError, match="cannot reach"):
        await remote_head(Remote(f"{scheme}://127.0.0.1:{free_port()}/acme/docs.git"))


@pytest.mark.parametrize("scheme", ["http", "ssh"])
async def test_a_silent_server_is_given_up_on(scheme, monkeypatch):
    monkeypatch.setattr(transport_module.pygit2.settings, "server_timeout", 200)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(UnavailableError):
        await remote_head(Remote(f"{scheme}://127.0.0.1:{silent.getsockname()[1]}/docs.git"))


async def test_the_default_branch_is_the_chosen_one_or_the_repositorys_own(bare_repository):
    remote = Remote(bare_repository.url)
    trunk = bare_repository.push({"a.md": "Hello"}, "trunk")
    assert await remote_head(remote) == Head("trunk", trunk)
    stable = bare_repository.push({"a.md": "Hi"}, "stable")
    with pytest.raises(RefusedError, match="names no default branch"):
        await remote_head(remote)
    git(bare_repository.url, "symbolic-ref", "HEAD", "refs/heads/stable")
    assert await remote_head(remote) == Head("stable", stable)
    assert await remote_head(replace(remote, default_branch="trunk")) == Head("trunk", trunk)
    with pytest.raises(RefusedError, match="has no branch gone"):
        await remote_head(replace(remote, default_branch="gone"))


async def test_a_branch_that_is_checked_out_is_not_moved(tmp_path):
    folder = Checkout("unused", tmp_path / "remote")
    folder.commit({"a.md": "Hello"})
    remote = Remote(str(folder.folder), default_branch="main")
    first = await push_file(remote, tmp_path, b"one")
    folder.git("switch", BRANCH)
    with pytest.raises(RefusedError, match="is checked out"):
        await push_file(remote, tmp_path, b"two", lease=first)


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("https://GitHub.com/acme/docs.git/", Address("https", "github.com", None, "acme/docs")),
        ("git@gitlab.com:acme/web/docs.git", Address("ssh", "gitlab.com", None, "acme/web/docs")),
        ("ssh://git@example.com:2222/acme/docs", Address("ssh", "example.com", 2222, "acme/docs")),
        ("/srv/git/docs.git", Address("file", "", None, "srv/git/docs")),
    ],
)
def test_addresses(url, address):
    assert parse_address(url) == address


@pytest.mark.parametrize(
    "url",
    ["", "docs", "ftp://example.com/a", "https://", "https://example.com:s3cret/a", "https://a\n/b",
     "https://s3cret@example.com/a", "https://me:s3cret@example.com/a", "ssh://git:s3cret@host/a"],
)  # fmt: skip
def test_bad_addresses_are_refused_without_being_repeated(url):
    with pytest.raises(ConfigError) as refusal:
        parse_address(url)
    assert "s3cret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"token": "two words"}, "white space"),
        ({"ssh_key": "-----BEGIN PRIVATE KEY-----"}, "Give both"),
        ({"ssh_key": "~/.ssh/id_rsa", "ssh_host_key": "ssh-rsa AAAAB3"}, "whole content"),
        ({"ssh_key": "-----BEGIN PRIVATE KEY-----", "ssh_host_key": "SHA256:ab"}, "no public key"),
        ({"app_id": "12"}, "both app_id and app_key"),
    ],
)
def test_incomplete_credentials_are_refused(values, message):
    with pytest.raises(ConfigError, match=message):
        ForgeCredential(**values)


@pytest.mark.parametrize("over", [over_http, over_ssh])
async def test_git_goes_to_the_checked_address_and_resolves_no_name(
    gitea_repository, tmp_path, over
):
    gitea_repository.push({"a.md": "Hello\n"})
    remote = over(gitea_repository)
    url, checked = remote.url.replace("127.0.0.1", "forge.invalid"), ("::1", "127.0.0.1")
    remote = replace(remote, url=url, addresses=checked, api_addresses=checked)

    assert await push_file(remote, tmp_path, b"Hallo") == gitea_repository.tip(BRANCH)
    assert await check_connection(remote) == []

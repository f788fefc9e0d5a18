"""A real Gitea on loopback, with its own SSH server."""

import getpass
import itertools
import signal
import subprocess
from contextlib import contextmanager

import httpx
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.checkouts import BRANCH, Checkout
from tests.support.processes import background, clean_env, free_port, is_listening
from tests.support.programs import program
from tests.support.waiting import wait_until

USER = "bot"
REVIEWER = "anna"

_CONFIG = """
RUN_USER = {user}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
START_SSH_SERVER = true
BUILTIN_SSH_SERVER_USER = git
SSH_LISTEN_HOST = 127.0.0.1
SSH_PORT = {ssh_port}
SSH_SERVER_HOST_KEYS = {folder}/host_key
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[webhook]
ALLOWED_HOST_LIST = loopback
DELIVER_TIMEOUT = 60
[log]
LEVEL = Warn
"""


def new_ssh_key():
    """The private key and the public one, as OpenSSH writes them."""
    key = ec.generate_private_key(ec.SECP256R1())
    private = key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.OpenSSH,
        serialization.NoEncryption(),
    )
    public = key.public_key().public_bytes(
        serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH
    )
    return private.decode(), public.decode()


@contextmanager
def run_gitea(folder):
    port, ssh_port = free_port(), free_port()
    private_key, host_key = new_ssh_key()
    (folder / "host_key").write_text(private_key)
    (folder / "app.ini").write_text(
        _CONFIG.format(user=getpass.getuser(), port=port, ssh_port=ssh_port, folder=folder)
    )
    command = [program("gitea"), "--work-path", folder, "--config", folder / "app.ini"]
    # Each hook starts the program again, and need not collect garbage as it loads.
    env = {"HOME": folder, "GOGC": 400}

    def run(line):
        done = subprocess.run(
            [*command, *line.split()], env=clean_env(env), capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("migrate")
    run(f"admin user create --username {USER} --random-password --email bot@example.invalid "
        "--must-change-password=false")  # fmt: skip
    run(f"admin user create --username {REVIEWER} --random-password --email anna@example.invalid")
    tokens = f"admin user generate-access-token --username {USER} --raw"
    token = run(f"{tokens} --token-name write --scopes write:repository,write:user").split()[-1]
    reader = run(f"{tokens} --token-name read --scopes read:repository").split()[-1]
    with (
        background([*command, "web"], log=folder / "log", env=env, stop=signal.SIGKILL) as process,
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}/api/v1",
            headers={"Authorization": f"Bearer {token}"},
            timeout=90,
        ) as api,
    ):
        process.wait_until(lambda: is_listening(port) and is_listening(ssh_port))
        yield Gitea(api, port, ssh_port, host_key, token, reader)


class Gitea:
    def __init__(self, api, port, ssh_port, host_key, token, read_only_token):
        self.api = api
        self.port = port
        self.ssh_port = ssh_port
        self.host_key = host_key
        self.token = token
        self.read_only_token = read_only_token
        self._numbers = itertools.count(1)

    def create_repository(self, folder):
        name = f"docs-{next(self._numbers)}"
        values = {"name": name, "private": True, "default_branch": "main"}
        self.api.post("/user/repos", json=values).raise_for_status()
        return GiteaRepository(self, f"{USER}/{name}", folder)


class GiteaRepository(Checkout):
    def __init__(self, server, name, folder):
        place = f"127.0.0.1:{server.port}/{name}.git"
        super().__init__(f"http://{place}", folder, f"http://{USER}:{server.token}@{place}")
        self.server = server
        self.name = name
        self.token = server.token
        self.ssh_url = f"ssh://git@127.0.0.1:{server.ssh_port}/{name}.git"

    def call(self, method, path, **values):
        response = self._send(method, path, values)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json() if response.content else None

    def push(self, files, branch="main", message="Change files"):
        commit = super().push(files, branch, message)
        # Until Gitea has digested a repository's first push, its API takes it for empty.
        wait_until(lambda: not self.call("GET", "")["empty"])
        return commit

    def add_webhook(self, url, secret, content_type="json"):
        config = {"url": url, "secret": secret, "content_type": content_type}
        events = ["push", "delete", "pull_request"]
        self.call("POST", "/hooks", type="gitea", active=True, events=events, config=config)

    def pull_requests(self, state="open"):
        """Oldest first."""
        return sorted(self.call("GET", f"/pulls?state={state}"), key=lambda pull: pull["number"])

    def merge_pull_request(self, number, style="squash", delete_branch=False):
        wait_until(lambda: self.try_to_merge(number, style, delete_branch))
        return self.tip("main")

    def try_to_merge(self, number, style, delete_branch):
        """Refused for as long as Gitea is still checking the last push for conflicts."""
        values = {"Do": style, "delete_branch_after_merge": delete_branch}
        return self._send("POST", f"/pulls/{number}/merge", values).is_success

    def close_pull_request(self, number):
        self.call("PATCH", f"/pulls/{number}", state="closed")

    def statuses(self, commit):
        """Oldest first."""
        statuses = self.call("GET", f"/commits/{commit}/statuses")
        return [status["status"] for status in sorted(statuses, key=lambda status: status["id"])]

    def protect(self, branch=BRANCH):
        self.call("POST", "/branch_protections", rule_name=branch, enable_push=False)

    def unprotect(self, branch=BRANCH):
        self.call("DELETE", f"/branch_protections/{branch.replace('/', '%2F')}")

    def _send(self, method, path, values):
        return self.server.api.request(method, f"/repos/{self.name}{path}", json=values or None)

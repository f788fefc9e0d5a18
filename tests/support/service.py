"""The running service, as its users see it."""

import hmac
import json
import uuid
from contextlib import contextmanager

import httpx

from tests.support.checkouts import new_remote
from tests.support.processes import DRAGOMAN, background, free_port
from tests.support.waiting import wait_until

WEBHOOK_SECRET = "webhook-secret-of-the-tests"
QUICK_TIMING = {"backoff_start": 0.1, "backoff_limit": 0.5, "continuation_start": 0.5}


@contextmanager
def run_service(env, folder, command="serve", port=None):
    """Starts `dragoman serve` or `dragoman api`, and yields a `Service` once it answers."""
    port = port or free_port()
    env = {"DRAGOMAN_TIMING": json.dumps(QUICK_TIMING)} | env
    log = folder / f"{command}-{uuid.uuid4().hex[:6]}.log"
    with background([DRAGOMAN, command, "--port", port], log=log, env=env) as process:
        service = Service(f"http://127.0.0.1:{port}", env.get("DRAGOMAN_ADMIN_TOKEN"), folder)
        service.process, service.env = process, env
        with service.http:
            process.wait_until(service.is_ready)
            yield service


def client_for(url, token):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False)


def answer(response, status=None):
    """The body of a response that has this status, or else any of success."""
    is_expected = response.status_code == status if status else response.is_success
    assert is_expected, f"{response.request.url}: {response.status_code} {response.text}"
    return response.json() if response.content else None


class Service:
    """`http` is signed in as the instance's administrator."""

    def __init__(self, url, admin_token, folder):
        self.url = url
        self.admin_token = admin_token
        self.folder = folder
        self.http = client_for(url, admin_token)

    def is_ready(self):
        try:
            return self.http.get("/readyz").is_success
        except httpx.TransportError:
            return False

    def new_remote(self, files=None):
        return new_remote(self.folder / uuid.uuid4().hex[:12], files)

    def create_project(self, remote, model=None, slug=None, **settings):
        """`remote` is a `Checkout`, or the files of a new one. `model` is a stand-in to use.

        Without a model, commits start no sessions unless `automatic_sessions` says so.
        """
        remote = self.new_remote(remote) if isinstance(remote, dict) else remote
        slug = slug or f"account-{uuid.uuid4().hex[:8]}/docs"
        body = {
            "slug": slug,
            "repository": remote.url,
            "webhook_secret": WEBHOOK_SECRET,
            "poll_interval": 0,
            "automatic_sessions": model is not None,
        }
        if model:
            body["model"] = model.name
            body["provider_credentials"] = {"openai": {"key": model.key, "base_url": model.url}}
        answer(self.http.post("/api/v1/projects", json=body | settings), 201)
        return ProjectClient(self, slug, remote)

    def issue_token(self, account, role, name="tester"):
        body = {"name": name, "account": account, "role": role}
        return answer(self.http.post("/api/v1/tokens", json=body), 201)["token"]

    def client(self, token):
        return client_for(self.url, token)


class ProjectClient:
    """Paths are relative to the project's. Keywords are the query of a GET, or else the body."""

    def __init__(self, service, slug, remote):
        self.service = service
        self.slug = slug
        self.account = slug.split("/")[0]
        self.remote = remote
        self.path = f"/api/v1/projects/{slug}"
        self.webhook_url = f"{service.url}/webhooks/{slug}"

    def get(self, path="", /, **query):
        return answer(self.service.http.get(self.path + path, params=query))

    def post(self, path, /, **body):
        return answer(self.service.http.post(self.path + path, json=body))

    def put(self, path, /, **body):
        return answer(self.service.http.put(self.path + path, json=body))

    def patch(self, **settings):
        return answer(self.service.http.patch(self.path, json=settings))

    def deliver(self, branch="main", delivery=None, secret=WEBHOOK_SECRET, event="push"):
        """Sends the webhook that GitHub would, and gives the response."""
        payload = {"ref": f"refs/heads/{branch}", "repository": {"default_branch": "main"}}
        body = json.dumps(payload).encode()
        signature = hmac.new(secret.encode(), body, "sha256").hexdigest()
        headers = {
            "X-GitHub-Event": event,
            "X-GitHub-Delivery": delivery or str(uuid.uuid4()),
            "X-Hub-Signature-256": f"sha256={signature}",
        }
        return self.service.http.post(self.webhook_url, content=body, headers=headers)

    def push(self, files, branch="main"):
        """Pushes and tells the service. Gives the commit."""
        commit = self.remote.push(files, branch)
        answer(self.deliver(branch), 202)
        return commit

    def jobs(self):
        return self.get("/jobs")["items"]

    def sessions(self, **branch):
        return self.get("/sessions", **branch)["items"]

    def actions(self, prefix="", **owner):
        """The names that start so, oldest first. The owner is a `job` or a `session`."""
        entries = reversed(self.get("/activity", limit=1000, **owner)["items"])
        return [entry["action"] for entry in entries if entry["action"].startswith(prefix)]

    def run_job(self, job_type, **options):
        return self.wait_for_job(self.post("/jobs", type=job_type, **options)["id"])

    def wait_for_job(self, job_id, status=None):
        """Until it has this status, or else until it has ended. Gives its details."""
        return wait_until(lambda: _having(self.get(f"/jobs/{job_id}"), status))

    def wait_for_jobs(self):
        """Until all have ended. Gives them, newest first."""
        wait_until(lambda: all(job["finished_at"] for job in self.jobs()))
        return self.jobs()

    def wait_for_session(self, commit=None, status=None, **branch):
        """Until the newest is for this commit and has this status, or else has ended."""

        def found():
            newest = self.sessions(**branch)[:1]
            is_wanted = newest and commit in (None, newest[0]["commit"])
            return is_wanted and _having(newest[0], status)

        return self.get(f"/sessions/{wait_until(found)['id']}")


def _having(record, status):
    if status is None:
        return record if record["finished_at"] else None
    assert record["status"] == status or not record["finished_at"], record
    return record if record["status"] == status else None

"""Stand-ins for the APIs of GitHub and GitLab. Each refuses a request that the real one would."""

import json
import re
import threading
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, urlsplit

import jwt

from tests.support.checkouts import BRANCH

USERS = ["anna", "ben"]


class StandInForge:
    """Serves the repository acme/docs. Each of `faults` answers one request, before any other."""

    repository = "acme/docs"
    token = "stand-in-token"

    def __init__(self, tls=None):
        self._tls = tls
        self.pulls = []
        self.statuses = {}
        self.faults = []
        self.requests = []
        self._lock = threading.Lock()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.forge = self
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        self.origin = f"http{'s' if self._tls else ''}://127.0.0.1:{self._server.server_port}"
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def add_pull(self, head, base="main", body="", is_fork=False):
        number = len(self.pulls) + 1
        pull = {"number": number, "head": head, "base": base, "body": body, "is_fork": is_fork}
        self.pulls.append(pull | {"is_open": True, "reviewers": []})
        return self.pulls[-1]

    def serve(self, method, target, headers, body):
        url = urlsplit(target)
        with self._lock:
            self.requests.append((method, url.path))
            if self.faults:
                return self.faults.pop(0)
            values = dict(parse_qsl(url.query)) if method == "GET" else json.loads(body)
            return self.answer(f"{method} {url.path}", headers, values)

    def own_pulls(self, head=BRANCH):
        return [p for p in self.pulls if p["is_open"] and p["head"] == head and not p["is_fork"]]


class StandInGitHub(StandInForge):
    """At the paths of GitHub Enterprise. With `app_public_key`, it has an App installed."""

    app_public_key = None
    token_lifetime = timedelta(hours=1)
    # What the App has now, and what it had when its token was made.
    permissions = token_permissions = frozenset({"pull_requests", "statuses"})

    def answer(self, request, headers, values):
        request = request.replace(" /api/v3/", " /", 1).replace(self.repository, "acme/docs")
        if headers["x-github-api-version"] != "2022-11-28":
            return 400, {"message": "Unsupported API version"}
        if "installation" in request:
            return self._answer_app(request, headers["authorization"].split()[1], values)
        if headers["authorization"] != f"Bearer {self.token}":
            return 401, {"message": "Bad credentials"}
        if (
            "statuses" if "/statuses/" in request else "pull_requests"
        ) not in self.token_permissions:
            return 403, {"message": "Resource not accessible by integration"}
        if request == "GET /repos/acme/docs/pulls":
            # Without its owner, the filter is ignored.
            owner, _, head = values["head"].rpartition(":")
            is_filtered = owner == self.repository.partition("/")[0] and values["state"] == "open"
            pulls = self.own_pulls(head) if is_filtered else self.pulls
            return 200, [self._show(pull) for pull in pulls]
        if request == "POST /repos/acme/docs/pulls":
            if self.own_pulls(values["head"]):
                return _invalid(f"A pull request already exists for acme:{values['head']}.")
            return 201, self._show(self.add_pull(values["head"], values["base"], values["body"]))
        if found := re.fullmatch(r"PATCH /repos/acme/docs/pulls/(\d+)", request):
            pull = self.pulls[int(found[1]) - 1]
            pull |= {name: values[name] for name in ("base", "body") if name in values}
            pull["is_open"] &= values.get("state") != "closed"
            return 200, self._show(pull)
        if found := re.fullmatch(r"POST /repos/acme/docs/pulls/(\d+)/requested_reviewers", request):
            return self._request_review(self.pulls[int(found[1]) - 1], values)
        if found := re.fullmatch(r"POST /repos/acme/docs/statuses/(\w{40})", request):
            states = ("pending", "success", "failure", "error")
            if values["state"] not in states or len(values["description"]) > 140:
                return _invalid("state or description")
            self.statuses.setdefault(found[1], []).append(values["state"])
            return 201, values
        return 404, {"message": "Not Found"}

    def _request_review(self, pull, values):
        users, teams = values.get("reviewers", []), values.get("team_reviewers", [])
        if not set(users) <= set(USERS):
            return 422, {"message": "Reviews may only be requested from collaborators."}
        pull["reviewers"] += [*users, *(f"acme/{team}" for team in teams)]
        return 201, self._show(pull)

    def _answer_app(self, request, proof, values):
        try:
            claims = jwt.decode(proof, self.app_public_key, ["RS256"], issuer="12")
        except jwt.PyJWTError:
            return 401, {"message": "A JSON web token could not be decoded"}
        if claims["exp"] > time.time() + 600:
            return 401, {"message": "'Expiration time' claim ('exp') is too far in the future"}
        if request == "GET /repos/acme/docs/installation":
            return 200, {"id": 7}
        if request == "POST /app/installations/7/access_tokens":
            assert values == {"repositories": ["docs"]}
            self.token = f"ghs_{len(self.requests)}"
            self.token_permissions = self.permissions
            expiry = datetime.now(UTC) + self.token_lifetime
            return 201, {"token": self.token, "expires_at": f"{expiry:%Y-%m-%dT%H:%M:%SZ}"}
        return 404, {"message": "Not Found"}

    def _show(self, pull):
        return {
            "number": pull["number"],
            "html_url": f"{self.origin}/acme/docs/pull/{pull['number']}",
            "body": pull["body"] or None,
            "head": {"ref": pull["head"], "repo": {"id": 2 if pull["is_fork"] else 1}},
            "base": {"ref": pull["base"], "repo": {"id": 1}},
        }


class StandInGitLab(StandInForge):
    """A commit status is a job in the commit's newest pipeline."""

    def __init__(self):
        super().__init__()
        self.pipelines = []

    def answer(self, request, headers, values):
        if headers["authorization"] != f"Bearer {self.token}":
            return 401, {"message": "401 Unauthorized"}
        request = request.replace(f" /api/v4/projects/{quote(self.repository, safe='')}/", " ", 1)
        if request == "GET merge_requests":
            assert values["state"] == "opened"
            pulls = [p for p in self.pulls if p["is_open"] and p["head"] == values["source_branch"]]
            return 200, [self._show(pull) for pull in pulls]
        if request == "POST merge_requests":
            if self.own_pulls(values["source_branch"]):
                return 409, {"message": ["Another open merge request already exists"]}
            parts = (values[name] for name in ("source_branch", "target_branch", "description"))
            return 201, self._show(self.add_pull(*parts))
        if request == "GET /api/v4/users":
            return 200, [{"id": USERS.index(name)} for name in USERS if name == values["username"]]
        if found := re.fullmatch(r"(?:GET|PUT) merge_requests/(\d+)", request):
            pull = self.pulls[int(found[1]) - 1]
            if "reviewer_ids" in values:
                pull["reviewers"] = [USERS[number] for number in values["reviewer_ids"]]
            pull["base"] = values.get("target_branch", pull["base"])
            pull["body"] = values.get("description", pull["body"])
            pull["is_open"] &= values.get("state_event") != "close"
            return 200, self._show(pull)
        if found := re.fullmatch(r"POST statuses/(\w{40})", request):
            return self._set_status(found[1], values)
        return 404, {"message": "404 Project Not Found"}

    def state_of(self, pipeline):
        states = set(pipeline["jobs"].values())
        order = ("running", "pending", "failed", "canceled", "success", "skipped")
        return next(state for state in order if state in states)

    def _set_status(self, sha, values):
        state, name, ref = values["state"], values["name"], values.get("ref")
        if state not in ("pending", "running", "success", "failed", "canceled", "skipped"):
            return 400, {"error": "state does not have a valid value"}
        found = [p for p in self.pipelines if p["sha"] == sha and ref in (None, p["ref"])]
        if not found:
            found = [{"sha": sha, "ref": ref, "jobs": {}}]
            self.pipelines += found
        jobs = found[-1]["jobs"]
        if jobs.get(name) == "running" and state in ("pending", "running", "skipped"):
            return 400, {"message": "Cannot transition status from :running"}
        jobs[name] = state
        self.statuses.setdefault(sha, []).append(state)
        return 201, {"status": state}

    def _show(self, pull):
        return {
            "id": 900 + pull["number"],
            "iid": pull["number"],
            "web_url": f"{self.origin}/acme/docs/-/merge_requests/{pull['number']}",
            "description": pull["body"] or None,
            "target_branch": pull["base"],
            "source_project_id": 2 if pull["is_fork"] else 1,
            "target_project_id": 1,
            "reviewers": [{"id": USERS.index(name)} for name in pull["reviewers"]],
        }


def _invalid(message):
    return 422, {"message": "Validation Failed", "errors": [{"message": message}]}


class _Handler(BaseHTTPRequestHandler):
    def _respond(self):
        body = self.rfile.read(int(self.headers["content-length"] or 0))
        status, answer, *headers = self.server.forge.serve(
            self.command, self.path, self.headers, body
        )
        data = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **dict(*headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_PATCH = _respond  # noqa: N815

    def log_message(self, *_):
        pass

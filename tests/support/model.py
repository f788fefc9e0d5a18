"""A stand-in for an OpenAI-compatible service: a threaded HTTP server on loopback.

model.translate = echo                      # any function from string to string
model.script(throttled(2), outage())        # the next two requests fail, then all is well
model.fault = lambda request: outage() if "Beta" in request.strings else None
model.hold(after=3); model.wait_for(lambda: model.in_flight); model.release()
"""

import asyncio
import json
import re
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from string import ascii_lowercase

_KEPT = re.compile(
    r"""(
        </?[A-Za-z0-9][^<>]*>                               # numbered tags and HTML
      | &\#?\w+;
      | \$t\([^()]*\)
      | \{\{[^{}]*\}\} | [%$]?\{[^{}]*\} | %<\w+>[\d.]*[a-z]?
      | %(?:\([^()]*\)|\d+\$)?[-+\#0]*[\d*]*(?:\.[\d*]+)?(?:hh?|ll?|[zjtL])?[A-Za-z%]
      | \$\w+
    )""",
    re.VERBOSE,
)
_CYRILLIC = "абцдефгхийклмнопярстувшжыз"
_LETTERS = dict(
    zip(ascii_lowercase + ascii_lowercase.upper(), _CYRILLIC + _CYRILLIC.upper(), strict=True)
)


def echo(text):
    return text


def scramble(text):
    """Changes every letter outside tags and placeholders: "Save <g1/>" becomes "Саве <g1/>"."""
    return in_prose(text, lambda prose: "".join(map(_other_letter, prose)))


def in_prose(text, change):
    pieces = _KEPT.split(text)
    pieces[::2] = map(change, pieces[::2])
    return "".join(pieces)


def _other_letter(character):
    if not character.isalpha():
        return character
    return _LETTERS.get(character, "ю" if character == "щ" else "щ")


@dataclass
class Request:
    # By time.monotonic(), on arrival.
    time: float
    path: str
    headers: dict
    text: str
    client_port: int
    method: str = "POST"
    # Set once the request has been answered.
    status: int | None = None

    @property
    def key(self):
        return self.headers.get("authorization", "").removeprefix("Bearer ")

    @property
    def body(self):
        return json.loads(self.text)

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def message(self):
        """The last user message's object: `target_locale`, `strings`, `context` and so on."""
        return json.loads(self.body["messages"][-1]["content"])

    @property
    def examples(self):
        """The memory's translations by their source, from the exchange before the message."""
        earlier = [json.loads(each["content"]) for each in self.body["messages"][1:-1]]
        if not earlier:
            return {}
        asked, reply = earlier
        return dict(zip(asked["strings"], reply["translations"], strict=True))

    @property
    def strings(self):
        return self.message["strings"]

    @property
    def output_limit(self):
        return self.body.get("max_completion_tokens") or self.body.get("max_tokens")

    @property
    def locale(self):
        return self.message["target_locale"]


@dataclass
class Response:
    # Sent as JSON, unless it is bytes.
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content, finish_reason="stop", *, request=None, **message):
    """A chat completion with this text. A dictionary is sent as JSON text."""
    if isinstance(content, dict):
        content = json.dumps(content)
    usage = {
        "prompt_tokens": len(request.text) // 4 if request else 100,
        "completion_tokens": len(content or "") // 4 + 1,
    }
    message = {"role": "assistant", "content": content, **message}
    choice = {"index": 0, "finish_reason": finish_reason, "message": message}
    return Response({"object": "chat.completion", "choices": [choice], "usage": usage})


def error(status, code, message, headers=None):
    body = {"error": {"message": message, "type": code, "code": code, "param": None}}
    return Response(body, status, headers or {})


def throttled(retry_after=None):
    headers = {} if retry_after is None else {"retry-after": str(retry_after)}
    return error(429, "rate_limit_exceeded", "Rate limit reached.", headers)


def outage(status=500):
    return error(status, "server_error", "The server had an error.")


def no_credit():
    return error(429, "insufficient_quota", "You exceeded your current quota.")


def bad_key():
    return lambda request: error(401, "invalid_api_key", f"Incorrect API key: {request.key}")


def unknown_model():
    message = "The model `{}` does not exist or you do not have access to it."
    return lambda request: error(404, "model_not_found", message.format(request.body["model"]))


def truncated():
    return completion('{"translations": ["Abgeschn', "length")


def wrong_length():
    return lambda request: completion({"translations": [*request.strings, "one too many"]})


def malformed():
    return completion("Certainly! Here are your translations.")


def refused():
    return completion(None, refusal="I cannot help with that.")


class StandInModel:
    """A fault is a `Response`, or a function from the `Request` to one (or to None: no fault)."""

    name = "openai/gpt-4o-mini"
    key = "sk-stand-in-0123456789"

    def __init__(self, port=0):
        self.translate = scramble
        # Seconds that each reply takes.
        self.latency = 0.0
        # Applies to every request for which nothing is scripted.
        self.fault = None
        self.requests = []
        # What `GET /v1/models` lists. Those requests are not among `requests`.
        self.offered = [self.name.partition("/")[2]]
        self.in_flight = 0
        self.most_in_flight = 0
        self._script = deque()
        self._holding = False
        self._passes = 0
        self._changed = threading.Condition()
        self._server = _Server(("127.0.0.1", port), _Handler)
        self._server.model = self

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release()
        self._server.shutdown()
        self._server.server_close()

    @property
    def url(self):
        return f"http://127.0.0.1:{self._server.server_port}/v1"

    @property
    def environment(self):
        return {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": self.key}

    @property
    def strings(self):
        """Every string that was sent, in order of arrival."""
        return [text for request in list(self.requests) for text in request.strings]

    def script(self, *faults):
        """One for each of the next requests. None lets a request succeed."""
        self._script.extend(faults)

    def hold(self, after=0):
        """Answers `after` more requests, and keeps the later ones waiting until `release`."""
        with self._changed:
            self._passes = after
            self._holding = True

    def release(self):
        with self._changed:
            self._holding = False
            self._changed.notify_all()

    def wait_for(self, condition, timeout=120):
        """Blocks until `condition()` holds. It is tried whenever a request arrives or ends."""
        with self._changed:
            assert self._changed.wait_for(condition, timeout), "the model waited in vain"

    async def until(self, condition, timeout=120):
        await asyncio.to_thread(self.wait_for, condition, timeout)

    def answer(self, request):
        """The reply when nothing goes wrong."""
        translations = [self.translate(text) for text in request.strings]
        return completion({"translations": translations}, request=request)

    def list_models(self, request):
        return Response({"object": "list", "data": [{"id": name} for name in self.offered]})

    def _serve(self, request):
        if request.method == "GET" and request.path.partition("?")[0].endswith("/models"):
            return self.list_models(request)
        with self._changed:
            self.requests.append(request)
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
            is_scripted = bool(self._script)
            fault = self._script.popleft() if is_scripted else None
            self._passes -= 1
            self._changed.notify_all()
            if self._passes < 0:
                self._changed.wait_for(lambda: not self._holding)
        try:
            time.sleep(self.latency)
            fault = fault if is_scripted else self.fault
            while callable(fault):
                fault = fault(request)
            response = fault or self.answer(request)
            request.status = response.status
            return response
        finally:
            with self._changed:
                self.in_flight -= 1
                self._changed.notify_all()


class _Server(ThreadingHTTPServer):
    request_queue_size = 512


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Tests kill clients in the middle of a request.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        length = int(self.headers.get("content-length", 0))
        data = self.rfile.read(length)
        if len(data) < length:
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(
            time.monotonic(),
            self.path,
            headers,
            data.decode(),
            self.client_address[1],
            self.command,
        )
        response = self.server.model._serve(request)
        body = response.body
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(response.status)
        for name, value in {"content-type": "application/json", **response.headers}.items():
            self.send_header(name, value)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.do_POST()

    def do_PUT(self):
        self.do_POST()

    def do_DELETE(self):
        self.do_POST()

    def log_message(self, *_):
        pass

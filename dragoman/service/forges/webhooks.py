"""Verifies a forge's webhook delivery and says what it is about."""

import hmac
import json
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from dragoman.model.digests import digest
from dragoman.model.failures import DragomanError

# By name in lower case.
Headers = Mapping[str, str]


class SignatureError(DragomanError):
    """The delivery does not prove that it comes from the project's forge."""


class PayloadError(DragomanError):
    """The delivery is authentic, but not what a forge sends."""


class EventKind(StrEnum):
    PUSH = "push"
    PULL_REQUEST_MERGED = "pull_request_merged"
    PULL_REQUEST_CLOSED = "pull_request_closed"
    PING = "ping"
    OTHER = "other"


class Event(NamedTuple):
    kind: EventKind
    branch: str = ""
    default_branch: str = ""


@dataclass(frozen=True)
class WebhookDelivery:
    """Only a hint that something happened. What the repository holds is asked of git."""

    # The same when the forge sends the delivery again. Safe to store and to put in a workflow ID.
    id: str
    kind: EventKind
    # The branch that was pushed, or that the pull request came from.
    branch: str = ""
    # "" where the forge does not say.
    default_branch: str = ""

    @property
    def may_move_default_branch(self) -> bool:
        return self.kind is EventKind.PUSH and self.default_branch in ("", self.branch)


@dataclass(frozen=True, kw_only=True)
class Webhooks:
    """How one forge signs and words its deliveries."""

    # The headers that may name the event and the delivery, the preferred one first.
    event_headers: tuple[str, ...]
    id_headers: tuple[str, ...]
    # From the secret, the headers and the body.
    is_authentic: Callable[[bytes, Headers, bytes], bool]
    # From the event's name, which a hand-made delivery may leave empty, and the payload.
    read_event: Callable[[str, object], Event]

    def read(self, secret: str, headers: Mapping[str, str], body: bytes) -> WebhookDelivery:
        headers = {name.lower(): value for name, value in headers.items()}
        if not secret or not self.is_authentic(secret.encode(), headers, body):
            raise SignatureError("The delivery's signature does not match the webhook secret.")
        try:
            payload = json.loads(json_in(body))
        except (ValueError, RecursionError):
            payload = None
        if not isinstance(payload, dict):
            raise PayloadError("The delivery's body is not a JSON object.")
        event = self.read_event(first_header(headers, self.event_headers), payload)
        # Without an id it counts as new: a needless look at git is harmless, a missed one is not.
        given_id = first_header(headers, self.id_headers) or uuid.uuid4().hex
        return WebhookDelivery(digest(given_id, body, length=32), *event)


def push_event(ref: str, default_branch: str) -> Event:
    if not ref.startswith("refs/heads/"):
        return Event(EventKind.OTHER)
    return Event(EventKind.PUSH, ref.removeprefix("refs/heads/"), default_branch)


def closing_event(branch: str, *, is_merged: bool) -> Event:
    kind = EventKind.PULL_REQUEST_MERGED if is_merged else EventKind.PULL_REQUEST_CLOSED
    return Event(kind, branch)


def is_signed(secret: bytes, signature: str, body: bytes) -> bool:
    """With HMAC-SHA256, in hexadecimal."""
    expected = hmac.new(secret, body, "sha256").hexdigest()
    return hmac.compare_digest(signature.removeprefix("sha256=").encode(), expected.encode())


def json_in(body: bytes) -> bytes:
    """The body itself, or the one field of a form."""
    if not body.startswith(b"payload="):
        return body
    return unquote_to_bytes(body.partition(b"&")[0].removeprefix(b"payload=").replace(b"+", b" "))


def first_header(headers: Headers, names: tuple[str, ...]) -> str:
    return next((headers[name] for name in names if name in headers), "")


def value_at(payload: object, *keys: str) -> object:
    for key in keys:
        payload = payload.get(key) if isinstance(payload, dict) else None
    return payload


def text_at(payload: object, *keys: str) -> str:
    """Empty unless it is safe to store."""
    value = value_at(payload, *keys)
    return value if isinstance(value, str) and value.isprintable() else ""

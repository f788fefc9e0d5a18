"""Verifies a forge's webhook delivery and says what it is about."""

import hmac
import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import unquote_to_bytes

from dragoman.model.digests import digest
from dragoman.model.failures import DragomanError
from dragoman.repository.remotes import ForgeKind

_EVENT_HEADERS = ("x-gitlab-event", "x-forgejo-event", "x-gitea-event", "x-github-event")
_ID_HEADERS = (
    "idempotency-key",
    "x-gitlab-event-uuid",
    "x-forgejo-delivery",
    "x-gitea-delivery",
    "x-github-delivery",
)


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


@dataclass(frozen=True)
class Delivery:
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


def read_delivery(
    forge: ForgeKind, secret: str, headers: Mapping[str, str], body: bytes
) -> Delivery:
    headers = {name.lower(): value for name, value in headers.items()}
    if not secret or not _is_authentic(forge, secret.encode(), headers, body):
        raise SignatureError("The delivery's signature does not match the webhook secret.")
    try:
        payload = json.loads(_json_in(body))
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise PayloadError("The delivery's body is not a JSON object.")
    kind, branch = _event(_first(headers, _EVENT_HEADERS), payload)
    default_branch = _text(payload, "repository", "default_branch") or _text(
        payload, "project", "default_branch"
    )
    # Without an id it counts as new: a needless look at git is harmless, a missed one is not.
    given_id = _first(headers, _ID_HEADERS) or uuid.uuid4().hex
    return Delivery(digest(given_id, body, length=32), kind, branch, default_branch)


def _is_authentic(forge: ForgeKind, secret: bytes, headers: Mapping[str, str], body: bytes) -> bool:
    if forge is ForgeKind.GITLAB:
        token = headers.get("x-gitlab-token", "")
        return hmac.compare_digest(token.encode("latin-1", "replace"), secret)
    signature = headers.get("x-hub-signature-256", "").removeprefix("sha256=")
    if forge is ForgeKind.GITEA:
        signature = _first(headers, ("x-forgejo-signature", "x-gitea-signature")) or signature
        # Of a form, Gitea signs the JSON inside, where GitHub signs the whole.
        body = _json_in(body)
    expected = hmac.new(secret, body, "sha256").hexdigest()
    return hmac.compare_digest(signature.encode(), expected.encode())


def _json_in(body: bytes) -> bytes:
    if not body.startswith(b"payload="):
        return body
    return unquote_to_bytes(body.partition(b"&")[0].removeprefix(b"payload=").replace(b"+", b" "))


def _event(name: str, payload: object) -> tuple[EventKind, str]:
    ref = _text(payload, "ref")
    # A hand-made delivery may name no event.
    if name in ("push", "Push Hook", "") and ref.startswith("refs/heads/"):
        return EventKind.PUSH, ref.removeprefix("refs/heads/")
    if name == "pull_request" and _text(payload, "action") == "closed":
        merged = _value(payload, "pull_request", "merged") is True
        return _ending(merged), _text(payload, "pull_request", "head", "ref")
    action = _text(payload, "object_attributes", "action")
    if name == "Merge Request Hook" and action in ("merge", "close"):
        return _ending(action == "merge"), _text(payload, "object_attributes", "source_branch")
    return (EventKind.PING if name == "ping" else EventKind.OTHER), ""


def _ending(merged: bool) -> EventKind:
    return EventKind.PULL_REQUEST_MERGED if merged else EventKind.PULL_REQUEST_CLOSED


def _first(headers: Mapping[str, str], names: tuple[str, ...]) -> str:
    return next((headers[name] for name in names if name in headers), "")


def _value(payload: object, *keys: str) -> object:
    for key in keys:
        payload = payload.get(key) if isinstance(payload, dict) else None
    return payload


def _text(payload: object, *keys: str) -> str:
    value = _value(payload, *keys)
    return value if isinstance(value, str) and value.isprintable() else ""

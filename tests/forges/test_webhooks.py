import hmac
import json
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.service.forges.registry import FORGES
from dragoman.service.forges.webhooks import EventKind, PayloadError, SignatureError
from tests.support.checkouts import BRANCH

SECRET = "sécret"
GITHUB, GITLAB, GITEA = "github", "gitlab", "gitea"


def delivery(forge, event, payload, *, form=False, secret=SECRET, number=1):
    text = (
        payload if isinstance(payload, bytes) else json.dumps(payload, ensure_ascii=False).encode()
    )
    body = urlencode({"payload": text}).encode() if form else text
    signature = hmac.new(secret.encode(), text if forge == GITEA else body, "sha256").hexdigest()
    # A web framework decodes the bytes of a header as Latin-1.
    token = secret.encode().decode("latin-1")
    github = {"X-GitHub-Event": event, "X-GitHub-Delivery": f"id-{number}"}
    headers = {
        GITLAB: {"X-Gitlab-Event": event, "X-Gitlab-Token": token, "Idempotency-Key": f"{number}"},
        GITEA: github | {"X-Gitea-Event": event, "X-Gitea-Signature": signature},
    }.get(forge, github | {"X-Hub-Signature-256": f"sha256={signature}"})
    return headers, body


def read(forge, *args, **options):
    return FORGES[forge].webhooks.read(SECRET, *delivery(forge, *args, **options))


def read_push(forge, ref="refs/heads/main", **options):
    event, key = ("Push Hook", "project") if forge == GITLAB else ("push", "repository")
    payload = {"ref": ref, key: {"default_branch": "main", "description": "a+b & ü"}}
    return read(forge, event, payload, **options)


@pytest.mark.parametrize("form", [False, True])
@pytest.mark.parametrize("forge", FORGES)
def test_only_a_push_to_the_default_branch_is_work(forge, form):
    push = read_push(forge, form=form)
    assert (push.kind, push.branch, push.may_move_default_branch) == (EventKind.PUSH, "main", True)
    for ref in (f"refs/heads/{BRANCH}", "refs/heads/feature", "refs/tags/main"):
        assert not read_push(forge, ref, form=form).may_move_default_branch


@pytest.mark.parametrize("forge", FORGES)
def test_a_redelivery_has_the_same_id(forge):
    assert read_push(forge).id == read_push(forge).id != read_push(forge, number=2).id


def test_a_hand_made_delivery_needs_only_a_signature_and_is_never_a_duplicate():
    headers, body = delivery("git", "push", {"ref": "refs/heads/main"})
    signed = {"x-hub-signature-256": headers["X-Hub-Signature-256"]}
    first, second = (FORGES["git"].webhooks.read(SECRET, signed, body) for _ in range(2))
    assert first.may_move_default_branch
    assert first.id != second.id


@pytest.mark.parametrize("forge", FORGES)
def test_a_wrong_or_missing_secret_is_refused(forge):
    with pytest.raises(SignatureError):
        read_push(forge, secret="guess")
    with pytest.raises(SignatureError):
        FORGES[forge].webhooks.read(SECRET, {}, b"{}")
    with pytest.raises(SignatureError):
        FORGES[forge].webhooks.read("", *delivery(forge, "push", {}, secret=""))


@pytest.mark.parametrize("forge", [GITHUB, GITEA])
def test_a_changed_body_is_refused(forge):
    headers, body = delivery(forge, "push", {})
    with pytest.raises(SignatureError):
        FORGES[forge].webhooks.read(SECRET, headers, body + b" ")


@pytest.mark.parametrize(
    ("merged", "kind"),
    [(True, EventKind.PULL_REQUEST_MERGED), (False, EventKind.PULL_REQUEST_CLOSED)],
)
def test_the_end_of_a_pull_request(merged, kind):
    pull = {"action": "closed", "pull_request": {"merged": merged, "head": {"ref": BRANCH}}}
    request = {"action": "merge" if merged else "close", "source_branch": BRANCH}
    for found in (
        read(GITHUB, "pull_request", pull),
        read(GITEA, "pull_request", pull),
        read(GITLAB, "Merge Request Hook", {"object_attributes": request}),
    ):
        assert (found.kind, found.branch, found.may_move_default_branch) == (kind, BRANCH, False)


def test_a_deleted_branch_counts_as_a_push():
    found = read(GITEA, "delete", {"ref": "feature/a", "ref_type": "branch"})
    assert (found.kind, found.branch) == (EventKind.PUSH, "feature/a")
    assert read(GITEA, "delete", {"ref": "v1", "ref_type": "tag"}).kind is EventKind.OTHER


def test_other_events():
    assert read(GITHUB, "ping", {"zen": "Keep it simple."}).kind is EventKind.PING
    assert read(GITHUB, "pull_request", {"action": "edited"}).kind is EventKind.OTHER


@pytest.mark.parametrize("body", [b"", b"[]", b"{", b"\xff", b"payload=", b"[" * 100_000], ids=len)
def test_a_signed_body_that_is_no_object(body):
    with pytest.raises(PayloadError):
        read(GITHUB, "push", body)


KEYS = st.sampled_from(["ref", "action", "pull_request", "head", "repository", "default_branch"])
LEAVES = st.none() | st.integers() | st.sampled_from(["closed", "refs/heads/\0", "refs/heads/a"])
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner))


@given(st.sampled_from(["push", "pull_request"]), st.dictionaries(KEYS, VALUES))
def test_any_object_gives_a_delivery_that_can_be_stored(event, payload):
    found = read(GITHUB, event, payload)
    assert (found.branch + found.default_branch).isprintable()

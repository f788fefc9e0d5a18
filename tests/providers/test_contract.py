"""What every hosted provider promises, each against a stand-in for its service."""

import json
from urllib.parse import quote

import pytest

from dragoman.model.failures import FailureKind
from dragoman.model.timing import Timing
from dragoman.model.units import Phrase
from dragoman.providers.credentials import Credential
from dragoman.providers.http import REPLY_LIMIT
from dragoman.translation.sending import send_batch
from tests.support.batches import batch, brief
from tests.support.model import Response, StandInModel, scramble
from tests.support.processes import free_port
from tests.support.services import CHAT_SERVICES, SERVICES

PROSE = 'Click <g1>Save & "close"</g1> if 1 < 2, then run <g2/>. 日本語'
MESSAGE = Phrase("Hello %(name)s", "python-format", placeholders=("%(name)s",))

# The kind of failure, and whether only a smaller batch can help.
MEANINGS = {
    "throttled": (FailureKind.PROVIDER_THROTTLED, False),
    "outage": (FailureKind.PROVIDER_OUTAGE, False),
    "credit": (FailureKind.CREDIT_EXHAUSTED, False),
    "key": (FailureKind.CREDENTIALS_REJECTED, False),
    "truncated": (FailureKind.PROVIDER_REPLY, True),
    "oversized": (FailureKind.PROVIDER_REQUEST, True),
    "unknown_model": (FailureKind.CONFIGURATION, False),
    "unusable": (FailureKind.PROVIDER_REPLY, False),
}


@pytest.fixture(params=SERVICES)
def service(request):
    with request.param() as running:
        yield running


async def send(service, credential=None, **timing):
    credential = credential or service.credential
    return await send_batch(
        brief(service.name), batch(PROSE, MESSAGE), credential, Timing(**timing)
    )


@pytest.mark.parametrize("chat_service", CHAT_SERVICES)
async def test_the_memory_is_an_earlier_exchange(chat_service):
    asked = batch("Open", examples=[("Open all", "Alle aufmachen")])
    with chat_service() as service:
        outcome = await send_batch(brief(service.name), asked, service.credential, Timing())

    [request] = service.requests
    assert outcome.accepted == {"Open": scramble("Open")}
    assert request.text.index("Open all") < request.text.index("Alle aufmachen")


async def test_translates_in_one_request_and_keeps_tags_and_placeholders(service):
    outcome = await send(service)

    assert outcome.failure is None
    assert outcome.accepted == {
        PROSE: 'Цлицк <g1>Саве & "цлосе"</g1> иф 1 < 2, тхен рун <g2/>. щщщ',
        MESSAGE.text: "Хелло %(name)s",
    }
    assert outcome.usage.requests == len(service.requests) == 1


@pytest.mark.parametrize("service", CHAT_SERVICES, indirect=True)
async def test_counts_and_prices_tokens(service):
    usage = (await send(service)).usage

    assert usage.input_tokens == 100
    assert usage.output_tokens >= 20
    assert usage.unpriced_requests == 0
    assert (usage.cost == 0) if service.name.startswith("ollama/") else (0 < usage.cost < 0.01)


@pytest.mark.parametrize(
    ("service", "meaning", "fault"),
    [
        pytest.param(service, meaning, fault, id=f"{service.__name__}-{meaning}-{number}")
        for service in SERVICES
        for meaning, faults in service.faults.items()
        for number, fault in enumerate(faults)
    ],
    indirect=["service"],
)
async def test_tells_the_services_own_faults_apart(service, meaning, fault):
    service.script(fault)

    outcome = await send(service)

    assert (outcome.failure.kind, outcome.too_large) == MEANINGS[meaning]
    assert not outcome.accepted
    assert len(service.requests) == 1
    if meaning == "throttled":
        assert outcome.retry_after == 7
    if meaning == "truncated":
        assert outcome.usage.cost > 0


async def test_survives_replies_that_are_not_the_services(service):
    for response, kind in [
        (Response(b"<html>Bad gateway</html>", 502), FailureKind.PROVIDER_OUTAGE),
        (Response(b"<html>Sign in</html>"), FailureKind.PROVIDER_REPLY),
        (Response(b"\xff\x00"), FailureKind.PROVIDER_REPLY),
        (Response(b"[" * 100_000), FailureKind.PROVIDER_REPLY),
        (Response(b" " * (REPLY_LIMIT + 1)), FailureKind.PROVIDER_REPLY),
        (Response({"choices": 1, "usage": [], "content": 2}), FailureKind.PROVIDER_REPLY),
        (Response(b"Too large", 413), FailureKind.PROVIDER_REQUEST),
        (Response({"error": "No such model"}, 404), FailureKind.CONFIGURATION),
    ]:
        service.script(response)
        assert (await send(service)).failure.kind == kind


async def test_does_not_follow_a_redirect(service):
    with StandInModel() as elsewhere:
        service.script(Response(b"", 307, {"location": elsewhere.url}))

        outcome = await send(service)

    assert outcome.failure.kind == FailureKind.CONFIGURATION
    assert "redirects" in outcome.failure.message
    assert elsewhere.requests == []


async def test_silence_and_a_closed_port_are_outages(service):
    service.hold()
    silent = await send(service, request_timeout=0.05)
    closed = await send(service, Credential("secret-key", f"http://127.0.0.1:{free_port()}"))

    assert silent.failure.kind == closed.failure.kind == FailureKind.PROVIDER_OUTAGE
    assert "no reply within 0.05 seconds" in silent.failure.message
    assert "cannot reach the provider at 127.0.0.1" in closed.failure.message


async def test_a_key_that_the_server_quotes_is_not_repeated(service):
    key = 'sk-"SECRET\\+/ (part)'
    said = f"\x1b[31m{key} {quote(key, safe='')} \x00 {'.' * 440} {key}"
    service.script(
        Response({"error": {"message": said}}, 401), Response(json.dumps({"x": key}).encode(), 500)
    )

    for _ in range(2):
        message = (await send(service, Credential(key, service.url))).failure.message
        assert "[key]" in message
        assert "SECRET" not in message
        assert message.isprintable()


@pytest.mark.parametrize("key", ["SECRET\nkey", "SECRET-kéy", "SECRET "])
async def test_a_key_that_no_header_can_carry_is_not_sent_or_shown(service, key):
    failure = (await send(service, Credential(key, service.url))).failure

    assert failure.kind == FailureKind.CREDENTIALS_REJECTED
    assert "SECRET" not in failure.message
    assert service.requests == []


async def test_keeps_its_connection(service):
    for _ in range(3):
        assert (await send(service)).accepted[MESSAGE.text] == scramble(MESSAGE.text)

    assert len({request.client_port for request in service.requests}) == 1

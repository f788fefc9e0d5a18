"""Ollama never gets to answer half a prompt."""

import pytest

from dragoman.model.failures import FailureKind
from dragoman.model.timing import Timing
from dragoman.providers import ollama, openai
from dragoman.translation.sending import send_batch
from tests.support.batches import batch, brief
from tests.support.services import Ollama, ollama_chat


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(ollama, "_recent_enough", set())
    monkeypatch.setattr(openai, "_ollamas", set())
    with Ollama() as running:
        yield running


async def send(server, text="Hello", model=Ollama.name):
    return await send_batch(brief(model), batch(text), server.credential, Timing())


@pytest.mark.parametrize("model", [Ollama.name, "openai/qwen3:8b"])
async def test_a_prompt_that_does_not_fit_is_refused(server, model):
    outcome = await send(server, "Hello. " * 3000, model)

    assert (outcome.accepted, outcome.too_large) == ({}, True)
    assert outcome.failure.message.endswith("Raise OLLAMA_CONTEXT_LENGTH on the server.")
    server.requests.clear()
    assert (await send(server, model=model)).accepted
    assert [request.path for request in server.requests] == ["/api/chat"]


async def test_a_reply_that_fills_the_context_is_not_used(server):
    server.script(ollama_chat('{"translations": ["Hallo"]}', "length"))
    outcome = await send(server)

    assert (outcome.accepted, outcome.too_large) == ({}, True)


async def test_a_version_that_would_truncate_all_the_same_is_sent_nothing(server):
    server.version = "0.12.5"
    failure = (await send(server)).failure

    assert (failure.kind, server.requests) == (FailureKind.CONFIGURATION, [])
    assert "Upgrade it to 0.12.6" in failure.message
    server.version = "0.0.0"
    assert (await send(server)).accepted

"""Servers that imitate OpenAI's API only in part."""

import asyncio
from uuid import uuid4

import pytest

from dragoman.model.failures import ConfigError, FailureKind
from dragoman.providers.chat import ask
from dragoman.providers.credentials import Credential
from dragoman.providers.replies import ProviderError
from tests.support.model import completion, error

SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}


async def question(model, name="openai/small"):
    return await ask(name, Credential(model.key, model.url), "Answer.", "A question.", SCHEMA)


@pytest.mark.parametrize("parameter", ["response_format", "max_completion_tokens"])
async def test_a_parameter_that_the_server_refuses_is_left_out_from_then_on(model, parameter):
    refusal = error(400, "invalid_request_error", f"Unsupported parameter: {parameter}")
    model.fault = lambda request: refusal if parameter in request.body else completion({"a": 1})
    name = f"openai/{uuid4()}"

    assert [(await question(model, name)).value for _ in range(2)] == [{"a": 1}, {"a": 1}]
    assert [request.status for request in model.requests] == [400, 200, 200]


async def test_a_server_that_objects_whatever_is_sent_is_not_asked_for_ever(model):
    model.fault = error(400, "invalid_request_error", "response_format or max_tokens is wrong")

    with pytest.raises(ProviderError) as raised:
        await question(model)

    assert raised.value.kind == FailureKind.PROVIDER_REQUEST
    assert len(model.requests) == 3


@pytest.mark.parametrize(
    "text",
    [
        '```json\n{"a": "b\\nc"}\n```',
        'Here it is: {"a": "b\\nc"}',
        '<think>Maybe {"a": 0}?</think>\n{"a": "b\\nc"}',
        '{"a": "b\nc"}',
    ],
)
async def test_finds_the_object_in_a_reply_that_no_schema_bound(model, text):
    model.script(completion(text))

    assert (await question(model)).value == {"a": "b\nc"}


async def test_tokens_are_estimated_where_the_server_reports_none(model):
    response = completion('{"a": 1}')
    del response.body["usage"]
    model.script(response)

    tokens = (await question(model)).tokens

    assert (tokens.input, tokens.output) == (5, 2)


async def test_no_pool_limits_the_requests_in_flight(model):
    model.fault = completion({})
    model.hold()
    questions = asyncio.gather(*(question(model) for _ in range(120)))

    await model.until(lambda: model.in_flight == 120)
    model.release()

    assert [answer.value for answer in await questions] == [{}] * 120


async def test_only_chat_models_answer_questions(model):
    with pytest.raises(ConfigError, match="needs a chat model"):
        await question(model, "deepl/default")

"""The tokens reserved for a reply count against rate limits and contexts, used or not."""

from uuid import uuid4

import pytest

from dragoman.model.failures import FailureKind
from tests.support.batches import batch, send_until_settled
from tests.support.model import completion, error

PAGE = [f"Sentence {number} of a page that is quite long. " * 5 for number in range(38)]


@pytest.fixture(autouse=True)
def model_that_nothing_is_known_about(model):
    model.name = f"openai/{uuid4()}"


def openai_rate(limit, reserved):
    message = f"Request too large for m on tokens per min: Limit {limit}, Requested {reserved}."
    return error(429, "rate_limit_exceeded", message)


def azure_rate(limit, _):
    headers = {"retry-after": "60", "x-ratelimit-limit-tokens": str(limit)}
    return error(429, "429", "Requests have exceeded the token rate limit.", headers)


def older_vllm(limit, reserved):
    message = (
        f"This model's maximum context length is {limit} tokens. However, you requested {reserved} "
        "tokens (some in the messages, some in the completion)."
    )
    return error(400, "BadRequestError", message)


def newer_vllm(limit, _):
    message = f"'max_tokens' or 'max_completion_tokens' is too large. The context is {limit}."
    return error(400, "BadRequestError", message)


def limited(limit, refusal):
    def fault(request):
        sent = "".join(message["content"] for message in request.body["messages"])
        reserved = len(sent) // 4 + request.output_limit
        return refusal(limit, reserved) if reserved > limit else None

    return fault


async def test_the_reservation_follows_the_size_of_the_request(model):
    for phrases in (["Cancel"], PAGE[:19], PAGE):
        model.name = f"openai/{uuid4()}"
        await send_until_settled(model, batch(*phrases))

    word, half, whole = (request.output_limit for request in model.requests)
    assert 2048 < word < 2200
    assert whole - word == pytest.approx(2 * (half - word), rel=0.02)
    assert whole - word > 2.5 * len("".join(PAGE)) / 4


async def test_a_model_that_does_not_reason_gets_no_room_for_a_long_loop(model):
    await send_until_settled(model, batch("Open"))
    model.fault = completion('{"translations": ["' + "und so weiter " * 90, "length")

    await send_until_settled(model, batch("Cancel"))

    _, first_try, last_try = (request.output_limit for request in model.requests)
    assert first_try == last_try < 400


@pytest.mark.parametrize("reports_usage", [True, False])
async def test_a_model_that_reasons_only_now_and_then_keeps_its_room(model, reports_usage):
    cut_off = completion(None, "length")
    cut_off.body["usage"] = {"prompt_tokens": 99, "completion_tokens": 350} if reports_usage else {}
    await send_until_settled(model, batch("Open"))
    model.script(cut_off)

    for phrase in ("Cancel", "Close"):
        accepted, _ = await send_until_settled(model, batch(phrase))
        assert list(accepted) == [phrase]

    assert [request.output_limit > 2048 for request in model.requests] == [True, False, True, True]


@pytest.mark.parametrize("refusal", [openai_rate, azure_rate, older_vllm, newer_vllm])
@pytest.mark.parametrize(("phrases", "limit"), [(["Cancel"], 1000), (PAGE, 4096)])
async def test_a_small_rate_limit_or_context_is_enough(model, refusal, phrases, limit):
    model.fault = limited(limit, refusal)

    accepted, failures = await send_until_settled(model, batch(*phrases))

    assert (list(accepted), failures) == (phrases, [])
    assert [request.status for request in model.requests].count(200) <= 2


async def test_a_limit_that_nothing_fits_is_reported(model):
    model.fault = limited(100, openai_rate)

    _, [failure] = await send_until_settled(model, batch("Cancel"))

    assert "Limit 100," in failure.message
    assert len(model.requests) < 20


async def test_a_model_that_reasons_at_length_gets_room_from_then_on(model):
    def reason_for_5000_tokens(request):
        if request.output_limit < 5100:
            cut_off = completion(None, "length")
            cut_off.body["usage"]["completion_tokens"] = request.output_limit
            return cut_off
        return None

    model.fault = reason_for_5000_tokens

    for phrases in ("abcd", "efgh"):
        accepted, _ = await send_until_settled(model, batch(*phrases))
        assert list(accepted) == list(phrases)

    assert ["".join(request.strings) for request in model.requests] == ["abcd", "ab", "cd", "efgh"]


async def test_a_model_that_repeats_itself_gets_no_more_room(model):
    model.script(completion('{"translations": ["' + "und so weiter " * 600, "length"))

    await send_until_settled(model, batch(*"abcd"))

    assert model.requests[1].output_limit < model.requests[0].output_limit


async def test_a_shared_context_that_is_full_halves_a_batch_and_delays_a_lone_string(model):
    model.fault = error(500, "server_error", "Context size has been exceeded.")

    _, failures = await send_until_settled(model, batch(*"ab"))

    assert [request.strings for request in model.requests[:3]] == [["a", "b"], ["a"], ["b"]]
    assert {failure.kind for failure in failures} == {FailureKind.PROVIDER_OUTAGE}

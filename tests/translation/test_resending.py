"""Batches, sent and followed up until nothing is left to send."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.model.batch import Outcome
from dragoman.model.failures import Failure, FailureKind
from dragoman.model.items import Term
from dragoman.translation.resending import follow_up
from tests.support.batches import batch, send_until_settled
from tests.support.model import completion, error, malformed, refused, truncated, wrong_length

LINK = "See <g1>the guide</g1>"


def sent(model):
    return ["".join(request.strings) for request in model.requests]


async def test_a_rejected_phrase_goes_again_alone_with_its_reason(model):
    model.script(completion({"translations": ["A", "Siehe die Anleitung"]}))
    terms = [Term("a", "A"), Term("guide", "Anleitung")]

    accepted, failures = await send_until_settled(
        model, batch("a", LINK, terms=terms, rejection="Too long.")
    )

    assert (accepted, failures) == ({"a": "A", LINK: "Сее <g1>тхе гуиде</g1>"}, [])
    resend = model.requests[1].message
    assert resend["strings"] == [LINK]
    assert resend["rejection"] == "Too long.\nit lost <g1>, </g1>"
    assert resend["glossary"] == {"guide": "Anleitung"}


@pytest.mark.parametrize("kind", [FailureKind.MARKDOWN_UNIT, FailureKind.CATALOG_UNIT])
async def test_after_three_resends_the_phrase_is_named_and_its_neighbour_kept(model, kind):
    model.translate = lambda text: text.replace("</g1>", "")

    accepted, failures = await send_until_settled(model, batch("a", LINK), kind)

    assert sent(model) == ["a" + LINK, LINK, LINK, LINK]
    assert accepted == {"a": "a"}
    message = f'line 2, "{LINK[:20]}": the translation was rejected 4 times: it lost </g1>'
    assert failures == [Failure(kind, message)]


@pytest.mark.parametrize("fault", [malformed(), wrong_length(), refused()])
async def test_an_unusable_reply_is_retried_once_and_then_split(model, fault):
    model.script(fault, fault)

    accepted, failures = await send_until_settled(model, batch(*"abcd"))

    assert sent(model) == ["abcd", "abcd", "ab", "cd"]
    assert (len(accepted), failures) == (4, [])


@pytest.mark.parametrize("fault", [truncated(), error(413, "too_large", "Too large.")])
async def test_what_does_not_fit_is_split_at_once(model, fault):
    model.script(fault)

    await send_until_settled(model, batch(*"abcd"))

    assert sent(model) == ["abcd", "ab", "cd"]


async def test_splitting_finds_the_one_phrase_that_is_refused(model):
    model.fault = lambda request: refused() if "c" in request.strings else None

    accepted, [failure] = await send_until_settled(model, batch(*"abcd", context="Around."))

    assert list(accepted) == ["a", "b", "d"]
    assert failure.kind == FailureKind.PROVIDER_REPLY
    assert failure.message == 'line 3, "c": the model refused: I cannot help with that.'
    assert "context" not in model.requests[-1].message


async def test_a_request_that_is_wrong_in_itself_is_not_repeated(model):
    model.fault = error(400, "invalid_request_error", "Unknown option.")

    _, [failure] = await send_until_settled(model, batch(*"abcd"))

    assert (failure.kind, sent(model)) == (FailureKind.PROVIDER_REQUEST, ["abcd"])


@given(st.integers(1, 12), st.randoms(use_true_random=False))
def test_whatever_a_model_does_each_phrase_ends_once_in_bounded_requests(count, random):
    queue, requests, ended = [batch(*map(str, range(count)))], 0, 0
    unusable = Failure(FailureKind.PROVIDER_REPLY, "unusable")
    while queue:
        current = queue.pop()
        outcome = random.choice(
            [
                Outcome(failure=unusable),
                Outcome(failure=unusable, too_large=True),
                Outcome(rejected={each.id: "wrong" for each in current.needs}),
            ]
        )
        again, failures = follow_up(current, outcome, FailureKind.MARKDOWN_UNIT)
        queue += again
        requests, ended = requests + 1, ended + len(failures)

    assert ended == count
    assert requests <= 6 * count

"""Anthropic's Messages API."""

import re

from dragoman.model.failures import FailureKind
from dragoman.providers.http import Response, request_json
from dragoman.providers.questions import Completion, Question
from dragoman.providers.replies import ProviderError, Tokens, truncated, unusable

API_VERSION = "2026-10-21"
_NO_CREDIT = re.compile(r"credit balance|usage limits?|spend(ing)? limit", re.IGNORECASE)
_OVERFLOW = re.compile(r"too long|context (limit|window)|max_tokens", re.IGNORECASE)


async def complete(question: Question) -> Completion:
    body = {
        "model": question.model_name,
        "max_tokens": question.output_limit,
        "system": [
            {"type": "text", "text": question.instructions, "cache_control": {"type": "ephemeral"}}
        ],
        "messages": [{"role": "user", "content": question.text}],
        "output_config": {"format": {"type": "json_schema", "schema": question.schema}},
    }
    url = f"{question.base_url.removesuffix('/v1')}/v1/messages"
    headers = {"x-api-key": question.credential.key, "anthropic-version": API_VERSION}
    response = await request_json(
        "POST", url, headers, body, question.credential, question.patience
    )
    if response.status != 200:
        raise _error(response)
    return _completion(response)


def _error(response: Response) -> ProviderError:
    code = response.body["error"]["details"]["error_code"].text
    if code == "enforced_spend_limit_reached":
        return response.error(FailureKind.CREDIT_EXHAUSTED)
    # A gateway may drop the hint of an ordinary 429, so its absence alone proves nothing.
    is_final = response.status in (400, 429) and "retry-after" not in response.headers
    if is_final and _NO_CREDIT.search(response.complaint):
        return response.error(FailureKind.CREDIT_EXHAUSTED)
    overflow = response.status == 400 and _OVERFLOW.search(response.complaint)
    return response.error(too_large=bool(overflow))


def _completion(response: Response) -> Completion:
    usage = response.body["usage"]
    read, written = usage["cache_read_input_tokens"], usage["cache_creation_input_tokens"]
    tokens = Tokens(
        usage["input_tokens"].count + read.count + written.count,
        usage["output_tokens"].count,
        read.count,
        written.count,
    )
    stop = response.body["stop_reason"].text
    if stop in ("max_tokens", "model_context_window_exceeded"):
        raise truncated(tokens)
    if stop == "refusal":
        raise unusable("the model refused", tokens)
    if stop not in ("end_turn", "stop_sequence"):
        raise unusable(
            f"the model did not finish its reply (stop reason: {stop or 'none'})", tokens
        )
    blocks = response.body["content"].elements
    return Completion("".join(b["text"].text for b in blocks if b["type"].text == "text"), tokens)

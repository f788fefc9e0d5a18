"""Anthropic's Messages API."""

import re

from dragoman.model.failures import FailureKind
from dragoman.providers.chat_request import ChatRequest, Completion, without_array_lengths
from dragoman.providers.http import Response
from dragoman.providers.replies import ProviderError, Tokens, unusable

API_VERSION = "2026-10-21"
_NO_CREDIT = re.compile(r"credit balance|usage limits?|spend(ing)? limit", re.IGNORECASE)
_OVERFLOW = re.compile(r"too long|context (limit|window)|max_tokens", re.IGNORECASE)


async def complete(request: ChatRequest) -> Completion:
    schema = without_array_lengths(request.schema)
    body = {
        "model": request.model_name,
        "max_tokens": request.output_limit,
        "system": [
            {"type": "text", "text": request.instructions, "cache_control": {"type": "ephemeral"}}
        ],
        "messages": request.messages,
        "output_config": {"format": {"type": "json_schema", "schema": schema}},
    }
    response = await _call(request, "messages", body)
    if response.status != 200:
        raise _error(response)
    return _completion(response)


async def list_models(request: ChatRequest) -> list[str]:
    response = await _call(request, "models?limit=1000")
    return [model["id"].text for model in response.body["data"].elements]


async def _call(request: ChatRequest, path: str, body: object = None) -> Response:
    headers = {"x-api-key": request.credential.key, "anthropic-version": API_VERSION}
    return await request.send(f"{request.base_url.removesuffix('/v1')}/v1/{path}", headers, body)


def _error(response: Response) -> ProviderError:
    if response.status == 404:
        return response.unknown_model()
    code = response.body["error"]["details"]["error_code"].text
    if code == "enforced_spend_limit_reached":
        return response.error(FailureKind.CREDIT_EXHAUSTED)
    # A spent limit has no retry-after. Gateways may drop that header, so the text must agree.
    is_final = response.status in (400, 429) and "retry-after" not in response.headers
    if is_final and _NO_CREDIT.search(response.error_text):
        return response.error(FailureKind.CREDIT_EXHAUSTED)
    overflow = response.status == 400 and _OVERFLOW.search(response.error_text)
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
    blocks = response.body["content"].elements
    text = "".join(block["text"].text for block in blocks if block["type"].text == "text")
    stop = response.body["stop_reason"].text
    if stop in ("max_tokens", "model_context_window_exceeded"):
        return Completion(text, tokens, is_truncated=True)
    if stop == "refusal":
        raise unusable("the model refused", tokens)
    if stop not in ("end_turn", "stop_sequence"):
        raise unusable(
            f"the model did not finish its reply (stop reason: {stop or 'none'})", tokens
        )
    return Completion(text, tokens)

"""OpenAI's chat completions, and the services and servers that imitate them."""

import re
from collections import defaultdict
from dataclasses import replace

from dragoman.model.failures import FailureKind
from dragoman.providers import ollama
from dragoman.providers.chat_request import ChatRequest, Completion, without_array_lengths
from dragoman.providers.http import Json, Response
from dragoman.providers.prices import count_tokens
from dragoman.providers.replies import ProviderError, Tokens, unusable

_NO_CREDIT = {
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
}
_OVERFLOW = re.compile(
    r"context.(length|size|window)|maximum context|too long|too many tokens|input token count"
    r"|must be <=|too large",
    re.IGNORECASE,
)
_UNKNOWN_MODEL = re.compile(
    r"model_not_(found|available)|model_decommissioned|(invalid|unknown)[ _]model"
    r"|not a valid model|non-serverless model"
    r"|model\b.{0,120}\b(deprecated|retired|decommissioned|shut down|does not exist)",
    re.IGNORECASE,
)
# What a request can do without, in the order of dropping, and how a server's refusal names it.
_OPTIONAL = {
    "array_lengths": re.compile(r"m(in|ax)_?items", re.IGNORECASE),
    "response_format": re.compile(r"response.format|json.schema|structured.output", re.IGNORECASE),
    "max_completion_tokens": re.compile(r"max_(completion_)?tokens"),
    "max_tokens": re.compile(r"max_(new_)?tokens"),
    "provider": re.compile(r"requested parameters"),
}

# By endpoint: the names in `_OPTIONAL` that it has refused.
_unsupported: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
# The endpoints that turned out to be Ollama's.
_ollamas: set[tuple[str, str]] = set()


async def complete(request: ChatRequest) -> Completion:
    if request.endpoint in _ollamas:
        return await ollama.complete(request)
    dropped = set(_unsupported[request.endpoint])
    while True:
        body = _body(request, dropped)
        response = await _call(request, "chat/completions", body)
        # Such a refusal costs nothing, so it is met at once and not counted as a request.
        refused = _refused_option(response, {"array_lengths", *body} - dropped)
        if refused is None:
            break
        dropped.add(refused)
    if response.status != 200 or response.body["error"]:
        raise _error(request, response, response.body["error"])
    _unsupported[request.endpoint] |= dropped
    # This reply may be to half a prompt. Behind a gateway, though, there is no other to be had.
    if response.body["system_fingerprint"].text == ollama.FINGERPRINT and await ollama.is_served(
        request
    ):
        _ollamas.add(request.endpoint)
        return await ollama.complete(request)
    return _completion(response, request)


async def list_models(request: ChatRequest) -> list[str]:
    """Without those whose end is announced."""
    if request.provider.name == "azure":
        # Its list has the models that could be deployed, while requests name deployments.
        return []
    body = (await _call(request, "models")).body
    return [
        model["id"].text
        # Together's list is a bare array.
        for model in (body["data"] or body).elements
        if not (model["shutdown_date"] or model["expiration_date"])
        if request.provider.name != "together" or model["type"].text == "chat"
    ]


def _body(request: ChatRequest, dropped: set[str]) -> dict[str, object]:
    provider = request.provider.name
    limit = "max_completion_tokens" if provider in ("openai", "azure") else "max_tokens"
    schema = without_array_lengths(request.schema) if "array_lengths" in dropped else request.schema
    body: dict[str, object] = {
        "model": request.model_name,
        "messages": [{"role": "system", "content": request.instructions}, *request.messages],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": schema},
        },
        limit: request.output_limit,
    }
    if provider == "openrouter":
        # Otherwise it may route to a host that ignores the schema.
        body["provider"] = {"require_parameters": True}
    return {name: value for name, value in body.items() if name not in dropped}


async def _call(request: ChatRequest, path: str, body: object = None) -> Response:
    credential, base_url = request.credential, request.base_url
    headers = {"authorization": f"Bearer {credential.key}"} if credential.key else {}
    if request.provider.name == "azure":
        headers = {"api-key": credential.key}
        base_url = base_url.removesuffix("/v1").removesuffix("/openai") + "/openai/v1"
    return await request.send(f"{base_url}/{path}", headers, body)


def _refused_option(response: Response, sent: set[str]) -> str | None:
    # An output limit that is too large is lowered by the caller, not dropped.
    if response.status not in (400, 404, 422, 501) or _OVERFLOW.search(response.error_text):
        return None
    error = response.body["error"]
    # OpenRouter passes on the words of the model's own host in `raw`.
    said = f"{error['param'].text} {response.error_text} {error['metadata']['raw'].text}"
    return next((name for name in _OPTIONAL if name in sent and _OPTIONAL[name].search(said)), None)


def _error(request: ChatRequest, response: Response, error: Json) -> ProviderError:
    if response.status == 200:
        # OpenRouter has sent its status line before the model fails.
        response = replace(response, status=error["code"].count or 502)
    codes = {error["code"].text, error["type"].text}
    said = " ".join([*codes, response.error_text])
    if codes & _NO_CREDIT:
        return response.error(FailureKind.CREDIT_EXHAUSTED)
    if response.status == 402 and "retry-after" in response.headers:
        return response.error(FailureKind.PROVIDER_THROTTLED)
    if "content_filter" in codes or (response.status == 403 and error["metadata"]["reasons"]):
        return response.error(FailureKind.PROVIDER_REPLY)
    if response.status == 429:
        return _rate_limit_error(request, response)
    is_refusal = response.status in (400, 403, 422)
    if is_refusal and _OVERFLOW.search(said):
        return response.error(too_large=True)
    if response.status in (404, 410) or (is_refusal and _UNKNOWN_MODEL.search(said)):
        return response.unknown_model()
    if response.status == 500 and "context size" in said.lower():
        # llama.cpp's parallel requests share one context, and fail together when it is full.
        return response.error(FailureKind.PROVIDER_OUTAGE, too_large=True)
    return response.error()


def _rate_limit_error(request: ChatRequest, response: Response) -> ProviderError:
    """Waiting is no help where this one request exceeds the tokens allowed in a whole minute."""
    allowed = response.headers.get("x-ratelimit-limit-tokens", "")
    reserved = count_tokens(request.input_text) + request.output_limit
    if re.fullmatch(r"[1-9][0-9]{0,11}", allowed) and reserved > int(allowed):
        text = f"Request too large for {allowed} tokens a minute. {response.error_text}"
        response = replace(response, error_text=text)
    return response.error(too_large="request too large" in response.error_text.lower())


def _completion(response: Response, request: ChatRequest) -> Completion:
    usage = response.body["usage"]
    tokens = Tokens(
        usage["prompt_tokens"].count,
        usage["completion_tokens"].count,
        (usage["prompt_tokens_details"]["cached_tokens"] or usage["cached_tokens"]).count,
    )
    choice = response.body["choices"][0]
    finish, message = choice["finish_reason"].text, choice["message"]
    if finish == "error":
        raise _error(request, response, choice["error"])
    if finish == "content_filter" or message["refusal"]:
        reason = request.credential.redact(message["refusal"].text or finish)
        raise unusable(f"the model refused: {reason}", tokens)
    if not choice:
        raise unusable("the reply is not a chat completion; check the provider's address", tokens)
    content = message["content"]
    text = content.text or "".join(part["text"].text for part in content.elements)
    return Completion(text, tokens, is_truncated=finish in ("length", "model_length"))

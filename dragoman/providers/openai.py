"""OpenAI's chat completions, and the services and servers that imitate them."""

import re
from collections import defaultdict
from dataclasses import replace

from dragoman.model.failures import FailureKind
from dragoman.providers.http import Json, Response, request_json
from dragoman.providers.questions import Completion, Question
from dragoman.providers.replies import ProviderError, Tokens, truncated, unusable

_NO_CREDIT = {
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
}
_OVERFLOW = re.compile(
    r"context.(length|size|window)|maximum context|too long|too many tokens|input token count"
    r"|must be <=|request too large",
    re.IGNORECASE,
)
# Parameters that a request can do without, and how a server names them when it objects.
_OPTIONAL = {
    "response_format": re.compile(r"response.format|json.schema|structured.output", re.IGNORECASE),
    "max_completion_tokens": re.compile(r"max_(completion_)?tokens"),
    "max_tokens": re.compile(r"max_(new_)?tokens"),
    "provider": re.compile(r"requested parameters"),
}

# The optional parameters that each endpoint and model has objected to.
_declined: defaultdict[tuple[str, str], set[str]] = defaultdict(set)


async def complete(question: Question) -> Completion:
    declined = _declined[question.base_url, question.model_name]
    body = {name: value for name, value in _body(question).items() if name not in declined}
    response = await _post(question, body)
    # An objection costs nothing and is met at once, so it is not a request of its own.
    dropped = set()
    while parameter := _objection(response, body):
        del body[parameter]
        dropped.add(parameter)
        response = await _post(question, body)
    if response.status != 200 or response.body["error"]:
        raise _error(response, response.body["error"])
    declined.update(dropped)
    return _completion(response, question)


def _body(question: Question) -> dict[str, object]:
    provider = question.provider.name
    limit = "max_completion_tokens" if provider in ("openai", "azure") else "max_tokens"
    body: dict[str, object] = {
        "model": question.model_name,
        "messages": [
            {"role": "system", "content": question.instructions},
            {"role": "user", "content": question.text},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": question.schema},
        },
        limit: question.output_limit,
    }
    if provider == "openrouter":
        # Otherwise it may route to a host that ignores the schema.
        body["provider"] = {"require_parameters": True}
    return body


async def _post(question: Question, body: dict[str, object]) -> Response:
    credential, base_url = question.credential, question.base_url
    headers = {"authorization": f"Bearer {credential.key}"} if credential.key else {}
    if question.provider.name == "azure":
        headers = {"api-key": credential.key}
        base_url = base_url.removesuffix("/v1").removesuffix("/openai") + "/openai/v1"
    url = f"{base_url}/chat/completions"
    return await request_json("POST", url, headers, body, credential, question.patience)


def _objection(response: Response, body: dict[str, object]) -> str | None:
    if response.status not in (400, 404, 422, 501):
        return None
    said = f"{response.body['error']['param'].text} {response.complaint}"
    return next((name for name in _OPTIONAL if name in body and _OPTIONAL[name].search(said)), None)


def _error(response: Response, error: Json) -> ProviderError:
    if response.status == 200:
        # OpenRouter has sent its status line before the model fails.
        response = replace(response, status=error["code"].count or 502)
    codes = {error["code"].text, error["type"].text}
    if codes & _NO_CREDIT:
        return response.error(FailureKind.CREDIT_EXHAUSTED)
    if response.status == 402 and "retry-after" in response.headers:
        return response.error(FailureKind.PROVIDER_THROTTLED)
    if "content_filter" in codes or (response.status == 403 and error["metadata"]["reasons"]):
        return response.error(FailureKind.PROVIDER_REPLY)
    said = " ".join([*codes, response.complaint])
    if response.status == 429:
        # "Too many tokens" is a rate here, unless this one request is over the whole allowance.
        return response.error(too_large="request too large" in said.lower())
    is_overflow = response.status in (400, 403, 422) and bool(_OVERFLOW.search(said))
    return response.error(too_large=is_overflow)


def _completion(response: Response, question: Question) -> Completion:
    usage = response.body["usage"]
    tokens = Tokens(
        usage["prompt_tokens"].count,
        usage["completion_tokens"].count,
        (usage["prompt_tokens_details"]["cached_tokens"] or usage["cached_tokens"]).count,
    )
    choice = response.body["choices"][0]
    finish, message = choice["finish_reason"].text, choice["message"]
    if finish == "error":
        raise _error(response, choice["error"])
    if finish in ("length", "model_length"):
        raise truncated(tokens)
    if finish == "content_filter" or message["refusal"]:
        reason = question.credential.redact(message["refusal"].text or finish)
        raise unusable(f"the model refused: {reason}", tokens)
    if not choice:
        raise unusable("the reply is not a chat completion; check the provider's address", tokens)
    content = message["content"]
    return Completion(content.text or "".join(p["text"].text for p in content.elements), tokens)

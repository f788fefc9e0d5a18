"""Ollama's own chat API. Its imitation of OpenAI's cuts a long prompt short in silence."""

import re

from dragoman.model.failures import FailureKind
from dragoman.providers.chat_request import ChatRequest, Completion
from dragoman.providers.http import Response
from dragoman.providers.replies import ProviderError, Tokens, unusable

# What marks its replies where it imitates OpenAI.
FINGERPRINT = "fp_ollama"
# Earlier ones ignore `truncate` and `shift`.
_LEAST_VERSION = [0, 12, 6]
_VERSION = re.compile(r"(\d{1,6})\.(\d{1,6})\.(\d{1,6})")
_OVERFLOW = re.compile(r"context.(length|size|limit)", re.IGNORECASE)

# The addresses of servers that have been asked for their version, and will do.
_recent_enough: set[str] = set()


async def complete(request: ChatRequest) -> Completion:
    await _require_recent_version(request)
    body = {
        "model": request.model_name,
        "messages": [{"role": "system", "content": request.instructions}, *request.messages],
        "format": request.schema,
        "options": {"num_predict": request.output_limit},
        "stream": False,
        # Otherwise it drops the start of the prompt to make room, before or while it answers.
        "truncate": False,
        "shift": False,
    }
    response = await _call(request, "chat", body)
    if response.status != 200 or response.body["error"]:
        raise _error(response)
    reply = response.body
    tokens = Tokens(reply["prompt_eval_count"].count, reply["eval_count"].count)
    if not reply["done"]:
        raise unusable("the reply is not a finished chat; check the provider's address", tokens)
    is_truncated = reply["done_reason"].text == "length"
    return Completion(reply["message"]["content"].text, tokens, is_truncated)


async def list_models(request: ChatRequest) -> list[str]:
    return [model["name"].text for model in (await _call(request, "tags")).body["models"].elements]


async def is_served(request: ChatRequest) -> bool:
    return bool((await _call(request, "version")).body["version"].text)


async def _require_recent_version(request: ChatRequest) -> None:
    if request.base_url in _recent_enough:
        return
    found = _VERSION.match((await _call(request, "version")).body["version"].text)
    # A build from source says 0.0.0, and a gateway may not say.
    if found and [0, 0, 0] < [int(part) for part in found.groups()] < _LEAST_VERSION:
        cause = f"Ollama {found[0]} cuts a long prompt short without saying so"
        advice = f"Upgrade it to {'.'.join(map(str, _LEAST_VERSION))} or later."
        raise ProviderError(FailureKind.CONFIGURATION, cause, advice=advice)
    if found:
        _recent_enough.add(request.base_url)


async def _call(request: ChatRequest, path: str, body: object = None) -> Response:
    key = request.credential.key
    headers = {"authorization": f"Bearer {key}"} if key else {}
    return await request.send(f"{request.base_url.removesuffix('/v1')}/api/{path}", headers, body)


def _error(response: Response) -> ProviderError:
    if response.status in (400, 500) and _OVERFLOW.search(response.error_text):
        cause = str(response.error(too_large=True))
        advice = "Raise OLLAMA_CONTEXT_LENGTH on the server."
        return ProviderError(FailureKind.PROVIDER_REQUEST, cause, too_large=True, advice=advice)
    return response.unknown_model() if response.status == 404 else response.error()

"""Asks any chat model for a JSON object."""

import json
import re
from dataclasses import dataclass, replace
from typing import Protocol

from dragoman.config.providers import split_model
from dragoman.model.failures import ConfigError, FailureKind
from dragoman.model.timing import Timing
from dragoman.providers import anthropic, gemini, ollama, openai
from dragoman.providers.chat_request import ChatRequest, Completion, Exchange, Schema
from dragoman.providers.credentials import Credential
from dragoman.providers.prices import count_tokens
from dragoman.providers.replies import ProviderError, Tokens, UnknownModelError, unusable
from dragoman.providers.unknown_models import advice_on_unknown_model


class ChatApi(Protocol):
    async def complete(self, request: ChatRequest) -> Completion: ...

    async def list_models(self, request: ChatRequest) -> list[str]: ...


@dataclass(frozen=True)
class OutputSize:
    """How many tokens a reply should need. The defaults suit an open-ended question."""

    answer: int = 2048
    reasoning: int = 12288
    # In place of `reasoning`, for a model that does none and could only fill it with a loop.
    spare: int = 12288


@dataclass(frozen=True)
class ChatReply:
    """A JSON object. Not every server enforces the schema, so the caller checks its shape."""

    value: dict[str, object]
    tokens: Tokens


_APIS: dict[str, ChatApi] = {
    "openai": openai,
    "anthropic": anthropic,
    "gemini": gemini,
    "ollama": ollama,
}
_THINKING = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)
_BLAMES_OUTPUT_LIMIT = re.compile(
    r"max_\w*tokens|in the (completion|output)|output tokens|request too large", re.IGNORECASE
)
_MOST_REASONING = 32_000
_MOST_OUTPUT = 64_000
_LIST_TIMEOUT = 10.0
# An answer has more bytes than this to a token. With fewer, some tokens went into reasoning.
_BYTES_PER_TOKEN = 2
_END_TOKENS = 16

# By endpoint: whether no reply so far has shown a sign of reasoning.
_answers_directly: dict[tuple[str, str], bool] = {}
# By endpoint: the tokens to reserve for a model whose reasoning has run into the output limit.
_reasoning_needed: dict[tuple[str, str], int] = {}


async def ask(
    model: str,
    credential: Credential,
    instructions: str,
    text: str,
    schema: Schema,
    timeout_seconds: float = Timing.request_timeout,
    *,
    example: Exchange | None = None,
    size: OutputSize = OutputSize(),
    model_origin: str = "",
) -> ChatReply:
    """At most one paid request; `ProviderError` says how it failed.

    Every provider accepts a schema whose objects require all their properties and allow no
    others. It may fix the lengths of arrays, which some ignore. The instructions should describe
    the shape as well. `model_origin` is the file and line that name the model, if any does.
    """
    provider, name = split_model(model)
    if not provider.is_chat:
        raise ConfigError(f"{model} only translates. This needs a chat model.")
    api = _APIS[provider.api]
    request = ChatRequest(
        provider, name, credential, instructions, text, schema, 0, timeout_seconds, example
    )
    room = max(size.reasoning, _reasoning_needed.get(request.endpoint, 0))
    if _answers_directly.get(request.endpoint):
        room = min(room, size.spare)
    request = replace(request, output_limit=min(2 * size.answer + room, _MOST_OUTPUT))
    try:
        completion = await _complete_within_limits(api, request, size.answer)
    except UnknownModelError as error:
        advice = advice_on_unknown_model(model, await _offered_models(api, request), model_origin)
        raise ProviderError(error.kind, str(error), advice=advice) from None
    return _parse(request, completion)


async def _complete_within_limits(api: ChatApi, request: ChatRequest, least: int) -> Completion:
    """Halves an output limit that exceeds the context or the rate limit. A refusal is free."""
    while True:
        try:
            return await api.complete(request)
        except ProviderError as error:
            may_help = error.too_large and _BLAMES_OUTPUT_LIMIT.search(str(error))
            if not may_help or request.output_limit <= least:
                raise
        request = replace(request, output_limit=max(request.output_limit // 2, least))


async def _offered_models(api: ChatApi, request: ChatRequest) -> list[str]:
    timeout_seconds = min(request.timeout_seconds, _LIST_TIMEOUT)
    try:
        names = await api.list_models(replace(request, timeout_seconds=timeout_seconds))
    except ProviderError:
        return []
    return [name for name in names if request.credential.redact(name) == name]


def _parse(request: ChatRequest, completion: Completion) -> ChatReply:
    tokens, answer = completion.tokens, _THINKING.sub("", completion.text)
    if not tokens.input:
        # A budget has to hold at a server that reports no usage, too.
        tokens = Tokens(count_tokens(request.input_text), count_tokens(completion.text))
    _note_directness(request, tokens, answer, completion.is_truncated)
    if completion.is_truncated:
        _note_reasoning(request, tokens, answer)
        cause = "the model's reply was cut off (truncated)"
        raise ProviderError(FailureKind.PROVIDER_REPLY, cause, too_large=True, tokens=tokens)
    if not answer.strip():
        raise unusable("the model's reply is empty", tokens)
    try:
        # A model that no schema binds may fence its answer, or introduce it.
        value = json.loads(answer[answer.index("{") : answer.rindex("}") + 1], strict=False)
    except (ValueError, RecursionError):
        raise unusable("the model's reply is not a JSON object", tokens) from None
    return ChatReply(value, tokens)


def _note_directness(request: ChatRequest, tokens: Tokens, answer: str, is_cut_off: bool) -> None:
    """One sign of reasoning counts for good, since some models reason only now and then."""
    # A server may neither show nor report the reasoning that used the limit up.
    output = request.output_limit if is_cut_off else tokens.output
    is_direct = output <= len(answer.encode(errors="replace")) / _BYTES_PER_TOKEN + _END_TOKENS
    _answers_directly[request.endpoint] = is_direct and _answers_directly.get(
        request.endpoint, True
    )


def _note_reasoning(request: ChatRequest, tokens: Tokens, answer: str) -> None:
    """A smaller batch shortens the answer but hardly the reasoning, so that needs more room."""
    # No token is shorter than a byte, so the rest of the output was reasoning.
    spent = tokens.output - len(answer.encode(errors="replace"))
    needed = max(4 * spent, _reasoning_needed.get(request.endpoint, 0))
    _reasoning_needed[request.endpoint] = min(needed, _MOST_REASONING)

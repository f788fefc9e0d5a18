"""Structured answers from any chat model."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass

from dragoman.config.providers import split_model
from dragoman.model.failures import ConfigError
from dragoman.model.options import Timing
from dragoman.providers import anthropic, gemini, openai
from dragoman.providers.credentials import Credential
from dragoman.providers.prices import count_tokens
from dragoman.providers.questions import Question
from dragoman.providers.replies import Tokens, unusable

_APIS = {"openai": openai.complete, "anthropic": anthropic.complete, "gemini": gemini.complete}
_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


@dataclass(frozen=True)
class Answer:
    """A JSON object. Not every server enforces the schema, so the caller checks its shape."""

    value: dict[str, object]
    tokens: Tokens


async def ask(
    model: str,
    credential: Credential,
    instructions: str,
    text: str,
    schema: Mapping[str, object],
    patience: float = Timing.request_timeout,
) -> Answer:
    """One request; `ProviderError` says how it failed.

    Every provider accepts a schema whose objects require all their properties and allow no
    others, and that sets no bounds. The instructions should describe that shape as well.
    """
    provider, name = split_model(model)
    if not provider.is_chat:
        raise ConfigError(f"{model} only translates. This needs a chat model.")
    question = Question(provider, name, credential, instructions, text, schema, patience)
    completion = await _APIS[provider.api](question)
    tokens = completion.tokens
    if not tokens.input:
        # A budget has to hold at a server that reports no usage, too.
        tokens = Tokens(count_tokens(instructions + text), count_tokens(completion.text))
    if not completion.text.strip():
        raise unusable("the model's reply is empty", tokens)
    value = _object_in(completion.text)
    if value is None:
        raise unusable("the model's reply is not a JSON object", tokens)
    return Answer(value, tokens)


def _object_in(text: str) -> dict[str, object] | None:
    """A model that no schema binds may think aloud first, or fence its answer."""
    text = _THINKING.sub("", text)
    try:
        value = json.loads(text[text.index("{") : text.rindex("}") + 1], strict=False)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None

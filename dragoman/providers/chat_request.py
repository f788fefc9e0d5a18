"""What each chat API is given and gives back, in terms that all of them share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from dragoman.config.providers import Provider
from dragoman.providers.credentials import Credential
from dragoman.providers.http import Response, request_json
from dragoman.providers.replies import Tokens

Schema = Mapping[str, object]


class Exchange(NamedTuple):
    """A message and the reply to it, which a model takes for an earlier part of the chat."""

    text: str
    reply: str


@dataclass(frozen=True)
class ChatRequest:
    provider: Provider
    model_name: str
    credential: Credential
    instructions: str
    text: str
    schema: Schema
    # In tokens, for the reasoning and the answer together.
    output_limit: int
    timeout_seconds: float
    example: Exchange | None = None

    @property
    def messages(self) -> list[dict[str, str]]:
        """Those after the instructions."""
        texts = [*(self.example or ()), self.text]
        return [
            {"role": "assistant" if index % 2 else "user", "content": text}
            for index, text in enumerate(texts)
        ]

    @property
    def input_text(self) -> str:
        return "".join([self.instructions, *(self.example or ()), self.text])

    @property
    def base_url(self) -> str:
        return (self.credential.base_url or self.provider.base_url).rstrip("/")

    @property
    def endpoint(self) -> tuple[str, str]:
        """The key under which what was learned about a server's model is kept."""
        return self.base_url, self.model_name

    async def send(self, url: str, headers: Mapping[str, str], body: object = None) -> Response:
        """A POST, or without a body a GET."""
        method = "GET" if body is None else "POST"
        return await request_json(method, url, headers, body, self.credential, self.timeout_seconds)


@dataclass(frozen=True)
class Completion:
    text: str
    tokens: Tokens
    # Whether the output limit or the model's context ended it.
    is_truncated: bool = False


def without_array_lengths(schema: Schema) -> Schema:
    """For APIs that refuse `minItems` and `maxItems`."""
    return {
        key: without_array_lengths(value) if isinstance(value, Mapping) else value
        for key, value in schema.items()
        if key not in ("minItems", "maxItems")
    }

"""The seam for chat models: a question goes in, and text in the shape of a schema comes out."""

from collections.abc import Mapping
from dataclasses import dataclass

from dragoman.config.providers import Provider
from dragoman.providers.credentials import Credential
from dragoman.providers.replies import Tokens

# Reasoning comes out of the same allowance as the answer.
_REASONING_ROOM = 8192
_USUAL_OUTPUT_LIMIT = 16384


@dataclass(frozen=True)
class Question:
    provider: Provider
    model_name: str
    credential: Credential
    instructions: str
    text: str
    schema: Mapping[str, object]
    # In seconds.
    patience: float

    @property
    def base_url(self) -> str:
        return (self.credential.base_url or self.provider.base_url).rstrip("/")

    @property
    def output_limit(self) -> int:
        """In tokens: within what most models allow, unless the text alone needs more."""
        size = len(self.text)
        return max(min(_REASONING_ROOM + size, _USUAL_OUTPUT_LIMIT), min(size // 2, 64000))


@dataclass(frozen=True)
class Completion:
    """A reply that ended by itself: neither cut off nor refused."""

    text: str
    tokens: Tokens

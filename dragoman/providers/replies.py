"""What every provider gives back, and how it says that it could not."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from dragoman.model.failures import TRANSIENT_KINDS, DragomanError, FailureKind, UnavailableError

_MESSAGE_LIMIT = 500


@dataclass(frozen=True)
class Tokens:
    # Includes the two cache counts, which only change the price.
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


@dataclass(frozen=True)
class Reply:
    """Strings as the provider gave them: not yet counted or checked."""

    translations: list[str]
    tokens: Tokens = field(default_factory=Tokens)


class ProviderError(DragomanError):
    """A request failed as a whole. `tokens` is what it cost all the same."""

    def __init__(
        self,
        kind: FailureKind,
        message: str,
        *,
        retry_after: float | None = None,
        too_large: bool = False,
        tokens: Tokens | None = None,
        advice: str = "",
    ) -> None:
        # The message quotes a server, and goes on to terminals, PostgreSQL and pull requests.
        printable = "".join(c if c.isprintable() else " " for c in message[:_MESSAGE_LIMIT])
        message = " ".join(printable.split())
        super().__init__(f"{message.removesuffix('.')}. {advice}" if advice else message)
        self.kind = kind
        self.retry_after = retry_after
        self.too_large = too_large
        self.tokens = tokens


class UnknownModelError(ProviderError):
    """The provider has no such model, or no longer has it, or the address is wrong."""


@contextmanager
def transient_as_unavailable() -> Iterator[None]:
    """For work that is simply tried again later when a provider is down or busy."""
    try:
        yield
    except ProviderError as error:
        if error.kind in TRANSIENT_KINDS:
            raise UnavailableError(str(error), error.retry_after) from error
        raise


def unusable(cause: str, tokens: Tokens | None = None) -> ProviderError:
    return ProviderError(FailureKind.PROVIDER_REPLY, cause, tokens=tokens)

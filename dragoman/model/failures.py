"""Everything that can go wrong, as a closed set of kinds, and the errors that carry them."""

from dataclasses import dataclass
from enum import StrEnum


class FailureKind(StrEnum):
    """Why an item or a session failed. These values are stored and shown to users."""

    MARKDOWN_UNIT = "markdown_unit"
    MARKDOWN_STRUCTURE = "markdown_structure"
    PROTECTED_CONTENT = "protected_content"
    CATALOG_UNIT = "catalog_unit"
    CATALOG_STRUCTURE = "catalog_structure"
    VALIDATION_COMMAND = "validation_command"
    SOURCE_READ = "source_read"
    TARGET_READ = "target_read"
    TARGET_UNALIGNED = "target_unaligned"
    PROVIDER_THROTTLED = "provider_throttled"
    PROVIDER_OUTAGE = "provider_outage"
    PROVIDER_REPLY = "provider_reply"
    PROVIDER_REQUEST = "provider_request"
    CREDIT_EXHAUSTED = "credit_exhausted"
    CREDENTIALS_REJECTED = "credentials_rejected"
    BUDGET_REACHED = "budget_reached"
    PUBLICATION = "publication"
    CONFIGURATION = "configuration"
    RUNNER = "runner"
    INTERRUPTED = "interrupted"
    UNKNOWN = "unknown"


# These pass by themselves, so they deserve waiting.
TRANSIENT_KINDS = frozenset({FailureKind.PROVIDER_THROTTLED, FailureKind.PROVIDER_OUTAGE})
# These would meet every further request too, so they stop a session at once.
STOPPING_KINDS = frozenset(
    {
        FailureKind.CREDIT_EXHAUSTED,
        FailureKind.CREDENTIALS_REJECTED,
        FailureKind.BUDGET_REACHED,
        FailureKind.CONFIGURATION,
    }
)
# Another release might not make these. Any other would only be paid for again.
ENGINE_FAULTS = frozenset(
    {FailureKind.MARKDOWN_STRUCTURE, FailureKind.PROTECTED_CONTENT, FailureKind.MARKDOWN_UNIT}
)


@dataclass(frozen=True)
class Failure:
    kind: FailureKind
    message: str


CHANGED_MEANWHILE = Failure(
    FailureKind.INTERRUPTED, "its files changed while the session ran; the next one takes it up"
)


@dataclass(frozen=True)
class Finding:
    """Something a reader should know about a file. Its `code` is stable."""

    code: str
    message: str
    path: str = ""
    line: int | None = None
    is_error: bool = True

    @property
    def place(self) -> str:
        """Such as `docs/a.md:12`, as far as it is known."""
        return ":".join(str(part) for part in (self.path, self.line) if part)


class DragomanError(Exception):
    """A fault whose message is written for users: it is shown without a traceback."""

    kind = FailureKind.UNKNOWN

    @property
    def failure(self) -> Failure:
        return Failure(self.kind, str(self))


class ConfigError(DragomanError):
    """Wrong usage, settings or L10N.md. Trying again cannot help."""

    kind = FailureKind.CONFIGURATION


class FileError(DragomanError):
    """One file cannot be read or written as its format requires. Other files go on."""

    def __init__(self, kind: FailureKind, path: str, line: int | None, cause: str) -> None:
        super().__init__(f"{path}:{line}: {cause}" if line else f"{path}: {cause}")
        self.kind = kind
        self.path = path
        self.line = line
        self.cause = cause


class UnavailableError(DragomanError):
    """An outside service is down or busy. The same call may work later."""

    kind = FailureKind.INTERRUPTED

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RefusedError(DragomanError):
    """The git server or the forge said no. Asking again cannot help."""

    kind = FailureKind.PUBLICATION

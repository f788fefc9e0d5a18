"""What a user may choose about a session."""

from dataclasses import dataclass, field

from dragoman.model.plans import Redo

MAX_CONCURRENCY = 64
MAX_BATCH_SIZE = 500


@dataclass(frozen=True)
class SessionOptions:
    # Replaces every model that L10N.md names.
    model: str | None = None
    # Empty means all.
    locales: list[str] = field(default_factory=list)
    concurrency: int = 8
    batch_size: int | None = None
    # In US dollars, for the session and its continuations.
    budget: float | None = None
    redo: Redo = Redo.NOTHING

"""What a user may choose about a session, and the limits that every session works within."""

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


@dataclass(frozen=True)
class Timing:
    """Durations are in seconds. `DRAGOMAN_TIMING`, a JSON object, overrides any of these."""

    request_attempts: int = 8
    backoff_start: float = 1.0
    backoff_limit: float = 30.0
    hint_limit: float = 300.0
    # Traffic that goes unthrottled for this long starts to narrow the gap between requests.
    calm_period: float = 60.0
    request_timeout: float = 300.0
    continuations: int = 6
    continuation_start: float = 60.0
    continuation_limit: float = 300.0
    repair_attempts: int = 2
    validation_timeout: float = 300.0
    commit_files: int = 25
    commit_interval: float = 900.0
    progress_lifetime: float = 7 * 86400.0
    heartbeat_timeout: float = 10.0
    # How long a superseded session may take to end, once no request of its own is in flight.
    handover_timeout: float = 30.0
    crawl_timeout: float = 900.0
    sweep_interval: float = 60.0
    # A worker that has been silent for this long is gone.
    worker_lease: float = 30.0
    recovery_interval: float = 300.0
    recovery_window: float = 6 * 3600.0
    rollout_timeout: float = 900.0
    runner_poll: float = 10.0
    runner_start_timeout: float = 300.0
    capacity_timeout: float = 6 * 3600.0
    # A run hands over to a fresh one at this many history events.
    history_events: int = 6000

"""The waits and counts that an operator may change. Durations are in seconds."""

from dataclasses import dataclass, fields
from typing import TypeVar

# With 0 for one of these, nothing would get done, or a loop would never pause.
NEVER_ZERO = (
    *("request_timeout", "request_attempts", "heartbeat_timeout", "history_events"),
    *("commit_files", "sweep_interval", "recovery_interval", "worker_lease", "runner_poll"),
)


@dataclass(frozen=True)
class WorkflowTiming:
    heartbeat_timeout: float = 10.0
    # A run continues as new at this many history events.
    history_events: int = 6000


@dataclass(frozen=True)
class SessionTiming(WorkflowTiming):
    """What a session's workflow decides by. Its steps read the rest from their worker."""

    request_attempts: int = 8
    repair_attempts: int = 2
    commit_files: int = 25
    commit_interval: float = 900.0


@dataclass(frozen=True)
class RequestTiming:
    request_timeout: float = 300.0
    backoff_start: float = 1.0
    backoff_limit: float = 30.0
    hint_limit: float = 300.0
    # Traffic that goes unthrottled for this long starts to narrow the gap between requests.
    calm_period: float = 60.0


@dataclass(frozen=True)
class ContinuationTiming:
    continuations: int = 6
    continuation_start: float = 60.0
    continuation_limit: float = 300.0
    progress_lifetime: float = 7 * 86400.0
    # How long a superseded session may take to end, once no request of its own is in flight.
    handover_timeout: float = 30.0


@dataclass(frozen=True)
class StepTiming:
    # For a step's own work, on top of the request, command or crawl that it waits for.
    step_timeout: float = 600.0
    validation_timeout: float = 300.0
    crawl_timeout: float = 900.0


@dataclass(frozen=True)
class ScheduleTiming:
    sweep_interval: float = 60.0
    recovery_interval: float = 300.0


@dataclass(frozen=True)
class ReleaseTiming:
    # A worker that has been silent for this long is gone.
    worker_lease: float = 30.0
    recovery_window: float = 6 * 3600.0
    rollout_timeout: float = 900.0
    runner_poll: float = 10.0
    runner_start_timeout: float = 300.0
    capacity_timeout: float = 6 * 3600.0


_Group = TypeVar("_Group", bound=WorkflowTiming)


@dataclass(frozen=True)
class Timing(
    SessionTiming, RequestTiming, ContinuationTiming, StepTiming, ScheduleTiming, ReleaseTiming
):
    """All groups in one flat object, as `DRAGOMAN_TIMING` gives them."""

    @property
    def longest_step(self) -> float:
        waits = self.request_timeout, self.validation_timeout, self.crawl_timeout
        return self.step_timeout + max(waits)

    def only(self, group: type[_Group]) -> _Group:
        """For a workflow's input, which its history keeps."""
        return group(**{each.name: getattr(self, each.name) for each in fields(group)})

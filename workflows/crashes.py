"""Limits the attempts at an activity that kills its worker, or never ends.

Temporal's retry policy cannot tell those attempts from the many that an outage calls for. So they
come back to the workflow, which counts them.
"""

from dataclasses import dataclass

from temporalio import exceptions

from activities.interfaces import HUNG

MOST_CRASHES = 5
MOST_HANGS = 2

# For a retry policy's `non_retryable_error_types`.
TIMEOUTS = ["TemporalTimeout:Heartbeat", "TemporalTimeout:StartToClose"]


@dataclass
class CrashCount:
    crashes: int = 0
    hangs: int = 0

    def add(self, error: exceptions.ActivityError) -> bool:
        """False for an error of any other kind."""
        match error.cause:
            case exceptions.TimeoutError(type=exceptions.TimeoutType.HEARTBEAT):
                self.crashes += 1
            case exceptions.TimeoutError():
                self.hangs += 1
            case exceptions.ApplicationError(type=kind) if kind == HUNG:
                self.hangs += 1
            case _:
                return False
        return True

    @property
    def give_up(self) -> str:
        """Why there is to be no further attempt, or "" while there may be one."""
        if self.crashes >= MOST_CRASHES:
            return f"the worker stopped {self.crashes} times while working on this"
        if self.hangs >= MOST_HANGS:
            return f"it ran out of time {self.hangs} times: see `step_timeout` in DRAGOMAN_TIMING"
        return ""

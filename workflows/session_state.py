"""What the parts of a running session share, and how they call activities."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from typing import TypeVar

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError

from activities.converter import Summary
from activities.sessions.data import Agenda, SessionInput
from dragoman.model.failures import PASSING_KINDS, Failure, FailureKind
from dragoman.model.progress import Progress
from dragoman.model.reports import Status

_Owner = TypeVar("_Owner")
_Input = TypeVar("_Input")
_Result = TypeVar("_Result")

# Activities retry crashes and outages of our own servers and of git, for about a quarter hour.
_RETRIES = RetryPolicy(maximum_interval=timedelta(seconds=5), maximum_attempts=180)
# Heartbeats notice a dead worker, and slow calls have limits of their own.
_LONGEST_ACTIVITY = timedelta(hours=3)


class StepError(Exception):
    """An activity failed for good."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


class SessionState:
    def __init__(self, start: SessionInput) -> None:
        self.session = start.session
        self.timing = start.session.timing
        self.agenda = start.agenda or Agenda()
        self.progress = start.progress or Progress()
        self._queue = start.activity_queue
        # Set where the session was cancelled or superseded.
        self.dismissal: Status | None = None
        # What stopped the session as a whole.
        self.error: Failure | None = None
        self.waiting_until: float | None = None
        # A run that handed over before it had done anything would be followed by another such.
        self.has_advanced = False

    @property
    def is_hindered(self) -> bool:
        """Whether throttling or an outage has outlasted a request's attempts."""
        return self.error is not None and self.error.kind in PASSING_KINDS

    @property
    def is_stopping(self) -> bool:
        return self.dismissal is not None or self.error is not None

    @property
    def must_hand_over(self) -> bool:
        info = workflow.info()
        is_long = info.get_current_history_length() >= self.timing.history_events
        return self.has_advanced and (is_long or info.is_continue_as_new_suggested())

    def stop(self, failure: Failure) -> None:
        """A cause that waiting cannot mend replaces one that it can."""
        if self.error is None or (self.is_hindered and failure.kind not in PASSING_KINDS):
            self.error = failure

    async def wait(self, seconds: float, summary: str) -> None:
        """A durable timer, cut short when the session stops."""
        self.waiting_until = max(self.waiting_until or 0.0, workflow.time() + seconds)
        with suppress(TimeoutError):
            await workflow.wait_condition(
                lambda: self.is_stopping, timeout=seconds, timeout_summary=Summary(summary)
            )

    async def step(
        self,
        method: Callable[[_Owner, _Input], Awaitable[_Result]],
        argument: _Input,
        summary: str,
        retries: RetryPolicy = _RETRIES,
    ) -> _Result:
        try:
            return await workflow.execute_activity_method(
                method,
                argument,
                task_queue=self._queue,
                start_to_close_timeout=_LONGEST_ACTIVITY,
                heartbeat_timeout=timedelta(seconds=self.timing.heartbeat_timeout),
                retry_policy=retries,
                # The server allows a summary 400 bytes, and a path's end says the most.
                summary=Summary(summary[-90:]),
            )
        except ActivityError as error:
            raise StepError(_failure_of(error)) from error


def _failure_of(error: ActivityError) -> Failure:
    cause = error.cause
    if isinstance(cause, ApplicationError) and cause.type in tuple(FailureKind):
        return Failure(FailureKind(cause.type), cause.message)
    return Failure(FailureKind.INTERRUPTED, f"{error.activity_type} did not finish: {cause}")

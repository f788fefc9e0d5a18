"""What the parts of a running session share, and how they call activities."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from datetime import timedelta
from typing import TypeVar

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError

from activities.converter import Summary
from activities.interfaces import SessionActivities, SessionInput
from dragoman.model.failures import TRANSIENT_KINDS, Failure, FailureKind
from dragoman.model.progress import Progress
from dragoman.model.reports import Status
from dragoman.model.steps import Worklist
from workflows.crashes import TIMEOUTS, CrashCount

_Input = TypeVar("_Input")
_Result = TypeVar("_Result")

# Outages of our own servers and of git are waited out for about a quarter of an hour.
_RETRIES = RetryPolicy(
    maximum_interval=timedelta(seconds=5), maximum_attempts=180, non_retryable_error_types=TIMEOUTS
)
# Only a last resort: heartbeats notice a dead worker, and a live one ends a step that hangs.
_LONGEST_ACTIVITY = timedelta(hours=3)


class StepError(Exception):
    """An activity failed for good."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


class SessionState:
    def __init__(self, start: SessionInput) -> None:
        self.session = start.session
        self.timing = start.timing
        self.worklist = start.worklist or Worklist()
        self.progress = start.progress or Progress()
        self._queue = start.activity_queue
        # Set where the session was cancelled or superseded.
        self.stopped_as: Status | None = None
        # What stopped the session as a whole.
        self.error: Failure | None = None
        self.waiting_until: float | None = None
        # A run continues as new only after some work, or a session could do nothing but that.
        self.has_advanced = False
        self._crashed_steps = asyncio.Lock()

    @property
    def is_provider_unavailable(self) -> bool:
        """Whether throttling or an outage has outlasted a request's attempts."""
        return self.error is not None and self.error.kind in TRANSIENT_KINDS

    @property
    def is_stopping(self) -> bool:
        return self.stopped_as is not None or self.error is not None

    @property
    def must_continue_as_new(self) -> bool:
        info = workflow.info()
        is_long = info.get_current_history_length() >= self.timing.history_events
        return self.has_advanced and (is_long or info.is_continue_as_new_suggested())

    def stop(self, failure: Failure) -> None:
        """The first cause stands, unless it is transient and this one is not."""
        if self.error is None or (
            self.is_provider_unavailable and failure.kind not in TRANSIENT_KINDS
        ):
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
        method: Callable[[SessionActivities, _Input], Awaitable[_Result]],
        argument: _Input,
        summary: str,
        *,
        retry: bool = True,
    ) -> _Result:
        count = CrashCount()
        while True:
            try:
                # One at a time, or a step that kills its worker would use up the others' attempts.
                async with self._crashed_steps if count.crashes > 1 else nullcontext():
                    return await self._execute(method, argument, summary, retry)
            except ActivityError as error:
                if not (count.add(error) and retry):
                    raise StepError(_failure_of(error)) from error
                if count.give_up:
                    message = f"{error.activity_type} did not finish: {count.give_up}"
                    raise StepError(Failure(FailureKind.INTERRUPTED, message)) from error

    async def _execute(
        self,
        method: Callable[[SessionActivities, _Input], Awaitable[_Result]],
        argument: _Input,
        summary: str,
        retry: bool,
    ) -> _Result:
        return await workflow.execute_activity_method(
            method,
            argument,
            task_queue=self._queue,
            start_to_close_timeout=_LONGEST_ACTIVITY,
            heartbeat_timeout=timedelta(seconds=self.timing.heartbeat_timeout),
            retry_policy=_RETRIES if retry else RetryPolicy(maximum_attempts=1),
            # The server allows a summary 400 bytes, and a path's end says the most.
            summary=Summary(summary[-90:]),
        )


def _failure_of(error: ActivityError) -> Failure:
    cause = error.cause
    if isinstance(cause, ApplicationError) and cause.type in tuple(FailureKind):
        return Failure(FailureKind(cause.type), cause.message)
    return Failure(FailureKind.INTERRUPTED, f"{error.activity_type} did not finish: {cause}")

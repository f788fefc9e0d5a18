"""Shows a running session on stderr: a live bar in a terminal, and plain lines elsewhere."""

import logging
import math
import time
from datetime import UTC, datetime
from types import TracebackType
from typing import TYPE_CHECKING, Self

from cli.output import LINE_INTERVAL, inert, stderr
from cli.summary import describe_usage
from dragoman.service.store.session_items import ItemCounts
from dragoman.service.store.sessions import Session

if TYPE_CHECKING:
    from cli.live_bar import LiveBar


class _Retries(logging.Handler):
    """Names each cause for which a step is tried again. Final failures are in the report."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        is_final = getattr(error, "non_retryable", False)
        if error and not is_final and str(error) not in self._said:
            self._said.add(str(error))
            stderr.print(inert(f"Trying again after: {error}"))


class SessionDisplay:
    def __init__(self) -> None:
        self._bar: LiveBar | None = None
        self._retries = _Retries()
        self._last_line = time.monotonic()
        self._announced_wait: str | None = None

    def __enter__(self) -> Self:
        logging.getLogger("temporalio").addHandler(self._retries)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        logging.getLogger("temporalio").removeHandler(self._retries)
        if self._bar:
            self._bar.stop()

    def show(self, session: Session, tally: ItemCounts) -> None:
        failed = f", {tally.failed} failed" if tally.failed else ""
        state = f"{tally.finished}/{tally.total} files{failed} · {describe_usage(session.usage)}"
        wait = _describe_wait(session)
        if stderr.is_terminal:
            # Not before now, since the first download of the servers has a display of its own.
            from cli.live_bar import LiveBar

            self._bar = self._bar or LiveBar()
            self._bar.draw(tally, state, wait)
        elif wait and session.waiting_for != self._announced_wait:
            stderr.print(wait)
            self._announced_wait = session.waiting_for
        elif time.monotonic() - self._last_line >= LINE_INTERVAL:
            stderr.print(f"{state}. {wait}" if wait else state)
            self._last_line = time.monotonic()

    def show_stopping(self, seconds: float) -> None:
        stderr.print(
            f"Stopping. Replies in flight are paid for, so they get up to {seconds:.0f} s. "
            "Press Ctrl-C again to leave at once."
        )


def _describe_wait(session: Session) -> str | None:
    if session.waiting_for is None or session.waiting_until is None:
        return None
    seconds = math.ceil((session.waiting_until - datetime.now(UTC)).total_seconds())
    return inert(f"Waiting {seconds} s: {session.waiting_for}") if seconds > 0 else None

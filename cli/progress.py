"""Shows a running session on stderr: a live bar in a terminal, and plain lines elsewhere."""

import logging
import math
import time
from datetime import UTC, datetime
from types import TracebackType
from typing import Self

from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from cli.output import LINE_INTERVAL, inert, stderr
from cli.summary import describe_usage
from dragoman.service.store.session_items import ItemCounts
from dragoman.service.store.sessions import Session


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
        self._live = Live(console=stderr.console, transient=True, auto_refresh=False)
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
        self._live.stop()

    def show(self, session: Session, tally: ItemCounts) -> None:
        failed = f", {tally.failed} failed" if tally.failed else ""
        state = f"{tally.finished}/{tally.total} files{failed} · {describe_usage(session.usage)}"
        wait = _describe_wait(session)
        if stderr.console.is_terminal:
            self._draw(tally, state, wait)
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

    def _draw(self, tally: ItemCounts, state: str, wait: str | None) -> None:
        row = Table.grid(padding=(0, 1))
        bar = ProgressBar(total=tally.total or None, completed=tally.completed, width=24)
        row.add_row(Text("Translating"), bar, Text(state))
        # Not before now, since the first download of the servers has a display of its own.
        self._live.start()
        self._live.update(Group(row, Text(wait, "yellow")) if wait else row, refresh=True)


def _describe_wait(session: Session) -> str | None:
    if session.waiting_for is None or session.waiting_until is None:
        return None
    seconds = math.ceil((session.waiting_until - datetime.now(UTC)).total_seconds())
    return inert(f"Waiting {seconds} s: {session.waiting_for}") if seconds > 0 else None

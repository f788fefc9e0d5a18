"""What commands print. Results go to stdout, progress and remarks to stderr."""

import json
import os
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dragoman.model.failures import Finding
from dragoman.model.reports import ItemReport, ItemStatus

if TYPE_CHECKING:
    from rich.console import Console


class Stream:
    """Loads Rich only once something has a style, which a run with nothing to do has not."""

    def __init__(self, *, is_stderr: bool) -> None:
        self._is_stderr = is_stderr

    @cached_property
    def console(self) -> "Console":
        from rich.console import Console

        # File names and model output are shown as text, never as Rich markup.
        return Console(
            markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=self._is_stderr
        )

    def print(self, text: str = "", style: str | None = None) -> None:
        # Rich has to see each line while it shows a progress bar.
        if style or "console" in vars(self):
            self.console.print(text, style=style)
        else:
            print(text, file=sys.stderr if self._is_stderr else sys.stdout, flush=True)

    def print_labelled(self, label: str, style: str, text: str) -> None:
        if self._is_plain:
            self.print(label + inert(text))
            return
        from rich.text import Text

        self.console.print(Text.assemble((label, style), inert(text)))

    @property
    def is_terminal(self) -> bool:
        return not self._is_plain and self.console.is_terminal

    @property
    def _is_plain(self) -> bool:
        """Whether Rich would show no style."""
        is_forced = "FORCE_COLOR" in os.environ or "TTY_COMPATIBLE" in os.environ
        return not (is_forced or (sys.stderr if self._is_stderr else sys.stdout).isatty())


stdout, stderr = Stream(is_stderr=False), Stream(is_stderr=True)

# Seconds between lines of progress in a log.
LINE_INTERVAL = 10.0

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_STYLES = {
    ItemStatus.TRANSLATED: "green",
    ItemStatus.STALE: "yellow",
    ItemStatus.FAILED: "bold red",
    ItemStatus.SKIPPED: "yellow",
    ItemStatus.REMOVED: "cyan",
}


def inert(text: str) -> str:
    """Foreign text without the control characters that a terminal would obey."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def print_json(result: Mapping[str, object]) -> None:
    """Dataclasses within the result become objects."""
    sys.stdout.write(json.dumps(result, indent=2, default=_as_object) + "\n")


def _as_object(value: Any) -> dict[str, object]:
    """`asdict` would copy every field."""
    return {field.name: getattr(value, field.name) for field in fields(value)}


def print_items(items: Iterable[ItemReport]) -> None:
    """A line for each item that is not current, and below any item what there is to say of it."""
    for item in items:
        if item.status is not ItemStatus.CURRENT:
            status = f"{item.status:>10}", _STYLES[item.status]
            target = item.locale if item.target == item.source else item.target
            stdout.print_labelled(*status, f"  {item.source} → {target}")
        if item.error:
            _print_indented(item.error.message)
        for change in item.replacements:
            _print_indented(f"{item.source}:{change.line}: its source changed under human text")
            _print_indented(f"  was: {change.human}\n  now: {change.replacement}")
        print_findings(item.findings, stdout)


def print_findings(findings: Iterable[Finding], stream: Stream = stderr) -> None:
    for finding in findings:
        label = ("error", "bold red") if finding.is_error else ("warning", "yellow")
        place = finding.place
        message = f"{place}: {finding.message}" if place else finding.message
        stream.print_labelled(*label, f": {message}")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def _print_indented(text: str) -> None:
    for line in inert(text).split("\n"):
        stdout.print(" " * 12 + line)

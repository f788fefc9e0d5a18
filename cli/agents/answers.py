"""What tools answer with. An agent pays for every word, and its client cuts long answers off."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, TypeAlias, TypeVar

from dragoman.model.failures import Finding
from dragoman.providers.http import compact_json

T = TypeVar("T")
Answer: TypeAlias = dict[str, Any]

# In characters, of a list that is given page by page.
PAGE_SIZE = 20_000
_FINDINGS_SHOWN = 20
_MESSAGE_LENGTH = 500


def without_empty(answer: Answer) -> Answer:
    return {name: value for name, value in answer.items() if value not in (None, "", [], {})}


def first_page(entries: Sequence[T], size: int = PAGE_SIZE) -> list[T]:
    """As many as fit, and at least one."""
    page: list[T] = []
    sizes = accumulate(len(compact_json(entry)) for entry in entries)
    for entry, total in zip(entries, sizes, strict=True):
        if page and total > size:
            break
        page.append(entry)
    return page


def described(findings: Sequence[Finding]) -> list[str]:
    """Errors first."""
    lines = [
        f"{'error' if one.is_error else 'warning'} {one.code} {one.place}: {shortened(one.message)}"
        for one in sorted(dict.fromkeys(findings), key=lambda one: not one.is_error)
    ]
    return capped(lines)


def capped(lines: Sequence[str]) -> list[str]:
    more = len(lines) - _FINDINGS_SHOWN
    return [*lines[:_FINDINGS_SHOWN], *([f"and {more:,} more"] if more > 0 else [])]


def shortened(text: str) -> str:
    return text if len(text) <= _MESSAGE_LENGTH else f"{text[:_MESSAGE_LENGTH]}…"

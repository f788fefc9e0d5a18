"""Lists are read a page at a time, each starting where the one before ended."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from asyncpg import Record

T = TypeVar("T")

LARGEST_ID = 2**63 - 1


@dataclass(frozen=True)
class PageRequest:
    # The position of the previous page's last row.
    after: int | None = None
    limit: int = 50

    @property
    def rows(self) -> int:
        """The LIMIT of the query: one row more than the page shows that another page follows."""
        return self.limit + 1


@dataclass(frozen=True)
class ResultPage(Generic[T]):
    items: list[T]
    next: str | None


def page_of(
    rows: Sequence[Record], request: PageRequest, build: Callable[[Record], T], position: str = "id"
) -> ResultPage[T]:
    shown = rows[: request.limit]
    cursor = str(shown[-1][position]) if len(rows) > request.limit else None
    return ResultPage([build(row) for row in shown], cursor)

"""The rows of a page's other versions, found by parsing little more than what differs."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from dragoman.formats.text import BOM
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.state.alignment import HEADING
from dragoman.state.pages.rows import Page, Row, open_page

# After it, a line begins at the margin.
_BLANK_LINE = re.compile(r"\n[ \t\r]*+\n(?=\S)")
# Such a block has no bearing on how those beyond its neighbours are read.
_SELF_CONTAINED = frozenset(
    {"paragraph", HEADING, "code", "indented-code", "cell", "table-rule", "rule"}
)
# Where more of a version than this share has to be parsed, all of it is.
_MOST_PARSED = 0.7

# With its offset.
_Placed = tuple[int, Row]


class _Stretch(NamedTuple):
    """Whole rows from one blank line at the margin to a later one."""

    text: str
    # None where the known page does not have this text.
    rows: Sequence[_Placed] | None


class PastRows:
    """For comparing, never for writing: a block's own index, offsets and line may be another's."""

    def __init__(self, item: Item, path: str, known: bytes) -> None:
        """`known` is the version that is parsed whole. It may be unreadable."""
        self._item, self._path = item, path
        self._known = known
        self._rows: dict[bytes, list[Row]] = {}

    def of(self, data: bytes) -> list[Row]:
        """Raises `FileError` where this version cannot be read."""
        if data not in self._rows:
            rows = None
            with suppress(FileError, UnicodeDecodeError):
                rows = None if data == self._known else self._in_part(data.decode())
            self._rows[data] = self._open(data).rows if rows is None else rows
        return self._rows[data]

    def read_so_far(self) -> Iterator[Row]:
        return chain.from_iterable(self._rows.values())

    def _open(self, data: bytes) -> Page:
        return open_page(self._item, self._path, data)

    @cached_property
    def _page(self) -> Page | None:
        with suppress(FileError):
            return self._open(self._known)
        return None

    @cached_property
    def _stretches(self) -> list[_Stretch]:
        if self._page is None:
            return []
        text, rows = self._page.document.text, _placed(self._page)
        edges = sorted({0, len(text)} | (_edges(text) & {offset for offset, _ in rows}))
        return [_Stretch(text[a:b], _between(rows, a, b)) for a, b in pairwise(edges)]

    def _in_part(self, text: str) -> list[Row] | None:
        """None if too much differs, or if that changes how the rest is read."""
        stretches = list(self._split(text))
        parsed = _to_parse(stretches)
        excerpt = "".join(one.text for index, one in enumerate(stretches) if index in parsed)
        if self._page is None or len(excerpt) > _MOST_PARSED * len(text):
            return None
        page = self._open(excerpt.encode())
        # Front matter that has lost its end runs on to whichever `---` comes next.
        is_left_open = any(row.family == "rule" for row in page.rows[:1])
        if is_left_open or _definitions(page) != _definitions(self._page):
            return None
        found, placed = _placed(page), list[_Placed]()
        in_excerpt = in_text = 0
        for index, stretch in enumerate(stretches):
            rows = stretch.rows or ()
            if index in parsed:
                rows = _between(found, in_excerpt, in_excerpt + len(stretch.text))
                in_excerpt += len(stretch.text)
                if stretch.rows is not None:
                    if _readings(rows) != _readings(stretch.rows):
                        return None
                    rows = stretch.rows
            placed += [(in_text + offset, row) for offset, row in rows]
            in_text += len(stretch.text)
        return list(_numbered(text, placed))

    def _split(self, text: str) -> Iterator[_Stretch]:
        known, edges = self._stretches, _edges(text) | {len(text)}
        by_opening = {_opening(one.text, 0): index for index, one in enumerate(known)}

        def stands_at(offset: int, index: int) -> bool:
            own = known[index].text if index < len(known) else ""
            return bool(own) and offset + len(own) in edges and text.startswith(own, offset)

        done = index = 0
        for offset in sorted(edges | {0}):
            if offset < done:
                continue
            found = index
            if not stands_at(offset, found):
                found = by_opening.get(_opening(text, offset), len(known))
                if not stands_at(offset, found):
                    continue
            if done < offset:
                yield _Stretch(text[done:offset], None)
            yield known[found]
            done, index = offset + len(known[found].text), found + 1
        if done < len(text):
            yield _Stretch(text[done:], None)


def _to_parse(stretches: Sequence[_Stretch]) -> set[int]:
    """What is new and its neighbours, which show whether it ends, and all that sets a context."""
    chosen = {0}
    for index, stretch in enumerate(stretches):
        if stretch.rows is None:
            chosen |= {index - 1, index, index + 1}
        elif any(row.family not in _SELF_CONTAINED for _, row in stretch.rows):
            chosen.add(index)
    return chosen


def _edges(text: str) -> set[int]:
    return {found.end() for found in _BLANK_LINE.finditer(text)}


def _opening(text: str, start: int) -> str:
    found = _BLANK_LINE.search(text, start)
    return text[start : found.end() if found else None]


def _start(text: str) -> int:
    return len(BOM) if text.startswith(BOM) else 0


def _placed(page: Page) -> list[_Placed]:
    placed, end = [], _start(page.document.text)
    for row in page.rows:
        placed.append((end + len(row.separator), row))
        end += len(row.separator) + len(row.text)
    return placed


def _between(rows: Sequence[_Placed], start: int, end: int) -> list[_Placed]:
    """With their offsets from the start."""
    first, stop = (bisect_left(rows, (edge,)) for edge in (start, end))
    return [(offset - start, row) for offset, row in rows[first:stop]]


def _readings(rows: Sequence[_Placed]) -> list[tuple[int, str, str, tuple[str, ...]]]:
    return [(offset, row.kind, row.text, row.markers) for offset, row in rows]


def _definitions(page: Page) -> list[str]:
    """These decide what is a link anywhere in the page."""
    return [row.text for row in page.rows if row.family == "definition"]


def _numbered(text: str, placed: Sequence[_Placed]) -> Iterator[Row]:
    """A row that stands where it stood is the same one, with all that it has worked out."""
    line, counted, end = 1, 0, _start(text)
    for index, (offset, row) in enumerate(placed):
        line += text.count("\n", counted, offset)
        separator = text[end:offset]
        is_same = (row.index, row.line, row.separator) == (index, line, separator)
        yield row if is_same else replace(row, index=index, line=line, separator=separator)
        counted, end = offset, offset + len(row.text)

"""Rows that a translator has written in another form than their source has."""

import re
from collections.abc import Sequence

from dragoman.state.alignment import HEADING
from dragoman.state.pages.rows import Row

_WRAPPED = re.compile(r"<(p|div|center)\b[^<>]*+>(?!.*<\1\b).*</\1>", re.DOTALL)
# Without a space after its marks, or only set in bold.
_ALMOST_HEADING = re.compile(r"#{1,6}+[^\s\d#].*+|\*\*[^*\n]++\*\*", re.DOTALL)


def is_wrapped_paragraph(row: Row) -> bool:
    """One text in a tag, as where it is to be centred or to run from right to left."""
    block = row.cells[0].block
    has_one_text = row.family == "html" and block.unit and len(block.unit.phrases) == 1
    return bool(has_one_text and _WRAPPED.fullmatch(block.content.strip()))


def would_be_headings(sources: Sequence[Row], targets: Sequence[Row]) -> list[Row]:
    """The target's paragraphs that look like headings, if it lacks some and the source has none."""
    lacking = _count_headings(sources) - _count_headings(targets)
    if lacking <= 0 or any(map(_is_almost_heading, sources)):
        return []
    found = list(filter(_is_almost_heading, targets))
    return found if len(found) <= lacking else []


def _count_headings(rows: Sequence[Row]) -> int:
    return sum(row.family == HEADING for row in rows)


def _is_almost_heading(row: Row) -> bool:
    return row.kind == "paragraph" and bool(_ALMOST_HEADING.fullmatch(row.text))

"""Finds the source's columns in a translated table that has further ones."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from math import log

from dragoman.state.alignment import heaviest_chain
from dragoman.state.pages.rows import Row

# With more, a table's first columns are taken for the source's.
_MOST_FURTHER = 5
# In bytes. Short texts vary more in length, so each counts as this much longer.
_LENGTH_ALLOWANCE = 10
# Outweighs any likeness, so that each column gets a partner.
_PAIRED = 100.0
# Of two equal choices, the one that shifts fewer columns wins.
_SHIFTED = 0.001


def columns_in_wider_rows(
    sources: Sequence[Row], targets: Mapping[Row | None, Row]
) -> dict[Row, list[int]]:
    """By source row, the place of each of its cells in a translation that has more of them."""
    found: dict[Row, list[int]] = {}
    for _, table in groupby(sources, lambda row: row.family in ("cell", "table-rule")):
        by_widths = defaultdict(list)
        for source in table:
            if (target := targets.get(source)) and len(source.cells) < len(target.cells):
                by_widths[len(source.cells), len(target.cells)].append((source, target))
        for rows in by_widths.values():
            found |= dict.fromkeys((source for source, _ in rows), _pair_columns(rows))
    return found


def _pair_columns(rows: Sequence[tuple[Row, Row]]) -> list[int]:
    ours, theirs = (len(row.cells) for row in rows[0])
    if theirs - ours > _MOST_FURTHER:
        return list(range(ours))

    def likeness(i: int, j: int) -> float:
        cells = ((one.cells[i].block.content, other.cells[j].block.content) for one, other in rows)
        return sum(_likeness(*pair) for pair in cells) / len(rows)

    chain = heaviest_chain(
        (i, i + shift, _PAIRED + likeness(i, i + shift) - _SHIFTED * shift)
        for i in range(ours)
        for shift in range(theirs - ours + 1)
    )
    return [j for _, j in chain]


def _likeness(source: str, target: str) -> float:
    if source == target:
        return 1.0
    ours, theirs = (len(text.encode()) + _LENGTH_ALLOWANCE for text in (source, target))
    return -min(abs(log(ours / theirs)), 2.0) - (not source or not target)

"""Finds the rows that only complete an earlier one: the end of a box or tag, a table's rule."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from dragoman.state.pages.rows import Row

_FENCE = re.compile(r"([:/]{2,}+)\s*+(\S)?")
_TAG = re.compile(r"""<(/?)([A-Za-z][\w.:-]*+)(?:"[^"<]*+"|'[^'<]*+'|=>|[^<>])*+>""")
_TAGGED = ("html", "jsx")


def openers(rows: Sequence[Row]) -> dict[Row, Row]:
    """For each such row, the one that it completes."""
    found = {}
    unclosed: defaultdict[str, list[Row]] = defaultdict(list)
    for index, row in enumerate(rows):
        if row.family == "table-rule" and index:
            found[row] = rows[index - 1]
        closed, opened = [], set()
        for name, closes in _brackets(row):
            if not closes:
                unclosed[name].append(row)
                opened.add(name)
            elif unclosed[name]:
                closed.append(unclosed[name].pop())
        earlier = [opener for opener in closed if opener is not row]
        if earlier and not any(unclosed[name][-1:] == [row] for name in opened):
            found[row] = earlier[0]
    return found


def first_tag(row: Row) -> str:
    return next((name for name, _ in _brackets(row)), "") if row.family in _TAGGED else ""


def _brackets(row: Row) -> Iterator[tuple[str, bool]]:
    """What the row opens and closes, by name."""
    content = row.cells[0].block.content
    if row.family == "container" and (fence := _FENCE.match(content)):
        yield fence[1], fence[2] is None
    elif row.family in _TAGGED:
        for tag in _TAG.finditer(content):
            if not tag[0].endswith("/>"):
                yield tag[2], bool(tag[1])

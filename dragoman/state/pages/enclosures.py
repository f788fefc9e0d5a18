"""How the rows of a page nest: under headings, and between the two ends of a box or a tag."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from dragoman.formats.template_tags import template_tags
from dragoman.state.alignment import HEADING
from dragoman.state.pages.rows import Row

_FENCE = re.compile(r"([:/]{2,}+)\s*+(\S)?")
TAG = re.compile(r"""<(/?)([A-Za-z][\w.:-]*+)(?:"[^"<]*+"|'[^'<]*+'|=>|[^<>])*+>""")
_TAGGED = ("html", "jsx")
_BRACKETING = ("container", "template", *_TAGGED)
_NEEDS_NO_END = ("br", "col", "hr", "img", "input", "li", "link", "meta", "p", "source", "wbr")


def openers(rows: Sequence[Row]) -> dict[Row, Row]:
    """For a row that only completes another, as a closing tag or a table's rule does, that one."""
    found = {}
    unclosed: defaultdict[str, list[Row]] = defaultdict(list)
    for index, row in enumerate(rows):
        if row.family == "table-rule" and index:
            found[row] = rows[index - 1]
        if row.family not in _BRACKETING:
            continue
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


def box_ends(rows: Sequence[Row]) -> dict[Row, Row]:
    """By the row that starts each box, the one that only ends it, as `:::` or `</div>` does."""
    ends = openers([row for row in rows if row.family in _BRACKETING])
    return {start: end for end, start in ends.items() if end.cells[0].block.unit is None}


def loose_ends(rows: Sequence[Row]) -> int:
    """How many starts and ends of boxes lack their other end."""
    depths: Counter[str] = Counter()
    stray = 0
    # Most shortcodes have no end.
    for row in (row for row in rows if row.family in ("container", *_TAGGED)):
        for name, closes in _brackets(row):
            if name.lower() not in _NEEDS_NO_END:
                stray += closes and not depths[name]
                depths[name] = max(0, depths[name] - 1) if closes else depths[name] + 1
    return stray + depths.total()


def parents(rows: Sequence[Row], opener_of: Mapping[Row, Row]) -> dict[Row, Row | None]:
    """For each row, what opens the innermost box around it, or else the heading above it."""
    closed = set(opener_of.values())
    found: dict[Row, Row | None] = {}
    path: list[Row] = []
    for row in rows:
        while row.family == HEADING and path and _ends_at(path[-1], row):
            path.pop()
        found[row] = opener_of.get(row) or (path[-1] if path else None)
        if row in opener_of and opener_of[row] in path:
            del path[path.index(opener_of[row]) :]
        elif row.family == HEADING or row in closed:
            path.append(row)
    return found


def _ends_at(row: Row, heading: Row) -> bool:
    return row.family == HEADING and row.kind[-1] >= heading.kind[-1]


def first_tag(row: Row) -> str:
    return next((name for name, _ in _brackets(row)), "") if row.family in _TAGGED else ""


def ends_box(row: Row) -> bool:
    return row.family == "container" and any(closes for _, closes in _brackets(row))


def _brackets(row: Row) -> Iterator[tuple[str, bool]]:
    """What the row opens and closes, by name."""
    content = row.cells[0].block.content
    if row.family == "container" and (fence := _FENCE.match(content)):
        yield fence[1], fence[2] is None
    elif row.family in _TAGGED:
        yield from tags_in(content)
    elif row.family in _BRACKETING:
        yield from template_tags(content)


def tags_in(text: str) -> Iterator[tuple[str, bool]]:
    """The name of each tag that does not close itself, and whether it is a closing one."""
    return ((tag[2], bool(tag[1])) for tag in TAG.finditer(text) if not tag[0].endswith("/>"))

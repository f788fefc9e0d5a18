"""Retype's callouts, tabs, panels, columns and steps, and components such as `[!badge New]`.

A box counts only if its closing line follows, since each marker means something else elsewhere.
"""

import re
from collections.abc import Iterator

from dragoman.formats.markdown.cursor import Cursor, InlineRule
from dragoman.formats.markdown.dialects.wording import late_region
from dragoman.formats.markdown.pieces import (
    ONE_LINE,
    PARAGRAPH,
    Escaping,
    Piece,
    PieceKind,
    PieceRole,
    Placement,
    Region,
    quoted,
)
from dragoman.formats.markdown.scan import BlockRule, Scan, all_prose, group_regions

BOX_TITLE = "box/h6"
_LINE = r"(?m)^[ \t]*+"
_BARE = r"(?P<bare>[ \t]*+$)"
# By first character: a line that opens a box or its next part, and the next line that decides.
_BOXES = {
    "!": (r"!![!+-][a-z]*+(?:[ \t]++(?P<prose>.+))?", rf"{_LINE}!!!{_BARE}?"),
    # MyST has the settings of a cell after the same marker.
    "+": (r"\+\+\+[ \t]++(?!\{)(?P<prose>.+)", rf"{_LINE}\+\+\+{_BARE}"),
    # A quoted title makes a tab in MkDocs.
    "=": (r'==[=-][ \t]++(?!".*"$|.*==$)(?P<prose>.+)', rf"{_LINE}==[=-]{_BARE}"),
    "|": (r"\|\|\|[ \t]++(?P<prose>(?:[^|\\]|\\.)++)", rf"{_LINE}\|\|\|{_BARE}"),
    ">": (r">>>[ \t]++(?:\d++\.[ \t]++)?(?P<prose>.+)", rf"{_LINE}>>>{_BARE}"),
}
_OPENERS = {mark: re.compile(opener) for mark, (opener, _) in _BOXES.items()}
_CLOSERS = frozenset({"!!!", "+++", "===", "==-", "|||", ">>>"})

_NAMES = r"backlinks|badge|button|card|embed|file|ref"
_ARGUMENTS = r'(?:[^\[\]"\n]|"[^\[\]"\n]*+")++'
COMPONENT = rf"\[!(?:{_NAMES}) {_ARGUMENTS}\]"
_WHOLE = re.compile(COMPONENT)
# The text of a link, whose destination is then adjusted like any other.
_LINKED = re.compile(rf"(?<=\[)!(?:{_NAMES})(?: {_ARGUMENTS})?(?=\]|\Z)")
_ATTRIBUTE = re.compile(r'(?<![\w-])(?:([\w-]++)=)?"([^"]*+)"')
_PROSE_ATTRIBUTES = (None, "footer", "kicker", "text", "title")
_LABEL = re.compile(r"\[?!(?:badge|button|file|ref) ++([^|\]]++)")
_IN_LABEL = Placement(Escaping.ENTITY, reserved=quoted('[]|="').reserved)
_IN_QUOTES = Placement(Escaping.ENTITY, reserved=quoted('[]"').reserved)


def closes_box(scan: Scan, line: int) -> bool:
    """Such a line would otherwise underline a heading."""
    text = scan.line_text(line)
    return text in _CLOSERS and text[0] in scan.open_marks


def _marker(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    text = scan.line_text(line)
    if closes_box(scan, line):
        if not only_ask:
            scan.open_marks.remove(text[0])
            scan.add_lines("container", line, line + 1)
        return True
    opener = _OPENERS[text[0]].fullmatch(text)
    if not opener or _has_other_body(scan, line, limit):
        return False
    closer = scan.ahead.find(_BOXES[text[0]][1], scan.eMarks[line])
    if not closer or closer["bare"] is None:
        return False
    if not only_ask:
        scan.open_marks.add(text[0])
        _add_title(scan, line, opener)
    return True


def _add_title(scan: Scan, line: int, opener: re.Match[str]) -> None:
    """That of a tab, a step or a box that folds is a heading, since links name its slug."""
    if opener["prose"] and not opener.string.startswith(("!!!", "|||")):
        start = scan.first(line)
        span = start + opener.start("prose"), start + opener.end("prose")
        # As at the start of a line, "1. " must be escaped, or it would be the step's number.
        scan.add_span(BOX_TITLE, line, span, all_prose(PARAGRAPH))
    else:
        title = group_regions(opener, ONE_LINE, "title")
        scan.add_lines("container", line, line + 1, lambda _: title)


def _has_other_body(scan: Scan, line: int, limit: int) -> bool:
    """MkDocs indents that of its boxes, and a quotation goes on with its marker."""
    mark, following = scan.text[scan.first(line)], line + 1
    if mark == ">":
        return following < limit and scan.line_text(following).startswith(">")
    following = scan.skipEmptyLines(following)
    return mark == "!" and following < limit and scan.sCount[following] >= scan.sCount[line] + 4


def _component(cursor: Cursor) -> Piece | None:
    found = cursor.match(_WHOLE) or cursor.match(_LINKED)
    if not found:
        return None
    name = found[0].lstrip("[").partition(" ")[0]
    regions = tuple(_prose(cursor.text, *found.span()))
    return Piece(
        PieceRole.ATOM, PieceKind.MARKER, *found.span(), landmark=f"[{name} …", regions=regions
    )


def _prose(text: str, start: int, end: int) -> Iterator[Region]:
    attributes = list(_ATTRIBUTE.finditer(text, start, end))
    for each in attributes:
        if each[1] in _PROSE_ATTRIBUTES:
            yield late_region(text, each.span(2), _IN_QUOTES, "label")
    if not attributes and (label := _LABEL.match(text, start, end)):
        yield late_region(text, label.span(1), _IN_LABEL, "label")


BLOCKS = (BlockRule("".join(_BOXES), _marker),)
INLINES = (InlineRule("[!", _component),)

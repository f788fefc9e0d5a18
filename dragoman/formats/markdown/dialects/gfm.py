"""GitHub's additions: tables, task lists, alerts, footnotes and emoji."""

import re
from collections.abc import Iterator

from dragoman.formats.markdown.cursor import pattern_rule
from dragoman.formats.markdown.dialects.retype import COMPONENT
from dragoman.formats.markdown.pieces import ONE_LINE, PARAGRAPH, PieceKind, PieceRole
from dragoman.formats.markdown.scan import BlockRule, Scan, Span, all_prose, line_rule

_PIPE = re.compile(rf"{COMPONENT}|(?<!\\)\|")
# Dashes alone would underline a heading, and a dash and a space would begin a list.
_DELIMITER_ROW = re.compile(r"(?!-++$|-\s)\|?+(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++")
# Liquid leaves no line where it chooses or repeats rows.
_CONDITION = re.compile(r"\{%-?\s*+(?:els|(?:end)?(?:if|unless|for))")
# Zola and mdBook let a label have spaces.
_LABEL = r"\[\^[^\s\[\]]++(?:\]|(?: [^\s\[\]]++)++\](?![(\[]))"
_FOOTNOTE = re.compile(rf"{_LABEL}:[ \t]*+")


def table(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    if line + 1 >= limit or not _DELIMITER_ROW.fullmatch(scan.line_text(line + 1)):
        return False
    if not scan.is_inside(line + 1) or scan.is_code_block(line + 1):
        return False
    if len(list(_cells(scan, line))) != len(list(_cells(scan, line + 1))):
        return False
    if not only_ask:
        _row(scan, line)
        scan.add_lines("table-rule", line + 1, line + 2)
        while scan.line < limit and _is_row(scan, scan.line, limit):
            _row(scan, scan.line)
    return True


def _is_row(scan: Scan, line: int, limit: int) -> bool:
    if scan.isEmpty(line) or not scan.is_inside(line) or scan.is_code_block(line):
        return False
    if _CONDITION.match(scan.line_text(line)):
        return True
    interrupters = scan.md.block.ruler.getRules("blockquote")
    return not any(rule(scan, line, limit, True) for rule in interrupters)


def _row(scan: Scan, line: int) -> None:
    scan.line = line + 1
    for start, end in _cells(scan, line):
        placement = PARAGRAPH if start == scan.first(line) else ONE_LINE
        scan.add_span("cell", line, (start, end), all_prose(placement))


def _cells(scan: Scan, line: int) -> Iterator[Span]:
    first = start = scan.first(line)
    last = first + len(scan.line_text(line))
    pipes = (each.start() for each in _PIPE.finditer(scan.src, first, last) if each[0] == "|")
    for end in [*pipes, last]:
        if end > first and start < last:
            cell = scan.text[start:end]
            content = cell.strip(" \t")
            padding = cell.index(content) if content else min(len(cell), 1)
            yield start + padding, start + padding + len(content)
        start = end + 1


def _footnote(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    marker = _FOOTNOTE.match(scan.text, scan.first(line), scan.eMarks[line])
    if marker and not only_ask:
        scan.nest_after_marker("footnote", line, len(marker[0]), scan.body_indent(line))
    return marker is not None


BLOCKS = (
    line_rule(
        "alert",
        "[",
        rf"(?!{COMPONENT})\[!\w[^\[\]]*+\][+-]?(?:[ \t]++(?P<prose>.+))?",
        interrupts=False,
    ),
    BlockRule("[", _footnote),
)

INLINES = (
    pattern_rule("[", r"\A\[[ xX]\](?=\s)", PieceKind.MARKER, PieceRole.DIVIDER),
    pattern_rule("[", _LABEL),
    pattern_rule(":", r"(?<![a-zA-Z0-9]):(?:\d*+[a-z][a-z0-9_+-]*+|[+-]1|100):", PieceKind.MARKER),
)

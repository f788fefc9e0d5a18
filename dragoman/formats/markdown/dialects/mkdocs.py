"""MkDocs Material and the Python-Markdown extensions that it bundles."""

import re

from dragoman.formats.markdown.cursor import Cursor, InlineRule, pattern_rule
from dragoman.formats.markdown.pieces import (
    ONE_LINE,
    Escaping,
    Piece,
    PieceKind,
    PieceRole,
    Placement,
)
from dragoman.formats.markdown.scan import (
    SETTING,
    BlockRule,
    Scan,
    enclosed_rule,
    group_regions,
    line_rule,
)

_QUOTED_TITLE = Placement(reserved={'"': "&quot;"})
_ADMONITION = re.compile(
    r"""(?:!!!|\?\?\?\+?)(?=.)(?:[ \t]*+[\w-]++)*+(?:[ \t]*+(["'])(?P<prose>.*)\1)?"""
)
_TAB = re.compile(r'===[!+]{0,2}+[ \t]++"(?P<prose>.*)"')
_BLOCK = re.compile(
    r"/{3,}+(?:[ \t]*+(?:(?:html|[\w-]*caption)\b.*|[\w-]++(?:[ \t]*+\|[ \t]*+(?P<prose>.*))?))?"
)
_API_REFERENCE = re.compile(r":::[ \t]++\w++(?P<path>\.[\w.]++)?")
_MARK = re.compile(r"(?<![^\W_])(?<![=^])(?:==|\^\^)(?=[^\s=^])")
_DEFINITION = re.compile(r":[ \t]++(?=\S)")


def _indented_box(container: str, starts: str, header: re.Pattern[str]) -> BlockRule:
    def read(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
        match = header.fullmatch(scan.line_text(line))
        if match and not only_ask:
            title = group_regions(match, _QUOTED_TITLE, "title")
            scan.add_lines(container, line, line + 1, lambda _: title)
            scan.nest(container, line + 1, limit, scan.body_indent(line))
        return match is not None

    return BlockRule(starts, read)


def _slash_block(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    """A fence such as `/// note | Title`, with the options indented under it."""
    match = _BLOCK.fullmatch(scan.line_text(line))
    if match and not only_ask:
        stop = scan.stop_of_indented(line, limit) if _has_options(scan, line, limit) else line + 1
        scan.add_lines("container", line, stop, lambda _: group_regions(match, ONE_LINE, "title"))
    return match is not None


def _api_reference(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    """The `::: package.module` of mkdocstrings, with the options indented under it."""
    match = _API_REFERENCE.fullmatch(scan.line_text(line))
    if not match or not (match["path"] or _has_options(scan, line, limit)):
        return False
    if not only_ask:
        scan.add_lines("include", line, scan.stop_of_indented(line, limit))
    return True


def _has_options(scan: Scan, line: int, limit: int) -> bool:
    is_indented = line + 1 < limit and scan.sCount[line + 1] > scan.sCount[line]
    return is_indented and SETTING.match(scan.line_text(line + 1)) is not None


def _definition(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    """The description in a definition list. Its term is the paragraph before it."""
    marker = _DEFINITION.match(scan.text, scan.first(line), scan.eMarks[line])
    if marker and not only_ask:
        indent = scan.sCount[line] + min(len(marker[0].expandtabs(4)), 4)
        scan.nest_after_marker("description", line, len(marker[0]), indent)
    return marker is not None


def _mark(cursor: Cursor) -> Piece | None:
    """Either half of `==highlighted==` or `^^underlined^^`."""
    start, end = cursor.pos, cursor.pos + 2
    mark = cursor.text[start:end]
    if start in cursor.closers:
        return Piece(PieceRole.CLOSE, PieceKind.EMPHASIS, start, end, mark)
    if not cursor.match(_MARK):
        return None
    other = cursor.ahead.find(re.escape(mark), end)
    if not other or other.end() > cursor.posMax:
        return None
    if (
        cursor.text[other.start() - 1].isspace()
        or cursor.text[other.end() : other.end() + 1].isalnum()
    ):
        return None
    cursor.closers.add(other.start())
    return Piece(PieceRole.OPEN, PieceKind.EMPHASIS, start, end, mark)


BLOCKS = (
    _indented_box("admonition", "!?", _ADMONITION),
    _indented_box("tab", "=", _TAB),
    BlockRule("/", _slash_block),
    BlockRule(":", _api_reference),
    BlockRule(":", _definition),
    line_rule(
        "abbreviation", "*", r"\*\[[^\]]++\]:[ \t]*+(?P<prose>.*)", Placement(Escaping.ENTITY)
    ),
    line_rule("include", "-;", r";?-++8<-++[ \t]++\S.*"),
    enclosed_rule("include", "-", r"-++8<-++[ \t]*+$", r"-8<-++"),
    line_rule("include", "[", r"(?i)\[toc\]|\[\[_?toc_?\]\]", interrupts=False),
)

INLINES = (
    # A heading may be a reference to an API, too.
    pattern_rule(":", r"\A:::[ \t]++[\w.]++\Z"),
    # Keys, as in ++ctrl+alt+del++.
    pattern_rule("+", r'(?<![a-zA-Z0-9+])\+\+(?:(?:[\w-]++|"[^"\n]++")\+){1,9}\+'),
    # The marker of an annotation.
    pattern_rule("(", r"(?<!\w)\(\d\d?\)", PieceKind.CHARACTERS, trigger=r"\(\d"),
    # Critic Markup.
    pattern_rule("{", r"\{(?P<name>\+\+|--|==|~~)", PieceKind.MARKER, PieceRole.OPEN),
    pattern_rule("+-=~", r"(?P<name>\+\+|--|==|~~)\}", PieceKind.MARKER, PieceRole.CLOSE),
    InlineRule("=^", _mark),
)

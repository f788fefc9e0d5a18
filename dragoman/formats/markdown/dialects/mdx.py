"""MDX: imports, components and expressions. Docusaurus also reads `.md` files this way."""

import re
from collections.abc import Iterable

from dragoman.formats.markdown.cursor import Cursor, InlineRule
from dragoman.formats.markdown.dialects.elements import Tag, closing_tag, read_tag
from dragoman.formats.markdown.dialects.html import HTML_TEXT
from dragoman.formats.markdown.page_text import PageText
from dragoman.formats.markdown.pieces import Piece, PieceKind, PieceRole
from dragoman.formats.markdown.scan import BlockRule, Scan, all_prose

_KEYWORD = re.compile(r"(?:import|export)(?![^\s{*])")
# Outside `.mdx` files, a sentence may begin with the same words.
_STATEMENT = re.compile(
    r"""import\s++(?:['"]|(?:\w++,\s*+)?\{|(?:\*\s++as\s++)?\w++\s++from\s++['"])"""
    r"|export\s++(?:(?:const|let)\s++\w++\s*+=|(?:default\s++)?function\s*+\w*+\s*+\(|\{)"
)
_COMPONENT = re.compile(r"[A-Z]\w*?[a-z]")
_SPACE = re.compile(r"[ \t]*+")


def _statements(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    start = scan.first(line)
    opener = _KEYWORD if scan.source.is_mdx else _STATEMENT
    if not scan.is_at_margin(line) or not opener.match(scan.text, start):
        return False
    end = scan.ahead.end_of_statements(start, scan.eMarks[limit - 1])
    stop = scan.stop_after(line, end, limit)
    if stop is None:
        if scan.source.is_mdx:
            raise scan.source.error(
                start, "not valid MDX: a bracket of this statement is left open"
            )
        return False
    scan.mdx_until = len(scan.text)
    scan.add_lines("esm", line, stop)
    return True


def _flow(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    """Lines that hold nothing but tags and expressions."""
    is_mdx = scan.is_mdx(line) or scan.text.startswith("{/*", scan.first(line))
    may_be_jsx = is_mdx or scan.text[scan.first(line)] == "<"
    found = _tags_to_line_end(scan, line, limit) if may_be_jsx else None
    if not found:
        return False
    end, tags = found
    is_jsx = bool(tags) and _is_component(tags[0], scan.unquoted()[scan.first(line) : tags[0].end])
    stop = scan.stop_after(line, end, limit)
    if stop is None or not (is_mdx or is_jsx):
        return False
    if not only_ask:
        for tag in tags:
            if not tag.closes and not tag.is_whole:
                closer = scan.ahead.find(closing_tag(tag.name), tag.end)
                scan.mdx_until = max(scan.mdx_until, closer.start() if closer else -1)
        scan.add_lines("jsx", line, stop, all_prose(HTML_TEXT))
    return True


def _is_component(tag: Tag, text: str) -> bool:
    """Formatters give the `>` of a long tag a line of its own, which is no quotation."""
    ends_apart = not tag.is_whole and text.rpartition("\n")[2].strip() == ">"
    return bool(_COMPONENT.match(tag.name)) or tag.has_expression or ends_apart


def _tags_to_line_end(scan: Scan, line: int, limit: int) -> tuple[int, list[Tag]] | None:
    position: int | None = scan.first(line)
    last = scan.eMarks[limit - 1]
    tags: list[Tag] = []
    while position is not None and (space := _SPACE.match(scan.text, position)):
        position = space.end()
        if position >= last or scan.text[position] == "\n":
            return position, tags
        if scan.text[position] == "{":
            position = scan.ahead.end_of_braces(position, last)
        elif tag := read_tag(scan.unquoted(), position, last, scan.ahead):
            tags.append(tag)
            position = tag.end
        else:
            break
    return None


def _expression(cursor: Cursor) -> Piece | None:
    end = cursor.ahead.end_of_braces(cursor.pos, cursor.posMax)
    if end and cursor.text.startswith("{/*", cursor.pos):
        return Piece(PieceRole.ATOM, PieceKind.ANNOTATION, cursor.pos, end)
    return cursor.verbatim(end) if end else None


def check_syntax(source: PageText, markup: Iterable[tuple[int, Piece]]) -> None:
    """Refuse what MDX cannot compile. Each piece comes with its offset in the page."""
    open_tags: list[tuple[int, str]] = []
    for offset, piece in markup:
        cause = ""
        if piece.kind is PieceKind.TAG and piece.role is PieceRole.OPEN:
            open_tags.append((offset, piece.name))
        elif piece.kind is PieceKind.TAG and piece.role is PieceRole.CLOSE:
            if not open_tags:
                cause = f"</{piece.name}> closes nothing"
            elif (opened := open_tags.pop())[1] != piece.name:
                line = source.line_at(opened[0])
                cause = f"</{piece.name}> comes while <{opened[1]}> of line {line} is open"
        elif piece.kind is PieceKind.CHARACTERS and piece.role is PieceRole.ATOM:
            cause = _stray_opener(source.plain[offset : offset + 2])
        if cause:
            raise source.error(offset, f"not valid MDX: {cause}")
    if open_tags:
        offset, name = open_tags[-1]
        raise source.error(offset, f"not valid MDX: <{name}> is never closed")


def _stray_opener(text: str) -> str:
    if text[0] == "{":
        return "{ is never closed; write \\{ to show a brace"
    if text[0] == "<" and text[1:].isalpha():
        return "a tag is not finished; write &lt; to show the sign"
    return ""


BLOCKS = (BlockRule("ie", _statements, interrupts=False), BlockRule("<{", _flow))
INLINES = (InlineRule("{", _expression),)

"""CommonMark's leaves. Lists, quotations and emphasis are left to markdown-it as they are."""

import re
from collections.abc import Iterable

from markdown_it import rules_block

from dragoman.formats.markdown.cursor import Cursor, InlineRule, pattern_rule
from dragoman.formats.markdown.dialects.retype import closes_box
from dragoman.formats.markdown.dialects.wording import is_wording, late_region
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
from dragoman.formats.markdown.scan import BlockRule, Scan, all_prose, line_rule

_HEADING = re.compile(r"(#{1,6})(?:[ \t]++|$)")
_UNDERLINE = re.compile(r"=+|-+")
_TITLE = re.compile(
    r"""\s(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\((?:[^()\\]|\\.)*+\))\Z""", re.DOTALL
)
# CommonMark wants a blank line before it, but Python-Markdown does not.
LONE_DEFINITION = re.compile(r"""\[[^\[\]^]++\]:[ \t]*+[^\s/#]*+[/#]\S++(?:[ \t]++["'(].*["')])?""")
LINE_MARKER = r"(?:[-+*>|]|#{1,6}|\d{1,2}\.)[ \t]++"
_BACKTICKS = re.compile(r"`+")
# The one in brackets names a tab in VitePress.
_FENCE_TITLE = re.compile(
    r"""[^\n]*?[ \t{](?:title=(?:"(?P<double>[^"\n]*+)"|'(?P<single>[^'\n]*+)')"""
    r"|(?<!\{)\[(?P<tab>[^\[\]\n]*+)\][ \t]*+(?=\n))"
)
# No generator reads escapes there, and some read ranges of lines or HTML.
_IN_FENCE = {"`": "’", "{": "(", "}": ")", "[": "(", "]": ")", "<": "‹", '"': "”"}
_FENCE_PLACEMENTS = {
    name: Placement(Escaping.NONE, is_markdown=False, reserved=_IN_FENCE | more)
    for name, more in (("double", {}), ("single", {"'": "’"}), ("tab", {}))
}


def indented_code(scan: Scan, line: int, limit: int) -> bool:
    if not rules_block.code(scan, line, limit, False):
        return False
    scan.add_lines("indented-code", line, scan.line, indent=scan.blkIndent + 4)
    return True


def _fence(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    found = rules_block.fence(scan, line, limit, only_ask)
    if found and not only_ask:
        scan.add_lines("code", line, _stop_in_box(scan, line, scan.line), _fence_title)
    return found


def _fence_title(code: str) -> Iterable[Region]:
    found = _FENCE_TITLE.match(code)
    if found and (group := found.lastgroup) and is_wording(found[group]):
        yield late_region(code, found.span(group), _FENCE_PLACEMENTS[group], "title of some code")


def _stop_in_box(scan: Scan, line: int, stop: int) -> int:
    """A box's closing colons end a fence in it: any in MDX, and elsewhere one that is left open."""
    is_closed = stop > line + 1 and set(scan.line_text(stop - 1)) == {scan.line_text(line)[0]}
    if not scan.boxes or (is_closed and not scan.source.is_mdx):
        return stop
    closer = re.compile(f":{{{scan.boxes[-1]},}}")
    inside = (each for each in range(line + 1, stop) if scan.sCount[each] <= scan.sCount[line])
    end = next((each for each in inside if closer.fullmatch(scan.line_text(each))), stop)
    # The library has read on to `stop`, which a page of such fences must not make quadratic.
    for _ in range(end, stop):
        scan.look(line)
    return end


def _definition(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    if only_ask:
        return LONE_DEFINITION.fullmatch(scan.line_text(line)) is not None
    if not rules_block.reference(scan, line, limit, only_ask):
        return False
    definition = scan.tokens[-1].meta

    def title(content: str) -> Iterable[Region]:
        # `[//]: # (like this)` is how people write comments.
        is_shown = definition["title"] and definition["url"] not in ("", "#")
        if is_shown and (match := _TITLE.search(content)):
            start = match.start() + 2
            yield Region(
                start, len(content) - 1, content[start:-1], quoted(content[-1]), "link title"
            )

    scan.add_lines("definition", line, scan.line, title)
    return True


def _heading(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    text = scan.line_text(line)
    marker = _HEADING.match(text)
    if marker and not only_ask:
        title = text[marker.end() :]
        unclosed = title.rstrip("#")
        if unclosed[-1:] in ("", " ", "\t"):
            title = unclosed.rstrip(" \t")
        start = scan.first(line) + marker.end()
        scan.add_span(f"h{len(marker[1])}", line, (start, start + len(title)), all_prose(ONE_LINE))
    return marker is not None


def paragraph(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    """A paragraph, or the heading that an underline makes of it."""
    interrupters = scan.md.block.ruler.getRules("paragraph")
    outer, scan.parentType = scan.parentType, "paragraph"
    kind, stop = "paragraph", line + 1
    while stop < scan.lineMax and not scan.isEmpty(stop):
        # A negative count marks a lazy line, which its quotation has already examined.
        if scan.sCount[stop] >= 0 and not scan.is_code_block(stop):
            text = scan.line_text(stop)
            if scan.is_inside(stop) and _UNDERLINE.fullmatch(text) and not closes_box(scan, stop):
                kind = "h1" if text[0] == "=" else "h2"
                break
            if any(rule(scan, stop, scan.lineMax, True) for rule in interrupters):
                break
        stop += 1
    scan.parentType = outer
    scan.add_lines(kind, line, stop, all_prose(PARAGRAPH), closing_lines=kind != "paragraph")
    return True


def _code_span(cursor: Cursor) -> Piece | None:
    opener = cursor.match(_BACKTICKS)
    if not opener:
        return None
    end = cursor.ahead.end_of(f"(?<!`){opener[0]}(?!`)", opener.end(), cursor.posMax)
    return (
        cursor.verbatim(end) if end else Piece(PieceRole.TEXT, PieceKind.CHARACTERS, *opener.span())
    )


THEMATIC_BREAK = line_rule("rule", "-*_", r"([-*_])(?:[ \t]*+\1){2,}+")
BLOCKS = (
    BlockRule("`~", _fence),
    BlockRule(">", rules_block.blockquote),
    THEMATIC_BREAK,
    BlockRule("-+*0123456789", rules_block.list_block),
    BlockRule("[", _definition),
    BlockRule("#", _heading),
)

INLINES = (
    InlineRule("`", _code_span),
    pattern_rule("\\", r"\\\n[ \t]*+", PieceKind.BREAK),
    pattern_rule(" ", r" {2,}+\n[ \t]*+", PieceKind.BREAK, trigger=r"(?<! ) {2,}+\n"),
    # A line that looks like a list item or a table row may be one to another renderer.
    pattern_rule(
        "\n",
        rf"\n[ \t]*+(?:[-=+|:]{{3,}}+(?=\n|\Z)|{LINE_MARKER}|(?=\n))",
        PieceKind.MARKER,
        PieceRole.DIVIDER,
    ),
    # A model never sees `<` before a word, or `{`, so these cannot pass for numbered tags.
    pattern_rule("\\", r"\\[<{]", PieceKind.CHARACTERS),
    pattern_rule("<", r"<(?!\s)[=-]?\d*", PieceKind.CHARACTERS),
    pattern_rule("{", r"\{", PieceKind.CHARACTERS),
    pattern_rule("\\", r"(?P<name>\\)[!-/:-@\[-`{-~]", PieceKind.CHARACTERS, PieceRole.TEXT),
    # Entities for letters and everyday punctuation read as part of their word.
    pattern_rule(
        "&",
        r"(?P<name>&)(?:amp|quot|apos|[lr][sd]quo|#39|szlig|[aeiouAEIOU](?:acute|grave|uml|circ));",
        PieceKind.CHARACTERS,
        PieceRole.TEXT,
    ),
    pattern_rule("&", r"&#?\w{1,32};", PieceKind.CHARACTERS),
)

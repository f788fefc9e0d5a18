"""HTML and components: their text and a few of their attributes are prose."""

import re
from collections.abc import Iterable, Iterator

from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block.html_block import HTML_SEQUENCES

from dragoman.formats.markdown.cursor import Cursor, InlineRule, pattern_rule, span_rule
from dragoman.formats.markdown.dialects.commonmark import LONE_DEFINITION
from dragoman.formats.markdown.dialects.elements import (
    PROSE_ATTRIBUTES,
    VOID_ELEMENTS,
    Tag,
    read_tag,
)
from dragoman.formats.markdown.dialects.wording import (
    is_wording,
    late_region,
    names_text,
    script_regions,
)
from dragoman.formats.markdown.pieces import (
    Escaping,
    Piece,
    PieceKind,
    PieceRole,
    Placement,
    Region,
    quoted,
)
from dragoman.formats.markdown.scan import BlockRule, Scan, all_prose

# Some sites read Markdown inside HTML and some do not. Entities are right in both.
HTML_TEXT = Placement(Escaping.ENTITY)

_BLOCK_NAMES = (*block_names, "audio", "picture", "template", "video")
BLOCK_ELEMENTS = frozenset((*_BLOCK_NAMES, *map(str.upper, _BLOCK_NAMES)))
_RAW_OPENER = re.compile(r"<!--|<(pre|script|style|textarea)\b", re.IGNORECASE)
# MDX reads a fence right under a tag, and Python-Markdown a link's definition.
_OTHER_BLOCK = re.compile(rf"```++[^`]*+$|~~~|:::|{LONE_DEFINITION.pattern}$")
_EMPTY_ANCHOR_END = "</a>"


def _html_block(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    text = scan.src[scan.first(line) : scan.eMarks[line]]
    sequence = next((each for each in HTML_SEQUENCES if each[0].match(text)), None)
    if not sequence:
        return False
    _, closer, interrupts = sequence
    ends_at_blank_line = closer.search("") is not None
    if ends_at_blank_line and scan.is_mdx(line):
        return False
    if only_ask:
        return interrupts
    if ends_at_blank_line:
        find_regions = all_prose(HTML_TEXT) if interrupts else _first_line_apart
        scan.add_lines("html", line, _stop_of_elements(scan, line, limit), find_regions)
    else:
        _add_raw_block(scan, line, limit, closer)
    return True


def _first_line_apart(content: str) -> Iterable[Region]:
    """An inline tag opens a block only while it has its line to itself."""
    first, _, rest = content.partition("\n")
    yield Region(0, len(first), first, HTML_TEXT)
    yield Region(len(content) - len(rest), len(content), rest, HTML_TEXT)


def _stop_of_elements(scan: Scan, line: int, limit: int) -> int:
    """The next blank line or other block, outside comments and scripts."""
    while True:
        stop = line + 1
        for raw in _RAW_OPENER.finditer(scan.text, scan.first(line), scan.eMarks[line]):
            closer = f"(?i)</{raw[1].lower()}>" if raw[1] else "-->"
            end = scan.ahead.end_of(closer, raw.end(), len(scan.text))
            if scan.text[raw.start() - 1] != "`":
                stop = max(stop, scan.stop_after(line, end, limit) or stop)
        if stop == limit or scan.isEmpty(stop) or not scan.is_inside(stop):
            return stop
        if _OTHER_BLOCK.match(scan.line_text(stop)) and not scan.is_code_block(stop):
            return stop
        line = stop


def _add_raw_block(scan: Scan, line: int, limit: int, closer: re.Pattern[str]) -> None:
    """A comment, a script or the like. Only what follows it on its last line can be prose."""

    def remainder(content: str) -> Iterable[Region]:
        if match := closer.search(content):
            yield Region(match.end(), len(content), content[match.end() :], HTML_TEXT)

    last = line
    while not closer.search(scan.line_text(last)) and last + 1 < limit and scan.is_inside(last + 1):
        last += 1
    scan.add_lines("html", line, last + 1, remainder)


def _tag(cursor: Cursor) -> Piece | None:
    tag = read_tag(cursor.src, cursor.pos, cursor.posMax, cursor.ahead)
    if not tag:
        return None
    if tag.is_verbatim:
        return cursor.verbatim(tag.end)
    values = {name: cursor.text[start:end] for name, (start, end) in tag.attributes.items()}
    anchor = values.get("id") or (values.get("name", "") if tag.name == "a" else "")
    if anchor and tag.name == "a" and cursor.text.startswith(_EMPTY_ANCHOR_END, tag.end):
        end = tag.end + len(_EMPTY_ANCHOR_END)
        return Piece(PieceRole.ATOM, PieceKind.ANNOTATION, cursor.pos, end, anchor=anchor)
    destination = values.get("href") or values.get("src", "")
    regions = tuple(sorted(_prose_of(tag, cursor.text), key=lambda region: region.start))
    is_line_break = tag.element == "br"
    return Piece(
        _role(tag),
        PieceKind.TAG,
        cursor.pos,
        tag.end,
        name=tag.name,
        landmark="" if tag.closes or is_line_break else destination or f"<{tag.name}>",
        destination=destination,
        anchor=anchor,
        regions=regions,
    )


def _prose_of(tag: Tag, text: str) -> Iterator[Region]:
    for name, (start, end) in tag.attributes.items():
        value, note = text[start:end], f"{name} attribute"
        if name in PROSE_ATTRIBUTES:
            yield Region(start, end, value, _value(text[end : end + 2]), note)
        elif name.startswith((":", "v-bind:")):
            yield from script_regions(text, start, end, text[end])
        elif (tag.name, name) == ("Badge", "text") or (names_text(name) and is_wording(value)):
            yield late_region(text, (start, end), _value(text[end : end + 2]), note)
    for start, end in tag.expressions:
        yield from script_regions(text, start, end)


def _value(closer: str) -> Placement:
    """By the two characters after an attribute's value. JavaScript would show an entity."""
    mark = closer[0]
    if not closer.endswith("}"):
        return quoted(mark)
    reserved = {mark: "\\" + mark, "\\": "\\\\", "|": "\\x7c"}
    return Placement(Escaping.NONE, is_markdown=False, reserved=reserved)


def _role(tag: Tag) -> PieceRole:
    if tag.is_whole or tag.element in VOID_ELEMENTS:
        return PieceRole.ATOM
    return PieceRole.CLOSE if tag.closes else PieceRole.OPEN


BLOCKS = (BlockRule("<", _html_block),)

INLINES = (
    span_rule("<", r"<!(?=--)", "-->", PieceKind.ANNOTATION),
    span_rule("<", r"<\?", r"\?>"),
    span_rule("<", r"<!\[CDATA\[", r"\]\]>"),
    span_rule("<", r"<![A-Za-z]", ">"),
    InlineRule("<", _tag),
    # Browsers make sense of malformed tags, so their words are not prose either.
    pattern_rule(
        "<",
        rf'</?(?:(?:{"|".join(block_names)})(?=\s)[^<>]*+>?|[a-zA-Z][^<>"=]*+="[^<>]*+>)',
        PieceKind.CHARACTERS,
    ),
)

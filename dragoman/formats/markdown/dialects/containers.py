"""Boxes between `:::` lines: Docusaurus, Starlight, VitePress, VuePress, Nuxt and Pandoc."""

import re
from collections.abc import Iterable
from functools import partial

from dragoman.formats.markdown.cursor import Cursor, InlineRule, pattern_rule
from dragoman.formats.markdown.dialects import nuxt
from dragoman.formats.markdown.dialects.attributes import BRACED_VALUE, prose_attributes
from dragoman.formats.markdown.pieces import (
    ONE_LINE,
    Piece,
    PieceKind,
    PieceRole,
    Placement,
    Region,
)
from dragoman.formats.markdown.scan import BlockRule, Scan, group_regions, line_rule

_FENCE = re.compile(r":{3,}+[ \t]*+(?P<name>[\w-]*+)[ \t]*+|::(?:[a-z][\w-]*+(?=[\[{]|$)|$)")
_TEXT_DIRECTIVE = re.compile(r"(?<![a-zA-Z0-9:]):[a-z][\w-]*+\[(?P<prose>[^\[\]\n]*+)\](?![(\[])")
_LABEL = Placement(reserved={"[": "&#91;", "]": "&#93;"})
# What follows these names are arguments.
_UNTITLED = frozenset({"code-group", "raw", "tabs", "v-pre"})


def _fence(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    """Each fence is a leaf of its own, so what lies between them is read like any other block."""
    fence = _FENCE.match(scan.line_text(line))
    if fence and not only_ask:
        _count_box(scan, fence.string)
        if fence["name"] in ("row", "row-end") and fence.string.endswith(":::"):
            scan.is_in_row = fence["name"] == "row"
        # Only a component takes YAML. In a box, the same lines are a rule and a heading.
        opens = nuxt.opens_component(scan, line, fence.string)
        stop = scan.stop_of_settings(line + 1, limit) if opens else line + 1
        scan.add_lines("container", line, stop, partial(_prose, fence))
    return fence is not None


def _prose(fence: re.Match[str], content: str) -> Iterable[Region]:
    return (*_title(fence.string, fence), *nuxt.properties(content))


def _count_box(scan: Scan, text: str) -> None:
    colons = len(text) - len(text.lstrip(":"))
    if colons == len(text):
        del scan.boxes[-1:]
    elif colons > 2 and not text.endswith(":::"):
        scan.boxes.append(colons)


def _title(content: str, fence: re.Match[str]) -> Iterable[Region]:
    start = fence.end()
    if content.startswith("[", start) and (end := content.rfind("]")) > start:
        yield Region(start + 1, end, content[start + 1 : end], _LABEL, "title")
        yield from prose_attributes(content, end, len(content), BRACED_VALUE)
    elif content.startswith("{", start) or re.match(r"[\w-]++=", content[start:]):
        yield from prose_attributes(content, start, len(content), BRACED_VALUE)
    elif fence["name"] and fence["name"] not in _UNTITLED and content[start - 1] in " \t":
        title = content[start:].removesuffix(":::").rstrip()
        yield Region(start, start + len(title), title, ONE_LINE, "title")


def _text_directive(cursor: Cursor) -> Piece | None:
    match = cursor.match(_TEXT_DIRECTIVE)
    return match and Piece(
        PieceRole.ATOM, PieceKind.MARKER, *match.span(), regions=group_regions(match, _LABEL)
    )


BLOCKS = (
    BlockRule(":", _fence),
    # VitePress and VuePress import a file as a code block with these lines.
    line_rule("include", "<@", r"<<<[ \t]*+[@./\w].*|@\[[^\[\]]++\]\([^()]++\)"),
    line_rule("tab", "=", r"==[ \t]++(?P<prose>.+)"),
    line_rule("tab", "@", r"@tab(?::active)?[ \t]++(?P<prose>.+?)(?:#[\w-]++)?"),
)
INLINES = (
    InlineRule(":", _text_directive),
    # The name of a directive that has only attributes.
    pattern_rule(":", r"(?<![a-zA-Z0-9:]):[a-z][\w-]*+(?=\{(?:[\w-]++=|[.#:]))", PieceKind.MARKER),
)

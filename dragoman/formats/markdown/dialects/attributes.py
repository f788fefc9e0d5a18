"""Attribute lists and heading anchors in braces, as in kramdown, MkDocs, Hugo and Pandoc."""

import re
from collections.abc import Collection

from dragoman.formats.markdown.cursor import Cursor, InlineRule, span_rule
from dragoman.formats.markdown.dialects.elements import PROSE_ATTRIBUTES
from dragoman.formats.markdown.pieces import (
    Escaping,
    Piece,
    PieceKind,
    PieceRole,
    Placement,
    Region,
    quoted,
)
from dragoman.formats.markdown.scan import enclosed_rule, line_rule

_LIST = r"\{(?::|[ \t]*+(?:[#.][^\s{}]|[\w-]++=))[^{}\n]*+\}"
# MDX takes a brace for an expression, so its sites also accept the anchor escaped or in a comment.
_MDX_ANCHOR = r"\\\{#[\w-]++\\?\}|\{/\*[ \t]*+#[\w-]++[ \t]*+\*/\}"
# Nextra and Fumadocs end a heading with its anchor in brackets. `[#12]` is a ticket.
_BRACKETED_ANCHOR = r"(?<= )\[#(?!\d++\])[\w-]++\]\Z"
# markdown-it-attrs may be given these delimiters, so that plain braces stay text.
_PERCENT_ANCHOR = r"%\{#[^\s{}]++\}%"
_INLINE = re.compile(f"{_LIST}|{_PERCENT_ANCHOR}|{_MDX_ANCHOR}|{_BRACKETED_ANCHOR}")
_ID = re.compile(r"""[{\[\s:*]#([^\s{}\]\\*"]++)|\bid="([^"]++)""")
_QUOTED = re.compile(r"""(?<![\w:-])([\w-]++)[ ]?=[ ]?"((?:[^"\\\n]|\\.)*+)\"""")
# kramdown does not read what lies between these.
_UNREAD = r"\{::(?:comment|nomarkdown)\b[^{}/\n]*+\}"
_UNREAD_END = r"\{:/\w*+\}"

# Most renderers have read the Markdown in it by the time that they see the list.
BRACED_VALUE = Placement(Escaping.ENTITY, reserved=quoted('"}').reserved)


def prose_attributes(
    text: str, start: int, end: int, placement: Placement, names: Collection[str] = PROSE_ATTRIBUTES
) -> tuple[Region, ...]:
    """The values of `title="…"` and its like in this part of the text."""
    return tuple(
        Region(*match.span(2), match[2], placement, f"{match[1]} attribute", since=_since(match[1]))
        for match in _QUOTED.finditer(text, start, end)
        if match[1] in names and match[2] not in ("true", "false")
    )


def _since(name: str) -> int:
    return int(name.startswith(("alt-", "fig-")))


def _attribute_list(cursor: Cursor) -> Piece | None:
    match = cursor.match(_INLINE)
    if not match:
        return None
    identity = _ID.search(match[0])
    anchor = (identity[1] or identity[2]) if identity else ""
    regions = prose_attributes(cursor.text, *match.span(), BRACED_VALUE)
    return Piece(
        PieceRole.ATOM, PieceKind.ANNOTATION, *match.span(), anchor=anchor, regions=regions
    )


BLOCKS = (
    enclosed_rule("code", "{", _UNREAD, _UNREAD_END),
    line_rule("attributes", "{", f"(?P<prose>{_LIST})"),
    # kramdown's mark for the end of a block.
    line_rule("rule", "^", r"\^"),
)
INLINES = (span_rule("{", _UNREAD, _UNREAD_END), InlineRule("{[%\\", _attribute_list))

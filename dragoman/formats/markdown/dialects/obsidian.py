"""Obsidian: wiki links, block ids, tags and comments."""

import re

from dragoman.formats.markdown.cursor import Cursor, InlineRule, pattern_rule, span_rule
from dragoman.formats.markdown.pieces import Escaping, Piece, PieceKind, Placement
from dragoman.formats.markdown.scan import group_regions

_ALIASED = re.compile(r"\[\[(?P<target>[^\[\]|\n]++)\|(?P<prose>[^\[\]|\n]++)\]\](?![(\[])")
# Neither an escape nor an entity is read there.
_ALIAS = Placement(Escaping.NONE, is_markdown=False, reserved={"[": "(", "]": ")", "|": "¦"})


def _aliased_link(cursor: Cursor) -> Piece | None:
    match = cursor.match(_ALIASED)
    if not match:
        return None
    regions = group_regions(match, _ALIAS, "link text")
    return cursor.verbatim(match.end())._replace(landmark=f"[[{match['target']}]]", regions=regions)


INLINES = (
    InlineRule("[", _aliased_link),
    pattern_rule("^", r"(?<!\S)\^[a-zA-Z0-9-]++\Z", PieceKind.ANNOTATION),
    pattern_rule("#", r"(?<=\s)#[a-zA-Z][\w/-]*+", PieceKind.MARKER),
    span_rule("%", r"(?<!\S)%%", "%%", PieceKind.ANNOTATION),
)

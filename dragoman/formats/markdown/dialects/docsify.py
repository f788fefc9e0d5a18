"""Docsify's callouts, and the options that it reads from a heading or a link's title."""

import re

from dragoman.formats.markdown.cursor import Cursor, InlineRule, pattern_rule
from dragoman.formats.markdown.pieces import Piece, PieceKind, PieceRole

_ANCHOR = re.compile(r"(?<= ):id=([\w%-]++)\Z")
_OPTION = re.compile(r"(?:\A|\s):[a-z][\w-]*+(?!:)")


def before_options(title: str) -> str:
    """The words of a title such as "Photo :size=50%", and none of ":include :type=code"."""
    return title[: found.start()] if (found := _OPTION.search(title)) else title


def _anchor(cursor: Cursor) -> Piece | None:
    found = cursor.match(_ANCHOR)
    return found and Piece(PieceRole.ATOM, PieceKind.ANNOTATION, *found.span(), anchor=found[1])


INLINES = (
    pattern_rule("!?", r"\A[!?]>(?= )", PieceKind.MARKER, PieceRole.DIVIDER),
    InlineRule(":", _anchor),
)

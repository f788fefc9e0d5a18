"""The inline markup of a text, each with the words that it goes with."""

import re
from collections.abc import Iterator, Sequence

from dragoman.formats.document import ANCHOR, Inline
from dragoman.formats.markdown.dialects.html import BLOCK_ELEMENTS
from dragoman.formats.markdown.pieces import Piece, PieceKind, PieceRole

# Attributes, line breaks and templates' tags have their place by other rules than the words nearby.
_INLINE_KINDS = (PieceKind.EMPHASIS, PieceKind.LINK, PieceKind.VERBATIM, PieceKind.TAG)
_HTML_NAME = re.compile(r"[a-z]+")


def find_inlines(text: str, pieces: Sequence[Piece]) -> list[Inline]:
    """In the order of their starts."""
    return sorted(_inlines(text, pieces))


def _inlines(text: str, pieces: Sequence[Piece]) -> Iterator[Inline]:
    opened: list[Piece] = []
    for piece in pieces:
        if piece.anchor and text.startswith("<a ", piece.start) and piece.role is PieceRole.ATOM:
            yield Inline(
                piece.start, piece.end, piece.end, piece.end, ANCHOR, piece.anchor, is_plain=True
            )
        elif piece.kind not in _INLINE_KINDS or piece.name in BLOCK_ELEMENTS:
            yield Inline(piece.start, piece.end, piece.end, piece.end, "", "")
        elif piece.role is PieceRole.OPEN:
            opened.append(piece)
        elif piece.role is PieceRole.CLOSE and opened and opened[-1].name == piece.name:
            yield _pair(text, opened.pop(), piece)
        elif piece.role is PieceRole.ATOM:
            yield _atom(text, piece)


def _pair(text: str, opener: Piece, closer: Piece) -> Inline:
    start, end = opener.start, closer.end
    if text.startswith("![", start):
        return Inline(start, end, end, end, "image", closer.landmark)
    is_html = opener.kind is PieceKind.TAG and _HTML_NAME.fullmatch(opener.name) is not None
    is_plain = is_html or opener.kind in (PieceKind.EMPHASIS, PieceKind.LINK)
    sort = opener.kind.name if opener.kind is PieceKind.EMPHASIS else opener.kind.name + opener.name
    return Inline(start, opener.end, closer.start, end, sort, closer.landmark, is_plain)


def _atom(text: str, piece: Piece) -> Inline:
    start, end = piece.start, piece.end
    raw = text[start:end]
    if ticks := len(raw) - len(raw.lstrip("`")):
        return Inline(start, start + ticks, end - ticks, end, "code", raw, is_plain=True)
    return Inline(start, end, end, end, piece.kind.name + raw[0], raw)

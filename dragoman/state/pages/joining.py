"""Joins rows from several versions of a page into one text, and checks that each came through."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

from dragoman.formats.text import BOM
from dragoman.state.pages.front_matter import is_front_matter
from dragoman.state.pages.rows import NEWLINE, Page, Row, family_of

_QUOTE_PREFIX = re.compile(r"(?:[ \t]*>)*")


class PagePart(NamedTuple):
    page: Page
    row: Row
    is_from_target: bool = False
    # What goes before it, where that is known.
    separator: str | None = None
    # Replaces the markers at the start of its first line.
    opening: str | None = None
    # The columns at which its lines get a further space, since its item's number has grown.
    indents: tuple[int, ...] = ()


def join(pieces: Sequence[PagePart], like: Page) -> bytes:
    """The result begins, ends and breaks its lines as `like` does."""

    @cache
    def converted(text: str) -> str:
        return NEWLINE.sub(like.newline, text)

    parts = [BOM if like.document.text.startswith(BOM) else ""]
    for index, piece in enumerate(pieces):
        if index:
            parts.append(converted(piece.separator or _separator(pieces[index - 1], piece)))
        elif like.rows:
            parts.append(like.rows[0].separator)
        text = piece.row.text
        if piece.opening is not None:
            text = piece.opening + text.removeprefix(piece.row.markers[0])
        for column in piece.indents:
            text = re.sub(rf"(?m)^[ >]{{{column}}}(?= +[^\s])", r"\g<0> ", text)
        parts.append(text if piece.page.newline == like.newline else converted(text))
    return "".join([*parts, like.ending]).encode()


def first_misread(pieces: Sequence[PagePart], joined: Page) -> int | None:
    """The first piece that its new neighbours turned into something else."""
    for index, (piece, row) in enumerate(zip_longest(pieces, joined.rows)):
        if piece is None or row is None or _contents(piece.row) != _contents(row):
            return min(index, len(pieces) - 1)
    return None


def _contents(row: Row) -> list[tuple[str, str]]:
    # A table pads its short rows with empty cells.
    return [
        (family_of(cell.block.kind), cell.block.content) for cell in row.cells if cell.block.content
    ]


def _separator(before: PagePart, piece: PagePart) -> str:
    """What one of the two has beside such a neighbour in its own page, or else a blank line."""
    if piece.row.index and piece.page.rows[piece.row.index - 1].kind == before.row.kind:
        return piece.row.separator
    for following in before.page.rows[before.row.index + 1 : before.row.index + 2]:
        if following.kind == piece.row.kind:
            return following.separator
    if is_front_matter(before.row) and is_front_matter(piece.row):
        return "\n"
    quotes = (_QUOTE_PREFIX.findall(one.row.markers[0])[0] for one in (before, piece))
    return f"\n{min(quotes, key=len)}\n"

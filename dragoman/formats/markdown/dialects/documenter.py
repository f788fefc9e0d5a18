"""Documenter's links, which have a command in place of a destination."""

import re

from dragoman.formats.markdown.cursor import Cursor
from dragoman.formats.markdown.pieces import Piece, PieceKind, PieceRole
from dragoman.formats.wording import documenter_slug

_COMMAND = re.compile(
    r"\]\((?P<command>@(?:ref|id|extref|cite[pt]?)"
    r"(?:\s(?:[^()\n]|\([^()\n]*+\)){1,500}+)?)\)"
)
_CODE_OR_ISSUE = re.compile(r"`[^`]++`|#\d++")


def command_tail(cursor: Cursor, text_start: int, text_end: int) -> Piece | None:
    """`[Usage](@ref)` finds a heading by these words, so a translation has to name it."""
    found = _COMMAND.match(cursor.text, text_end, cursor.posMax)
    if not found:
        return None
    command, words, spelled_out = found["command"], cursor.text[text_start:text_end], ""
    if command in ("@ref", "@extref") and not _CODE_OR_ISSUE.fullmatch(words):
        command = f"{command} {documenter_slug(words.replace('*', ''))}"
        spelled_out = f"]({command})"
    closer = Piece(PieceRole.CLOSE, PieceKind.LINK, *found.span(), spelled_out=spelled_out)
    if command.startswith("@id "):
        return closer._replace(anchor=documenter_slug(command.removeprefix("@id ")))
    return closer._replace(landmark=command)

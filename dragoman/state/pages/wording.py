"""What a cell says, apart from how it is laid out."""

import re

from dragoman.formats.wording import without_destinations
from dragoman.state.pages.rows import Cell

_SPACES = re.compile(r"[ \t\r\n]+")
_EMPHASIS = str.maketrans({"_": "*", "\\": None, "'": '"'})
_CODE_STYLE = re.compile(r"""[\s'"`~;,()]+""")


def wording_of(cell: Cell) -> str:
    """The same before and after a formatter has been at it."""
    return _unformatted(cell, cell.block.content)


def message_of(cell: Cell) -> str:
    """The same, too, before and after its links were changed or its anchor was pinned."""
    content = cell.block.content
    return _unformatted(cell, content if cell.block.is_code else without_destinations(content))


def _unformatted(cell: Cell, text: str) -> str:
    if not cell.block.is_code:
        return _SPACES.sub(" ", text.translate(_EMPHASIS))
    return _CODE_STYLE.sub("", text)

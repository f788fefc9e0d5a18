"""A page's text as it is stored, and the plainer form that the parser reads."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from dragoman.formats.text import BOM, line_breaks
from dragoman.model.failures import FailureKind, FileError

_LINE_END = re.compile(r"\r\n?|\n")


class PageText:
    """`plain` has no byte order mark and only "\\n" line ends. Methods take offsets into it."""

    def __init__(
        self, path: str, text: str, is_docc: bool = False, is_markdoc: bool = False
    ) -> None:
        self.path = path
        self.is_docc = is_docc
        self.text = text
        self.is_mdx = path.lower().endswith(".mdx")
        self.is_markdoc = is_markdoc or path.lower().endswith(".mdoc")
        body = text.removeprefix(BOM)
        self.plain, self._skipped = body, len(text) - len(body)
        self._dropped: list[int] = []
        if "\r" in body:
            self.plain = body.replace("\r\n", "\n").replace("\r", "\n")
            pairs = enumerate(re.finditer("\r\n", body))
            self._dropped = [match.start() - before for before, match in pairs]

    def with_text(self, text: str) -> "PageText":
        return PageText(self.path, text, self.is_docc, self.is_markdoc)

    @cached_property
    def line_ends(self) -> Sequence[int]:
        return array("l", line_breaks(self.plain))

    def stored(self, offset: int) -> int:
        """The same place in `text`."""
        return offset + self._skipped + bisect_left(self._dropped, offset)

    def line_at(self, offset: int) -> int:
        return bisect_left(self.line_ends, offset) + 1

    def newline_at(self, offset: int) -> str:
        """How this line ends, or else the line before it."""
        if not self.line_ends:
            return "\n"
        end = self.line_ends[min(self.line_at(offset), len(self.line_ends)) - 1]
        match = _LINE_END.match(self.text, self.stored(end))
        return match[0] if match else "\n"

    def error(self, offset: int, cause: str) -> FileError:
        return FileError(FailureKind.SOURCE_READ, self.path, self.line_at(offset), cause)

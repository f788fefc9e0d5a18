"""A file's text: reading it within limits, and changing parts while all else stays as it is."""

import re
from bisect import bisect_left
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, count
from operator import add
from typing import NamedTuple

from dragoman.model.failures import FailureKind, FileError

# Past these limits a file fails alone, and quickly.
MAX_CATALOG_BYTES = 20_000_000
MAX_DOCUMENT_BYTES = 5_000_000
# Levels of containers in a file, and of arguments in an ICU message.
MAX_NESTING = 50
TOO_DEEP = f"it is nested deeper than the limit of {MAX_NESTING} levels"
# Characters in the key of a group, which is repeated in the name of all that it holds.
MAX_GROUP_KEY = 500

BOM = "\ufeff"
# For the formats that allow UTF-16, by the first two bytes of a file.
UTF_16 = {BOM_UTF16_LE: "UTF-16LE", BOM_UTF16_BE: "UTF-16BE"}
# What git leaves at the start of a line in an unresolved merge. Looking behind for the line's
# start is many times faster than anchoring there.
CONFLICT_MARKER = re.compile(r"<<<<<<< (?<![^\n]<{7} )")
# What git holds in place of such a file. It would pass for a page or a plain text.
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_INDENT = re.compile(r"[ \t]*")


def read_text(
    kind: FailureKind,
    path: str,
    data: bytes,
    charset: str = "UTF-8",
    limit: int = MAX_CATALOG_BYTES,
) -> str:
    """A file's text, with its byte order mark if it has one."""
    if len(data) > limit:
        cause = f"the file is over the limit of {limit // 1_000_000} MB"
        raise FileError(kind, path, data.count(b"\n", 0, limit) + 1, cause)
    if data.startswith(_LFS_POINTER):
        raise FileError(kind, path, 1, "it is a pointer of Git LFS; keep the text in git itself")
    try:
        return data.decode(charset)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(kind, path, line, f"the text is not valid {charset}") from error


def conflict_in(kind: FailureKind, path: str, text: str, first_line: int = 1) -> FileError | None:
    if not (marker := CONFLICT_MARKER.search(text)):
        return None
    line = first_line + text.count("\n", 0, marker.start())
    return FileError(kind, path, line, "it has a merge conflict; resolve that first")


class TextFile:
    """A catalog. Offsets count characters of `text`, which has no byte order mark."""

    def __init__(self, kind: FailureKind, path: str, data: bytes, charset: str = "UTF-8") -> None:
        self._kind = kind
        self.path = path
        self.charset = charset
        text = read_text(kind, path, data, charset)
        self.text = text.lstrip(BOM)
        self.bom = text[: len(text) - len(self.text)]
        first_break = re.search(r"\r\n?|\n", self.text)
        self.newline = first_break[0] if first_break else "\n"

    def encode(self, text: str) -> bytes:
        """Another text, saved as this file is."""
        return (self.bom + text).encode(self.charset)

    def with_pairs_joined(self, text: str, offset: int) -> str:
        """For a value whose escapes are units of UTF-16, two of which may be one character."""
        try:
            return text.encode("UTF-16LE", "surrogatepass").decode("UTF-16LE")
        except UnicodeDecodeError as error:
            raise self.error(offset, "a string holds half of a surrogate pair") from error

    def line_at(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset) + 1

    def line_start(self, offset: int) -> int:
        line = self.line_at(offset)
        return self._line_ends[line - 2] + 1 if line > 1 else 0

    def line_end(self, offset: int) -> int:
        """Where the line's own characters end, before its CR or LF."""
        line = self.line_at(offset)
        if line > len(self._line_ends):
            return len(self.text)
        end = self._line_ends[line - 1]
        return max(offset, end - (self.text[end - 1 : end + 1] == "\r\n"))

    def indent_at(self, offset: int) -> str:
        indent = _INDENT.match(self.text, self.line_start(offset))
        return indent[0] if indent else ""

    def error(self, offset: int, cause: str) -> FileError:
        conflict = conflict_in(self._kind, self.path, self.text)
        return conflict or FileError(self._kind, self.path, self.line_at(offset), cause)

    def refuse_conflict(self) -> None:
        if conflict := conflict_in(self._kind, self.path, self.text):
            raise conflict

    @cached_property
    def _line_ends(self) -> list[int]:
        if "\r" in self.text:
            return [match.start() for match in re.finditer(r"\n|\r(?!\n)", self.text)]
        return line_breaks(self.text)


def line_breaks(text: str) -> list[int]:
    """The offset of each "\\n"."""
    return list(map(add, accumulate(map(len, text.split("\n")[:-1])), count()))


def joined_surrogates(file: TextFile, offset: int, text: str) -> str:
    """For a text from that place whose escapes stood for units of UTF-16."""
    try:
        return text.encode("UTF-16LE", "surrogatepass").decode("UTF-16LE")
    except UnicodeDecodeError as error:
        raise file.error(offset, "a string holds half of a surrogate pair") from error


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def splice(text: str, edits: Iterable[Edit]) -> str:
    """Edits may not overlap. Insertions at one place keep the order in which they are given."""
    pieces = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join(pieces) + text[position:]

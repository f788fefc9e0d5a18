"""Breaking long strings into lines, as the tool did that wrote a catalog's other entries."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from dragoman.formats.gettext.po_file import PoFile, quote_lines, spell_field

# Those of GNU gettext, polib, Weblate and Babel, in columns and with the quotes.
_USUAL_WIDTHS = (79, 78, 77, 76)
NO_WRAPPING = 0
_WIDE = "\u3041-\u30fa\u3400-\u9fff\uac00-\ud7a3"
# After a space, after a hyphen or slash within a word, and between Chinese or Japanese characters.
_BREAK = re.compile(
    r"(?<= )(?![ ,;!?)\]}/]|[.:]\W)(?!\\n)|(?<=\w[-/])(?=[^\W\d])"
    rf"|(?<=[{_WIDE}、。，！？）」])(?=[{_WIDE}（「])"
)


def line_width(*files: PoFile) -> int:
    """That of the first file which has a string long enough to show it."""
    widths = (width for file in files if (width := _width_of(file)) is not None)
    return next(widths, _USUAL_WIDTHS[0])


def wrap_field(keyword: str, value: str, width: int) -> list[str]:
    lines = spell_field(keyword, value)
    if width == NO_WRAPPING or max(map(_columns, lines)) <= width:
        return lines
    wrapped = [line for quoted in quote_lines(value) for line in _wrap(quoted[1:-1], width - 2)]
    # What cannot be broken stays beside its keyword, unless it fits on a line of its own.
    if len(wrapped) == 1 and not _BREAK.search(wrapped[0]):
        return lines
    return [f'{keyword} ""', *(f'"{line}"' for line in wrapped)]


def _wrap(text: str, width: int) -> Iterator[str]:
    line, used = "", 0
    for word in filter(None, _BREAK.split(text)):
        if line and used + _columns(word) > width:
            yield line
            line, used = "", 0
        line, used = line + word, used + _columns(word)
    yield line


def _width_of(file: PoFile) -> int | None:
    """A broken line shows the least that the width can be, and with its next word the most."""
    least, most, broken, unbroken = 0, 10_000, 0, 0
    for entry in file.entries.values():
        for indexes in entry.fields.values():
            lines = [file.lines[index].strip() for index in indexes]
            unbroken += len(lines[-1]) > 85 and lines[-1].count(" ") > 3
            for line, following in pairwise(lines[1:]):
                if line.endswith(' "') and line.count(" ") > 1:
                    word = following[1:-1].partition(" ")[0]
                    least, broken = max(least, _columns(line)), broken + 1
                    most = min(most, _columns(line) + _columns(word))
    if not broken or unbroken > broken:
        return NO_WRAPPING if unbroken else None
    usual = (width for width in _USUAL_WIDTHS if least <= width <= most)
    return next(usual, least if least > 90 or least in _USUAL_WIDTHS else _USUAL_WIDTHS[0])


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    shown = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in shown)

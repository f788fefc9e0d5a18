"""Slidev's settings between slides, and Marp's options in the place of an image's text."""

import re

from dragoman.formats.markdown.scan import BlockRule, Scan

_FIRST_SETTING = re.compile(r"[a-z][\w-]*+:(?: |$)")
# A single line with any other key may be a heading under a rule.
_KNOWN_KEY = re.compile(
    r"(?:background|class|clicks|disabled|hide|image|layout|level|name|preload|src|title"
    r"|transition|zoom|[a-z]++[A-Z]\w*+):"
)
_SETTING_LINE = re.compile(r"[\w-]++:(?: |$)|[#-]")
_SIZE = r"(?:w|h|width|height):\d[\d.]*+[a-z]*+"
_OPTION = (
    rf"(?:{_SIZE}|\d[\d.]*+%|(?:auto|blur|brightness|contain|contrast|cover|drop-shadow|fit"
    r"|grayscale|hue-rotate|invert|left|opacity|right|saturate|sepia|vertical)(?::\S++)?)(?!\S)"
)
# Beside words. `bg` alone may be one of those.
_OPTIONS = rf"(?:bg(?= {_OPTION})|{_SIZE}(?!\S))(?: {_OPTION}){{0,8}}+"
_OPTIONS_BEFORE, _OPTIONS_AFTER = re.compile(f"{_OPTIONS} "), re.compile(rf" {_OPTIONS}\Z")
IMAGE_OPTIONS = re.compile(rf"(?:bg|{_SIZE})(?: [a-z\d:.,%-]++)*+")


def words_of_image(text: str, start: int, end: int) -> tuple[int, int]:
    """Of this text of an image, the part that lies between options."""
    before = _OPTIONS_BEFORE.match(text, start, end)
    start = before.end() if before else start
    after = _OPTIONS_AFTER.search(text, start, end)
    return start, after.start() if after else end


def _settings(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    if line + 1 >= limit or scan.line_text(line) != "---" or not scan.is_at_margin(line):
        return False
    if not _FIRST_SETTING.match(scan.line_text(line + 1)):
        return False
    for last in range(line + 2, limit):
        if scan.line_text(last) == "---":
            are_settings = last > line + 2 or bool(_KNOWN_KEY.match(scan.line_text(line + 1)))
            if are_settings and not only_ask:
                scan.add_lines("settings", line, last + 1)
            return are_settings
        if not (scan.sCount[last] or _SETTING_LINE.match(scan.line_text(last))):
            break
    return False


BLOCKS = (BlockRule("-", _settings, interrupts=False),)

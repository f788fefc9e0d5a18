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
_SIZE = r"(?:w|h|width|height):\d++[a-z]*+"
IMAGE_OPTIONS = re.compile(rf"(?:bg|{_SIZE})(?: [a-z\d:.,%-]++)*+")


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

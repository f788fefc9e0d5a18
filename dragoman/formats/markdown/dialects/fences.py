"""Code fences that hold Markdown: Docusaurus's `mdx-code-block` and mdBook's `admonish`."""

import re
from collections.abc import Callable

from markdown_it import rules_block

from dragoman.formats.markdown.dialects.attributes import prose_attributes
from dragoman.formats.markdown.pieces import Escaping, Placement, Region
from dragoman.formats.markdown.scan import BlockRule, FindRegions, Scan

_OPENER = re.compile(r"(?:`{3,}+|~{3,}+)[ \t]*+(?P<name>mdx-code-block|admonish)(?!\S)")
_TITLE = Placement(Escaping.ENTITY, reserved={'"': "&quot;", "`": "&#96;"})


def _read_blocks(scan: Scan, line: int, stop: int) -> None:
    scan.nest("directive", line, stop, scan.blkIndent)


def add_fenced(
    scan: Scan,
    line: int,
    body: int,
    stop: int,
    head_regions: FindRegions,
    read_body: Callable[[Scan, int, int], None] = _read_blocks,
) -> None:
    """Take a fence's head and its closing line as leaves, and read what lies between them."""
    is_closed = stop > line + 1 and set(scan.line_text(stop - 1)) == {scan.line_text(line)[0]}
    body_stop = stop - is_closed
    scan.add_lines("directive", line, body, head_regions)
    read_body(scan, body, body_stop)
    if is_closed:
        scan.add_lines("directive", body_stop, stop)
    scan.line = stop


def _fence(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    opener = _OPENER.match(scan.line_text(line))
    if not opener or not rules_block.fence(scan, line, limit, only_ask):
        return False
    if not only_ask:
        if opener["name"] == "mdx-code-block":
            scan.mdx_until = len(scan.text)
        add_fenced(scan, line, line + 1, scan.line, _title)
    return True


def _title(head: str) -> tuple[Region, ...]:
    return prose_attributes(head, 0, len(head), _TITLE)


BLOCKS = (BlockRule("`~", _fence),)

"""Nuxt's components: how they nest, their slots, and the properties in their YAML."""

import re
from collections.abc import Iterator
from contextlib import suppress

from dragoman.formats.markdown.cursor import pattern_rule
from dragoman.formats.markdown.dialects.setting_values import yaml_prose
from dragoman.formats.markdown.pieces import PieceKind, Region
from dragoman.formats.markdown.scan import BlockRule, Scan, line_rule
from dragoman.model.failures import FileError

_COMPONENT_END = r"(?m)^[ \t]*+::[ \t]*+$"
_SLOT = line_rule("slot", "#", r"#[a-z][\w-]*+(?:\{[^{}]*+\})?")
_PROPERTIES = re.compile(r".*+\n.*+\n((?:.*+\n)*+).*+")


def opens_component(scan: Scan, line: int, fence: str) -> bool:
    """The outermost has two colons. Without an end, that is a directive of one line."""
    colons = len(fence) - len(fence.lstrip(":"))
    if colons == len(fence):
        while scan.components and scan.components[-1] >= colons:
            if scan.components.pop() == colons:
                break
        return False
    if scan.components or (colons == 2 and _is_before_component_end(scan, line)):
        scan.components.append(colons)
    return colons == 2 or bool(scan.components)


def _is_before_component_end(scan: Scan, line: int) -> bool:
    return scan.ahead.find(_COMPONENT_END, scan.first(line)) is not None


def _slot(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    """In a Nuxt component, `#name` begins a slot. Elsewhere it is a hashtag."""
    return _is_before_component_end(scan, line) and _SLOT.read(scan, line, limit, only_ask)


def properties(content: str) -> Iterator[Region]:
    """The prose in the YAML below a component's first line."""
    if found := _PROPERTIES.fullmatch(content):
        # Whether they are valid is the site's affair.
        with suppress(FileError):
            values = yaml_prose(found[1], found.start(1), "", "property")
            yield from (value._replace(since=1) for value in values)


BLOCKS = (
    BlockRule("#", _slot),
    line_rule("include", ":", r":[a-z][\w-]*+", interrupts=False),
)
INLINES = (
    # With attributes that begin with a flag, as in `:video{controls src="a.mp4"}`.
    pattern_rule(":", r"(?<!\S):[a-z][\w-]*+\{[\w-]++(?: [^{}\n]*+)?\}", PieceKind.MARKER),
    # Of a component that has nothing, where it cannot be a word after a colon.
    pattern_rule(":", r"(?<!\S):(?:br|[a-z]++(?:-[a-z\d]++)++)(?![\w:])", PieceKind.MARKER),
)

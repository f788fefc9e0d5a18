"""The state of the block parser, which rules extend with the leaves that they find."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import sub
from sys import intern
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from dragoman.formats.markdown.lookahead import Lookahead, mask_templates
from dragoman.formats.markdown.page_text import PageText
from dragoman.formats.markdown.pieces import ONE_LINE, Placement, Region
from dragoman.formats.text import MAX_NESTING, TOO_DEEP

Span = tuple[int, int]
FindRegions = Callable[[str], Iterable[Region]]

SETTING = re.compile(r"[\w-]++:(?:\s|$)")

# How often rules may look at a line, on average. The deepest nesting allowed needs fewer looks.
_LOOKS_PER_LINE = 2 * MAX_NESTING
_CONTAINERS = {"blockquote": "quote", "list_item": "item"}
_NOT_OF_MARGIN = re.compile(r"[^>\t]")


class Leaf(NamedTuple):
    """A block's place in the plain text of its page."""

    kind: str
    # One for each line of the content.
    spans: Sequence[Span]
    content: str
    # What a further line of content has to begin with to stay inside the containers.
    margin: str
    regions: tuple[Region, ...]

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]


def no_prose(content: str) -> Iterable[Region]:
    return ()


def all_prose(placement: Placement) -> FindRegions:
    return lambda content: [Region(0, len(content), content, placement)]


def group_regions(match: re.Match[str], placement: Placement, note: str = "") -> tuple[Region, ...]:
    """The group named `prose`, if it took part in the match."""
    prose = match.groupdict().get("prose")
    return (Region(*match.span("prose"), prose, placement, note),) if prose else ()


class Scan(StateBlock):
    """Lines count from 0, and a range of them excludes its `stop`."""

    def __init__(self, source: PageText, parser: MarkdownIt) -> None:
        super().__init__("", parser, {}, [])
        self.src = mask_templates(source.plain)
        self._mark_lines(source)
        self.source = source
        self.text = source.plain
        self.ahead = Lookahead(self.text)
        self.leaves: list[Leaf] = []
        # Up to this offset MDX's rules hold, where indentation does not make code.
        self.mdx_until = len(self.text) if source.is_mdx else -1
        # The number of colons of each box that is open.
        self.boxes: list[int] = []
        # The same for Nuxt's components, whose content is indented with them.
        self.components: list[int] = []
        # Whether this is within DocFX's `:::row:::`, whose columns are indented too.
        self.is_in_row = False
        # The same for DocC's directives, by their number.
        self.directives = 0
        # The first character of each marker whose box or list is open, in Retype and DocC.
        self.open_marks: set[str] = set()
        self._containers: list[str] = []
        self._unquoted = {0: self.src}
        self._looks = _LOOKS_PER_LINE * (self.lineMax + 100)

    def _mark_lines(self, source: PageText) -> None:
        """As the library does, which takes a step for each character of indentation."""
        lines, ends = source.plain.split("\n"), list(source.line_ends)
        if lines[-1].strip(" \t"):
            ends.append(len(source.plain))
        else:
            lines.pop()
        lengths = list(map(len, lines))
        indents = list(map(sub, lengths, map(len, map(str.lstrip, lines, repeat(" \t")))))
        columns = indents
        if "\t" in source.plain:
            margins = zip(lines, indents, strict=True)
            columns = [len(line[:indent].expandtabs(4)) for line, indent in margins]
        # An empty line follows the last.
        self.bMarks = [*map(sub, ends, lengths), len(source.plain)]
        self.eMarks = [*ends, len(source.plain)]
        self.tShift, self.sCount = [*indents, 0], [*columns, 0]
        self.bsCount = [0] * len(self.eMarks)
        self.lineMax = len(lines)

    def is_code_block(self, line: int) -> bool:
        is_indented = self.sCount[line] - self.blkIndent >= 4
        return (
            is_indented
            and not self.directives
            and not (
                self.is_mdx(line) or self.source.is_markdoc or self.components or self.is_in_row
            )
        )

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        if container := _CONTAINERS.get(ttype.rpartition("_")[0]):
            if nesting > 0:
                self._enter(container)
            else:
                self._containers.pop()
        return super().push(ttype, tag, nesting)

    def is_at_margin(self, line: int) -> bool:
        """Whether neither a marker nor indentation precedes the line's text."""
        return self.first(line) == self._line_start(line)

    def is_mdx(self, line: int) -> bool:
        return self.first(line) <= self.mdx_until

    def first(self, line: int) -> int:
        """The offset of the line's first character past markers and indentation."""
        return self.bMarks[line] + self.tShift[line]

    def line_text(self, line: int) -> str:
        return self.text[self.bMarks[line] + self.tShift[line] : self.eMarks[line]].rstrip(" \t")

    def unquoted(self) -> str:
        """`src` with blanks for the markers of the open quotations, which would end a tag."""
        depth = self._containers.count("quote")
        if depth not in self._unquoted:
            # A line break is found many times faster than the start of a line.
            markers = re.compile(rf"\n(?:[ \t]*+>){{1,{depth}}}")
            blanked = markers.sub(lambda found: "\n".ljust(len(found[0])), f"\n{self.src}")
            self._unquoted[depth] = blanked[1:]
        return self._unquoted[depth]

    def is_inside(self, line: int) -> bool:
        return self.sCount[line] >= self.blkIndent or self.isEmpty(line)

    def look(self, line: int) -> None:
        """Count a look at a line. The library's rule for quotations can need quadratic time."""
        self._looks -= 1
        if self._looks < 0:
            raise self.source.error(self.first(line), "its blocks are too tangled to be read")

    def stop_after(self, line: int, offset: int | None, limit: int) -> int | None:
        """The line after the one that holds `offset`, if the container reaches that far."""
        if offset is None or offset > self.eMarks[limit - 1] or self.ahead.walks.is_spent:
            return None
        stop = bisect_left(self.eMarks, offset, line, limit) + 1
        self.ahead.walks.charge(stop - line)
        return stop if all(map(self.is_inside, range(line + 1, stop))) else None

    def stop_of_indented(self, line: int, limit: int) -> int:
        """Where the lines end that are indented under this one."""
        stop = line + 1
        while stop < limit and (self.isEmpty(stop) or self.sCount[stop] > self.sCount[line]):
            stop += 1
        return stop

    def stop_of_settings(self, line: int, limit: int) -> int:
        """Where the YAML between two `---` lines ends, if it begins on this line."""
        is_opened = line + 1 < limit and self.line_text(line) == "---"
        if not is_opened or not SETTING.match(self.line_text(line + 1)):
            return line
        # A value may hold such a line, further in.
        outer = (each for each in range(line + 1, limit) if self.sCount[each] <= self.sCount[line])
        return next((each + 1 for each in outer if self.line_text(each) == "---"), line)

    def body_indent(self, line: int) -> int:
        """How far the body of a box or a footnote is indented under this line."""
        return max(self.blkIndent + 4, self.sCount[line] + 1)

    def add_lines(
        self,
        kind: str,
        line: int,
        stop: int,
        find_regions: FindRegions = no_prose,
        *,
        indent: int | None = None,
        closing_lines: int = 0,
    ) -> None:
        """Take these lines as a leaf. Its content lacks the first line's indentation."""
        self.line = stop + closing_lines
        while stop > line + 1 and self.isEmpty(stop - 1):
            stop -= 1
        indent = self.sCount[line] if indent is None else indent
        if not (indent or self._containers):
            # Whole lines, as most leaves are.
            start, last = self.bMarks[line], self.bMarks[stop - 1]
            content = self.text[start : self.eMarks[stop - 1]].rstrip(" \t")
            spans = list(zip(self.bMarks[line:stop], self.eMarks[line:stop], strict=True))
            spans[-1] = last, start + len(content)
            self.leaves.append(Leaf(intern(kind), spans, content, "", (*find_regions(content),)))
            return
        spans = [(self._past(each, indent), self.eMarks[each]) for each in range(line, stop)]
        start, end = spans[-1]
        spans[-1] = start, start + len(self.text[start:end].rstrip(" \t"))
        margin = self.text[self._line_start(line) : self.bMarks[line]]
        margin = margin and _NOT_OF_MARGIN.sub(" ", margin)
        margin += " " * (indent + margin.endswith(">"))
        self._add(kind, spans, margin, find_regions)

    def add_span(self, kind: str, line: int, span: Span, find_regions: FindRegions) -> None:
        """Take a part of one line as a leaf."""
        self.line = line + 1
        self._add(kind, [span], "", find_regions)

    def nest(self, container: str, line: int, stop: int, indent: int) -> None:
        """Read lines as the blocks of a container, for as long as they are indented this far."""
        self._enter(container)
        outer = self.blkIndent, self.lineMax
        self.blkIndent, self.lineMax, self.line = indent, stop, line
        self.md.block.tokenize(self, line, stop)
        self.blkIndent, self.lineMax = outer
        self._containers.pop()

    def nest_after_marker(self, container: str, line: int, width: int, indent: int) -> None:
        """Like `nest`, for a container whose first block follows a marker on the same line."""
        outer = self.tShift[line], self.sCount[line]
        self.tShift[line] += width
        self.sCount[line] = indent
        self.nest(container, line, self.lineMax, indent)
        self.tShift[line], self.sCount[line] = outer

    def _enter(self, container: str) -> None:
        self._containers.append(container)
        if len(self._containers) > MAX_NESTING:
            raise self.source.error(self.first(self.line), TOO_DEEP)

    def _add(self, kind: str, spans: list[Span], margin: str, find_regions: FindRegions) -> None:
        content = "\n".join([self.text[start:end] for start, end in spans])
        kind = intern("/".join((*self._containers, kind)))
        self.leaves.append(Leaf(kind, spans, content, margin, tuple(find_regions(content))))

    def _line_start(self, line: int) -> int:
        return self.eMarks[line - 1] + 1 if line else 0

    def _past(self, line: int, indent: int) -> int:
        """The offset that lies `indent` columns into the line, or at its text if that is sooner."""
        offset, first = self.bMarks[line], self.first(line)
        if 0 <= self.sCount[line] <= indent:
            return first
        column = 0
        while offset < first:
            is_tab = self.text[offset] == "\t"
            column += 4 - (column + self.bsCount[line]) % 4 if is_tab else 1
            if column > indent:
                break
            offset += 1
        return offset


@dataclass(frozen=True)
class BlockRule:
    # The characters that the block can begin with.
    starts: str
    # Takes a line, a limit, and whether only to tell if the block begins there.
    read: Callable[[Scan, int, int, bool], bool]
    # Whether it ends a paragraph without a blank line.
    interrupts: bool = True


def line_rule(
    kind: str,
    starts: str,
    pattern: str,
    placement: Placement = ONE_LINE,
    *,
    interrupts: bool = True,
) -> BlockRule:
    """A block of one line. A group named `prose` is translated."""
    expression = re.compile(pattern)

    def read(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
        match = expression.fullmatch(scan.line_text(line))
        if match and not only_ask:
            scan.add_lines(kind, line, line + 1, lambda _: group_regions(match, placement))
        return match is not None

    return BlockRule(starts, read, interrupts)


def enclosed_rule(kind: str, starts: str, opener: str, closer: str) -> BlockRule:
    """Lines without prose, from an opener to a closer that ends its line.

    The closer may name the opener's first group as `\\1`.
    """
    expression = re.compile(opener)

    def read(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
        match = expression.match(scan.text, scan.first(line), scan.eMarks[line])
        if not match:
            return False
        pattern = closer.replace(r"\1", re.escape(match[1])) if match.groups() else closer
        end = scan.ahead.end_of(pattern, match.end(), len(scan.text))
        stop = scan.stop_after(line, end, limit)
        if stop is None or scan.text[end : scan.eMarks[stop - 1]].strip():
            return False
        if not only_ask:
            scan.add_lines(kind, line, stop)
        return True

    return BlockRule(starts, read)

"""A page as rows: whole lines that can be taken from one version of it and put into another."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from weakref import WeakValueDictionary

from dragoman.formats.document import Block, Document
from dragoman.formats.registry import open_document
from dragoman.formats.text import BOM, CONFLICT_MARKER, conflict_in
from dragoman.model.cache import LruCache
from dragoman.model.digests import digest
from dragoman.model.failures import FailureKind
from dragoman.model.items import Item
from dragoman.model.records import unit_digest
from dragoman.state.alignment import HEADING, Mark
from dragoman.state.lockfile import row_digest
from dragoman.state.pages.lines import line_digests
from dragoman.state.sketches import Sketch, sketch_text

NEWLINE = re.compile(r"\r\n|\r|\n")
# After a row's last block: the rest of its line and lines of markers, such as a table's rule.
_TAIL = re.compile(r"[^\r\n]*(?:(?:\r\n|\r|\n)[ \t>]*[^\s>][^\r\n]*(?=[\r\n]|\Z))*")
_BLANK_LINES = re.compile(r"(?:[ \t>]*(?:\r\n|\r|\n))*")
_SOFT_BREAK = re.compile(r"(?<![ \\]) ?\n")
CODE_SPAN = re.compile(r"`++[^`]*+`*+")
_CODE_OR_SPACES = re.compile(rf"({CODE_SPAN.pattern})|(?<! ) {{2,}}+(?!\n)")


# Not frozen, which would take several times as long to make. They are shared, so none may change.
@dataclass(slots=True, unsafe_hash=True)
class Cell:
    """A block, with its index among the page's blocks."""

    index: int
    block: Block
    is_in_source: bool

    @property
    def digest(self) -> str:
        memo, name = self.block.memo, "source digest" if self.is_in_source else "target digest"
        found: str = memo.get(name) or memo.setdefault(name, self._read_digest())
        return found

    @property
    def line_digests(self) -> str:
        memo = self.block.memo
        found: str = memo.get("lines") or memo.setdefault("lines", line_digests(self.block.content))
        return found

    def _read_digest(self) -> str:
        block, family = self.block, family_of(self.block.kind)
        # Wrapping a paragraph's lines anew changes nothing that a reader sees.
        content = block.content
        if family == "paragraph" and "\n" in content:
            content = _SOFT_BREAK.sub(" ", content)
        # Nor does the number of spaces between its words, though it does in a code span.
        # A block keeps its digest when a later release finds prose in it.
        if "  " in content and block.was_always_prose:
            content = _CODE_OR_SPACES.sub(lambda found: found[1] or " ", content)
        # Words in brackets become a link, or cease to be one, by a definition elsewhere.
        links = (
            str(len(block.protected))
            if self.is_in_source and "]" in content and block.was_always_prose
            else ""
        )
        return unit_digest(family, content, links)


@dataclass(slots=True, eq=False)
class Row:
    """One block, or several that share a line, with the markers around them."""

    index: int
    line: int
    cells: tuple[Cell, ...]
    # The line ends and blank lines between the previous row and this one.
    separator: str
    text: str
    # The text without the cells: what stands before, between and after them.
    markers: tuple[str, ...]
    kind: str = field(init=False)
    family: str = field(init=False)
    _digest: str = field(default="", init=False)
    _sketch: Sketch | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.kind = self.cells[0].block.kind
        self.family = family_of(self.kind)

    @property
    def containers(self) -> list[str]:
        *containers, own = self.kind.split("/")
        return [*containers, "table"] if own in ("cell", "table-rule") else containers

    @property
    def digest(self) -> str:
        if not self._digest:
            cells = self.cells
            self._digest = (
                cells[0].digest if len(cells) == 1 else row_digest([c.digest for c in cells])
            )
        return self._digest

    @property
    def sketch(self) -> Sketch:
        if self._sketch is None:
            self._sketch = sketch_text(" ".join([cell.block.content for cell in self.cells]))
        return self._sketch

    @property
    def frame(self) -> str:
        return _layout_digest(6, self.kind, *self.markers)

    @property
    def spacing(self) -> str:
        return _layout_digest(3, self.separator)

    @property
    def mark(self) -> Mark:
        return Mark(self.digest, self.family, self.kind, self.sketch)

    def separator_from(self, before: "Row | None") -> str | None:
        """None unless that row of the same page comes right before this one."""
        return self.separator if before and before.index + 1 == self.index else None


@dataclass(frozen=True)
class Page:
    document: Document
    rows: list[Row]
    # What follows the last row.
    ending: str

    @cached_property
    def newline(self) -> str:
        first = NEWLINE.search(self.document.text)
        return first[0] if first else "\n"


# A source is planned and assembled in every locale, and a target is checked once it is written.
# Parsed, a page takes some 30 times its bytes.
_sources = LruCache[Page](500_000, at_least=1)
_targets = LruCache[Page](250_000, at_least=2)
_LEAST_SIZE = 5_000
# In bytes of files. A run that adopts a page opens it five times, and each time after all others.
_MOST_KEPT, _LEAST_KEPT = 6_000_000, 1_000
# The bytes of a file may be read under several paths, as where a target is a copy of its source.
_READINGS = 2
# By a file's bytes. Each lasts while some item that has this file is in `_keepers`.
_kept = WeakValueDictionary[bytes, LruCache[Page]]()
_keepers: dict[str, list[LruCache[Page]]] = {}


def keep_pages(files: Iterable[tuple[Item, bytes]]) -> None:
    """As many of these as fit stay parsed, in place of any that were named before."""
    _keepers.clear()
    room = _MOST_KEPT
    for item, data in files:
        pages = _kept.get(data)
        if pages is None and (size := max(len(data), _LEAST_KEPT)) <= room:
            pages = _kept[data] = LruCache[Page](_READINGS)
            room -= size
        if pages:
            _keepers.setdefault(item.id, []).append(pages)


def release_pages(item: Item) -> None:
    """The run is done with it."""
    _keepers.pop(item.id, None)


def open_page(item: Item, path: str, data: bytes) -> Page:
    key = path, data, item.source, item.translate_front_matter, item.pin_anchors, item.site
    if kept := _kept.get(data):
        return kept.get(key, lambda: _read_page(item, path, data))
    pages = _sources if path == item.source else _targets
    return pages.get(key, lambda: _read_page(item, path, data), max(len(data), _LEAST_SIZE))


def refuse_conflicts(item: Item, source: Page, target: Page) -> None:
    """Git's conflict markers are valid Markdown, and would pass for a person's text.

    A page about git may show them in its code, and then so may its translation.
    """
    shows_markers = CONFLICT_MARKER.search(source.document.text) is not None
    for page, path, kind in (
        (source, item.source, FailureKind.SOURCE_READ),
        (target, item.target, FailureKind.TARGET_READ),
    ):
        for row in page.rows if "<<<<<<<" in page.document.text else ():
            conflict = conflict_in(kind, path, row.text, row.line)
            if conflict and not (shows_markers and row.cells[0].block.is_code):
                raise conflict


def _read_page(item: Item, path: str, data: bytes) -> Page:
    document = open_document(item, path, data)
    text = document.text
    groups = list(_sharing_lines(document, is_source=path == item.source))
    rows: list[Row] = []
    position, line = len(BOM) if text.startswith(BOM) else 0, 1
    for index, cells in enumerate(groups):
        first, last = cells[0].block, cells[-1].block
        start = _match_end(_BLANK_LINES, text, position, first.start)
        limit = len(text)
        if index + 1 < len(groups):
            following = groups[index + 1][0].block.start
            limit = max(
                text.rfind("\n", last.end, following), text.rfind("\r", last.end, following)
            )
            limit -= text[limit - 1 : limit + 1] == "\r\n"
        end = _match_end(_TAIL, text, last.end, limit)
        gaps = [text[a.block.end : b.block.start] for a, b in pairwise(cells)] if cells[1:] else ()
        markers = text[start : first.start], *gaps, text[last.end : end]
        line += text.count("\n", position, start)
        # Most rows are nothing but their block, whose text need not be held twice.
        own = first.content if text[start:end] == first.content else text[start:end]
        rows.append(Row(index, line, cells, text[position:start], own, markers))
        line += text.count("\n", start, end)
        position = end
    return Page(document, rows, text[position:])


@lru_cache(maxsize=256)
def _layout_digest(length: int, *parts: str) -> str:
    """Few rows have a layout of their own."""
    return digest(*(NEWLINE.sub("\n", part) for part in parts), length=length)


@lru_cache(maxsize=256)
def family_of(kind: str) -> str:
    """Content can move between blocks of one family: into a list, or to another heading level."""
    return kind.rpartition("/")[2].rstrip("0123456789")


def is_running_text(cell: Cell) -> bool:
    return family_of(cell.block.kind) in ("paragraph", HEADING, "cell")


def _sharing_lines(document: Document, *, is_source: bool) -> Iterator[tuple[Cell, ...]]:
    cells: list[Cell] = []
    for index, block in enumerate(document.blocks):
        if cells and NEWLINE.search(document.text, cells[-1].block.end, block.start):
            yield tuple(cells)
            cells = []
        cells.append(Cell(index, block, is_source))
    if cells:
        yield tuple(cells)


def _match_end(pattern: re.Pattern[str], text: str, start: int, limit: int) -> int:
    found = pattern.match(text, start, limit)
    return found.end() if found else start

"""Finds the texts of an adopted page that are older than their source."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import dropwhile

from dragoman.formats.tags import TAG
from dragoman.formats.wording import without_destinations
from dragoman.model.failures import FileError
from dragoman.model.records import UNKNOWN_SOURCE, Record
from dragoman.model.units import Unit
from dragoman.state.alignment import align
from dragoman.state.evidence.revisions import Revision
from dragoman.state.evidence.sweeps import Change
from dragoman.state.files import Files
from dragoman.state.lockfile import Lockfile
from dragoman.state.pages.lines import line_digests
from dragoman.state.pages.linked_rows import LinkedRows
from dragoman.state.pages.past_rows import PastRows
from dragoman.state.pages.rows import Cell, Row, open_page
from dragoman.state.pages.wording import message_of, wording_of

BLANK_LINE = re.compile(rb"\n[ \t\r]*\n\s*")
_NO_LETTER = re.compile(r"[\W_]+")
_CODE_SPAN = re.compile(r"`[^`]*+`")


class PageVersions:
    """The versions of an item's source and target."""

    def __init__(self, files: Files) -> None:
        self.item, self.files = files.item, files
        self.target_rows = open_page(self.item, self.item.target, files.target or b"").rows
        self.sources = PastRows(self.item, self.item.source, files.source)
        self.targets = PastRows(self.item, self.item.target, files.target or b"")

    def linked(self, source: bytes, targets: list[Row], lockfile: Lockfile | None) -> LinkedRows:
        return LinkedRows(self.item, self.sources.of(source), targets, lockfile)


class Dating:
    """Marks each text as outdated whose first version stood beside another source."""

    def __init__(
        self, pages: PageVersions, source: bytes, state: LinkedRows, versions: Sequence[Revision]
    ) -> None:
        self._state = state
        self._lines = source.splitlines(keepends=True)
        # Versions share most of their passages.
        of_passage = cache(lambda data: _letters(data.decode(errors="replace")))
        found = [_Version(one, pages, state, of_passage) for one in versions]
        self._versions = list(dropwhile(lambda one: not one.has_source, found))[::-1]

    def apply(self) -> None:
        for link in self._state.links.by_source:
            for cell in link.cells:
                record = cell.record
                if link.source and cell.source and cell.target and record and record.is_human:
                    lines = f"\n{link.target.text}\n".encode() if link.target else b"\0"
                    cell.record = self._dated(record, link.source, cell.source, cell.target, lines)
                    if link.target and not cell.record.is_outdated:
                        then = self._before_sweeps(
                            link.source, cell.source, link.target, cell.target
                        )
                        cell.record = _outdated(record, cell.source, then) if then else cell.record

    def _before_sweeps(self, row: Row, source: Cell, target: Row, text: Cell) -> Cell | None:
        """The source that a text is for, if only sweeps have changed it since that was reworded."""
        if source.block.is_code or source.digest == text.digest:
            return None
        words = _letters(text.block.content)
        for version in reversed(self._versions):
            if words in version.letters or not version.has_source:
                continue
            if self._passages_of(row) <= version.passages:
                return None
            with suppress(FileError):
                then = _earlier_cell(row, source, version.earlier_rows)
                before = then and _earlier_cell(target, text, version.earlier_texts)
                if not (then and before):
                    return None
                in_source = Change.between(then.block.content, source.block.content)
                in_text = Change.between(before.block.content, text.block.content)
                if in_text != in_source:
                    return then if in_text.echoes(in_source) else None
        return None

    def _dated(self, record: Record, row: Row, source: Cell, text: Cell, lines: bytes) -> Record:
        """`lines` are those of the target that hold the text."""
        if record.is_outdated or source.digest == text.digest:
            return record
        words = _letters(text.block.content)
        # With the line before and the line after, which show that it has lost none.
        around = b"".join(self._lines[max(row.line - 2, 0) : row.line + row.text.count("\n") + 1])
        for version in self._versions:
            if words not in version.letters or not version.has_source:
                continue
            is_unchanged = (
                row.index and around.endswith(b"\n") and around in version.source
            ) or self._passages_of(row) <= version.passages
            if is_unchanged and (words or version is self._versions[-1]):
                return record
            with suppress(FileError):
                if source.digest in version.digests:
                    return record
                then = _earlier_cell(row, source, version.earlier_rows)
                # A later commit may have adjusted the links of both.
                is_same = then is not None and message_of(then) == message_of(source)
                wording = wording_of(text) if is_same else message_of(text)
                is_as_then = lines in version.target or wording in version.wordings
                if is_as_then or version.has_words_for_others(text, source):
                    return _outdated(record, source, then)
        return record

    def _passages_of(self, row: Row) -> set[bytes]:
        start = row.line - 1
        end = start + row.text.count("\n") + 1
        while start and self._lines[start - 1].strip():
            start -= 1
        while end < len(self._lines) and self._lines[end].strip():
            end += 1
        return set(_passages(b"".join(self._lines[start:end])))


class _Version:
    """What dating asks of one revision. Each answer is worked out once, and only if asked for."""

    def __init__(
        self,
        revision: Revision,
        pages: PageVersions,
        later: LinkedRows,
        letters_of: Callable[[bytes], bytes],
    ) -> None:
        self._revision, self._pages = revision, pages
        self._later, self._letters_of = later, letters_of

    @cached_property
    def has_source(self) -> bool:
        return self._revision.source is not None

    @cached_property
    def source(self) -> bytes:
        return self._revision.source or b""

    @property
    def target(self) -> bytes:
        return self._revision.target or b""

    @cached_property
    def passages(self) -> set[bytes]:
        """Of the source."""
        return set(_passages(self.source))

    @cached_property
    def digests(self) -> set[str]:
        """Of the source's cells."""
        return {cell.digest for cell in _cells(self._pages.sources.of(self.source))}

    @cached_property
    def earlier_rows(self) -> dict[int, Row]:
        """By the index of a later source's row, what that was then."""
        return _by_later_index(self._pages.sources.of(self.source), self._later.source_rows)

    @cached_property
    def earlier_texts(self) -> dict[int, Row]:
        """The same for the target."""
        return _by_later_index(self._pages.targets.of(self.target), self._later.target_rows)

    @cached_property
    def letters(self) -> bytes:
        """Of the target."""
        return b"".join(map(self._letters_of, BLANK_LINE.split(self.target)))

    @cached_property
    def wordings(self) -> set[str]:
        """Of the target's cells."""
        cells = _cells(self._pages.targets.of(self.target))
        return {text for cell in cells for text in (wording_of(cell), message_of(cell))}

    def has_words_for_others(self, text: Cell, source: Cell) -> bool:
        """Whether it has the text's words but not the source's, whatever a linter did since."""
        has_text = not self._target_words.isdisjoint(_words([text]))
        return has_text and self._source_words.isdisjoint(_words([source]))

    @cached_property
    def _target_words(self) -> set[bytes]:
        return _words(_cells(self._pages.targets.of(self.target)))

    @cached_property
    def _source_words(self) -> set[bytes]:
        return _words(_cells(self._pages.sources.of(self.source)))


def _by_later_index(rows: Sequence[Row], later: Sequence[Row]) -> dict[int, Row]:
    found = align([row.mark for row in rows], [row.mark for row in later])
    return {j: rows[i] for i, j in found.items()}


def _earlier_cell(row: Row, cell: Cell, rows: Mapping[int, Row]) -> Cell | None:
    earlier = rows.get(row.index)
    if earlier is None or len(earlier.cells) != len(row.cells):
        return None
    return earlier.cells[row.cells.index(cell)]


def _outdated(record: Record, source: Cell, then: Cell | None) -> Record:
    if then is None:
        return record._replace(made_for=UNKNOWN_SOURCE, lines="")
    if not source.block.is_code and wording_of(then) == wording_of(source):
        return record
    lines = line_digests(then.block.content) if record.lines else ""
    return record._replace(source=then.digest, lines=lines).against(source.digest)


def _cells(rows: Sequence[Row]) -> Iterator[Cell]:
    return (cell for row in rows for cell in row.cells)


def _letters(text: str) -> bytes:
    return _NO_LETTER.sub("", without_destinations(text.replace("\r\n", "\n"))).encode()


def _words(cells: Iterable[Cell]) -> set[bytes]:
    """The letters of each cell that is prose: all of them, and those that a reader sees."""
    units = (cell.block.unit for cell in cells if cell.block.unit)
    texts = (text for unit in units for text in (unit.source, _shown(unit)))
    return {_letters(text).lower() for text in texts} - {b""}


def _shown(unit: Unit) -> str:
    prose = (TAG.sub("", phrase.text) for phrase in unit.phrases)
    return "".join([*prose, *_CODE_SPAN.findall(unit.source)])


def _passages(data: bytes) -> list[bytes]:
    """What lies between blank lines, however it is wrapped."""
    return [b" ".join(part.split()) for part in BLANK_LINE.split(data.strip())]

"""Finds, for a block without a translation, one that the page has elsewhere."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from dragoman.model.records import Author, Record
from dragoman.state.alignment import HEADING
from dragoman.state.pages.cell_links import CellLink
from dragoman.state.pages.links import Links
from dragoman.state.pages.rows import Cell, family_of

_PROSE_FAMILIES = ("paragraph", HEADING, "cell")
# One line that reads the same in each of those.
_FITS_ANYWHERE = re.compile(r"[*_`\[]{0,2}[^\W\d_][^\n|]*")


class Reusable(NamedTuple):
    cell: CellLink
    text: str
    record: Record


class ReusableTexts:
    """The text of a block that left the source is used once, and a machine's text freely."""

    def __init__(self, links: Links) -> None:
        self.used: set[CellLink] = set()
        self._unread = list(links.by_target)
        self._departed: defaultdict[str, list[Reusable]] = defaultdict(list)
        self._by_machine: dict[str, Reusable] = {}

    def _read(self) -> None:
        """Only once a text is asked for, which most versions of a page never do."""
        while self._unread:
            link = self._unread.pop()
            for cell in link.cells:
                if cell.target and cell.record and not cell.record.is_outdated:
                    found = Reusable(cell, cell.target.block.content, cell.record)
                    if cell.source is None:
                        self._departed[cell.record.source].append(found)
                    if cell.record.author is Author.MACHINE:
                        self._by_machine[cell.record.source] = found

    def take(self, source: Cell) -> Reusable | None:
        self._read()
        left = self._departed.get(source.digest) or self._of_another_family(source)
        found = left.pop() if left else self._by_machine.get(source.digest)
        if found is None:
            return None
        self.used.add(found.cell)
        return found._replace(record=found.record._replace(source=source.digest))

    def _of_another_family(self, source: Cell) -> list[Reusable]:
        """The same words may have been a paragraph, and be a heading or a table's cell now."""
        if self._departed and family_of(source.block.kind) in _PROSE_FAMILIES:
            for family in _PROSE_FAMILIES:
                recast = replace(source, block=replace(source.block, kind=family))
                left = self._departed.get(recast.digest)
                if left and _FITS_ANYWHERE.fullmatch(left[-1].text):
                    return left
        return []

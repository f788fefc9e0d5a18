"""Finds, for a block without a translation, one that the page has elsewhere."""

import re
from collections import defaultdict
from dataclasses import replace

from dragoman.model.records import Author, Record
from dragoman.state.alignment import HEADING
from dragoman.state.pages.links import CellLink, Links
from dragoman.state.pages.rows import Cell, family_of

_PROSE_FAMILIES = ("paragraph", HEADING, "cell")
# One line that reads the same in each of those.
_FITS_ANYWHERE = re.compile(r"[*_`\[]{0,2}[^\W\d_][^\n|]*")

_Loan = tuple[CellLink, str, Record]


class Lenders:
    """Blocks that left the source lend their text once, and a machine's text is lent freely."""

    def __init__(self, links: Links) -> None:
        self.used: set[CellLink] = set()
        self._departed: defaultdict[str, list[_Loan]] = defaultdict(list)
        self._twins: dict[str, _Loan] = {}
        for link in reversed(links.by_target):
            for cell in link.cells:
                if cell.target and cell.record and not cell.record.is_outdated:
                    loan = cell, cell.target.block.content, cell.record
                    if cell.source is None:
                        self._departed[cell.record.source].append(loan)
                    if cell.record.author is Author.MACHINE:
                        self._twins[cell.record.source] = loan

    def lend(self, source: Cell) -> tuple[str, Record] | None:
        left = self._departed.get(source.digest) or self._of_another_family(source)
        loan = left.pop() if left else self._twins.get(source.digest)
        if loan is None:
            return None
        cell, text, record = loan
        self.used.add(cell)
        return text, replace(record, source=source.digest)

    def _of_another_family(self, source: Cell) -> list[_Loan]:
        """The same words may have been a paragraph, and be a heading or a table's cell now."""
        if self._departed and family_of(source.block.kind) in _PROSE_FAMILIES:
            for family in _PROSE_FAMILIES:
                recast = replace(source, block=replace(source.block, kind=family))
                left = self._departed.get(recast.digest)
                if left and _FITS_ANYWHERE.fullmatch(left[-1][1]):
                    return left
        return []

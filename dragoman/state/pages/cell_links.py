"""Links each cell of a source row to its cell in the target's row, and to their record."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from dragoman.model.records import UNKNOWN_SOURCE, Author, Record, observe, observe_sourceless
from dragoman.state.alignment import Mark, align
from dragoman.state.lockfile import RowEntry
from dragoman.state.pages.own_markup import is_same_rule
from dragoman.state.pages.rows import Cell, Row, family_of
from dragoman.state.pages.verbatim import rebase

_NO_VALUE = re.compile(r"""[^:=\n]*+[:=]\s*+(?:"\s*+"|'\s*+')?\s*+""")


@dataclass(eq=False, slots=True)
class CellLink:
    known: Record | None
    source: Cell | None
    target: Cell | None
    # As things are now. None for a cell that is new in the source and not in the target.
    record: Record | None = field(init=False)

    def __post_init__(self) -> None:
        self.record = self._observed() if self.known or self.target else None

    def doubt(self) -> None:
        """Have the text brought up to date, since it may have been written for another source."""
        if (
            self.record
            and self.record.is_human
            and self.record.source not in ("", self.record.target)
        ):
            self.record = self.record._replace(made_for=UNKNOWN_SOURCE, lines="")

    def _observed(self) -> Record:
        target = self.target.digest if self.target else ""
        if self.source is None:
            known = self.known
            return observe_sourceless(known, target) if known else observe(None, "", target)
        record = observe(self.known, self.source.digest, target)
        if self.target is None:
            return record
        if self.source.block.unit is None:
            return self._copied(record, self.source, self.target.block.content)
        if self.source.block.is_code and record.is_human:
            # Its title is a person's, even where they left it as it was.
            copied = self._copied(record, self.source, self.target.block.content)
            return copied._replace(author=record.author)
        # Such a value was left empty, or copied until the front matter was to be translated.
        is_leftover = "front" in self.source.block.kind and (
            record.source == record.target or _NO_VALUE.fullmatch(self.target.block.content)
        )
        return record._replace(author=Author.COPY) if is_leftover and not self.known else record

    def _copied(self, record: Record, cell: Cell, text: str) -> Record:
        known, source, lines = self.known, cell.block.content, cell.line_digests
        is_rule = family_of(cell.block.kind) == "table-rule"
        if record.source == record.target or (is_rule and is_same_rule(source, text)):
            return Record(Author.COPY, record.source, record.target, lines=lines)
        if not record.is_human or record.is_outdated:
            return record
        if known and known.lines and known.source != record.source and not known.is_outdated:
            base = rebase(known.lines, text, source)
            if base != lines:
                return record._replace(made_for=known.source, lines=base)
        return record._replace(lines=lines)


def link_columns(source: Row, target: Row, places: Sequence[int]) -> list[CellLink]:
    """`places` has the target's column for each of the source's."""
    sources, targets = source.cells, target.cells
    paired = [CellLink(None, one, targets[at]) for one, at in zip(sources, places, strict=True)]
    own = sorted(set(range(len(targets))).difference(places))
    return paired + [CellLink(None, None, targets[at]) for at in own]


def link_cells(entry: RowEntry | None, source: Row | None, target: Row | None) -> list[CellLink]:
    records = entry.records if entry and not entry.is_untranslated else ()
    sources = source.cells if source else ()
    targets = target.cells if target else ()
    if not records and len(sources) == len(targets):
        return [CellLink(None, *cells) for cells in zip(sources, targets, strict=True)]
    if (
        len(records) == len(sources) == len(targets) == 1
        and records[0].source
        and records[0].target
    ):
        return [CellLink(records[0], sources[0], targets[0])]
    in_source = _find_cells([record.source for record in records], sources, may_move=True)
    in_target = _find_cells([record.target for record in records], targets, may_move=False)
    known = {cell.index: records[i] for i, cell in in_source.items()}
    translation = {cell.index: in_target[i] for i, cell in in_source.items() if i in in_target}

    claimed = {cell.index for cell in in_target.values()}
    unclaimed = [cell for cell in targets if cell.index not in claimed]
    lacking = [cell.index for cell in sources if cell.index not in translation]
    if len(lacking) == len(unclaimed) or not claimed:
        translation |= zip(lacking, unclaimed, strict=False)
        unclaimed = unclaimed[len(lacking) :]
    return [
        *(CellLink(known.get(cell.index), cell, translation.get(cell.index)) for cell in sources),
        *(CellLink(records[i], None, cell) for i, cell in in_target.items() if i not in in_source),
        *(CellLink(None, None, cell) for cell in unclaimed),
    ]


def _find_cells(digests: list[str], cells: Sequence[Cell], may_move: bool) -> dict[int, Cell]:
    """The cell that each record stands for. Columns stay in place unless they clearly did not."""
    present = [index for index, digest in enumerate(digests) if digest]
    old, new = [digests[index] for index in present], [cell.digest for cell in cells]
    if len(old) == len(new) and not (may_move and _has_moved(old, new)):
        return dict(zip(present, cells, strict=True))
    if not old or not new:
        return {}
    found = align([Mark(digest) for digest in old], [Mark(digest) for digest in new])
    return {present[i]: cells[j] for i, j in found.items()}


def _has_moved(old: list[str], new: list[str]) -> bool:
    """Whether something that left its column has turned up in another."""
    changes = [(was, now) for was, now in zip(old, new, strict=True) if was != now]
    return not {was for was, _ in changes}.isdisjoint(now for _, now in changes)

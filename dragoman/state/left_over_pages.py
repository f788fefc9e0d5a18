"""Reads and mends single texts of a translated page that has outlived its source."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from dragoman.links.record import LinkRecord
from dragoman.model.failures import FileError
from dragoman.model.items import Item, lockfile_of
from dragoman.model.plans import Orphan
from dragoman.model.records import Record, file_digest
from dragoman.repository.tree import Changes, Tree
from dragoman.state.item_state import UnitState
from dragoman.state.lockfile import Lockfile, LockSummary, RowEntry, read_lockfile, write_lockfile
from dragoman.state.pages.rows import Cell, Page, open_page
from dragoman.state.pages.writing import rewrite


def left_over_units(tree: Tree, orphan: Orphan, digests: Collection[str]) -> list[UnitState]:
    """Its texts for these sources, if they are as its lockfile has them."""
    with suppress(FileError):
        page, lockfile = _open(tree, orphan)
        cells = _distinct_cells(page)
        return [
            UnitState(one.source, "", one.source, 0, "", None, cell.block.content, one)
            for one in lockfile.records
            if one.source in digests and (cell := cells.get(one.target))
        ]
    return []


def with_fixes(tree: Tree, orphan: Orphan) -> Changes:
    """A text that someone has edited since the survey stays."""
    with suppress(FileError):
        page, lockfile = _open(tree, orphan)
        cells = _distinct_cells(page)
        fixes = {fix.replaces: fix for fix in orphan.fixes if fix.replaces in cells}
        if not fixes or lockfile.is_damaged or orphan.source in tree.paths():
            return {}
        new = rewrite(_item(orphan), page, {cells[old].index: fixes[old].text for old in fixes})
        places = {cell.index: (row, cell) for row in new.rows for cell in row.cells}

        def mended(entry: RowEntry) -> RowEntry:
            records = list[Record]()
            for record in entry.records:
                if fix := fixes.get(record.target):
                    row, cell = places[cells[record.target].index]
                    entry = replace(entry, target_sketch=row.sketch)
                    record = fix.record._replace(target=cell.digest)
                records.append(record)
            return replace(entry, records=tuple(records))

        target = new.document.text.encode()
        summary = _summary(lockfile.summary, tree.read(orphan.target), target)
        rows = [mended(entry) for entry in lockfile.rows]
        lock = write_lockfile(replace(lockfile, summary=summary, rows=rows))
        return {orphan.target: target, lockfile_of(orphan.target): lock}
    return {}


def _summary(old: LockSummary, before: bytes | None, after: bytes) -> LockSummary:
    """Should its source return, a run is to look at the links of the new texts."""
    links = old.links and str(replace(LinkRecord.read(old.links), state="-"))
    target = file_digest(after) if file_digest(before) == old.target_digest else old.target_digest
    return replace(old, source_digest="", target_digest=target, has_human_text=True, links=links)


def _item(orphan: Orphan) -> Item:
    return Item(orphan.source, orphan.target, orphan.locale)


def _open(tree: Tree, orphan: Orphan) -> tuple[Page, Lockfile]:
    path = lockfile_of(orphan.target)
    page = open_page(_item(orphan), orphan.target, tree.read(orphan.target) or b"")
    return page, read_lockfile(path, tree.read(path) or b"")


def _distinct_cells(page: Page) -> dict[str, Cell]:
    """By digest. Without the source, nothing tells two equal ones apart."""
    cells = [cell for row in page.rows for cell in row.cells]
    counts = Counter(cell.digest for cell in cells)
    return {cell.digest: cell for cell in cells if counts[cell.digest] == 1}

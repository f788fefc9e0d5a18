"""The rows of a source and of its target as they belong together, and the entries that say so."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.model.records import OMITTED, Author, Record
from dragoman.state.copies import (
    changes_language,
    is_chosen,
    is_mostly_source,
    is_source_sentence,
)
from dragoman.state.lockfile import Lockfile, RowEntry
from dragoman.state.pages.cell_links import CellLink
from dragoman.state.pages.enclosures import box_ends
from dragoman.state.pages.forms import would_be_headings
from dragoman.state.pages.front_matter import is_front_matter, settings_in
from dragoman.state.pages.links import Link, Sketches, link_rows
from dragoman.state.pages.omissions import keep_omissions, renew_omissions
from dragoman.state.pages.ordering import recorded_order
from dragoman.state.pages.rows import Row
from dragoman.state.pages.weaving import weave
from dragoman.state.source_sentences import has_source_sentence

# A target is adopted if this share of its rows is surely paired, and that is no mere stub.
_SHARE_OF_TARGET, _SHARE_OF_SOURCE = 1 / 3, 1 / 6
NO_RECORDS: Mapping[CellLink, Record] = {}


class LinkedRows:
    def __init__(
        self, item: Item, sources: list[Row], targets: list[Row], lockfile: Lockfile | None
    ) -> None:
        self.source_rows, self.target_rows = sources, targets
        self.links = link_rows(sources, targets, lockfile if targets else None)
        self._item = item
        if targets and (lockfile is None or lockfile.is_damaged):
            self._refuse_doubts()
        if targets and lockfile is None and is_front_matter(targets[0]):
            self._own_unchanged_settings()
        if targets:
            self.disown_copies(is_adoption=lockfile is None)
        if targets and is_front_matter(targets[0]):
            self._keep_settings_out(is_adoption=lockfile is None)
        if targets and not all(link.target for link in self.links.by_source):
            keep_out = keep_omissions if lockfile is None else renew_omissions
            keep_out(self.links.by_source, sources)
            self._keep_ends_with_starts()

    def observed(self) -> Lockfile:
        return Lockfile(rows=[entry for entry, _ in self.observed_rows()])

    def observed_rows(
        self, edited: Mapping[CellLink, Record] = NO_RECORDS
    ) -> Iterator[tuple[RowEntry, Row | None]]:
        """Entries keep their old order and markers, as the target has yet to follow the source."""
        for link in recorded_order(self.links):
            cells = in_target_order(link)
            records = [record for cell in cells if (record := edited.get(cell, cell.record))]
            if records and (row := link.source or link.target):
                entry = row_entry(row, link.target, records, self.links.sketches)
                if link.entry:
                    sketch = entry.source_sketch if link.source else link.entry.source_sketch
                    frame, spacing = link.entry.frame, link.entry.spacing
                    entry = replace(entry, frame=frame, spacing=spacing, source_sketch=sketch)
                yield entry, link.target
            elif link.entry and link.source:
                yield link.entry, None

    def disown_copies(self, *, is_adoption: bool) -> None:
        """The source's words, put there to be translated some day, are nobody's translation.

        That may be the whole page, a new block, or a sentence of one. A quotation may be meant so.
        """
        prose = [
            (cell, cell.source, cell.target, unit)
            for link in self.links.by_source
            for cell in link.cells
            if cell.source and cell.target and (unit := cell.source.block.unit)
        ]
        pairs = ((source.block.content, target.block.content) for _, source, target, _ in prose)
        is_copy = is_adoption and changes_language(self._item) and is_mostly_source(pairs)
        for cell, source, target, unit in prose:
            if cell.record and is_copy and source.block.content == target.block.content:
                cell.record = cell.record._replace(author=Author.COPY)
            known = None if is_adoption else cell.known
            if not cell.record or is_chosen(known, source.digest) or "quote" in source.block.kind:
                continue
            if source.digest == target.digest:
                if any(is_source_sentence(self._item, phrase.text) for phrase in unit.phrases):
                    cell.record = Record(Author.COPY, source.digest, target.digest)
                continue
            is_current = not (cell.record.is_outdated or source.block.is_code)
            if is_current and has_source_sentence(self._item, unit.source, target.block.content):
                cell.doubt()

    def _refuse_doubts(self) -> None:
        for row in would_be_headings(self.source_rows, self.target_rows):
            # Only one of its two texts could be kept.
            if "\n" in row.text and not self.links.known:
                cause = "this is no heading without a space after the #, so the page is left alone"
                raise FileError(FailureKind.TARGET_UNALIGNED, self._item.target, row.line, cause)
        sure = sum(bool(link.source) and not link.is_guessed for link in self.links.by_target)
        least = max(
            _SHARE_OF_TARGET * len(self.target_rows), _SHARE_OF_SOURCE * len(self.source_rows)
        )
        if sure <= least and not self.links.known:
            line = min((row.line for row in self.links.doubtful), default=None)
            cause = (
                f"too few of its blocks match those of {self._item.source}, so it is left "
                "alone; give both the same headings, or overwrite it with --force"
            )
            raise FileError(FailureKind.TARGET_UNALIGNED, self._item.target, line, cause)

    def _own_unchanged_settings(self) -> None:
        """Who translated a page's description, and left its title as it is, has chosen that."""
        links = (
            self.links.by_source[r.index] for r in takewhile(is_front_matter, self.source_rows)
        )
        records = {
            cell: cell.record
            for link in links
            for cell in link.cells
            if cell.record and cell.target and cell.source and cell.source.block.unit
        }
        if any(record.is_human for record in records.values()):
            for cell, record in records.items():
                if record.source == record.target:
                    cell.record = record._replace(author=Author.HUMAN)

    def _keep_settings_out(self, *, is_adoption: bool) -> None:
        """Translators drop such keys as `aliases`. A new line of one would land under another."""
        for rows, is_optional in settings_in(self.source_rows):
            links = [self.links.by_source[row.index] for row in rows]
            if any(link.target for link in links):
                continue
            cells = {cell: cell.source for link in links for cell in link.cells if cell.source}
            records = filter(None, (cell.record for cell in cells))
            is_deleted = any(record.is_human and not record.is_outdated for record in records)
            has_prose = any(source.block.unit for source in cells.values())
            if is_deleted or (is_adoption and is_optional and not has_prose):
                for cell, source in cells.items():
                    cell.record = Record(Author.HUMAN, source.digest, "")

    def _keep_ends_with_starts(self) -> None:
        """Where the target lacks both, a box's end stays out or returns as its start does."""
        for rows in box_ends(self.source_rows).items():
            start, end = (self.links.by_source[row.index] for row in rows)
            if start.target is None and end.target is None:
                is_omitted = (first := start.cells[0].record) and first.is_omitted
                deleted = Record(Author.HUMAN, rows[1].digest, "", OMITTED if is_omitted else "")
                end.cells[0].record = deleted if self._stays_deleted(start) else None

    def _stays_deleted(self, link: Link) -> bool:
        """Of a row that the target lacks. What a person deleted was the row as it read then."""
        records = [cell.record for cell in link.cells]
        has_changed = any(not record or record.is_outdated for record in records)
        return any(records) and (self._item.keep_human_edits or not has_changed)


def row_entry(
    row: Row, target: Row | None, records: Sequence[Record], sketches: Sketches
) -> RowEntry:
    source_sketch = sketches.of(row) if any(record.source for record in records) else ""
    target_sketch = sketches.of(target) if target else ""
    return RowEntry(row.kind, row.frame, row.spacing, source_sketch, target_sketch, tuple(records))


def in_target_order(link: Link) -> list[CellLink]:
    if len(link.cells) == 1:
        return link.cells
    present = {cell.target.index: cell for cell in link.cells if cell.target}
    return weave([present[index] for index in sorted(present)], link.cells)

"""The `ItemState` of a page."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.records import Author, Record
from dragoman.model.units import Unit
from dragoman.state.alignment import HEADING
from dragoman.state.findings import kept_addition, removed_text
from dragoman.state.item_state import (
    NewText,
    UnitState,
    Written,
    has_words,
)
from dragoman.state.lockfile import Lockfile, RowEntry
from dragoman.state.pages.cell_links import CellLink
from dragoman.state.pages.definitions import is_label, label_of
from dragoman.state.pages.front_matter import margins, with_margin
from dragoman.state.pages.joining import PagePart
from dragoman.state.pages.lines import line_digests
from dragoman.state.pages.linked_rows import NO_RECORDS, LinkedRows, in_target_order, row_entry
from dragoman.state.pages.links import Link, Links, Sketches
from dragoman.state.pages.own_markup import is_same_rule, with_own_anchors, without_echoed_anchor
from dragoman.state.pages.reuse import ReusableTexts
from dragoman.state.pages.rows import Cell, Page, Row, family_of
from dragoman.state.pages.weaving import weave
from dragoman.state.pages.writing import PageWriter, misfit, rewrite


class PageState(LinkedRows):
    def __init__(self, item: Item, source: Page, target: Page, lockfile: Lockfile | None) -> None:
        super().__init__(item, source.rows, target.rows, lockfile)
        self.source, self.target = source, target
        # History gives an adopted page entries, but none that a run has completed.
        self._is_adoption = lockfile is None or not (
            lockfile.summary.source_digest
            or any(one.author in (Author.MACHINE, Author.REVISED) for one in lockfile.records)
        )
        self._places = [
            (link, cell, cell.source)
            for link in self.links.by_source
            for cell in link.cells
            if cell.source
        ]
        self._reusable = ReusableTexts(self.links)
        known = (cell for link in self.links.known for cell in link.cells)
        self._known_ids = _ids({cell: cell.known.source for cell in known if cell.known})
        self._ids = _ids({cell: source.digest for _, cell, source in self._places})
        self.units = [self._unit_state(*place) for place in self._places]

    def unsettled_and(self, ids: Collection[str]) -> list[UnitState]:
        return self.units

    def compose(self, unit: Unit, translations: Sequence[str]) -> str:
        replies = zip(unit.phrases, translations, strict=True)
        return self.source.document.compose(unit, [without_echoed_anchor(*one) for one in replies])

    def cells(self, index: int) -> tuple[Cell, Cell | None]:
        """The source's and the target's, for the unit at this index."""
        _, cell, source = self._places[index]
        return source, cell.target

    def write(self, texts: Sequence[NewText]) -> Written:
        contents, records = {}, {}
        for (link, cell, source), new in zip(self._places, texts, strict=True):
            records[cell] = new.record
            if new.text is not None:
                text = self._in_own_markup(link, cell, new.text, new.updated)
                if text != new.text and new.record.author is Author.COPY and _is_heading(source):
                    records[cell] = new.record._replace(author=Author.HUMAN)
                contents[cell] = text
        writer = PageWriter(self._item, self.source, self.target, self.links, contents)
        data, pieces, undefined = writer.write()
        if renamed := _renamed_definitions(self.links, undefined):
            return self._write_apart(renamed, texts)
        findings = [*self._displaced(pieces), *self._undefined(undefined)]
        additions = [link for link in self.links.by_target if link in pieces]
        entries = [
            _written_entry(link, row, records, pieces.get(link), self.links.sketches)
            for link in weave(self.links.by_source, additions)
            if (row := link.source or link.target)
        ]
        return Written(data, Lockfile(rows=entries), findings)

    def _write_apart(self, renamed: Mapping[Row, Row], texts: Sequence[NewText]) -> Written:
        """Both labels are in use, so the target's definition stays beside the source's."""
        entries = [
            row_entry(row, row, [Record(Author.HUMAN, "", row.digest)], self.links.sketches)
            if row and row in renamed.values()
            else entry
            for entry, row in self.observed_rows()
        ]
        apart = PageState(self._item, self.source, self.target, Lockfile(rows=entries))
        places = zip(self._places, apart.units, texts, strict=True)
        return apart.write(
            [_as_it_is(unit) if link.source in renamed else new for (link, *_), unit, new in places]
        )

    def edit(self, texts: Mapping[str, NewText]) -> tuple[bytes, Lockfile]:
        """Where the target lacks one of these blocks, it takes today's shape of the source.

        What is not translated yet then stands in it as a copy, until a session comes.
        """
        cells = {cell: texts[name] for cell, name in self._ids.items() if name in texts}
        if not all(cell.target for cell in cells):
            written = self.write([texts.get(unit.id) or _as_it_is(unit) for unit in self.units])
            return written.target, written.lockfile
        contents, records = {}, {}
        for cell, new in cells.items():
            if cell.target and new.text is not None:
                records[cell] = new.record._replace(target=cell.target.digest)
                contents[cell.target.index] = new.text
        amended = self.amended(contents, records)
        return amended.target, amended.lockfile

    def amended(
        self, contents: Mapping[int, str], edited: Mapping[CellLink, Record] = NO_RECORDS
    ) -> Written:
        """The target with these contents in its blocks, by index, and every other byte as it is."""
        page = rewrite(self._item, self.target, contents)
        entries = []
        for entry, old in self.observed_rows(edited):
            if old and (row := page.rows[old.index]).text != old.text:
                digests = (cell.digest for cell in row.cells)
                records = [
                    r._replace(target=next(digests)) if r.target else r for r in entry.records
                ]
                entry = replace(entry, target_sketch=row.sketch, records=tuple(records))
            entries.append(entry)
        return Written(page.document.text.encode(), Lockfile(rows=entries))

    def guesses(self) -> Iterator[Finding]:
        doubtful = set(self.links.doubtful)
        if self._is_adoption:
            doubtful |= {
                one.target for one in self.links.by_target if one.is_addition and one.target
            }
        doubtful -= {each.target for link in self.links.by_target for each in link.rest}
        for is_doubtful, rows in groupby(self.target.rows, doubtful.__contains__):
            if is_doubtful and (run := [row for row in rows if has_words(row.text)]):
                yield kept_addition(self._item, run[0].text, more=len(run) - 1)

    def _unit_state(self, link: Link, cell: CellLink, source: Cell) -> UnitState:
        block = source.block
        unit = UnitState(
            self._ids[cell],
            block.content,
            source.digest,
            block.line,
            block.content,
            block.unit,
            text=cell.target.block.content if cell.target else None,
            record=cell.record if cell.target else None,
            previous_id=self._previous_id(cell, cell),
            is_code=block.is_code,
        )
        if link.rest:
            return unit._replace(rest="".join(f"\n{one.content}" for one in link.rest_blocks))
        if cell.target:
            theirs = cell.target.block
            # A setting is its whole line, whether or not its value is prose.
            is_alike = family_of(theirs.kind) == family_of(block.kind) or "front" in block.kind
            return unit if is_alike else unit._replace(lead=theirs.fixed)
        if cell.record and (link.target or self._stays_deleted(link)):
            return unit._replace(record=cell.record)
        if found := self._reusable.take(source):
            # A block that is still in the source keeps its id, and only shares its text.
            origin = cell if found.cell.source else found.cell
            return unit.borrowing(found.text, found.record, self._previous_id(cell, origin))
        return unit

    def _previous_id(self, cell: CellLink, origin: CellLink) -> str | None:
        known = self._known_ids.get(origin)
        return None if known == self._ids[cell] else known

    def _in_own_markup(self, link: Link, cell: CellLink, text: str, updated: str | None) -> str:
        if link.source and link.source in self._margins:
            return with_margin(text, self._margins[link.source])
        if cell.source is None:
            return text
        earlier = cell.target.block.content if cell.target else ""
        if family_of(cell.source.block.kind) == "table-rule" and is_same_rule(text, earlier):
            return earlier
        if _is_heading(cell.source) and updated not in (None, text):
            heading = cell.source.block.content
            text = with_own_anchors(text, updated or "", heading, self.source, self.target)
            if unit := cell.source.block.unit:
                return self.source.document.pinned(unit, text, lambda _: False)
        return text

    @cached_property
    def _margins(self) -> dict[Row, str]:
        additions = {link.target for link in self.links.by_target if link.is_addition}
        return margins(self.source.rows, self.target.rows, additions)

    def _undefined(self, names: Collection[str]) -> Iterator[Finding]:
        """A label then shows as text, but without an import the site does not build."""
        for name in sorted(names):
            message = f"it uses {name}, but would not define it"
            if not is_label(name):
                raise misfit(self._item, message)
            yield Finding("link", message, self._item.target, is_error=False)

    def _displaced(self, pieces: Mapping[Link, PagePart]) -> Iterator[Finding]:
        for link in self.links.by_target:
            if link in pieces and pieces[link].is_from_target:
                continue
            for cell in link.cells:
                if cell.source or cell in self._reusable.used or not cell.target or not cell.record:
                    continue
                if cell.record.is_human and has_words(text := cell.target.block.content):
                    yield removed_text(self._item, text)


def _renamed_definitions(links: Links, undefined: Collection[str]) -> dict[Row, Row]:
    """The target's row by the source's, where their labels differ and one would be missed."""
    return {
        link.source: link.target
        for link in (links.by_source if undefined else ())
        if link.source and link.target
        if len(labels := {label_of(link.source), label_of(link.target)}) > 1
        if not labels.isdisjoint(undefined)
    }


def _as_it_is(unit: UnitState) -> NewText:
    if unit.record:
        return NewText(unit.text, unit.record)
    lines = line_digests(unit.source) if unit.is_code else ""
    return NewText(unit.source, Record(Author.COPY, unit.digest, "", lines=lines))


def _is_heading(cell: Cell) -> bool:
    return family_of(cell.block.kind) == HEADING


def _ids(digests: Mapping[CellLink, str]) -> dict[CellLink, str]:
    """The digest of each cell's source. A repeated one is numbered from its second use on."""
    uses: dict[str, int] = {}
    ids = {}
    for cell, digest in digests.items():
        if digest:
            use = uses[digest] = uses.get(digest, 0) + 1
            ids[cell] = digest if use == 1 else f"{digest}-{use}"
    return ids


def _written_entry(
    link: Link,
    row: Row,
    filled: Mapping[CellLink, Record],
    piece: PagePart | None,
    sketches: Sketches,
) -> RowEntry:
    records = {cell: filled[cell] for cell in link.cells if cell in filled}
    if piece is None:
        return row_entry(row, None, list(records.values()), sketches)
    cells = written = list(records)
    if piece.is_from_target:
        records = {cell: cell.record for cell in link.cells if cell.record} | records
        cells = in_target_order(link)
        written = [cell for cell in cells if cell.target]
    for cell, content in zip(written, piece.row.cells, strict=True):
        if records[cell].target != content.digest:
            records[cell] = records[cell]._replace(target=content.digest)
    return row_entry(row, piece.row, [records[cell] for cell in cells], sketches)

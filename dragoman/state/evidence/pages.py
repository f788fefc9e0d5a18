"""Records the rows of a page that its lockfile does not know."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.records import UNCONFIRMED, Author, Record
from dragoman.state.copies import are_put_back
from dragoman.state.evidence.sweeps import is_left_stale
from dragoman.state.evidence.texts import Evidence, derives_from, is_edit_of, is_unrelated, likeness
from dragoman.state.files import Files
from dragoman.state.lockfile import Lockfile, RowEntry
from dragoman.state.pages.cell_links import CellLink
from dragoman.state.pages.links import Link
from dragoman.state.pages.rows import Cell, Row, family_of, open_page
from dragoman.state.pages.state import PageState
from dragoman.state.pages.wording import message_of, wording_of
from dragoman.state.sketches import SIMILAR, Sketch, are_unrelated, similarity

# So many of one commit's added rows are compared with those that were removed earlier.
_MOST_ADDITIONS = 50


def record_page(files: Files, evidence: Evidence[PageState]) -> Lockfile:
    state = files.open_page()
    returned, origins = _returned(state, evidence)
    if (rows := _with_returned(state, returned, [*origins, *evidence.bases])) is not None:
        state = PageState(files.item, state.source, state.target, Lockfile(rows=rows))
    edits = _Edits(files.item, state, evidence, origins)
    for link in state.links.by_source:
        for cell in link.cells:
            cell.record = edits.record_of(link, cell)
    return state.observed()


def added_sketches(state: PageState) -> list[Sketch]:
    """Of the rows that are new in the target, and are no edit of one that it had."""
    return [row.sketch for row in [*_additions(state), *_replacements(state)][:_MOST_ADDITIONS]]


def lacks_rows(state: PageState) -> bool:
    """Whether the target has lost some that its lockfile knows."""
    return any(link.entry and link.entry.target and not link.target for link in state.links.known)


def unrecorded_cells(state: PageState) -> tuple[dict[str, str], set[str]]:
    """The texts that the lockfile does not know, by digest, and the digests of their sources."""
    texts, sources = {}, set()
    for link in state.links.by_target:
        for cell in link.cells:
            if cell.target and not (cell.known and cell.known.target == cell.target.digest):
                texts[cell.target.digest] = cell.target.block.content
                sources |= {cell.source.digest} if cell.source else set()
    return texts, sources


def _with_returned(
    state: PageState, returned: Mapping[Row, RowEntry], origins: Sequence[Lockfile]
) -> list[RowEntry] | None:
    """The entries, with an earlier one for each row that came back. None if nothing changes."""
    links = state.links
    sources = {entry.source for entry in returned.values()}
    # What a version lacks because it is older than the block, nobody deleted.
    older = [{entry.source for entry in lock.rows} for lock in origins]
    dropped = {
        link
        for link in links.known
        if link.entry and link.entry.target and link.entry.source and not link.target
        if link.entry.source in sources or any(link.entry.source not in known for known in older)
    }
    if not returned and not dropped:
        return None
    wanted = {row.digest for row in state.source.rows}
    strays = [one.source_sketch for one in returned.values() if one.source not in wanted]
    dropped |= {link for link in links.known if link.target in returned}

    def kept(link: Link) -> RowEntry | None:
        if (entry := link.entry) is None or link not in dropped:
            return entry
        if not strays or entry.source not in wanted or entry.source in sources:
            return None
        is_reworded = any(
            similarity(old, entry.source_sketch) >= SIMILAR for old in strays[:_MOST_ADDITIONS]
        )
        return None if is_reworded else entry.untranslated()

    places = {link: [kept(link)] for link in links.known}
    first: list[RowEntry | None] = []
    current = first
    for link in links.by_target:
        current = places.get(link, current)
        if link.target and (entry := returned.get(link.target)):
            current.append(entry)
    return [entry for some in (first, *places.values()) for entry in some if entry]


def _returned(
    state: PageState, evidence: Evidence[PageState]
) -> tuple[dict[Row, RowEntry], list[Lockfile]]:
    """Also the versions that rows came back from, as opposed to being formatted anew."""
    unknown, held = {}, Counter[str]()
    for link in state.links.by_target:
        if link.entry and link.target and link.entry.target == link.target.digest:
            held[link.entry.source] += 1
        elif link.target:
            unknown[link.target] = link.entry
    put_back = [row for row, own in unknown.items() if _is_source_prose(row, own)]
    for row in put_back if are_put_back(put_back) else ():
        del unknown[row]
    wanted = Counter(row.digest for row in state.source.rows)
    returned: dict[Row, RowEntry] = {}
    origins: list[Lockfile] = []
    for age, (lockfile, entries) in enumerate(_versions(evidence) if unknown else ()):
        for row, own in list(unknown.items()):
            found = entries.get(_wording(row)) or entries.get(row.digest) or []
            # Words that another block has, and still has, say nothing about this one.
            free = [one for one in found if held[one.source] < max(wanted[one.source], 1)]
            same = [one for one in found if own and one.source == own.source]
            if entry := max(same or free, key=lambda one: one.source in wanted, default=None):
                returned[row] = _renewed(entry, row)
                held[entry.source] += 1
                origins += [] if (same and not age) or lockfile in origins[-1:] else [lockfile]
                del unknown[row]
    if added := [row for row in _additions(state) if row in unknown]:
        returned |= _in_vacated_places(state, added, returned, evidence.bases, {*wanted, *held})
    if new := [*added, *(row for row in _replacements(state) if row in unknown)]:
        # A run that was merged late may have removed the text of a source that is there.
        placed = {
            one.source.digest
            for one in state.links.by_source
            if one.source and (one.entry or one.target)
        }
        edits = list(_edits_of_removed_rows(new, evidence, {*placed, *held}))
        returned |= {row: entry for row, entry, _ in edits}
        origins += [one.observed() for one in dict.fromkeys(version for *_, version in edits)]
    if lacks_rows(state):
        origins += _edited_versions(unknown, evidence)
    return returned, origins


def _is_source_prose(row: Row, entry: RowEntry | None) -> bool:
    return bool(entry and entry.source == row.digest) and any(one.block.unit for one in row.cells)


def _additions(state: PageState) -> list[Row]:
    """Those that the lockfile does not know."""
    links = state.links.by_target
    return [link.target for link in links if link.target and not (link.entry or link.source)]


def _replacements(state: PageState) -> list[Row]:
    """Those that stand where the lockfile has a text that reads nothing like them."""
    return [
        row
        for link in state.links.by_target
        if (row := link.target) and link.entry and link.entry.target != row.digest
        if similarity(link.entry.target_sketch, row.sketch) < SIMILAR
    ]


def _edits_of_removed_rows(
    added: Sequence[Row], evidence: Evidence[PageState], present: set[str]
) -> Iterator[tuple[Row, RowEntry, PageState]]:
    """A fix brings its block back where it is squashed or picked after the block was removed.

    Each comes with the last version that had the block.
    """
    removed = {
        (entry.source, row.digest): (entry, row, state)
        for state in reversed(evidence.earlier)
        for entry, row in state.observed_rows()
        if row and entry.source and entry.source not in present
    }
    for row in added[:_MOST_ADDITIONS]:
        alike = [one for one in removed.values() if _is_edit(row, one[1])]
        if alike:
            # Of the block's wordings, the one that the fix is closest to.
            entry, _, state = max(alike, key=lambda one: likeness(row.text, one[1].text))
            removed = {key: one for key, one in removed.items() if key[0] != entry.source}
            yield row, entry, state


def _in_vacated_places(
    state: PageState,
    added: Sequence[Row],
    returned: Mapping[Row, RowEntry],
    bases: Sequence[Lockfile],
    present: set[str],
) -> dict[Row, RowEntry]:
    """A wholly new text stands just where its author had a block that has since been removed.

    The row before it may have been removed too, and have `returned` with it.
    """
    removed = {
        (before.source if before else "", family_of(entry.kind), len(entry.records)): entry
        for lockfile in bases
        for before, entry in pairwise([None, *lockfile.rows])
        if before is None or before.source
        if entry and entry.source and entry.target and entry.source not in present
    }
    new, found = set(added), {}
    previous = ""
    for link in state.links.by_target if removed else ():
        if row := link.target:
            own = returned.get(row) or link.entry
            place = previous, row.family, len(row.cells)
            if row in new and place in removed:
                own = found[row] = removed[place]
            # What is not prose reads as its source does.
            previous = own.source if own and own.source else row.digest
    return found


def _is_edit(row: Row, old: Row) -> bool:
    is_same_shape = (row.family, len(row.cells)) == (old.family, len(old.cells))
    return is_same_shape and is_edit_of(row.text, old.text)


def _edited_versions(
    unknown: Mapping[Row, RowEntry | None], evidence: Evidence[PageState]
) -> Iterator[Lockfile]:
    """The earlier versions that edited rows were made from, rather than from the last one."""
    last = {row.digest: row for state in evidence.earlier[:1] for row in state.target.rows}
    edits = [
        (_wording(row), _wording(last[own.target]))
        for row, own in unknown.items()
        if own and own.target in last
    ]
    for state in evidence.earlier[1:] if edits else ():
        texts = [_wording(row) for row in state.target.rows if row.digest not in last]
        others = [(text, old) for text, old in edits if not derives_from(text, texts, old)]
        if len(others) < len(edits):
            yield Lockfile(rows=[entry for entry, _ in state.observed_rows()])
        edits = others


def _versions(
    evidence: Evidence[PageState],
) -> Iterator[tuple[Lockfile, Mapping[str, Sequence[RowEntry]]]]:
    """Each with its entries by wording, or by digest where the text itself is not at hand."""
    entries: dict[str, list[RowEntry]]
    for state in evidence.earlier:
        rows, entries = list(state.observed_rows()), {}
        for entry, row in rows:
            if row:
                entries.setdefault(_wording(row), []).append(entry)
        yield Lockfile(rows=[entry for entry, _ in rows]), entries
    entries = {}
    for entry in evidence.lockfile.rows:
        entries.setdefault(entry.target, []).append(entry)
    yield evidence.lockfile, entries


def _wording(row: Row) -> str:
    return "\0".join([row.family, *map(wording_of, row.cells)])


def _renewed(entry: RowEntry, row: Row) -> RowEntry:
    cells = iter(row.cells)
    records = (
        _formatted(record, next(cells)) if record.target else record for record in entry.records
    )
    return replace(entry, records=tuple(records), target_sketch=row.sketch)


def _formatted(record: Record, cell: Cell) -> Record:
    """Code that differs from its source is a person's, or each run would undo the formatter."""
    is_restyled = record.author is Author.COPY and record.target != cell.digest and record.lines
    return record._replace(
        target=cell.digest, author=Author.HUMAN if is_restyled else record.author
    )


class _Edits:
    """Decides whether an edit is known to be for the source that it stands beside."""

    def __init__(
        self,
        item: Item,
        state: PageState,
        evidence: Evidence[PageState],
        origins: Sequence[Lockfile],
    ) -> None:
        """`origins` are the versions that other rows came back from."""
        self._item, self._evidence, self._links = item, evidence, state.links.by_source
        self._sources = _digests(state.source.rows)
        self._origins = [{record.written_for for record in lock.records} for lock in origins]

    def record_of(self, link: Link, cell: CellLink) -> Record | None:
        record = self._by_its_text(link, cell)
        if record and record.is_outdated and cell.source and cell.target:
            then = self._old_sources.get(record.written_for)
            # A formatter has been at the source and at the target alike.
            is_restyled = not cell.source.block.is_code and cell.target.digest not in self._texts
            if then and is_restyled and wording_of(then) == wording_of(cell.source):
                return record._replace(made_for="")
        return record

    def _by_its_text(self, link: Link, cell: CellLink) -> Record | None:
        known, record = cell.known, cell.record
        if not (record and cell.source and record.is_human):
            return record
        if known is None:
            return record._replace(made_for=UNCONFIRMED) if self._is_old_text(cell) else record
        if known.target == record.target:
            return record
        replaced = self._texts.get(known.target)
        if cell.target and replaced and wording_of(replaced) == wording_of(cell.target):
            return _formatted(known, cell.target).against(record.source)
        if cell.target and replaced and self._is_swept(known, replaced, cell.target, cell.source):
            return record._replace(source=known.written_for).against(record.source)
        if self._item.keep_human_edits:
            return record
        is_late = known.written_for != record.source and self._was_in_source(record.source)
        if cell.source.block.is_code:
            # Code has no model to judge it, so the source's changes are merged into it.
            as_before = record._replace(made_for=known.written_for, lines=known.lines)
            return as_before if is_late and known.lines else record
        if cell.target and replaced and not is_late:
            text, old = cell.target.block.content, replaced.block.content
            is_late = (
                any(known.written_for not in sources for sources in self._origins)
                or self._came_after_the_edit(record.source)
                or derives_from(text, self._predecessors(record.source), old)
                or (self._has_new_neighbour(link) and is_unrelated(text, old))
            )
        if is_late and self._is_for_replaced_block(known, cell.source, cell.target):
            return record._replace(made_for=known.written_for)
        return record._replace(made_for=UNCONFIRMED) if is_late else record

    def _is_for_replaced_block(self, known: Record, source: Cell, text: Cell | None) -> bool:
        """No small edit makes a text fit an unrelated source, nor does one that preceded it."""
        then, old = self._old_sources.get(known.written_for), self._texts.get(known.target)
        if not (then and old and text and are_unrelated(source.block.content, then.block.content)):
            return False
        is_small = is_edit_of(text.block.content, old.block.content)
        return is_small or self._came_after_the_edit(source.digest)

    def _is_swept(self, known: Record, replaced: Cell, text: Cell, source: Cell) -> bool:
        texts = message_of(replaced), message_of(text)
        if (then := self._old_sources.get(known.written_for)) is None:
            return texts[0] == texts[1]
        before = self._earlier_sources if then.digest != source.digest else []
        was_stale = bool(before) and not any(
            one[then.digest] or one[source.digest] for one in before
        )
        sources = message_of(then), message_of(source)
        return is_left_stale(texts, sources, was_stale and not source.block.is_code)

    def _is_old_text(self, cell: CellLink) -> bool:
        """Whether its block had left the target, and is back as a fix of another source's text."""
        source, target = cell.source, cell.target
        if not (source and target) or source.block.is_code or self._item.keep_human_edits:
            return False
        earlier = self._predecessors(source.digest)
        return any(is_edit_of(target.block.content, old) for old in earlier)

    @cached_property
    def _old_sources(self) -> dict[str, Cell]:
        rows = (row for state in self._evidence.earlier for row in state.source.rows)
        return {cell.digest: cell for row in rows for cell in row.cells}

    def _has_new_neighbour(self, link: Link) -> bool:
        """Where two branches added a block, a squash may leave one's text in the other's place."""
        index = link.source.index if link.source else 0
        return any(
            one.source and not one.target and not self._was_in_source(one.source.cells[0].digest)
            for one in self._links[max(index - 1, 0) : index + 2]
        )

    def _came_after_the_edit(self, digest: str) -> bool:
        """The source did, or its translation."""
        is_unseen = self._seen is not None and digest not in self._seen
        return (is_unseen or self._evidence.was_untranslated(digest)) and self._was_in_source(
            digest
        )

    @cached_property
    def _seen(self) -> Counter[str] | None:
        with suppress(FileError):
            if (data := self._evidence.seen) is not None:
                return _digests(open_page(self._item, self._item.source, data).rows)
        return None

    def _was_in_source(self, digest: str) -> bool:
        if self._evidence.sources is None:
            return True
        return any(earlier[digest] >= self._sources[digest] for earlier in self._earlier_sources)

    @cached_property
    def _earlier_sources(self) -> list[Counter[str]]:
        found = []
        for data in self._evidence.sources or ():
            with suppress(FileError):
                found.append(_digests(open_page(self._item, self._item.source, data).rows))
        return found

    @cached_property
    def _texts(self) -> dict[str, Cell]:
        rows = (row for state in self._evidence.earlier for row in state.target.rows)
        return {cell.digest: cell for row in rows for cell in row.cells}

    def _predecessors(self, digest: str) -> Iterator[str]:
        """From before a source had its text: the texts for sources that the page no longer has."""
        for translated, outdated in self._earlier_texts:
            yield from () if digest in translated else outdated

    @cached_property
    def _earlier_texts(self) -> list[tuple[set[str | None], set[str]]]:
        return [
            (
                {unit.written_for for unit in state.units},
                {u.text for u in state.units if u.text and u.written_for not in self._sources},
            )
            for state in self._evidence.earlier
        ]


def _digests(rows: Sequence[Row]) -> Counter[str]:
    return Counter(cell.digest for row in rows for cell in row.cells)

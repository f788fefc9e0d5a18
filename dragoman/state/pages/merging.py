"""Merges two branches' translations of a page, row by row."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from dragoman.formats.wording import without_addresses
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.model.records import UNCONFIRMED, UNKNOWN_SOURCE, Author
from dragoman.state.alignment import Mark, align
from dragoman.state.lockfile import Lockfile, RowEntry
from dragoman.state.pages.joining import PagePart, first_misread, join
from dragoman.state.pages.links import source_mark, target_mark
from dragoman.state.pages.rows import Page, Row, open_page
from dragoman.state.pages.state import PageState
from dragoman.state.pages.weaving import weave
from dragoman.state.pages.wording import wording_of
from dragoman.state.pages.writing import rewrite
from dragoman.state.sketches import are_unrelated, sketch_text
from dragoman.state.versions import Version, theirs_wins

# By digest, those of these sources that the item has had.
PastSources = Callable[[Item, Collection[str]], Mapping[str, str]]


@dataclass(frozen=True)
class _BranchRow:
    """A row as one branch has it."""

    entry: RowEntry
    row: Row | None
    is_theirs: bool

    @property
    def version(self) -> Version:
        return Version.of(*self.entry.records)

    @property
    def is_human(self) -> bool:
        return any(record.is_human for record in self.entry.records)

    @property
    def markers(self) -> tuple[str, str]:
        return self.entry.frame, self.row.frame if self.row else ""

    @property
    def mark(self) -> Mark:
        if self.entry.source:
            return source_mark(self.entry)
        mark = target_mark(self.entry)
        return mark._replace(family=f"added {mark.family}")


@dataclass(eq=False)
class _RowVersions:
    """One row as the common ancestor and the two branches have it."""

    base: _BranchRow | None = None
    ours: _BranchRow | None = None
    theirs: _BranchRow | None = None


@dataclass(frozen=True)
class _MergedRow:
    side: _BranchRow
    entry: RowEntry
    # The other branch's cells that go into this side's row, by block index.
    cells: Mapping[int, str]


def merge_pages(
    item: Item,
    base: PageState | None,
    ours: PageState,
    theirs: PageState,
    past_sources: PastSources,
    *,
    has_moved: bool,
) -> tuple[bytes, Lockfile]:
    """Nothing is translated or brought up to date: what is stale is left so for a session."""
    sources = {row.digest for row in ours.source.rows}
    rows = _match_rows(base, ours, theirs, sources)
    rows = _with_late_fixes_apart(*rows, ours.source, partial(past_sources, item))
    # An edited row cannot outlive the rest of its table. Then all of that waits for a session.
    held = {one.ours.entry.source for one in rows[0] if one.ours}
    their_own = {one.theirs.entry.source for one in rows[1] if one.theirs}
    # Where their source lacked a row, they may have had a later text, which a session brings back.
    shared = sources & {row.digest for row in theirs.source.rows}
    if has_moved:
        # Git may not follow the page that far, so a person's text is not put at risk.
        shared |= sources & {
            one.ours.entry.source for one in rows[0] if one.ours and one.ours.is_human
        }
    for kept in (shared, sources, sources | held, sources | their_own):
        if merged := _joined(item, (ours, theirs), *rows, kept, has_base=base is not None):
            return merged
    cause = "both branches changed its structure"
    raise FileError(FailureKind.TARGET_UNALIGNED, item.target, None, cause)


def _joined(
    item: Item,
    states: tuple[PageState, PageState],
    our_rows: list[_RowVersions],
    their_rows: list[_RowVersions],
    sources: Collection[str],
    *,
    has_base: bool,
) -> tuple[bytes, Lockfile] | None:
    """None if the rows do not read as they did. No row for one of `sources` is removed."""
    choices = {
        versions: choice
        for versions in (*our_rows, *their_rows)
        if (choice := _choose(versions, sources))
    }
    our_order = _target_order({one: one.ours for one in our_rows if one in choices})
    their_order = _target_order({one: one.theirs for one in their_rows if one in choices})
    # The branch that changed the order of the rows decides it.
    old_places = [one.base.row.index for one in our_order if one.base and one.base.row]
    if has_base and old_places == sorted(old_places):
        entries, order = weave(their_rows, our_rows), weave(their_order, our_order)
    else:
        entries, order = weave(our_rows, their_rows), weave(our_order, their_order)

    pages = [
        rewrite(item, state.target, _cells_for(choices.values(), is_theirs))
        for state, is_theirs in zip(states, (False, True), strict=True)
    ]
    pieces = _pieces(order, choices, pages)
    data = join(pieces, pages[0])
    if first_misread(pieces, open_page(item, item.target, data)) is not None:
        return None
    return data, Lockfile(rows=[choices[one].entry for one in entries if one in choices])


def _match_rows(
    base: PageState | None, ours: PageState, theirs: PageState, sources: Collection[str]
) -> tuple[list[_RowVersions], list[_RowVersions]]:
    """The rows of each branch. A row that both have is the same object in both lists."""
    old, our_sides, their_sides = _sides(base), _sides(ours), _sides(theirs, is_theirs=True)
    base_of_ours, base_of_theirs = _matches(old, our_sides), _matches(old, their_sides)
    our_rows = [_RowVersions(ours=side) for side in our_sides]
    for j, i in base_of_ours.items():
        our_rows[j].base = old[i]
    their_rows = [_RowVersions(theirs=side) for side in their_sides]
    for j, i in base_of_theirs.items():
        their_rows[j].base = old[i]
    for j, i in _matches(our_sides, their_sides).items():
        entry = their_sides[j].entry
        is_same = our_sides[i].mark.digest == their_sides[j].mark.digest
        has_same_past = i in base_of_ours and base_of_ours[i] == base_of_theirs.get(j)
        if is_same or has_same_past or (entry.source and entry.source not in sources):
            our_rows[i].theirs = their_sides[j]
            their_rows[j] = our_rows[i]
    return our_rows, their_rows


def _with_late_fixes_apart(
    our_rows: list[_RowVersions],
    their_rows: list[_RowVersions],
    source: Page,
    past_sources: Callable[[Collection[str]], Mapping[str, str]],
) -> tuple[list[_RowVersions], list[_RowVersions]]:
    """One branch fixed a block, and the other translated an unrelated one that took its place.

    Both stay, so that a session takes the fix after its block or quotes it, and asks for nothing.
    """
    today = {row.digest: row.cells[0].block.content for row in source.rows}
    rivals = {one: pair for one in our_rows if (pair := _fix_and_successor(one, today))}
    past = past_sources({fix.version.source for fix, _ in rivals.values()}) if rivals else {}
    parts = {}
    for versions, (fix, successor) in rivals.items():
        then = past.get(fix.version.source)
        if then and are_unrelated(then, today[successor.version.source]):
            records = (fix.entry.records[0].as_written(),)
            entry = replace(fix.entry, source_sketch=sketch_text(then), records=records)
            parts[versions] = [
                _RowVersions(theirs=side) if side.is_theirs else _RowVersions(ours=side)
                for side in (replace(fix, entry=entry), successor)
            ]

    def parted(rows: list[_RowVersions], is_theirs: bool) -> list[_RowVersions]:
        found = (part for one in rows for part in parts.get(one, [one]))
        return [one for one in found if (one.theirs if is_theirs else one.ours)]

    return parted(our_rows, False), parted(their_rows, True)


def _fix_and_successor(
    versions: _RowVersions, today: Collection[str]
) -> tuple[_BranchRow, _BranchRow] | None:
    """A person's new text for a source that is gone, and a model's for one of `today`."""
    sides = [side for side in (versions.ours, versions.theirs) if side and side.row]
    by_author = {s.entry.records[0].author: s for s in sides if len(s.entry.records) == 1}
    fix, successor = by_author.get(Author.HUMAN), by_author.get(Author.MACHINE)
    if not (fix and successor and successor.version.source in today):
        return None
    is_new = not (versions.base and versions.base.entry.target == fix.entry.target)
    is_dated = fix.version.source not in (UNCONFIRMED, UNKNOWN_SOURCE)
    return (fix, successor) if is_new and is_dated and fix.version.source not in today else None


def _sides(state: PageState | None, is_theirs: bool = False) -> list[_BranchRow]:
    return (
        [_BranchRow(entry, row, is_theirs) for entry, row in state.observed_rows()] if state else []
    )


def _matches(old: list[_BranchRow], new: list[_BranchRow]) -> dict[int, int]:
    found = align([side.mark for side in old], [side.mark for side in new])
    return {j: i for i, j in found.items()}


def _choose(versions: _RowVersions, sources: Collection[str]) -> _MergedRow | None:
    base, ours, theirs = versions.base, versions.ours, versions.theirs
    if ours and theirs:
        return _choose_cells(base, ours, theirs) or _choose_row(base, ours, theirs)
    side = ours or theirs
    if side is None or (base and base.version == side.version and side.entry.source not in sources):
        return None  # The other branch removed it.
    return _MergedRow(side, side.entry, {})


def _choose_row(base: _BranchRow | None, ours: _BranchRow, theirs: _BranchRow) -> _MergedRow:
    source = " ".join(record.source for record in ours.entry.records)
    wins = theirs_wins(base.version if base else None, ours.version, theirs.version, source)
    side = theirs if wins else ours
    return _MergedRow(side, side.entry, {})


def _choose_cells(
    base: _BranchRow | None, ours: _BranchRow, theirs: _BranchRow
) -> _MergedRow | None:
    """None unless both rows have the same cells."""
    if ours.row is None or theirs.row is None:
        return None
    our_records, their_records = ours.entry.records, theirs.entry.records
    width = len(our_records)
    if {len(their_records), len(ours.row.cells), len(theirs.row.cells)} != {width}:
        return None
    old = _base_versions(base, ours, theirs) if base else []
    wins = [
        theirs_wins(old[n] if len(old) == width else None, Version.of(o), Version.of(t), o.source)
        and not (o.is_human and _is_only_relinked(base, ours, theirs, n))
        for n, (o, t) in enumerate(zip(our_records, their_records, strict=True))
    ]
    has_their_markers = base.markers == ours.markers if base else all(wins)
    host, guest = (theirs.row, ours.row) if has_their_markers else (ours.row, theirs.row)
    cells = {
        host.cells[n].index: guest.cells[n].block.content
        for n in range(width)
        if wins[n] != has_their_markers
    }
    side = theirs if has_their_markers else ours
    entry = replace(
        side.entry,
        source_sketch=ours.entry.source_sketch,
        target_sketch=(theirs if any(wins) else ours).entry.target_sketch,
        records=tuple(
            t.against(o.source) if has_won else o
            for o, t, has_won in zip(our_records, their_records, wins, strict=True)
        ),
    )
    return _MergedRow(side, entry, cells)


def _base_versions(base: _BranchRow, ours: _BranchRow, theirs: _BranchRow) -> list[Version]:
    """By cell. Ours counts as unchanged where only a formatter was at it, and theirs is new."""
    old, own = ([Version.of(record) for record in side.entry.records] for side in (base, ours))
    if base.row and ours.row and len(old) == len(base.row.cells) == len(own):
        for n, cells in enumerate(zip(base.row.cells, ours.row.cells, strict=True)):
            is_restyled = len(set(map(wording_of, cells))) == 1 and own[n].source == old[n].source
            if is_restyled and theirs.entry.records[n].target != old[n].target:
                old[n] = own[n]
    return old


def _is_only_relinked(
    base: _BranchRow | None, ours: _BranchRow, theirs: _BranchRow, n: int
) -> bool:
    """Their cell has new destinations or anchors and no more, while ours has new words."""
    rows = [side.row for side in (base, ours, theirs) if side and side.row]
    texts = [without_addresses(row.cells[n].block.content) for row in rows if n < len(row.cells)]
    return len(texts) == 3 and texts[0] == texts[2] != texts[1]


def _target_order(sides: Mapping[_RowVersions, _BranchRow | None]) -> list[_RowVersions]:
    places = {side.row.index: versions for versions, side in sides.items() if side and side.row}
    return [places[index] for index in sorted(places)]


def _cells_for(choices: Collection[_MergedRow], is_theirs: bool) -> dict[int, str]:
    chosen = (choice for choice in choices if choice.side.is_theirs == is_theirs)
    return {index: text for choice in chosen for index, text in choice.cells.items()}


def _pieces(
    order: list[_RowVersions], choices: Mapping[_RowVersions, _MergedRow], pages: list[Page]
) -> list[PagePart]:
    present = [(one, row.index) for one in order if (row := choices[one].side.row)]
    pieces = []
    for (before, _), (versions, index) in pairwise([(_RowVersions(), 0), *present]):
        page = pages[choices[versions].side.is_theirs]
        separator = _separator(before.ours, versions.ours) or _separator(
            before.theirs, versions.theirs
        )
        pieces.append(PagePart(page, page.rows[index], separator=separator))
    return pieces


def _separator(before: _BranchRow | None, side: _BranchRow | None) -> str | None:
    return side.row.separator_from(before.row) if before and side and side.row else None

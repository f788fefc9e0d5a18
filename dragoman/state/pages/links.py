"""Links each row of a source to its row in the target, by way of the lockfile's entry for both."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, takewhile

from dragoman.formats.document import Block
from dragoman.model.records import Author, Record
from dragoman.state.alignment import Mark, align
from dragoman.state.lockfile import Lockfile, RowEntry
from dragoman.state.pages.cell_links import CellLink, link_cells, link_columns
from dragoman.state.pages.columns import columns_in_wider_rows
from dragoman.state.pages.enclosures import box_ends
from dragoman.state.pages.front_matter import is_front_matter, pair_settings, translated_items
from dragoman.state.pages.fusions import find_fusions, split_alerts
from dragoman.state.pages.pairing import pair_rows
from dragoman.state.pages.rows import Row, family_of
from dragoman.state.pages.spreads import (
    does_without,
    is_left_open,
    is_lone_tag,
    rest_of,
    takes_in,
    wrapped_tags,
)
from dragoman.state.sketches import Sketch

# A translation is neither this many times as long as its source nor that much shorter.
_LENGTH_RATIO, _LENGTH_ALLOWANCE = 3, 30


@dataclass(eq=False, slots=True)
class Link:
    """One row as the lockfile, the source and the target have it. Any two may lack it."""

    entry: RowEntry | None = None
    source: Row | None = None
    target: Row | None = None
    cells: list[CellLink] = field(default_factory=list)
    # For rows that are paired for the first time: see `Pairing`.
    is_guessed: bool = False
    has_strayed: bool = False
    # The additions that complete its target row, as where a blank line has cut HTML short.
    rest: Sequence["Link"] = ()

    @property
    def has_edited_code(self) -> bool:
        """Whether a person changed a part of it that is not prose."""
        return any(
            c.target and c.record and c.record.is_human and c.record.lines for c in self.cells
        )

    @property
    def rest_blocks(self) -> list[Block]:
        return [cell.block for link in self.rest if link.target for cell in link.target.cells]

    @property
    def is_addition(self) -> bool:
        """Whether a person added it to the target."""
        return self.source is None and not (self.entry and self.entry.source)


@dataclass(frozen=True)
class Links:
    # Those with an entry, in the lockfile's order.
    known: list[Link]
    by_source: list[Link]
    by_target: list[Link]
    # Target rows taken for additions, though they may be translations.
    doubtful: list[Row]
    sketches: "Sketches"


class Sketches:
    """A row that reads as its entry says has that entry's sketch, and needs none made."""

    def __init__(self, entries: Sequence[RowEntry]) -> None:
        self._entries = entries

    @cached_property
    def _known(self) -> dict[str, Sketch]:
        # Only there does one record's digest stand for the whole row.
        single = [entry for entry in self._entries if len(entry.records) == 1]
        known = {one.records[0].source: one.source_sketch for one in single}
        return known | {one.records[0].target: one.target_sketch for one in single}

    def of(self, row: Row) -> Sketch:
        return self._known.get(row.digest) or row.sketch


def link_rows(sources: list[Row], targets: list[Row], lockfile: Lockfile | None) -> Links:
    entries = lockfile.rows if lockfile else []
    if lockfile and lockfile.is_damaged:
        entries = list(_trustworthy(entries, sources, targets))
    known = [Link(entry) for entry in entries]
    sketches = Sketches(entries if lockfile and lockfile.has_true_sketches else ())
    by_source = _find(known, source_mark, [entry.source for entry in entries], sources, sketches)
    by_target = _find(known, target_mark, [entry.target for entry in entries], targets, sketches)
    for link, row in zip(by_source, sources, strict=True):
        link.source = row
    for fence in _fences_to_keep(by_target, sources, targets):
        by_target[fence.index] = Link()
    for link, row in zip(by_target, targets, strict=True):
        link.target = row
    is_sound = bool(entries) and lockfile is not None and not lockfile.is_damaged
    paired_additions = _pair_settings(by_source, by_target, sources, targets)
    known = [link for link in known if link not in paired_additions]
    doubtful = _pair_newcomers(by_source, by_target, is_sound)
    if by_source != by_target:
        mispaired = _end_boxes_as_they_start(by_source, by_target, sources, targets)
        known = [link for link in known if link not in mispaired]
    _doubt_rewrapped(by_source, by_target, sources)
    _set_cells(dict.fromkeys([*known, *by_source, *by_target]), sources)
    if any(link.is_addition for link in by_target):
        _find_rests(by_target, targets)
    return Links(known, by_source, by_target, doubtful, sketches)


def pair_leftovers(links: Links, pairs: Iterable[tuple[int, Row]]) -> None:
    """Each pair is a source row's index and a target row. It counts if neither has a partner."""
    paired = []
    for index, target in pairs:
        link, own = links.by_source[index], links.by_target[target.index]
        if link.target is None and link.entry is None and own.entry is None and own.is_addition:
            links.by_target[target.index], link.target = link, target
            paired.append(link)
    _set_cells(paired, [link.source for link in links.by_source if link.source])


def _set_cells(links: Collection[Link], sources: Sequence[Row]) -> None:
    first_pairs = {one.source: one.target for one in links if one.target and not one.entry}
    columns = columns_in_wider_rows(sources, first_pairs) if first_pairs else {}
    for link in links:
        if link.source in columns and link.source and link.target:
            link.cells = link_columns(link.source, link.target, columns[link.source])
        else:
            link.cells = link_cells(link.entry, link.source, link.target)
        for cell in link.cells if link.is_guessed else ():
            cell.doubt()


def source_mark(entry: RowEntry) -> Mark:
    return Mark(entry.source, family_of(entry.kind), entry.kind, entry.source_sketch)


def target_mark(entry: RowEntry) -> Mark:
    return Mark(entry.target, family_of(entry.kind), entry.kind, entry.target_sketch)


def _find(
    known: list[Link],
    mark: Callable[[RowEntry], Mark],
    digests: list[str],
    rows: list[Row],
    sketches: Sketches,
) -> list[Link]:
    """For each row, the link that remembers it, or else a new one."""
    present = list(compress(known, digests))
    if list(filter(None, digests)) == [row.digest for row in rows]:
        return present
    now = (Mark(row.digest, row.family, row.kind, sketches.of(row)) for row in rows)
    found = (
        align([mark(link.entry) for link in present if link.entry], list(now)) if present else {}
    )
    links = {j: present[i] for i, j in found.items()}
    return [links.get(row.index) or Link() for row in rows]


def _trustworthy(
    entries: Sequence[RowEntry], sources: list[Row], targets: list[Row]
) -> Iterator[RowEntry]:
    """Of a damaged lockfile, the entries that the files bear out, in the target's order."""
    in_source = {row.digest for row in sources}
    by_target = defaultdict(list)
    for entry in entries:
        by_target[entry.target].append(entry)
    best = {}
    for digest, claims in by_target.items():
        claims = [entry for entry in claims if entry.source in in_source] or claims
        if len({entry.source for entry in claims}) == 1:
            best[digest] = max(claims, key=lambda entry: sum(r.is_human for r in entry.records))
    trusted = [best[row.digest] for row in targets if row.digest in best]
    yield from trusted
    unclaimed = in_source - {entry.source for entry in trusted}
    yield from {e.source: e for e in by_target[""] if e.source in unclaimed}.values()


def _fences_to_keep(by_target: list[Link], sources: list[Row], targets: list[Row]) -> list[Row]:
    """Where the source's front matter is gone, a person's own settings still need them."""
    if sources and is_front_matter(sources[0]):
        return []
    rows = list(takewhile(is_front_matter, targets))
    if not any(by_target[row.index].is_addition for row in rows):
        return []
    return [row for row in (rows[0], rows[-1]) if not by_target[row.index].is_addition]


def _pair_settings(
    by_source: list[Link], by_target: list[Link], sources: list[Row], targets: list[Row]
) -> set[Link]:
    """A key cannot stand twice, so even one that a person added is paired once the source has it.
    Returns the links that this replaces."""
    replaced = set()
    for source, target, is_sure in pair_settings(sources, targets):
        link, own = by_source[source.index], by_target[target.index]
        if link.target is None and own.is_addition:
            by_target[target.index] = link
            link.target, link.is_guessed = target, not is_sure or own.entry is not None
            replaced.add(own)
    for source, target in translated_items(sources, targets):
        link, own = by_source[source.index], by_target[target.index]
        if not (link.entry or own.entry):
            by_target[target.index], link.target = link, target
    return replaced


def _pair_newcomers(by_source: list[Link], by_target: list[Link], is_sound: bool) -> list[Row]:
    """A row that appeared in the target just where the source has an untranslated one is its
    translation. Without a lockfile that is true of every row. Returns the rows left in doubt."""
    gaps: defaultdict[Link | None, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    after = None
    for link in by_source:
        if link.target:
            after = link
        elif link.source and not is_front_matter(link.source):
            gaps[after][0].append(link.source)
    after = None
    for link in by_target:
        if link.source:
            after = link
        elif link.target and not link.entry and not is_front_matter(link.target):
            gaps[after][1].append(link.target)

    doubtful = []
    for sources, targets in gaps.values():
        pairing = pair_rows(sources, targets)
        if not is_sound:
            pairing.guessed |= find_fusions(sources, pairing.sources) | split_alerts(
                pairing.sources
            )
        families = {row.family for row in sources}
        for target in targets:
            source, is_guessed = pairing.sources.get(target), target in pairing.guessed
            if source and not (is_sound and (is_guessed or not _could_translate(source, target))):
                link = by_target[target.index] = by_source[source.index]
                link.target, link.is_guessed = target, is_guessed
                link.has_strayed = target in pairing.strayed
            elif target.family in families or not is_sound:
                doubtful.append(target)
    return doubtful


def _end_boxes_as_they_start(
    by_source: list[Link], by_target: list[Link], sources: list[Row], targets: list[Row]
) -> set[Link]:
    """All ends read alike, so only its start tells which box one belongs to.
    Returns the links that this replaces."""
    source_ends, replaced = box_ends(sources), set()
    wrong: dict[Row, Link] = {}
    for start, end in box_ends(targets).items():
        opener, closer = by_target[start.index], by_target[end.index]
        wanted = source_ends.get(opener.source) if opener.source else None
        is_right = closer.source is wanted and closer.is_addition == opener.is_addition
        if not is_right and (wanted or not opener.source):
            wrong[end] = opener
            replaced.add(closer)
            if closer.source:
                by_source[closer.source.index] = Link(source=closer.source)
    for end, opener in wrong.items():
        link = by_target[end.index] = Link(target=end)
        if opener.source:
            link.source = source_ends[opener.source]
            replaced.add(by_source[link.source.index])
            by_source[link.source.index] = link
        elif opener.entry and not opener.is_addition:
            # It leaves with its start, whose source is gone.
            record = Record(Author.COPY, end.digest, end.digest)
            link.entry = replace(opener.entry, kind=end.kind, frame=end.frame, records=(record,))
    return replaced


def _doubt_rewrapped(by_source: list[Link], by_target: list[Link], sources: list[Row]) -> None:
    """A paragraph may hold a tag that has its own line in the source. An update takes that out."""
    for index, link in enumerate(by_source):
        if link.entry or not link.target:
            continue
        texts = link.target.cells[0].block.content, sources[index].cells[0].block.content
        for row in wrapped_tags(sources, index):
            if takes_in(*texts, row) and not (tag := by_source[row.index]).entry:
                link.is_guessed = True
                # All closing tags read alike, so it may have been paired with another's.
                if tag.target:
                    by_target[tag.target.index], tag.target = Link(target=tag.target), None


def _find_rests(by_target: list[Link], targets: list[Row]) -> None:
    for index, link in enumerate(by_target):
        if link.is_addition:
            continue
        text = targets[index].cells[0].block.content
        source = link.source.cells[0].block.content if link.source else ""
        tags = [row for row in wrapped_tags(targets, index) if does_without(source, text, row)]
        rest = [by_target[row.index] for row in tags or rest_of(targets, index)]
        is_own = all(each.is_addition for each in rest)
        if rest and is_own and (not is_lone_tag(text) or is_left_open(text, source)):
            link.rest = rest


def _could_translate(source: Row, target: Row) -> bool:
    shorter, longer = sorted(len(row.text.encode()) for row in (source, target))
    marked = [any(cell.block.landmarks for cell in row.cells) for row in (source, target)]
    return marked[0] == marked[1] and longer <= _LENGTH_RATIO * shorter + _LENGTH_ALLOWANCE

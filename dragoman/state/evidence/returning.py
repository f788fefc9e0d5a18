"""Finds texts that left a target with their source, for units that have that source now.

A text that a person deleted or replaced while its source stayed is not among them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from dragoman.formats.format import Format
from dragoman.formats.registry import find_format, format_of
from dragoman.model.failures import FileError
from dragoman.model.items import Config, Item
from dragoman.model.locales import locale_key
from dragoman.model.plans import Redo, ReturningText, Survey, Work
from dragoman.model.records import Author, Record, file_digest, unit_digest
from dragoman.repository.file_log import MOST_COMMITS, ancestry
from dragoman.repository.history import Past
from dragoman.repository.tree import Tree
from dragoman.state.catalogs import CatalogState
from dragoman.state.contexts import key_context
from dragoman.state.evidence.catalogs import source_texts
from dragoman.state.evidence.places import place_of
from dragoman.state.evidence.revisions import Revision, fetch_revisions, read_revisions
from dragoman.state.evidence.texts import letters, mentions
from dragoman.state.evidence.tracing import Tracer
from dragoman.state.files import Files, starting_files
from dragoman.state.following import form_of
from dragoman.state.item_state import ItemState, UnitState
from dragoman.state.lockfile import read_summary
from dragoman.state.pages.rows import open_page

# Files with nothing to translate are searched so far back. The others are searched whole.
COMMITS_FOR_OTHER_FILES = 1000
# Before a run that followed edits, so many versions of the source are searched.
_UNRECORDED_VERSIONS = 4
# A source is looked for by so many of its first and last letters.
_EDGE = 20


_Group = tuple[str, Format | None]


class _Departure(NamedTuple):
    item: Item
    # Empty in a page.
    key: str
    text: str
    record: Record
    # Of the revision that it left in.
    next_lock: bytes


def with_returning_texts(
    tree: Tree, past: Past, config: Config, found: Survey, redo: Redo
) -> Survey:
    """`tree` has its lockfiles corrected already."""
    if redo is Redo.FORCE or not found.work:
        return found
    moves = {work.item.id: work.moved_from for work in found.work}
    groups: defaultdict[_Group, list[Work]] = defaultdict(list)
    for work in found.work:
        groups[_group(work.item)].append(work)
    wanted = {group: _Wanted(tree, works) for group, works in groups.items()}
    orphans = [Item(one.source, one.target, one.locale) for one in found.orphans if one.source]
    others = [item for item in (*config.items, *orphans) if item.id not in moves]

    def revisions(items: Sequence[Item], most_commits: int) -> list[Revision]:
        places = []
        for item in items:
            with suppress(FileError):
                if _group(item) in groups:
                    places.append(place_of(tree, item, moves.get(item.id)))
        latest = list(read_revisions(tree, past, places, most_commits))
        fetch_revisions(past.history, (one for now in latest for one in now.ancestors()))
        return latest

    departures: defaultdict[tuple[_Group, str], list[_Departure]] = defaultdict(list)
    own = revisions([work.item for work in found.work], MOST_COMMITS)
    for now in (*own, *revisions(others, COMMITS_FOR_OTHER_FILES)):
        group = _group(now.item)
        for departure in _departures(now, wanted[group]):
            departures[group, departure.record.source].append(departure)

    def with_texts(work: Work) -> Work:
        group = _group(work.item)
        digests = wanted[group].of_item.get(work.item.id, ()) if departures else ()
        if offered := {d: [*departures[group, d]] for d in digests if (group, d) in departures}:
            with suppress(FileError):
                return replace(work, returning=_chosen(starting_files(tree, work), offered))
        return work

    return replace(found, work=list(map(with_texts, found.work)))


def _group(item: Item) -> _Group:
    """A text can only go to a file of its own locale and format."""
    return locale_key(item.locale), find_format(item.source)


class _Wanted:
    """The sources that stale items have no record of. Parsed only if a text may have left."""

    def __init__(self, tree: Tree, works: Sequence[Work]) -> None:
        self._tree, self._works = tree, works

    @cached_property
    def of_item(self) -> dict[str, dict[str, str]]:
        """By item id and digest."""
        found = {}
        for work in self._works:
            with suppress(FileError):
                found[work.item.id] = _unrecorded_sources(starting_files(self._tree, work))
        return found

    @cached_property
    def sources(self) -> dict[str, str]:
        return {digest: text for some in self.of_item.values() for digest, text in some.items()}

    @cached_property
    def letters(self) -> set[bytes]:
        return {letters(text.encode(errors="replace")) for text in self.sources.values()} - {b""}


def _unrecorded_sources(files: Files) -> dict[str, str]:
    item, lockfile = files.item, files.lockfile
    if files.has_same_source or (lockfile is None and files.target):
        return {}
    if format_of(item.source).has_keys:
        known = {(one.key, one.record.written_for) for one in lockfile.keys} if lockfile else set()
        texts = ((key, unit_digest(s), s) for key, s in source_texts(item, files.source).items())
        return {digest: s for key, digest, s in texts if (unit_digest(key), digest) not in known}
    recorded = Counter(record.written_for for record in (lockfile.records if lockfile else ()))
    cells = [cell for row in open_page(item, item.source, files.source).rows for cell in row.cells]
    lacking = Counter(cell.digest for cell in cells) - recorded
    return {cell.digest: cell.block.content for cell in cells if cell.digest in lacking}


def _departures(now: Revision, wanted: _Wanted) -> Iterator[_Departure]:
    """The latest first, starting with those that the next run will take out."""
    tracer = Tracer()
    holders = now.parents if now.source is None else [now]
    steps = [(one, now) for one in holders if _may_be_leaving(now, wanted)]
    steps += [
        (older, newer)
        for newer in (now, *now.ancestors())
        for older in newer.parents
        if _may_have_left(older, newer, wanted)
    ]
    for older, newer in steps:
        if not _is_superseded(older, newer):
            with suppress(FileError):
                for key, text, record in _left_behind(tracer.files_of(older), newer.source):
                    if record.source in wanted.sources:
                        yield _Departure(now.item, key, text, record, newer.lock or b"")


def _is_superseded(older: Revision, newer: Revision) -> bool:
    """Whether a merge's other side had gone on from this one."""
    others = [one for one in newer.parents if one is not older]
    return older is not newer and older in ancestry(others)


def _may_be_leaving(now: Revision, wanted: _Wanted) -> bool:
    if (lock := now.lock) is None:
        return False
    summary, _ = read_summary(now.track.companion, lock)
    is_stale = now.source is None or summary.source_digest != file_digest(now.source)
    return is_stale and bool(mentions(lock, wanted.sources))


def _may_have_left(older: Revision, newer: Revision, wanted: _Wanted) -> bool:
    """Parses neither of them."""
    before, after = older.lock or b"", newer.lock or b""
    if before == after or not wanted.sources:
        return False
    if (held := mentions(before, wanted.sources)) and held - mentions(after, held):
        return True
    if older.is_recorded or older.target is None:
        return False
    # A run may have taken out a text that no committed lockfile ever knew.
    versions = [older, *older.ancestors()][:_UNRECORDED_VERSIONS]
    then = dict.fromkeys(line for one in versions for line in (one.source or b"").splitlines())
    kept = set((newer.source or b"").splitlines())
    if kept.issuperset(then):
        return False
    gone = letters(b"".join(line for line in then if line not in kept))
    return any(text[:_EDGE] in gone or text[-_EDGE:] in gone for text in wanted.letters)


def _left_behind(files: Files, source: bytes | None) -> Iterator[tuple[str, str, Record]]:
    """The keys and texts whose own source is not in this one, with their records."""
    if files.target is None:
        return
    if files.lockfile is None:
        files = replace(files, lockfile=files.open().observed())
    if format_of(files.item.source).has_keys:
        state = files.open_catalog()
        sources = source_texts(files.item, source or b"")
        for key, text in state.catalog.values.items():
            entry = state.entry_of(key)
            if entry and entry.record.written_for != unit_digest(sources.get(key, "")):
                yield key, text, entry.record.against(entry.record.written_for)
        return
    for link in replace(files, source=source or b"").open_page().links.by_target:
        for cell in link.cells:
            record = cell.known
            if (
                record
                and cell.target
                and (not cell.source or cell.source.digest != record.written_for)
            ):
                yield "", cell.target.block.content, record.against(record.written_for)


def _chosen(files: Files, offered: Mapping[str, list[_Departure]]) -> dict[str, ReturningText]:
    """By unit id: the latest text that left this very place, or else the latest of any."""
    item, state, chosen = files.item, files.open(), {}
    for unit in state.units:
        fitting = [one for one in offered.get(unit.digest, ()) if _fits(item, state, unit, one)]
        own = [one for one in fitting if one.item == item and one.key in ("", unit.id)]
        latest = [one for one in own if one.next_lock == own[0].next_lock]
        best = max(latest or fitting, key=lambda one: one.record.is_human, default=None)
        if best and _may_replace(item, unit, best):
            chosen[unit.id] = ReturningText(best.text, best.record)
            # Of equal blocks, each takes the text of one that left.
            if not best.key and len(fitting) > 1:
                offered[unit.digest].remove(best)
    return chosen


def _fits(item: Item, state: ItemState, unit: UnitState, old: _Departure) -> bool:
    if not isinstance(state, CatalogState) or (old.item, old.key) == (item, unit.id):
        return True
    contexts = {key_context(key, "", form_of(key)) for key in (unit.id, old.key)}
    faults = state.catalog.check(unit.prose, old.text) if unit.prose else ()
    return len(contexts) == 1 and not any(fault.is_error for fault in faults)


def _may_replace(item: Item, unit: UnitState, old: _Departure) -> bool:
    record = unit.record
    if not old.record.is_human:
        # A model's text is made again under other guidance, and never replaces a person's.
        is_usable = old.record.author is Author.MACHINE and old.record.recipe == item.recipe
        return is_usable and (record is None or (record.is_outdated and not record.is_human))
    if record is None or not record.is_human:
        return record is None or record.is_outdated or unit.is_borrowed
    # A model's update of this very text is undone. Any other holds later work of a person.
    is_its_update = record.author is Author.REVISED and record.target.encode() in old.next_lock
    return record.is_outdated and is_its_update

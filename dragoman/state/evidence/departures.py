"""The texts that left a target when their source did.

A text that a person deleted or replaced while its source stayed is not among them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import chain, islice
from typing import NamedTuple

from dragoman.formats.file_digests import source_file_digest
from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.plans import Work
from dragoman.model.records import UNCONFIRMED, Author, Record, unit_digest
from dragoman.repository.file_versions import ancestry
from dragoman.repository.history import History
from dragoman.repository.tree import Tree
from dragoman.state.catalogs import CatalogState
from dragoman.state.evidence.catalogs import source_texts, unsettled_sources
from dragoman.state.evidence.losses import (
    UNRECORDED_VERSIONS,
    HumanSource,
    Losses,
    human_sources,
    is_late_run,
)
from dragoman.state.evidence.revisions import Revision
from dragoman.state.evidence.texts import letters, letters_of, mentions
from dragoman.state.evidence.tracing import Tracer
from dragoman.state.files import Files, starting_files
from dragoman.state.lockfile import read_summary
from dragoman.state.pages.past_rows import PastRows
from dragoman.state.pages.rows import open_page
from dragoman.state.sketches import Sketch, are_alike, hashes_in, similarity, sketch_text

# An unconfirmed text may be for one of so many versions of the source, within so many commits.
_OVERTAKEN_VERSIONS, _OVERTAKING_COMMITS = 10, 1000
# A source is looked for by so many of its first and last letters.
_EDGE = 20
_REWORDED = 0.6
# A hash that more sources share than this says nothing about any of them.
_COMMON = 50


class Departure(NamedTuple):
    item: Item
    # Empty in a page.
    key: str
    text: str
    record: Record
    # Of its source, and of the one that took its place. Only for a person's text.
    sketch: Sketch
    successor: Sketch
    # Gives its source, or "" if recent versions lack that. It may have to parse them.
    find_source: Callable[[], str]
    # Of the revision that it left in.
    commit: str = ""
    next_lock: bytes = b""
    # Where that is a merge: what people wrote on its other sides, and left with it.
    rivals: Sequence[str] = ()


class WantedSources:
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
    def texts(self) -> dict[str, str]:
        return {digest: text for some in self.of_item.values() for digest, text in some.items()}

    def may_be_in(self, data: bytes) -> bool:
        found = letters(data)
        return any(text[:_EDGE] in found or text[-_EDGE:] in found for text in self._letters)

    def rewordings(self, sketch: Sketch, cells: int = 1) -> list[str]:
        """The digests of those that read much like the source, or one cell of it."""
        holders = (self._by_hash.get(value, ()) for value in hashes_in(sketch))
        near = {digest for some in holders if len(some) <= _COMMON for digest in some}
        return [one for one in near if similarity(sketch, self._sketches[one]) >= _REWORDED / cells]

    def rewords(self, sources: Iterable[HumanSource]) -> bool:
        return any(self.rewordings(sketch, cells) for sketch, cells in sources)

    def heirs(self, old: Departure) -> list[str]:
        """The digests of its own source, or else of those closer to it than its successor."""
        if old.record.source in self.texts:
            return [old.record.source]
        least, found = similarity(old.sketch, old.successor), self.rewordings(old.sketch)
        found = [one for one in found if similarity(old.sketch, self._sketches[one]) > least]
        source = old.find_source() if found else ""
        return [one for one in found if not source or are_alike(source, self.texts[one])]

    @cached_property
    def _letters(self) -> set[bytes]:
        return {letters_of(text) for text in self.texts.values()} - {b""}

    @cached_property
    def _sketches(self) -> dict[str, Sketch]:
        return {digest: sketch_text(text) for digest, text in self.texts.items()}

    @cached_property
    def _by_hash(self) -> dict[str, list[str]]:
        holders = defaultdict(list)
        for digest, sketch in self._sketches.items():
            for value in hashes_in(sketch):
                holders[value].append(digest)
        return holders


def departures(
    history: History, losses: Losses, now: Revision, wanted: WantedSources
) -> Iterator[Departure]:
    """The latest first, starting with those that the next run will take out.

    Only the revisions are parsed that may have lost a text for one of the wanted sources.
    """
    tracer = Tracer(now)
    holders = now.parents if now.source is None else [now]
    steps = [(one, now) for one in holders if _may_be_leaving(now, wanted)]
    steps += [
        (older, newer)
        for newer in (now, *now.ancestors())
        for older in newer.parents
        if _may_have_left(losses, older, newer, now, wanted) and not _is_superseded(older, newer)
    ]
    for older, newer in steps:
        with suppress(FileError):
            lock, source = newer.lock or b"", newer.source or b""
            is_parent = older in newer.parents
            rivals = list(_rivals(tracer, older, newer)) if is_parent else []
            unsure = _unconfirmed(history, tracer, older, source, wanted) if is_parent else ()
            dropped = _dropped_by_late_run(tracer, older, newer)
            for departure in chain(_left_behind(tracer, older, source), unsure, dropped):
                yield departure._replace(commit=newer.commit, next_lock=lock, rivals=rivals)


def may_want_texts(tree: Tree, work: Work) -> bool:
    with suppress(FileError):
        return _may_lack_records(starting_files(tree, work))
    return False


def _may_lack_records(files: Files) -> bool:
    return not (files.has_same_source or (files.lockfile is None and files.target))


def _unrecorded_sources(files: Files) -> dict[str, str]:
    item, lockfile = files.item, files.lockfile
    if not _may_lack_records(files):
        return {}
    if format_of(item.source).has_keys:
        known = {(one.key, one.record.written_for) for one in lockfile.keys} if lockfile else set()
        texts = ((key, unit_digest(s), s) for key, s in unsettled_sources(files).items())
        return {digest: s for key, digest, s in texts if (unit_digest(key), digest) not in known}
    recorded = Counter(record.written_for for record in (lockfile.records if lockfile else ()))
    cells = [cell for row in open_page(item, item.source, files.source).rows for cell in row.cells]
    lacking = Counter(cell.digest for cell in cells) - recorded
    return {cell.digest: cell.block.content for cell in cells if cell.digest in lacking}


def _is_superseded(older: Revision, newer: Revision) -> bool:
    """Whether a merge's other side had gone on from this one."""
    return older in ancestry(one for one in newer.parents if one is not older)


def _rivals(tracer: Tracer, older: Revision, merge: Revision) -> Iterator[str]:
    def left(revision: Revision) -> list[str]:
        found = _left_behind(tracer, revision, merge.source or b"")
        return [old.text for old in found if old.record.author is Author.HUMAN]

    for side in (one for one in merge.parents if one is not older):
        own = set(ancestry([older]))
        shared = next((one for one in ancestry([side]) if one in own), None)
        if shared is not side:
            known = set(left(shared) if shared else ())
            yield from (text for text in left(side) if text not in known)


def _may_be_leaving(now: Revision, wanted: WantedSources) -> bool:
    if (lock := now.lock) is None:
        is_left_over = now.source is None and now.target is not None
        return is_left_over and any(wanted.may_be_in(one.source or b"") for one in now.parents)
    summary, _ = read_summary(now.track.companion, lock)
    today = source_file_digest(now.item, now.source)
    is_current = now.source is not None and summary.source_digest == today
    # A catalog keeps a person's text under a key that has left its source.
    if is_current and not (summary.has_human_text and format_of(now.item.source).has_keys):
        return False
    people = human_sources(now.track.companion, lock)
    return bool(mentions(lock, wanted.texts)) or wanted.rewords(people)


def _may_have_left(
    losses: Losses, older: Revision, newer: Revision, now: Revision, wanted: WantedSources
) -> bool:
    if not wanted.texts:
        return False
    loss = losses.between(older, newer)
    if not wanted.texts.keys().isdisjoint(loss.digests) or wanted.rewords(loss.human_sources):
        return True
    if loss.is_late_run and any(wanted.may_be_in(one.source or b"") for one in (older, newer)):
        return True
    if not loss.is_unrecorded:
        return False
    # A run may have taken out a text that no committed lockfile ever knew.
    gone = losses.source_lines(older, now if loss.is_late_run else newer)
    sketches = (sketch_text(line.decode(errors="replace")) for line in gone)
    return bool(gone) and (
        wanted.may_be_in(b"".join(gone)) or any(map(wanted.rewordings, sketches))
    )


def _recorded_files(tracer: Tracer, revision: Revision) -> Files:
    """Without a lockfile, its texts would count for any other source that they are put beside."""
    files = tracer.files_of(revision)
    return files if files.lockfile else replace(files, lockfile=files.open().observed())


def _left_behind(tracer: Tracer, revision: Revision, source: bytes) -> Iterator[Departure]:
    """The texts whose own source is not in this one."""
    if revision.target is None:
        return
    files = _recorded_files(tracer, revision)
    cell_sources = cache(partial(_cell_sources, revision, files))

    def key_source(key: str) -> dict[str, str]:
        """By its digest."""
        text = (sources if is_own else source_texts(files.item, files.source)).get(key, "")
        return {unit_digest(text): text}

    def departure(key: str, text: str, record: Record, was: Sketch | None, now: str) -> Departure:
        sketches = (was, sketch_text(now)) if was and record.is_human else (Sketch(), Sketch())
        record = record.against(record.written_for) if now else record.as_written()
        known = partial(key_source, key) if key else cell_sources
        return Departure(
            files.item, key, text, record, *sketches, lambda: known().get(record.source, "")
        )

    if format_of(files.item.source).has_keys:
        is_own = source == files.source
        state = files.open_unsettled() if is_own else files.open()
        assert isinstance(state, CatalogState)
        sources = unsettled_sources(files) if is_own else source_texts(files.item, source)
        for key, text in state.catalog.values.items():
            entry = None if key in state.catalog.skipped else state.entry_of(key)
            if entry and entry.record.written_for != unit_digest(sources.get(key, "")):
                yield departure(key, text, entry.record, entry.sketch, sources.get(key, ""))
        return
    for link in replace(files, source=source).open_page().links.by_target:
        for cell in link.cells:
            digest = cell.source.digest if cell.source else ""
            if cell.known and cell.target and cell.known.written_for != digest:
                sketch = link.entry.source_sketch if link.entry else None
                if len(link.cells) > 1 and cell.known.is_human:
                    # A lockfile has one sketch for a whole row.
                    names = cell.known.written_for, cell.target.digest, cell.known.source
                    then = map(cell_sources().get, names)
                    sketch = sketch_text(next(filter(None, then), ""))
                now = cell.source.block.content if cell.source else ""
                yield departure("", cell.target.block.content, cell.known, sketch, now)


def _dropped_by_late_run(tracer: Tracer, older: Revision, newer: Revision) -> Iterator[Departure]:
    """Their sources were back by the time that it was merged."""
    if not (is_late_run(newer) and older.source and older.target):
        return
    files = _recorded_files(tracer, older)
    sources = dict.fromkeys([older.source, newer.source or older.source])
    units = [unit for source in sources for unit in replace(files, source=source).open().units]
    records = {unit: unit.record.as_written() for unit in units if unit.record}
    kept = mentions(newer.lock or b"", {record.source for record in records.values()})
    has_keys = format_of(files.item.source).has_keys
    for unit, record in records.items():
        if unit.text and not kept[record.source]:
            then = unit.source if record.is_human and record.source == unit.digest else ""
            known = sketch_text(then), Sketch(), partial(str, then)
            yield Departure(files.item, unit.id if has_keys else "", unit.text, record, *known)


def _unconfirmed(
    history: History, tracer: Tracer, revision: Revision, next_source: bytes, wanted: WantedSources
) -> Iterator[Departure]:
    """Its unconfirmed texts, for its own source and each earlier one that they may be for.

    They stay unconfirmed, since each may as well be the update for the source that it stood beside.
    """
    if UNCONFIRMED.encode() not in (tracer.lock_of(revision) or b""):
        return
    files = tracer.files_of(revision)
    records = files.lockfile.records if files.lockfile else ()
    beside = {record.target: record.source for record in records if record.is_unconfirmed}
    # Where their own source has stayed, a model has been asked about them, and its answer counts.
    is_deleted = not wanted.may_be_in(next_source)
    has_keys = format_of(files.item.source).has_keys
    for source in filter(wanted.may_be_in, _latest_sources(history, revision)):
        with suppress(FileError):
            units = replace(files, source=source).open().units
            for unit in (one for one in units if one.digest in wanted.texts):
                text, record, key = unit.text, unit.record, unit.id if has_keys else ""
                own = beside.get(record.target) if record else None
                if text and record and own and (is_deleted or own != unit.digest):
                    record = record._replace(made_for=UNCONFIRMED)
                    yield Departure(files.item, key, text, record, Sketch(), Sketch(), lambda: "")


def _latest_sources(history: History, revision: Revision) -> Iterator[bytes]:
    """Its own version of the source, and then those before it."""
    paths = revision.source_paths
    if path := next((one for one in paths if revision.tree.read(one) is not None), None):
        versions = history.versions(revision.commit, path, _OVERTAKING_COMMITS)
        for tree in islice(versions, _OVERTAKEN_VERSIONS + 1):
            yield next(filter(None, map(tree.read, paths)), b"")


def _cell_sources(revision: Revision, files: Files) -> dict[str, str]:
    """Recent sources of cells, by their own digests and by those of the texts beside them."""
    cells = (cell for link in files.open_page().links.by_target for cell in link.cells)
    found = {c.target.digest: c.source.block.content for c in cells if c.source and c.target}
    sources = PastRows(files.item, files.item.source, files.source)
    for one in revision.ancestors()[:UNRECORDED_VERSIONS]:
        with suppress(FileError):
            rows = sources.of(one.source or b"")
            found |= {cell.digest: cell.block.content for row in rows for cell in row.cells}
    return found

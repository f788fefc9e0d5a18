"""Makes the lockfile that a target would have, had each commit's edits been recorded at once."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice

from dragoman.formats.registry import format_of
from dragoman.links.record import LinkRecord
from dragoman.model.failures import FileError
from dragoman.repository.file_versions import ancestry
from dragoman.state.evidence.adopting import adopted_lock
from dragoman.state.evidence.catalogs import record_catalog, stray_keys, unrecorded_values
from dragoman.state.evidence.pages import added_sketches, lacks_rows, record_page, unrecorded_cells
from dragoman.state.evidence.revisions import Revision
from dragoman.state.evidence.texts import Evidence, State, letters, letters_of, mentions
from dragoman.state.evidence.undated import dated_lock, undated_lock
from dragoman.state.files import Files
from dragoman.state.lockfile import (
    Lockfile,
    has_undated_text,
    read_lockfile,
    read_summary,
    recorded_keys,
)
from dragoman.state.sketches import SIMILAR, similarity

# For one commit's new texts, so many earlier versions are parsed: of those that may hold one of
# them, of those that were made for another source, and of people's that a run has updated.
_MOST_HOLDERS, _MOST_PREDECESSORS, _MOST_UPDATED = 12, 6, 2
# They are picked from so many, by their lockfiles and by the words of so many of the texts.
_MOST_VERSIONS, _MOST_TEXTS = 500, 200
# A block that was removed is looked for in so many.
_MOST_RECENT = 30
# An edit that comes with a deletion may have been made in one of so many, as an editor's buffer.
_MOST_BUFFERS = 4


class Tracer:
    """For the revisions of one item."""

    def __init__(self, now: Revision, *, is_shallow: bool = False) -> None:
        self._now, self._is_shallow = now, is_shallow
        self._locks: dict[Revision, bytes | None] = {}
        # The history ended before it showed which source some text was written for.
        self.is_cut_off = False

    def lock_of(self, revision: Revision) -> bytes | None:
        """None where there is no lockfile, and history adds nothing to the files."""
        waiting = [revision]
        while waiting:
            needed = [one for one in self._basis(waiting[-1]) if one not in self._locks]
            if needed:
                waiting += needed
            elif (due := waiting.pop()) not in self._locks:
                self._locks[due] = self._trace(due)
        return self._locks[revision]

    def known_lock(self, revision: Revision) -> bytes | None:
        """The same, but also for a translation that is adopted as it is."""
        return self.lock_of(revision) or self._observed(revision)

    def files_of(self, revision: Revision) -> Files:
        return revision.files(self.lock_of(revision))

    def _basis(self, revision: Revision) -> list[Revision]:
        """The revisions whose lockfiles this one's is made from."""
        if revision.is_recorded or revision not in self._managed:
            return []
        return [twin] if (twin := _twin(revision)) else revision.parents

    @cached_property
    def _managed(self) -> set[Revision]:
        """Those that Dragoman had been at work on. A run that was merged later shows that too."""
        line = [*self._now.ancestors()[::-1], self._now]
        found = _after_first_run(line)
        for one in line:
            if one.is_managed or one.lock is not None or not found.isdisjoint(one.parents):
                found.add(one)
        return found

    def _trace(self, revision: Revision) -> bytes | None:
        if revision.is_recorded:
            return self._own_lock(revision)
        if revision not in self._managed:
            return self._adopted(revision)
        basis = self._basis(revision)
        inherited = next(filter(None, (self._locks[one] for one in basis)), None)
        if _twin(revision):
            is_due = revision.lock or revision.is_managed
            return inherited or (self._observed(basis[0]) if is_due else None)
        if (restored := _restored(revision)) and (lock := self.known_lock(restored)):
            return lock
        # A sound lockfile that no parent has comes from a run, which the edits then followed.
        has_run = revision.recorded_target and all(revision.lock != one.any_lock for one in basis)
        inherited = inherited or next(filter(None, map(self._observed, basis)), None)
        base = self._own_lock(revision) if has_run or not inherited else inherited
        if base is None:
            return self._adopted(revision)
        if revision.target and revision.source is not None:
            with suppress(FileError):
                return self._record(revision, revision.files(base))
        return base

    def _own_lock(self, revision: Revision) -> bytes | None:
        lock = revision.lock
        if lock and has_undated_text(lock) and not self._is_shallow:
            return dated_lock(revision, lock)
        return lock

    def _adopted(self, revision: Revision) -> bytes | None:
        is_cut_off = any(one.is_cut_off for one in (revision, *revision.ancestors()))
        self.is_cut_off |= is_cut_off
        lock = adopted_lock(revision) if revision.target else None
        if is_cut_off and self._is_shallow and (lock := lock or self._observed(revision)):
            return undated_lock(revision, lock)
        return lock

    def _observed(self, revision: Revision) -> bytes | None:
        """For a translation that is adopted as it is."""
        with suppress(FileError):
            if revision.target and revision.source is not None:
                files = revision.files(None)
                return files.lock(revision.target, files.open().observed())
        return None

    def _record(self, revision: Revision, files: Files) -> bytes:
        self.is_cut_off |= revision.is_cut_off and not files.has_same_source
        gather = partial(self._evidence, revision, files)
        if format_of(files.item.source).has_keys:
            entries = record_catalog(files, gather(Files.open_catalog))
        else:
            entries = record_page(files, gather(Files.open_page))
        known = {record.source for record in files.lockfile.records} if files.lockfile else set()
        is_complete = (
            files.has_same_source
            and {record.written_for for record in entries.records} <= known | {""}
            and all(unit.is_settled for unit in replace(files, lockfile=entries).open().units)
        )
        if any(record.is_human and record.is_outdated for record in entries.records):
            files = _knowing_earlier_links(revision, files)
        return files.lock(files.target or b"", entries, is_complete=is_complete)

    def _evidence(
        self, revision: Revision, files: Files, open_state: Callable[[Files], State]
    ) -> Evidence[State]:
        states = []
        for earlier in self._telling(revision, files):
            with suppress(FileError):
                if earlier.source is not None:
                    states.append(open_state(earlier.files(self.known_lock(earlier))))
                elif source := earlier.named_source:
                    states.append(open_state(replace(earlier.files(earlier.lock), source=source)))
        locks = [self._locks[one] for one in revision.parents] if len(revision.before) > 1 else []
        locks.append(revision.lock_when_written)
        own = revision.any_lock
        is_hidden = revision.is_cut_off or _is_squashed(revision, files)
        return Evidence(
            states,
            None if is_hidden else revision.earlier_sources,
            read_lockfile(revision.track.companion, own) if own else Lockfile(),
            [read_lockfile(revision.track.companion, lock) for lock in locks if lock],
            revision.source_when_written,
        )

    def _telling(self, revision: Revision, files: Files) -> list[Revision]:
        """The earlier versions that are worth parsing, the nearest first."""
        page = None if format_of(files.item.source).has_keys else files.open_page()
        texts, sources = unrecorded_cells(page) if page else unrecorded_values(files)
        strays = set() if page else stray_keys(files)
        added = added_sketches(page) if page and texts else []
        versions = list(islice(_distinct(revision), _MOST_VERSIONS))
        some = islice(texts.values(), _MOST_TEXTS)
        present = {row.source for row in files.lockfile.rows} if added and files.lockfile else set()
        words = {letters_of(text) for text in some} - {b""}

        def may_hold(one: Revision) -> bool:
            held = letters(one.target or b"")
            return bool(mentions(one.lock or b"", texts)) or any(text in held for text in words)

        def is_for_other_source(one: Revision) -> bool:
            return len(mentions(one.lock or b"", sources)) < len(sources)

        def has_stray(one: Revision) -> bool:
            return not strays.isdisjoint(recorded_keys(one.lock or b""))

        def has_removed_row(one: Revision) -> bool:
            rows = read_lockfile(one.track.companion, one.lock or b"").rows
            gone = (row.target_sketch for row in rows if row.source not in present)
            return any(similarity(old, new) >= SIMILAR for old in gone for new in added)

        # Their own lockfiles do not say what these were made for.
        line = islice(revision.ancestors(), _MOST_VERSIONS)
        updated = (old for one in line if one.is_recorded for old in one.parents)
        recent = versions[:_MOST_RECENT] if added else []
        chosen = {
            *revision.parents,
            *versions[: _MOST_BUFFERS if page and texts and lacks_rows(page) else 0],
            *islice(filter(may_hold, versions), _MOST_HOLDERS),
            *islice(filter(has_stray, versions[:_MOST_HOLDERS] if strays else ()), 1),
            *islice(filter(has_removed_row, recent), 2),
            *islice((one for one in recent if not one.is_recorded), 2),
            *islice(filter(is_for_other_source, versions), _MOST_PREDECESSORS),
            *islice((one for one in updated if not one.is_recorded), _MOST_UPDATED),
        }
        return [one for one in versions if one in chosen]


def _twin(revision: Revision) -> Revision | None:
    """The parent that has the same target, and all that is known of it."""
    same = [one for one in revision.parents if one.target_digest == revision.target_digest]
    twin = max(same, key=lambda one: one.is_recorded, default=None)
    if twin is None or twin.is_recorded or len(revision.parents) == 1:
        return twin
    # A merge's other side may have a run that only confirmed texts, and so changed no target.
    runs = (one for one in revision.parents if one.is_recorded and one.lock != twin.lock)
    return None if any(one.lock == revision.lock for one in runs) else twin


def _knowing_earlier_links(revision: Revision, files: Files) -> Files:
    """Or an address that the source has since changed would pass for the fix's own."""
    if not (files.lockfile and files.summary.links):
        return files
    record = LinkRecord.read(files.summary.links)
    for one in islice(_distinct(revision), _MOST_RECENT):
        summary, _ = read_summary(one.track.companion, one.lock or b"")
        record = record.knowing(LinkRecord.read(summary.links))
    summary = replace(files.summary, links=str(record))
    return replace(files, lockfile=replace(files.lockfile, summary=summary))


def _is_squashed(revision: Revision, files: Files) -> bool:
    """Whether one commit has a run, and changes of source and target since, in whatever order."""
    if not (revision.commit and len(revision.before) == 1 and revision.recorded_target):
        return False
    return not files.has_same_source and all(revision.lock != one.lock for one in revision.parents)


def _after_first_run(line: list[Revision]) -> set[Revision]:
    """Those that the first run did not see, though they may precede the merge of its lockfile."""
    first = next((one for one in line if one.lock is not None), None)
    earlier = [first, *first.ancestors()] if first and first.recorded_target else []
    seen = next((one for one in earlier if one.target_digest == earlier[0].recorded_target), None)
    return {one for one in line if one.parents}.difference(ancestry([seen])) if seen else set()


def _restored(revision: Revision) -> Revision | None:
    """The earlier revision of a page that has come back whole, as from an old buffer.

    Deleting a block that a run has just added looks the same, so a second time counts as meant.
    """
    if format_of(revision.item.source).has_keys or revision.target is None:
        return None
    earlier = islice(revision.ancestors(), _MOST_VERSIONS)
    equal = [one for one in earlier if one.target_digest == revision.target_digest]
    arrivals = sum(all(parent not in equal for parent in one.parents) for one in equal)
    return equal[0] if arrivals == 1 and set(equal).isdisjoint(revision.parents) else None


def _distinct(revision: Revision) -> Iterator[Revision]:
    """The latest revision with each version of the target."""
    seen = {""}
    for one in [*revision.parents, *revision.ancestors()]:
        if one.target_digest not in seen:
            seen.add(one.target_digest)
            yield one

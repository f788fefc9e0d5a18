"""Records the values of a catalog that its lockfile does not know."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from dragoman.formats.registry import open_catalog
from dragoman.model.cache import LruCache
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.memos import is_large
from dragoman.model.records import UNCONFIRMED, Author, Record, observe_sourceless, unit_digest
from dragoman.state.catalogs import CatalogState
from dragoman.state.copies import are_put_back
from dragoman.state.evidence.sweeps import is_left_stale
from dragoman.state.evidence.texts import Evidence, derives_from, is_edit_of
from dragoman.state.files import Files
from dragoman.state.item_state import UnitState
from dragoman.state.lockfile import KeyEntry, Lockfile, key_sketch

# By the size of their files. Each locale of a catalog asks for the same versions of its source.
_sources = LruCache[Mapping[str, str]](20_000_000)


def record_catalog(files: Files, evidence: Evidence[CatalogState]) -> Lockfile:
    state = files.open_catalog()
    edits = _Edits(files, state, evidence)
    # The entry of a value that a person deleted shows that it is not to come back.
    units = state.catalog.units
    deleted = {unit_digest(unit.key) for unit in units if unit.key not in state.catalog.values}
    entries = {
        e.key: e for e in (files.lockfile.keys if files.lockfile else ()) if e.key in deleted
    }
    entries |= {entry.key: edits.entry_for(entry) for entry in state.observed().keys}
    returned = {entry.key: entry for entry in edits.returned_keys()}
    return Lockfile(keys=list((returned | entries).values()))


def unrecorded_values(files: Files) -> tuple[dict[str, str], set[str]]:
    """The texts that the lockfile does not know, by digest, and the digests of their sources."""
    state = files.open_catalog()
    edited = _edited(state)
    sources = {unit_digest(unit.source) for unit in state.catalog.units if unit.key in edited}
    if not edited.keys().isdisjoint(state.left_over):
        # Their keys may have been renamed in the source.
        sources |= {unit.digest for unit in state.units if unit.previous_id in edited}
    return {unit_digest(text): text for text in edited.values()}, sources


def stray_keys(files: Files) -> set[str]:
    """The digests of unrecorded keys that the source lacks."""
    state = files.open_catalog()
    return {unit_digest(key) for key in state.left_over if not state.entry_of(key)}


def _edited(state: CatalogState) -> dict[str, str]:
    return {key: text for key, text in state.catalog.values.items() if not state.entry_of(key)}


def source_texts(item: Item, source: bytes) -> Mapping[str, str]:
    """By unit key. Empty for a source that cannot be read."""

    def read() -> Mapping[str, str]:
        with suppress(FileError):
            return {unit.key: unit.source for unit in open_catalog(item, source, None).units}
        return {}

    return _sources.get((item, source), read, len(source))


def unsettled_sources(files: Files) -> Mapping[str, str]:
    """Like `source_texts`, but may lack those that the lockfile has a current text for."""
    with suppress(FileError):
        state = files.open_unsettled() if is_large(files.source) else None
        if isinstance(state, CatalogState) and (skipped := state.catalog.skipped):
            catalog = open_catalog(files.item, files.source, None, lambda key: key[0] in skipped)
            return {unit.key: unit.source for unit in catalog.units}
    return source_texts(files.item, files.source)


class _Edits:
    def __init__(self, files: Files, state: CatalogState, evidence: Evidence[CatalogState]) -> None:
        self._item, self._state, self._evidence = files.item, state, evidence
        known = files.lockfile.keys if files.lockfile else ()
        self._known = {entry.key: entry for entry in known}
        self._by_source = {(e.record.written_for, e.record.target): e.record for e in known}
        held = set(map(unit_digest, state.catalog.values))
        self._vacated = {entry.record.target: entry for entry in known if entry.key not in held}

    def entry_for(self, entry: KeyEntry) -> KeyEntry:
        """`entry` is what the lockfile alone makes of a value."""
        known, record = self._known.get(entry.key), entry.record
        if known and known.record.target == record.target:
            return known
        if record.author is not Author.HUMAN:
            return entry
        # The text has moved with its source, as when a person shifts an array too.
        if moved := self._by_source.get((record.source, record.target)):
            return entry._replace(record=moved.against(record.source))
        if entry.key in self._put_back:
            return entry
        earlier = self._earlier.get(entry.key, [])
        if equal := [old for old, _ in earlier if old.record.target == record.target]:
            return max(equal, key=lambda old: old.record.written_for == record.source)
        # A person has renamed its key in the target too.
        if known is None and (renamed := self._vacated.get(record.target)):
            return renamed._replace(key=entry.key)
        unit = self._units.get(entry.key)
        if known is None:
            # Its key had left the target, and this is a fix of what it said for another source.
            outdated = (text for old, text in earlier if old.record.written_for != record.source)
            is_late = unit and unit.text and any(is_edit_of(unit.text, text) for text in outdated)
            if is_late and not self._item.keep_human_edits:
                return entry._replace(record=record._replace(made_for=UNCONFIRMED))
            return entry
        if unit is None or unit.record is None or unit.text is None:
            return known._replace(record=record._replace(source=known.record.written_for))
        if self._is_swept(unit, known, earlier):
            stale = record._replace(source=known.record.written_for).against(unit.digest)
            return known._replace(record=stale)
        record = unit.record.against(unit.record.written_for)
        if unit.prose and not self._item.keep_human_edits and self._is_late(unit, known, earlier):
            record = record._replace(made_for=UNCONFIRMED)
        return KeyEntry(entry.key, key_sketch(unit.source), record)

    def returned_keys(self) -> Iterator[KeyEntry]:
        """Those that had left with their source, and are in the target again, perhaps edited."""
        for key in self._state.left_over:
            target = unit_digest(self._state.catalog.values[key])
            if earlier := [entry for entry, _ in self._earlier.get(unit_digest(key), ())]:
                old = max(earlier, key=lambda entry: entry.record.target == target)
                yield old._replace(record=observe_sourceless(old.record, target))

    def _is_swept(
        self, unit: UnitState, known: KeyEntry, earlier: list[tuple[KeyEntry, str]]
    ) -> bool:
        written_for = known.record.written_for
        replaced = [text for old, text in earlier if old.record.target == known.record.target]
        if written_for == unit.digest or not any(replaced) or written_for not in self._old_sources:
            return False
        then = self._old_sources[written_for]
        before = {
            source_texts(self._item, one).get(unit.id) for one in self._evidence.sources or ()
        }
        was_stale = bool(before) and before.isdisjoint([then, unit.source])
        return is_left_stale((replaced[0], unit.text or ""), (then, unit.source), was_stale)

    @cached_property
    def _put_back(self) -> set[str]:
        """The keys where a person has replaced a translation by the source's own words."""
        keys = {
            key
            for key, unit in self._units.items()
            if unit.prose and unit.text == unit.source and (known := self._known.get(key))
            if known.record.source == unit.digest != known.record.target
        }
        return keys if are_put_back(keys) else set()

    @cached_property
    def _old_sources(self) -> dict[str, str]:
        units = (unit for state in self._evidence.earlier for unit in state.catalog.units)
        return {unit_digest(unit.source): unit.source for unit in units}

    def _is_late(
        self, unit: UnitState, known: KeyEntry, earlier: list[tuple[KeyEntry, str]]
    ) -> bool:
        if unit.is_outdated:
            return False
        is_unseen = self._seen is not None and unit.source not in self._seen
        is_unseen = is_unseen or self._evidence.was_untranslated(unit.digest)
        if known.record.written_for != unit.digest or is_unseen:
            sources = self._evidence.sources
            versions = (source_texts(self._item, data) for data in sources or ())
            return sources is None or any(one.get(unit.id) == unit.source for one in versions)
        replaced = [text for old, text in earlier if old.record.target == known.record.target]
        outdated = (text for old, text in earlier if old.record.written_for != unit.digest)
        return any(replaced) and derives_from(unit.text or "", outdated, replaced[0])

    @cached_property
    def _seen(self) -> set[str] | None:
        data = self._evidence.seen
        return None if data is None else set(source_texts(self._item, data).values())

    @cached_property
    def _units(self) -> dict[str, UnitState]:
        """By the digest of the key that the target has their text under."""
        units = (unit for unit in self._state.units if unit.text is not None)
        placed = {unit_digest(unit.previous_id or unit.id): unit for unit in units}
        return dict(self._under_former_keys()) | placed

    def _under_former_keys(self) -> Iterator[tuple[str, UnitState]]:
        """Edits of keys that the source renamed in an earlier commit, and has reworded since."""
        state = self._state
        edited = {unit_digest(key): key for key in state.left_over if not state.entry_of(key)}
        former = {self._known[k].record.written_for: k for k in edited if k in self._known}
        for data in (self._evidence.sources or ()) if former else ():
            before = source_texts(self._item, data)
            for unit in state.units:
                is_new = unit_digest(unit.id) not in self._known and unit.id in before
                name = former.get(unit_digest(before[unit.id])) if is_new else None
                if name and edited[name] not in before and unit.id not in state.catalog.values:
                    text = state.catalog.values[edited[name]]
                    record = Record(Author.HUMAN, unit.digest, unit_digest(text))
                    yield name, unit._replace(text=text, record=record)

    @cached_property
    def _earlier(self) -> dict[str, list[tuple[KeyEntry, str]]]:
        """By the digest of each edited key: its entries, each with its text where that is known."""
        edited = {unit_digest(key): key for key in _edited(self._state)}
        found = defaultdict(list)
        for state in self._evidence.earlier:
            for name, key in edited.items():
                text = state.catalog.values.get(key)
                if text is not None and (entry := state.entry_of(key)):
                    found[name].append((entry, text))
        for entry in self._evidence.lockfile.keys:
            if entry.key in edited:
                found[entry.key].append((entry, ""))
        return found

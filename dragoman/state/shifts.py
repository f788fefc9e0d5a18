"""Lists whose translation has other elements than the source, with no lockfile to explain that."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from dragoman.formats.catalog import Catalog
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.model.records import unit_digest
from dragoman.state.item_state import UnitState
from dragoman.state.key_records import KeyRecords, array_of, copy_entry
from dragoman.state.lockfile import KeyEntry, Lockfile, key_sketch
from dragoman.state.origins import Origins, unpaired


class Shifts:
    def __init__(
        self, item: Item, catalog: Catalog, lockfile: Lockfile | None, *, is_behind: bool = False
    ) -> None:
        self._item, self._catalog = item, catalog
        origins = Origins(catalog, lockfile, is_behind=is_behind)
        shifts = catalog.shifts(origins.of)
        self._lockfile = origins.lockfile()
        self._units = {unit.key: unit for unit in catalog.units} if shifts else {}
        self._unexplained = [one for one in shifts if any(map(self._is_mispaired, one.keys))]
        guessed = (key for one in shifts for key in one.guessed)
        self._guessed = {key for key in guessed if not origins.of(key).is_recorded}
        # By the digest of their key, those of texts that the lockfile knows under another.
        self._recalled: dict[str, KeyEntry] = {}

    def lockfile(self) -> Lockfile | None:
        """With the source that each text of a list with gaps is for, so that it moves there."""
        gapped = (one for one in self._unexplained if one.has_only_gaps)
        moves = {key: wanted for one in gapped for key, wanted in one.keys.items()}
        if not moves and not self._guessed:
            return self._lockfile
        found = list(self._entries(moves))
        lockfile = self._lockfile or Lockfile(keys=self._unrecorded.adopted())
        keys = {entry.key for entry in found}
        return replace(lockfile, keys=[*(e for e in lockfile.keys if e.key not in keys), *found])

    def doubting(self, units: list[UnitState]) -> list[UnitState]:
        """Once texts have followed their sources, those that were guessed there are unconfirmed."""

        def doubted(unit: UnitState) -> UnitState:
            record, is_guessed = unit.record, (unit.previous_id or unit.id) in self._guessed
            if not (is_guessed and unit.prose and record and record.is_human):
                return unit
            return unit if record.is_outdated else unit._replace(record=unpaired(record))

        return [*map(doubted, units)] if self._guessed else units

    def as_known(self, entries: list[KeyEntry]) -> list[KeyEntry]:
        """For texts that have yet to move. A guess is left out, since history may know better."""
        if not self._guessed and not self._recalled:
            return entries
        keys = set(map(unit_digest, self._guessed))
        entries = [self._recalled.get(one.key, one) for one in entries if one.key not in keys]
        for key in sorted(self._guessed & self._units.keys()):
            unit = self._units[key]
            record = self._unrecorded.of_value(unit, self._catalog.values[key])
            record = unpaired(record) if record.is_human else record
            entries.append(KeyEntry(unit_digest(key), key_sketch(unit.source), record))
        return entries

    @cached_property
    def _unrecorded(self) -> KeyRecords:
        return KeyRecords(self._item, self._catalog, None)

    def refuse_to_write(self, keys: Iterable[str]) -> None:
        """In any other list, a text would land in the wrong element."""
        misfits = {f"{one.name}[": one for one in self._unexplained if not one.has_only_gaps}
        for key in keys if misfits else ():
            if shift := misfits.get(array_of(key)):
                cause = (
                    f"the list {shift.name or 'in it'} has other elements than the source's, or "
                    "another order; make them match, or name it in `exclude_keys`"
                )
                raise FileError(FailureKind.TARGET_UNALIGNED, self._item.target, shift.line, cause)

    def _is_mispaired(self, key: str) -> bool:
        """Whether its text would pass for a translation of the source at its own position."""
        if key not in self._catalog.values:
            return False
        entry = self._lockfile.by_key.get(unit_digest(key)) if self._lockfile else None
        if entry is None:
            return True
        unit = self._units.get(key)
        return unit is not None and entry.record.written_for == unit_digest(unit.source)

    def _entries(self, moves: Mapping[str, str]) -> Iterator[KeyEntry]:
        literals = self._catalog.literals()
        entries = self._lockfile.keys if self._lockfile else ()
        records = {(entry.record.source, entry.record.target): entry.record for entry in entries}
        for key, wanted in moves.items():
            unit = self._units.get(wanted)
            if unit and self._is_mispaired(key):
                record = self._unrecorded.of_value(unit, self._catalog.values[key])
                known = records.get((record.source, record.target))
                entry = KeyEntry(unit_digest(key), key_sketch(unit.source), known or record)
                self._recalled |= {entry.key: entry} if known else {}
                yield entry
            elif key in literals:
                yield copy_entry(key, literals[key][1])

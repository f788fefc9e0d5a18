"""Lists whose translation has other elements than the source, with no lockfile to explain that."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from dragoman.formats.catalog import Catalog
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.model.records import Author, Record, unit_digest
from dragoman.state.key_records import KeyRecords, array_of, copy_entry
from dragoman.state.lockfile import KeyEntry, Lockfile, key_sketch


class Shifts:
    def __init__(self, item: Item, catalog: Catalog, lockfile: Lockfile | None) -> None:
        self._item, self._catalog, self._lockfile = item, catalog, lockfile
        shifts = catalog.shifts()
        self._units = {unit.key: unit for unit in catalog.units} if shifts else {}
        self._unexplained = [one for one in shifts if any(map(self._is_mispaired, one.keys))]

    def lockfile(self) -> Lockfile | None:
        """With the source that each text of a list with gaps is for, so that it moves there."""
        gapped = (one for one in self._unexplained if one.has_only_gaps)
        if not (moves := {key: wanted for one in gapped for key, wanted in one.keys.items()}):
            return self._lockfile
        found = list(self._entries(moves))
        lockfile = self._lockfile or Lockfile(
            keys=KeyRecords(self._item, self._catalog, None).adopted()
        )
        keys = {entry.key for entry in found}
        return replace(lockfile, keys=[*(e for e in lockfile.keys if e.key not in keys), *found])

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
        known = self._lockfile.keys if self._lockfile else ()
        records = {(entry.record.source, entry.record.target): entry.record for entry in known}
        for key, wanted in moves.items():
            unit = self._units.get(wanted)
            if unit and self._is_mispaired(key):
                text = self._catalog.values[key]
                is_copy = not unit.phrases and text == unit.source
                digests = unit_digest(unit.source), unit_digest(text)
                record = Record(Author.COPY if is_copy else Author.HUMAN, *digests)
                sketch = key_sketch(unit.source)
                yield KeyEntry(unit_digest(key), sketch, records.get(digests, record))
            elif key in literals:
                yield copy_entry(key, literals[key][1])

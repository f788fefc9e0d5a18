"""What a lockfile says of the texts in a list that is shorter than its source's."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from dragoman.formats.catalog import Catalog, Origin
from dragoman.model.records import UNCONFIRMED, UNPAIRED, Record, unit_digest
from dragoman.state.key_records import array_of, source_digest
from dragoman.state.lockfile import KeyEntry, Lockfile


def unpaired(record: Record) -> Record:
    return record._replace(recipe=UNPAIRED, made_for=UNCONFIRMED)


def as_paired(entry: KeyEntry) -> KeyEntry:
    """Without the marks of `unpaired`."""
    return entry._replace(record=entry.record._replace(recipe="", made_for=""))


class Origins:
    def __init__(self, catalog: Catalog, lockfile: Lockfile | None, *, is_behind: bool) -> None:
        self._catalog, self._lockfile, self._is_behind = catalog, lockfile, is_behind
        # The digests of the keys that were unpaired, and are now weighed again.
        self._reopened: set[str] = set()

    def of(self, key: str) -> Origin:
        if self._is_behind or (text := self._catalog.values.get(key)) is None:
            return Origin("", is_recorded=True)
        record, target = self._record(key), unit_digest(text)
        if record and record.target == target:
            if not record.is_unpaired:
                return Origin(record.written_for, is_recorded=True)
            self._reopened.add(source_digest(key))
            is_dated = array_of(key) in self._dated
            return Origin(record.source if is_dated else "", is_dated)
        if record and array_of(key) not in self._shortened:
            return Origin("", is_recorded=True)
        sources = self._sources_by_text.get(target, set())
        return Origin(min(sources) if len(sources) == 1 else "", is_recorded=False)

    def lockfile(self) -> Lockfile | None:
        """Without the marks on the texts that were asked about."""
        if not (self._lockfile and self._reopened):
            return self._lockfile
        keys = [
            as_paired(entry) if entry.key in self._reopened and entry.record.is_unpaired else entry
            for entry in self._lockfile.keys
        ]
        return replace(self._lockfile, keys=keys)

    def _record(self, key: str) -> Record | None:
        entry = self._lockfile.by_key.get(source_digest(key)) if self._lockfile else None
        return entry.record if entry else None

    @cached_property
    def _shortened(self) -> set[str]:
        """The lists from which a person has deleted an element."""
        lacking = (unit.key for unit in self._catalog.units if unit.key not in self._catalog.values)
        return {array_of(key) for key in lacking if self._record(key)}

    @cached_property
    def _dated(self) -> set[str]:
        """The lists in which history has shown an unpaired text to be for another element."""
        units = [unit for unit in self._catalog.units if "[" in unit.key]
        elements = {(array_of(unit.key), source_digest(unit.source)) for unit in units}
        return {
            array_of(unit.key)
            for unit in units
            if (record := self._record(unit.key)) and record.is_unpaired
            if record.source != source_digest(unit.source)
            if (array_of(unit.key), record.source) in elements
        }

    @cached_property
    def _sources_by_text(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for entry in self._lockfile.keys if self._lockfile else ():
            if not entry.record.is_unpaired:
                found[entry.record.target].add(entry.record.written_for)
        return found

"""Keeps a translated catalog in step with its source, key by key."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from dragoman.formats.catalog import Catalog
from dragoman.formats.registry import format_of
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.records import Author, Record, observe, unit_digest
from dragoman.model.units import Unit
from dragoman.state.arrays import follow_elements
from dragoman.state.key_records import KeyRecords
from dragoman.state.lockfile import KeyEntry, Lockfile
from dragoman.state.remarks import removed_text
from dragoman.state.sketches import sketch_text
from dragoman.state.slots import Filling, Slot, Written, first_words
from dragoman.state.spares import Spare
from dragoman.state.successors import Succession


class CatalogState:
    def __init__(self, item: Item, catalog: Catalog, lockfile: Lockfile | None) -> None:
        self.catalog = catalog
        self._item = item
        self._records = KeyRecords(item, catalog, lockfile)
        self._literals = dict(self._copied_literals())
        self._stale_literals = {
            key for key, (ours, theirs) in self._literals.items() if ours != theirs
        }
        # What the target has only through an alias goes with that alias.
        self._stale_values = self._stale_literals | {
            key for key, alias in catalog.aliased.items() if alias in self._stale_literals
        }
        self._in_place = [self._slot(unit) for unit in catalog.units]
        keys = {unit.key for unit in catalog.units}
        self.left_over = [key for key in catalog.values if key not in keys]
        self._departed = dict(self._departures())
        self.slots, self._inherited, self._lost = self._follow_sources()

    def compose(self, unit: Unit, translations: Sequence[str]) -> str:
        return self.catalog.compose(unit, translations)

    def observed(self) -> Lockfile:
        values = self.catalog.values
        records = {s.name: s.record for s in self._in_place if s.record and s.name in values}
        copies = (
            _copy_entry(key, theirs)
            for key, (_, theirs) in self._literals.items()
            if key not in self._departed
        )
        return Lockfile(keys=[*self.entries(records), *self._departed.values(), *copies])

    def write(self, fillings: Sequence[Filling]) -> Written:
        values, records = {}, {}
        for unit, slot, filling in zip(self.catalog.units, self.slots, fillings, strict=True):
            if filling.text is None:
                continue
            if slot.is_borrowed or (filling.text, filling.record) != (slot.text, slot.record):
                values[unit.key] = filling.text
            if unit.key in values or unit.key in self.catalog.values:
                records[unit.key] = replace(filling.record, target=unit_digest(filling.text))
        kept = {
            key: entry
            for key, entry in self._departed.items()
            if entry.record.is_human and key not in self._inherited
        }
        changed = {
            key: text
            for key, text in values.items()
            if key in self._stale_values or self.catalog.values.get(key) != text
        }
        dropped = (self._departed.keys() - kept.keys()) | (self._stale_literals - records.keys())
        target = self.catalog.write(changed, dropped)
        copies = (
            _copy_entry(key, ours)
            for key, (ours, _) in self._literals.items()
            if ours and key not in kept
        )
        lockfile = Lockfile(keys=[*self.entries(records), *kept.values(), *copies])
        findings = [self.describe_left_over(key) for key in kept]
        findings += [removed_text(self._item, text) for text in self._removed_texts(changed)]
        return Written(target, lockfile, [*findings, *self._warnings(changed)])

    def entries(self, records: Mapping[str, Record]) -> Iterator[KeyEntry]:
        for unit in self.catalog.units:
            if record := records.get(unit.key):
                yield KeyEntry(unit_digest(unit.key), sketch_text(unit.source), record)

    def describe_left_over(self, key: str) -> Finding:
        text = self.catalog.values[key]
        message = f"{first_words(key)} is not in the source, but its translation is kept: {text}"
        return Finding(
            "orphaned-key", message, self._item.target, self.catalog.line_of(key), is_error=False
        )

    def _removed_texts(self, changed: Iterable[str]) -> Iterator[str]:
        """People's texts that have no place once these keys are written."""
        yield from (spare.text for spare in self._lost if spare.record.is_human)
        forms = dict.fromkeys(text for key in changed for text in self.catalog.surplus.get(key, ()))
        yield from (text for text in forms if text and not self._records.is_machine_text(text))

    def _warnings(self, values: Mapping[str, str]) -> Iterator[Finding]:
        for unit in self.catalog.units:
            if unit.key in values:
                findings = self.catalog.check(unit, values[unit.key])
                yield from (finding for finding in findings if not finding.is_error)

    def _slot(self, unit: Unit) -> Slot:
        text, record = self.catalog.values.get(unit.key), None
        if unit.key in self._stale_values:
            text = None
        elif text is not None:
            record = self._records.of_value(unit, text)
        elif (text := self.catalog.drafts.get(unit.key)) is not None:
            record = self._records.of_draft(unit, text)
        digest = record.source if record else unit_digest(unit.source)
        source, prose = (unit.source, unit) if unit.phrases else (self.compose(unit, []), None)
        return Slot(source, digest, unit.line, unit.key, prose, text, record)

    def _copied_literals(self) -> Iterator[tuple[str, tuple[str, str]]]:
        """Those that no person changed, by key and as the source and the target have them."""
        for key, (ours, theirs) in self.catalog.literals().items():
            entry = self._records.entry(key, unit_digest(theirs))
            if ours == theirs or entry == _copy_entry(key, theirs):
                yield key, (ours, theirs)

    def _departures(self) -> Iterator[tuple[str, KeyEntry]]:
        """Keys that left the source. One that was never in it is not Dragoman's to touch."""
        for key in self.left_over:
            target = unit_digest(self.catalog.values[key])
            if known := self._records.entry(key, target):
                yield key, replace(known, record=observe(known.record, known.record.source, target))

    def _follow_sources(self) -> tuple[list[Slot], set[str], list[Spare]]:
        """The slots with each text where its source is now, the departed keys whose text lives
        on so, and the texts that are left without a place."""
        departed = [
            Spare(key, self.catalog.values[key], entry.record, entry.sketch)
            for key, entry in self._departed.items()
        ]
        sources = {spare.record.source for spare in departed}
        slots, dropped = follow_elements(self.catalog, self._records, self._in_place, sources)
        succession = Succession(slots)
        succession.follow_equal(self._records, [*departed, *dropped])
        if format_of(self._item.source).keys_from_text:
            succession.follow_reworded(departed, self._item.keep_human_edits)
        return (
            list(succession.slots.values()),
            {spare.key for spare in departed if spare in succession.handed_on},
            [one for one in (*dropped, *succession.displaced) if one not in succession.handed_on],
        )


def _copy_entry(key: str, text: str) -> KeyEntry:
    digest = unit_digest(text)
    return KeyEntry(unit_digest(key), frozenset(), Record(Author.COPY, digest, digest))

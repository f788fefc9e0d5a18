"""Keeps a translated catalog in step with its source, key by key."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from dragoman.formats.catalog import Catalog
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.records import Author, Record, observe_sourceless, unit_digest
from dragoman.model.units import Unit
from dragoman.state.copies import is_mark
from dragoman.state.findings import removed_text
from dragoman.state.following import ArrayPlace, Follower, OldText, element_at
from dragoman.state.item_state import NewText, UnitState, Written, first_words
from dragoman.state.key_records import KeyRecords, array_of, copy_entry, source_digest
from dragoman.state.lockfile import KeyEntry, Lockfile
from dragoman.state.recasing import past_recasing
from dragoman.state.shifts import Shifts
from dragoman.state.sound_keys import SoundKeys


class _Followed(NamedTuple):
    units: list[UnitState]
    # The keys that left the source, and whose text lives on under another.
    renamed: set[str]
    # The texts that are left without a place.
    lost: list[OldText]


class CatalogState:
    """The `ItemState` of a catalog. Texts are examined only when they are asked for."""

    def __init__(
        self,
        item: Item,
        catalog: Catalog,
        lockfile: Lockfile | None,
        sound: SoundKeys | None = None,
        *,
        is_behind: bool = False,
    ) -> None:
        """It `is_behind` if the source has changed since the lockfile, and the target has not."""
        self.catalog = catalog
        # What chose the keys that the catalog has skipped. They are not among `units`.
        self.sound = sound
        self._item = item
        self.shifts = Shifts(item, catalog, lockfile, is_behind=is_behind)
        lockfile = self.shifts.lockfile()
        self._known = lockfile.keys if lockfile else ()
        skipped = sound.texts if sound else tuple
        self._records = KeyRecords(item, catalog, lockfile, is_behind=is_behind, skipped=skipped)

    @property
    def units(self) -> list[UnitState]:
        return self._followed.units

    def state_of(self, unit: Unit) -> UnitState:
        """One of `units`, without examining those whose texts cannot move."""
        return self._movable.get(unit.key) or self._unit_state(unit)

    def unsettled_and(self, ids: Collection[str]) -> list[UnitState]:
        current = self.current_records
        units = self.catalog.units
        return [self.state_of(one) for one in units if one.key in ids or one.key not in current]

    def entry_of(self, key: str) -> KeyEntry | None:
        """What the lockfile says of the value that the target has under this key."""
        target = unit_digest(self.catalog.values[key])
        entry = self._records.entry(key, target)
        return entry if entry and entry.record.target == target else None

    def adopted_texts(self) -> dict[str, str]:
        """By id, the translations that count as a person's and current for want of a lockfile.

        `units` says the same of them, at the cost of digests that would slow a large import.
        """
        values = self.catalog.values
        return {
            unit.key: text
            for unit in (() if self._known else self.catalog.units)
            if unit.phrases and (text := values.get(unit.key, unit.source)) != unit.source
            if not is_mark(unit.key, unit.source, text)
        }

    @cached_property
    def current_records(self) -> Mapping[str, Record]:
        """By id, those of the translations that are as the lockfile has them, and stay in place."""
        values, current_record = self.catalog.values, self._records.current_record
        unsure = self._stale_values | self._elements.keys() if self._known else ()
        return {
            unit.key: record
            for unit in (self.catalog.units if self._known else ())
            if unit.phrases and (text := values.get(unit.key)) and unit.key not in unsure
            if (record := current_record(unit, text))
        }

    @property
    def has_shifted(self) -> bool:
        """Whether the target has texts under keys that now stand for other sources."""
        keys = {unit.id for unit in self.units}
        return any(unit.is_borrowed and unit.previous_id in keys for unit in self.units)

    @property
    def loses_human_text(self) -> bool:
        return any(old.record.is_human for old in self._followed.lost)

    @cached_property
    def left_over(self) -> list[str]:
        """The target's keys that the source lacks."""
        keys = {unit.key for unit in self.catalog.units}
        skipped = self.catalog.skipped
        return [key for key in self.catalog.values if key not in skipped and key not in keys]

    def compose(self, unit: Unit, translations: Sequence[str]) -> str:
        return self.catalog.compose(unit, translations)

    def observed(self) -> Lockfile:
        values = self.catalog.values
        if not self._known:
            return Lockfile(keys=[*self._records.adopted(), *self._set_aside, *self._copies()])
        records = {u.id: u.record for u in self._unsure if u.record and u.id in values}
        records |= self.current_records
        others = [*self._departed.values(), *self._set_aside, *self._copies()]
        return Lockfile(keys=self.shifts.as_known([*self._entries(records), *others]))

    def _copies(self) -> Iterator[KeyEntry]:
        return (
            copy_entry(key, theirs)
            for key, (_, theirs) in self._literals.items()
            if key not in self._departed
        )

    def guesses(self) -> list[Finding]:
        return []

    def write(self, texts: Sequence[NewText]) -> Written:
        values, records = {}, {}
        for unit, new in zip(self.units, texts, strict=True):
            if new.text is None:
                continue
            if unit.is_borrowed or (new.text, new.record) != (unit.text, unit.record):
                values[unit.id] = new.text
                records[unit.id] = new.record._replace(target=unit_digest(new.text))
            elif unit.id in self.catalog.values:
                records[unit.id] = new.record
        leaving = {*self._followed.renamed, *(old.key for old in self._followed.lost)}
        kept = {
            key: entry
            for key, entry in self._departed.items()
            if entry.record.is_human and key not in leaving
        }
        changed = {
            key: text
            for key, text in values.items()
            if key in self._stale_values or self.catalog.values.get(key) != text
        }
        dropped = (self._departed.keys() - kept.keys()) | (self._stale_literals - records.keys())
        target = self.catalog.write(changed, dropped)
        copies = (
            copy_entry(key, ours)
            for key, (ours, _) in self._literals.items()
            if ours and key not in kept
        )
        lockfile = Lockfile(
            keys=[*self._entries(records), *kept.values(), *self._set_aside, *copies]
        )
        findings = [self.describe_left_over(key) for key in kept]
        findings += [removed_text(self._item, text) for text in self._removed_texts(changed)]
        return Written(target, lockfile, [*findings, *self._warnings(changed)])

    def edit(self, texts: Mapping[str, NewText]) -> tuple[bytes | None, Lockfile]:
        """Sets these units, by id, and leaves the others to a session. No target if it stays.

        Texts that have yet to follow their keys do so now, if one of these would be in their way
        or if there is nothing else to write.
        """
        moves, vacated = self._moves()
        origins = {unit.previous_id for unit in self._movable.values()}
        if texts and not any(key in moves or key in vacated or key in origins for key in texts):
            moves, vacated = {}, set()
        written = {key: new for key, new in {**moves, **texts}.items() if new.text is not None}
        values = {key: new.text or "" for key, new in written.items()}
        changed = {k: text for k, text in values.items() if self.catalog.values.get(k) != text}
        records = {k: n.record._replace(target=unit_digest(values[k])) for k, n in written.items()}
        dropped = set(map(unit_digest, vacated))
        entries = {entry.key: entry for entry in self.observed().keys if entry.key not in dropped}
        entries |= {entry.key: entry for entry in self._entries(records)}
        target = (
            self.catalog.write(changed, vacated - values.keys()) if changed or vacated else None
        )
        return target, Lockfile(keys=list(entries.values()))

    def _moves(self) -> tuple[dict[str, NewText], set[str]]:
        """The texts that belong under other keys, by those, and the keys that are left empty."""
        moves, vacated = {}, set()
        followed = self._followed_unsure
        for unit, held in zip(followed.units, self._unsure, strict=True):
            if unit.is_borrowed and unit.record and not unit.is_fuzzy:
                moves[unit.id] = NewText(unit.text, unit.record)
                if unit.previous_id in followed.renamed:
                    vacated.add(unit.previous_id)
            elif unit.text is None and held.text is not None:
                if unit.prose:
                    vacated.add(unit.id)
                else:
                    moves[unit.id] = NewText(unit.source, Record(Author.COPY, unit.digest, ""))
        return moves, vacated

    def _entries(self, records: Mapping[str, Record]) -> Iterator[KeyEntry]:
        for unit in self.catalog.units:
            if record := records.get(unit.key):
                yield self._records.new_entry(unit, record)

    def describe_left_over(self, key: str) -> Finding:
        text = self.catalog.values[key]
        message = f"{first_words(key)} is not in the source, but its translation is kept: {text}"
        return Finding(
            "orphaned-key", message, self._item.target, self.catalog.line_of(key), is_error=False
        )

    def _removed_texts(self, changed: Iterable[str]) -> Iterator[str]:
        """People's texts that have no place once these keys are written."""
        yield from (old.text for old in self._followed.lost if old.record.is_human)
        forms = dict.fromkeys(text for key in changed for text in self.catalog.surplus.get(key, ()))
        yield from (text for text in forms if text and not self._records.is_machine_text(text))

    def _warnings(self, values: Mapping[str, str]) -> Iterator[Finding]:
        for unit in self.catalog.units:
            if unit.key in values:
                findings = self.catalog.check(unit, values[unit.key])
                yield from (finding for finding in findings if not finding.is_error)

    @cached_property
    def _movable(self) -> dict[str, UnitState]:
        return {unit.id: unit for unit in self._followed_unsure.units}

    @cached_property
    def _followed_unsure(self) -> _Followed:
        return self._follow(self._unsure)

    @cached_property
    def _unsure(self) -> list[UnitState]:
        """In place, the units that may give or take a text. Without a lockfile no text moves."""
        units, current = self.catalog.units if self._known else (), self.current_records
        return [self._unit_state(unit) for unit in units if unit.key not in current]

    @cached_property
    def _elements(self) -> dict[str, ArrayPlace]:
        return {
            unit.key: element
            for key in self.catalog.keys
            if (element := element_at(key.path))
            for unit in key.forms.values()
        }

    @cached_property
    def _in_place(self) -> list[UnitState]:
        """Each unit with the text that the target has under its own key."""
        return [self._unit_state(unit) for unit in self.catalog.units]

    def _unit_state(self, unit: Unit) -> UnitState:
        key, record, is_fuzzy = unit.key, None, False
        text = self.catalog.values.get(key)
        if key in self._stale_values:
            text = None
        elif text is not None:
            record = self._records.of_value(unit, text)
        elif (text := self.catalog.drafts.get(key)) is not None:
            record, is_fuzzy = self._records.of_draft(unit, text), True
        digest = record.source if record else source_digest(unit.source)
        source, prose = (unit.source, unit) if unit.phrases else (self.compose(unit, []), None)
        return UnitState(key, source, digest, unit.line, key, prose, text, record, is_fuzzy)

    @cached_property
    def _literals(self) -> dict[str, tuple[str, str]]:
        """Those that no person changed, by key and as the source and the target have them."""
        return {
            key: (ours, theirs)
            for key, (ours, theirs) in self.catalog.literals().items()
            if ours == theirs
            or self._records.entry(key, unit_digest(theirs)) == copy_entry(key, theirs)
        }

    @cached_property
    def _stale_literals(self) -> set[str]:
        has_copies = any(entry.record.author is Author.COPY for entry in self._known)
        literals = self._literals if has_copies else {}
        return {key for key, (ours, theirs) in literals.items() if ours != theirs}

    @cached_property
    def _stale_values(self) -> set[str]:
        """What the target has only through an alias goes with that alias."""
        stale = self._stale_literals
        return stale | {key for key, alias in self.catalog.aliased.items() if alias in stale}

    @cached_property
    def _set_aside(self) -> list[KeyEntry]:
        """Without these, a model's text would count as a person's, and current, on its return."""
        keys = set(map(unit_digest, self.catalog.set_aside))
        entries = [entry for entry in self._known if entry.key in keys] if keys else []
        return entries + self.sound.entries if self.sound else entries

    @cached_property
    def _departed(self) -> dict[str, KeyEntry]:
        """Keys that left the source. One that was never in it is not Dragoman's to touch."""
        departed = {}
        for key in self.left_over:
            target = unit_digest(self.catalog.values[key])
            if known := self._records.entry(key, target) or self._records.former_entry(key, target):
                departed[key] = known._replace(record=observe_sourceless(known.record, target))
        return departed

    @cached_property
    def _followed(self) -> _Followed:
        return self._follow(self._in_place)

    def _follow(self, in_place: list[UnitState]) -> _Followed:
        if not self._known or (not self._departed and all(u.is_settled for u in in_place)):
            return _Followed(self.shifts.doubting(in_place), set(), [])
        departed = [
            OldText(key, self.catalog.values[key], entry.record, entry.sketch)
            for key, entry in self._departed.items()
        ]
        follower = Follower(self._item, in_place, self._records.entry)
        units = list(map(past_recasing, follower.follow(departed, self._elements)))
        renamed = {old.key for old in departed if old in follower.moved}
        # An app would show a text that stayed in an array, or take it for another element's.
        arrays = set(map(array_of, self._elements))
        in_arrays = (old for old in departed if array_of(old.key) in arrays)
        lost = [old for old in (*follower.displaced, *in_arrays) if old not in follower.moved]
        return _Followed(self.shifts.doubting(units), renamed, lost)

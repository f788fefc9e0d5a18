"""The lockfile's side of a catalog."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from dragoman.formats.catalog import Catalog
from dragoman.model.items import Item
from dragoman.model.records import UNKNOWN_SOURCE, Author, Record, observe, unit_digest
from dragoman.model.units import Unit
from dragoman.state import copies
from dragoman.state.copied_values import CopiedValues
from dragoman.state.lockfile import KeyEntry, Lockfile, key_sketch
from dragoman.state.source_sentences import has_source_sentence

# For keys and source texts, which every step and every locale of a catalog asks for in turn.
source_digest = lru_cache(maxsize=120_000)(unit_digest)


def array_of(key: str) -> str:
    """The start that all keys of its outermost array share, as `steps[`. Else the key itself."""
    return "".join(key.partition("[")[:2])


def copy_entry(key: str, text: str) -> KeyEntry:
    """For a value that is the source's own, such as a number or a switch."""
    digest = unit_digest(text)
    return KeyEntry(unit_digest(key), "", Record(Author.COPY, digest, digest))


class KeyRecords:
    """Who wrote each value of a target, and for which source, as far as the lockfile knows."""

    def __init__(
        self,
        item: Item,
        catalog: Catalog,
        lockfile: Lockfile | None,
        *,
        is_behind: bool = False,
        skipped: Callable[[], Iterable[tuple[str, str]]] = tuple,
    ) -> None:
        """`skipped` gives the source and the text of each key that the catalog has skipped."""
        self._is_behind, self._skipped = is_behind, skipped
        self._item, self._catalog = item, catalog
        self._has_sketches = lockfile is not None and lockfile.has_true_sketches
        self._known = lockfile.keys if lockfile else ()
        self._single = lockfile.by_key if lockfile else {}
        self._several: defaultdict[str, list[KeyEntry]] = defaultdict(list)
        for entry in self._known if len(self._single) < len(self._known) else ():
            self._several[entry.key].append(entry)
        # A copy of the source, made to be translated some day, is nobody's translation.
        values = catalog.values
        prose = ((u.source, values[u.key]) for u in catalog.units if u.phrases and u.key in values)
        self._is_copy = (
            lockfile is None and copies.changes_language(item) and copies.is_mostly_source(prose)
        )

    def of_value(self, unit: Unit, text: str) -> Record:
        source, target = source_digest(unit.source), unit_digest(text)
        if unit.phrases:
            is_copied = self._is_stand_in(unit, text)
        else:
            is_copied = text == self._catalog.compose(unit, [])
        if is_copied:
            return Record(Author.COPY, source, target)
        if unit.key in self._in_short_plurals and (old := self._for_other_numbers(unit, target)):
            return old._replace(source=source, made_for=UNKNOWN_SOURCE)
        if not self._known:
            return self._of_new_value(unit, text, target)
        if known := self.entry(unit.key, target, source):
            if known.record.target == target or copies.is_chosen(known.record, source):
                return observe(known.record, source, target)
            return self._of_new_value(unit, text, target)
        # A key may be renamed on both sides at once, as a menu's group is with a new first page.
        if renamed := self._renamed_record(source, target):
            return renamed.against(source)
        if former := self._former_record(unit):
            return former._replace(target=target).against(source)
        # A translator's own element, at a position that the source has only now come to use.
        if self._is_behind and unit.phrases and "[" in unit.key:
            return Record(Author.HUMAN, source, target, made_for=UNKNOWN_SOURCE)
        return self._of_new_value(unit, text, target)

    def _of_new_value(self, unit: Unit, text: str, target: str) -> Record:
        """One that is only partly translated is due for an update."""
        is_partial = unit.phrases and has_source_sentence(self._item, unit.source, text)
        made_for = UNKNOWN_SOURCE if is_partial else ""
        return Record(Author.HUMAN, source_digest(unit.source), target, "", made_for)

    def _for_other_numbers(self, unit: Unit, target: str) -> Record | None:
        """The record of a text that has stayed in its position while its plural gained forms."""
        entries = {key: self.entry(key, target) for key in self._in_short_plurals[unit.key]}
        own, is_outgrown = entries[unit.key], unit.key in self._catalog.outgrown
        if own:
            # With all forms on record, one has only been deleted since.
            is_unchanged = own.record.target == target
            return own.record if is_outgrown and is_unchanged and None in entries.values() else None
        for key, entry in entries.items():
            if entry and entry.record.target == target and key not in self._catalog.values:
                return entry.record
        return Record(Author.HUMAN, "", target) if is_outgrown else None

    @cached_property
    def _in_short_plurals(self) -> dict[str, list[str]]:
        """For each form of a plural that lacks a value, the keys of all its forms."""
        plurals = (key.forms.values() for key in self._catalog.keys if len(key.forms) > 1)
        keys = ([unit.key for unit in units] for units in plurals)
        short = (each for each in keys if not all(map(self._catalog.values.__contains__, each)))
        return {key: each for each in short for key in each}

    def _is_stand_in(self, unit: Unit, text: str) -> bool:
        """Whether it is what a tool or a developer leaves until someone translates the key."""
        is_same = text == unit.source
        if is_same and self._is_copy:
            return True
        if not (is_same or copies.is_mark(unit.key, unit.source, text)):
            return False
        known = self.entry(unit.key, unit_digest(text))
        if copies.is_chosen(known and known.record, source_digest(unit.source)):
            return False
        is_new = bool(self._known)
        return not is_same or any(self._copies.is_stand_in(p.text, is_new) for p in unit.phrases)

    @cached_property
    def _copies(self) -> CopiedValues:
        values, units = self._catalog.values, self._catalog.units
        pairs = [(unit.source, values[unit.key]) for unit in units if unit.key in values]
        return CopiedValues(self._item, [*pairs, *self._skipped()])

    def adopted(self) -> list[KeyEntry]:
        """The entries of a target without a lockfile."""
        values, of_value = self._catalog.values, self.of_value
        return [
            KeyEntry(source_digest(unit.key), key_sketch(unit.source), of_value(unit, text))
            for unit in self._catalog.units
            if (text := values.get(unit.key)) is not None
        ]

    def current_record(self, unit: Unit, text: str) -> Record | None:
        """The lockfile's own, if that calls this text a translation of today's source."""
        entry = self._single.get(source_digest(unit.key))
        if entry and unit.key not in self._catalog.outgrown:
            record = entry.record
            if record.source == source_digest(unit.source) and record.target == unit_digest(text):
                return None if record.made_for or record.author is Author.COPY else record
        return None

    def _renamed_record(self, source: str, target: str) -> Record | None:
        """This text's, under a key that is gone: for this source, or for one that is gone too."""
        records = self._vacated.get(target, ())
        same = (record for record in records if record.source == source)
        reworded = (record for record in records if record.source not in self._sources)
        return next(same, None) or next(reworded, None)

    @cached_property
    def _sources(self) -> set[str]:
        return {source_digest(unit.source) for unit in self._catalog.units}

    def _former_record(self, unit: Unit) -> Record | None:
        """For a value that stands for the forms which its key had, as when it was a plural."""
        texts = map(unit_digest, reversed(self._catalog.surplus.get(unit.key, ())))
        return next((self._vacated[text][-1] for text in texts if text in self._vacated), None)

    @cached_property
    def _vacated(self) -> dict[str, list[Record]]:
        """By the digest of their text, the records of keys that the target no longer has."""
        held = set(map(source_digest, self._catalog.values))
        by_key = self._several.values() or [self._known]
        entries = (entry for some in by_key for entry in some if entry.key not in held)
        found: dict[str, list[Record]] = {}
        for entry in entries:
            found.setdefault(entry.record.target, []).append(entry.record)
        return found

    def of_draft(self, unit: Unit, text: str) -> Record:
        author = Author.MACHINE if self.is_machine_text(text) else Author.HUMAN
        return Record(author, unit_digest(unit.source), unit_digest(text), made_for=UNKNOWN_SOURCE)

    def new_entry(self, unit: Unit, record: Record) -> KeyEntry:
        """A source that reads as its old entry says has that entry's sketch."""
        key, source = source_digest(unit.key), source_digest(unit.source)
        if self._has_sketches:
            for old in [self._single[key]] if key in self._single else self._several.get(key, ()):
                if old.record.source == source and old.sketch:
                    return old if old.record == record else old._replace(record=record)
        return KeyEntry(key, key_sketch(unit.source), record)

    def is_machine_text(self, text: str) -> bool:
        return unit_digest(text) in self._machine_texts

    def entry(self, key: str, target: str, source: str = "") -> KeyEntry | None:
        """After a bad merge a key has several entries. The files say which one is true."""
        key = source_digest(key)
        if not (entries := self._several.get(key)):
            return self._single.get(key)
        return max(
            entries,
            key=lambda e: (e.record.target == target, e.record.source == source, e.record.is_human),
        )

    def former_entry(self, key: str, target: str) -> KeyEntry | None:
        """Of a message whose id an earlier release translated, when it knew it by its position."""
        former = self._catalog.former_keys.get(key)
        entry = self.entry(former, target) if former else None
        return entry and entry._replace(key=source_digest(key))

    @cached_property
    def _machine_texts(self) -> set[str]:
        return {entry.record.target for entry in self._known if not entry.record.is_human}

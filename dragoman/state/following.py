"""Keeps a catalog's texts with their sources when keys are renamed or array elements shift."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from dragoman.formats.plurals import CATEGORIES
from dragoman.formats.registry import format_of
from dragoman.model.items import Item
from dragoman.model.records import Author, Record, unit_digest
from dragoman.state.alignment import Mark, align
from dragoman.state.item_state import UnitState
from dragoman.state.lockfile import KeyEntry, key_sketch
from dragoman.state.sketches import SIMILAR, Sketch, most_alike, similarity, sketch_text

_FORM = re.compile(rf"[._#=]({'|'.join(CATEGORIES)})\Z")
_REWORDED = 0.6


class ArrayPlace(NamedTuple):
    """Where a key lies in an array, apart from its position."""

    # The path of the outermost array.
    array: tuple[str | int, ...]
    field: str


@dataclass(frozen=True, eq=False)
class OldText:
    """A text under the key where the target has it, with the source that it was written for."""

    key: str
    text: str
    record: Record
    sketch: Sketch


def element_at(path: Sequence[str | int]) -> ArrayPlace | None:
    for depth, step in enumerate(path):
        if isinstance(step, int):
            return ArrayPlace(tuple(path[:depth]), repr([s for s in path if isinstance(s, str)]))
    return None


def previous_keys(
    item: Item,
    before: Mapping[str, str],
    now: Mapping[str, str],
    elements: Mapping[str, ArrayPlace],
) -> dict[str, str | None]:
    """By key, the other key that it continues, or None for a new one under an old name.

    `before` and `now` have the source of each key in two versions of a file. A key needs no
    translation for this: its old name is followed as if it were its text.
    """
    if before.items() <= now.items():
        return {}

    def record(key: str) -> Record:
        return Record(Author.MACHINE, unit_digest(before[key]), key)

    def entry(key: str, _: str) -> KeyEntry:
        return KeyEntry(key, key_sketch(before[key]), record(key))

    def in_place(key: str) -> UnitState:
        unit = UnitState(key, now[key], unit_digest(now[key]), 0, key, None)
        if key not in before:
            return unit
        return unit._replace(text=key, record=record(key).against(unit.digest))

    unsure = [in_place(key) for key in now if key in elements or before.get(key) != now[key]]
    gone = [OldText(k, k, record(k), sketch_text(before[k])) for k in before if k not in now]
    units = Follower(item, unsure, entry).follow(gone, elements)
    # A key that was only reworded stays itself, even if a new one has its old words.
    kept = {unit.id for unit in units if unit.text == unit.id}
    keys = {u.previous_id: u.id for u in units if u.previous_id and u.previous_id not in kept}
    reused = dict.fromkeys(unit.id for unit in units if unit.id in before and unit.id not in kept)
    return reused | {key: previous for previous, key in keys.items()}


class Follower:
    def __init__(
        self, item: Item, units: Iterable[UnitState], entry: Callable[[str, str], KeyEntry | None]
    ) -> None:
        """`units` have the texts that are under their own keys. `entry` gives what is recorded
        for a key and the digest of its text."""
        self._item, self._entry = item, entry
        self._units = {unit.id: unit for unit in units}
        # The texts that live on under another key, and those that lost their own.
        self.moved: set[OldText] = set()
        self.displaced: list[OldText] = []

    def follow(
        self, departed: Sequence[OldText], elements: Mapping[str, ArrayPlace]
    ) -> list[UnitState]:
        """Puts each text where its source is now. `departed` are of keys that left the source."""
        arrays: defaultdict[tuple[str | int, ...], list[UnitState]] = defaultdict(list)
        for key, element in elements.items():
            arrays[element.array].append(self._units[key])
        sources = {old.record.source for old in departed}
        for array in arrays.values():
            array = self._with_earlier_edits(array, sources)
            if any(unit.is_outdated for unit in array):
                self._realign(array, elements, sources)
        self._follow_equal([*departed, *self.displaced])
        left = [old for old in departed if old not in self.moved]
        if format_of(self._item.source).keys_from_text:
            self._follow_reworded(left)
        elif not self._item.keep_human_edits:
            self._lend_wording([old for old in left if old.record.is_human])
        return list(self._units.values())

    def _old_texts(self, units: Iterable[UnitState]) -> Iterator[OldText]:
        for unit in units:
            if unit.text is not None and (record := unit.record):
                entry = self._entry(unit.id, record.target)
                then = record.against(record.written_for)
                yield OldText(unit.id, unit.text, then, entry.sketch if entry else "")

    def _with_earlier_edits(self, array: list[UnitState], departed: Set[str]) -> list[UnitState]:
        """Where the source's elements shifted and the target's did not, an edited text is still
        about the element that used to be in its place."""
        sources = {unit.digest for unit in array}
        if all(unit.is_settled for unit in array) and sources.isdisjoint(departed):
            return array
        known = {
            unit: (entry.record, unit.record)
            for unit in array
            if unit.record and (entry := self._entry(unit.id, unit.record.target))
        }
        edits = {u: (then, now) for u, (then, now) in known.items() if then.target != now.target}
        old_texts = {then.target for then, _ in known.values()}
        if any(now.target in old_texts for _, now in edits.values()):
            return array  # A person has shifted the target too.
        old_sources = {then.source for then, _ in known.values()}
        earlier = {
            unit: unit._replace(record=now._replace(source=then.source).against(now.source))
            for unit, (then, now) in edits.items()
            if then.source in sources or now.source in old_sources or now.source in departed
        }
        return [earlier.get(unit, unit) for unit in array]

    def _realign(
        self, array: list[UnitState], elements: Mapping[str, ArrayPlace], departed: Set[str]
    ) -> None:
        """A unit is left empty where a key past the array's new end has its text."""
        texts = list(self._old_texts(array))
        takers = [unit for unit in array if unit.is_settled or unit.digest not in departed]
        found = align(
            [Mark(old.record.source, elements[old.key].field, sketch=old.sketch) for old in texts],
            [Mark(u.digest, elements[u.id].field, sketch=sketch_text(u.source)) for u in takers],
        )
        self._units |= {unit.id: unit.emptied() for unit in array}
        for i, j in found.items():
            old, unit = texts[i], takers[j]
            if old.key != unit.id:
                unit = unit.borrowing(old.text, old.record, old.key)
            self._units[unit.id] = unit
        self.displaced += (old for i, old in enumerate(texts) if i not in found)

    def _follow_equal(self, homeless: Sequence[OldText]) -> None:
        """Keys were renamed, or numbered anew, so that each has the source of another."""
        wanting = [unit for unit in self._units.values() if not unit.record or unit.is_outdated]
        outdated = list(self._old_texts(wanting))
        takers = _equal_sources([*homeless, *outdated], wanting)
        filled = {unit.id for unit in takers.values()}
        previous = {old: self._units[old.key].previous_id or old.key for old in outdated}
        for old in outdated:
            unit = self._units[old.key]
            if old.key in filled:
                self.displaced.append(old)
            elif old in takers and similarity(old.sketch, sketch_text(unit.source)) < SIMILAR:
                # Its key has not been reworded, but put to another use.
                self._units[old.key] = unit.emptied()._replace(previous_id=None)
        for old, unit in takers.items():
            self._units[unit.id] = unit.borrowing(old.text, old.record, previous.get(old, old.key))
        self.moved.update(takers)

    def _follow_reworded(self, departed: Sequence[OldText]) -> None:
        """Where a key is made of its text, as in gettext, rewording the text makes a new key."""
        empty = [unit for unit in self._units.values() if not unit.record]
        for old, unit in similar_sources(departed, empty).items():
            record = old.record
            if record.is_human and self._item.keep_human_edits:
                # It stays under its own key, and is only a reference for the new one.
                record = record._replace(author=Author.MACHINE)
            else:
                self.moved.add(old)
            self._units[unit.id] = unit.borrowing(old.text, record, old.key)._replace(is_fuzzy=True)

    def _lend_wording(self, departed: Sequence[OldText]) -> None:
        """A key may be renamed and reworded at once. As that is a guess, the old key stays."""
        empty = [unit for unit in self._units.values() if unit.prose and not unit.record]
        for old, unit in similar_sources(departed, empty).items():
            self._units[unit.id] = unit.borrowing(old.text, old.record, None)._replace(
                is_fuzzy=True
            )


def _equal_sources(
    texts: Sequence[OldText], units: Sequence[UnitState]
) -> dict[OldText, UnitState]:
    """Several forms of a plural may have one source, so each goes to its own form first."""
    takers: dict[OldText, UnitState] = {}
    for by_form in (True, False) if texts else ():
        waiting: defaultdict[tuple[str, str], deque[UnitState]] = defaultdict(deque)
        taken = {unit.id for unit in takers.values()}
        for unit in units:
            if unit.id not in taken:
                waiting[unit.digest, form_of(unit.id) if by_form else ""].append(unit)
        for old in texts:
            found = waiting[old.record.source, form_of(old.key) if by_form else ""]
            fitting = (unit for unit in found if not _are_other_forms(old.key, unit.id))
            if old not in takers and (taker := next(fitting, None)):
                takers[old] = taker
                found.remove(taker)
    return takers


def _are_other_forms(key: str, other: str) -> bool:
    """Their texts differ even where their sources agree. `step_one` and `step_two` are no forms."""
    forms = {found[1] for each in (key, other) if (found := _FORM.search(each))}
    return len(forms) > 1 and forms != {"one", "two"}


def similar_sources(
    texts: Sequence[OldText], units: Sequence[UnitState]
) -> dict[OldText, UnitState]:
    before = {index: old.sketch for index, old in enumerate(texts)}
    now = {index: sketch_text(unit.source) for index, unit in enumerate(units if texts else ())}
    pairs = [(texts[i], units[j]) for i, j in most_alike(before, now, _REWORDED)]
    # The forms of a plural read much alike, and each is best updated from its own.
    pairs.sort(key=lambda pair: form_of(pair[0].key) != form_of(pair[1].id))
    takers: dict[OldText, UnitState] = {}
    taken = set()
    for old, unit in pairs:
        if old not in takers and unit.id not in taken:
            takers[old] = unit
            taken.add(unit.id)
    return takers


def form_of(key: str) -> str:
    """A text without forms serves every number, as `other` does."""
    found = _FORM.search(key)
    return found[1] if found else "other"

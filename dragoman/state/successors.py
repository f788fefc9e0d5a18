"""Hands a catalog's texts on when their sources turn up under other keys."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace

from dragoman.formats.plurals import CATEGORIES
from dragoman.model.records import Author
from dragoman.state.key_records import KeyRecords
from dragoman.state.sketches import SIMILAR, most_alike, similarity, sketch_text
from dragoman.state.slots import Slot
from dragoman.state.spares import Spare, spares_in

_FORM = re.compile(rf"[._]({'|'.join(CATEGORIES)})\Z")
_REWORDED = 0.6


class Succession:
    def __init__(self, slots: Sequence[Slot]) -> None:
        self.slots = {slot.name: slot for slot in slots}
        # The texts that live on under another key, and those that gave way to one.
        self.handed_on: set[Spare] = set()
        self.displaced: list[Spare] = []

    def follow_equal(self, records: KeyRecords, spares: Sequence[Spare]) -> None:
        """Keys were renamed, or numbered anew, so that each has the source of another."""
        wanting = [slot for slot in self.slots.values() if not slot.record or slot.is_outdated]
        outdated = list(spares_in(records, wanting))
        heirs = _equal_sources([*spares, *outdated], wanting)
        filled = {slot.name for slot in heirs.values()}
        for spare in outdated:
            slot = self.slots[spare.key]
            if spare.key in filled:
                self.displaced.append(spare)
            elif spare in heirs and similarity(spare.sketch, sketch_text(slot.source)) < SIMILAR:
                # Its key has not been reworded, but put to another use.
                self.slots[spare.key] = slot.emptied()
        for spare, slot in heirs.items():
            self.slots[slot.name] = slot.borrowing(spare.text, spare.record)
        self.handed_on.update(heirs)

    def follow_reworded(self, spares: Sequence[Spare], keep_human_edits: bool) -> None:
        """Where a key is made of its text, as in gettext, rewording the text makes a new key."""
        left = [spare for spare in spares if spare not in self.handed_on]
        empty = [slot for slot in self.slots.values() if not slot.record]
        for spare, slot in _similar_sources(left, empty).items():
            record = spare.record
            if record.is_human and keep_human_edits:
                # It stays under its own key, and is only a reference for the new one.
                record = replace(record, author=Author.MACHINE)
            else:
                self.handed_on.add(spare)
            self.slots[slot.name] = slot.borrowing(spare.text, record)


def _equal_sources(spares: Sequence[Spare], slots: Sequence[Slot]) -> dict[Spare, Slot]:
    """Several forms of a plural may have one source, so each goes to its own form first."""
    heirs: dict[Spare, Slot] = {}
    for by_form in (True, False) if spares else ():
        waiting: defaultdict[tuple[str, str], deque[Slot]] = defaultdict(deque)
        taken = {slot.name for slot in heirs.values()}
        for slot in slots:
            if slot.name not in taken:
                waiting[slot.digest, _form(slot.name) if by_form else ""].append(slot)
        for spare in spares:
            found = waiting[spare.record.source, _form(spare.key) if by_form else ""]
            if found and spare not in heirs:
                heirs[spare] = found.popleft()
    return heirs


def _similar_sources(spares: Sequence[Spare], slots: Sequence[Slot]) -> dict[Spare, Slot]:
    old = {index: spare.sketch for index, spare in enumerate(spares)}
    new = {index: sketch_text(slot.source) for index, slot in enumerate(slots if spares else ())}
    pairs = [(spares[i], slots[j]) for i, j in most_alike(old, new, _REWORDED)]
    # The forms of a plural read much alike, and each is best updated from its own.
    pairs.sort(key=lambda pair: _form(pair[0].key) != _form(pair[1].name))
    heirs: dict[Spare, Slot] = {}
    taken = set()
    for spare, slot in pairs:
        if spare not in heirs and slot.name not in taken:
            heirs[spare] = slot
            taken.add(slot.name)
    return heirs


def _form(key: str) -> str:
    """A text without forms serves every number, as `other` does."""
    found = _FORM.search(key)
    return found[1] if found else "other"

"""A catalog's texts apart from their keys, each with the source that it belongs to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dragoman.model.records import Record
from dragoman.state.key_records import KeyRecords
from dragoman.state.sketches import Sketch
from dragoman.state.slots import Slot


@dataclass(frozen=True, eq=False)
class Spare:
    # Where the target has it.
    key: str
    text: str
    record: Record
    sketch: Sketch


def spares_in(records: KeyRecords, slots: Iterable[Slot]) -> Iterator[Spare]:
    """An outdated text belongs to the source that it was made for."""
    for slot in slots:
        if slot.text is not None and (record := slot.record):
            entry = records.entry(slot.name, record.target)
            then = record.against(record.made_for or record.source)
            yield Spare(slot.name, slot.text, then, entry.sketch if entry else frozenset())

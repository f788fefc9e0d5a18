"""An array's keys are only places, so its texts follow their sources when elements come or go."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

from dragoman.formats.catalog import Catalog
from dragoman.state.alignment import Mark, align
from dragoman.state.key_records import KeyRecords
from dragoman.state.sketches import sketch_text
from dragoman.state.slots import Slot
from dragoman.state.spares import Spare, spares_in

# For the key of each text in an array, the field that it is in its element.
_Fields = dict[str, str]


def follow_elements(
    catalog: Catalog, records: KeyRecords, slots: Sequence[Slot], departed: Set[str]
) -> tuple[list[Slot], list[Spare]]:
    """The slots with each text in its new place, and the texts that have none.

    `departed` are the sources of keys that left, such as those past an array's new end.
    """
    if not departed and all(slot.is_settled for slot in slots):
        return list(slots), []
    by_key, dropped = {slot.name: slot for slot in slots}, []
    for fields in _arrays(catalog):
        elements = _with_earlier_edits(records, [by_key[key] for key in fields], departed)
        if any(slot.is_outdated for slot in elements):
            elements, left = _realigned(records, elements, fields, departed)
            dropped += left
        by_key |= {slot.name: slot for slot in elements}
    return list(by_key.values()), dropped


def _arrays(catalog: Catalog) -> Iterable[_Fields]:
    """The outermost ones, each with all that it holds."""
    arrays: defaultdict[tuple[str | int, ...], _Fields] = defaultdict(dict)
    for key in catalog.keys:
        if indexes := [n for n, step in enumerate(key.path) if isinstance(step, int)]:
            field = repr([step for step in key.path if isinstance(step, str)])
            for unit in key.forms.values():
                arrays[key.path[: indexes[0]]][unit.key] = field
    return arrays.values()


def _with_earlier_edits(
    records: KeyRecords, elements: list[Slot], departed: Set[str]
) -> list[Slot]:
    """Where the source's elements shifted and the target's did not, an edited text is still
    about the element that used to be in its place."""
    sources = {slot.digest for slot in elements}
    if all(slot.is_settled for slot in elements) and sources.isdisjoint(departed):
        return elements
    known = {
        slot: (entry.record, slot.record)
        for slot in elements
        if slot.record and (entry := records.entry(slot.name, slot.record.target))
    }
    edits = {slot: (then, now) for slot, (then, now) in known.items() if then.target != now.target}
    old_texts = {then.target for then, _ in known.values()}
    if any(now.target in old_texts for _, now in edits.values()):
        return elements  # A person has shifted the target too.
    old_sources = {then.source for then, _ in known.values()}
    earlier = {
        slot: replace(slot, record=replace(now, source=then.source).against(now.source))
        for slot, (then, now) in edits.items()
        if then.source in sources or now.source in old_sources or now.source in departed
    }
    return [earlier.get(slot, slot) for slot in elements]


def _realigned(
    records: KeyRecords, elements: list[Slot], fields: _Fields, departed: Set[str]
) -> tuple[list[Slot], list[Spare]]:
    """A slot is left empty where a departed key has its text."""
    spares = list(spares_in(records, elements))
    takers = [slot for slot in elements if slot.is_settled or slot.digest not in departed]
    found = align(
        [Mark(spare.record.source, fields[spare.key], sketch=spare.sketch) for spare in spares],
        [Mark(slot.digest, fields[slot.name], sketch=sketch_text(slot.source)) for slot in takers],
    )
    filled = {}
    for i, j in found.items():
        spare, slot = spares[i], takers[j]
        filled[slot] = slot if spare.key == slot.name else slot.borrowing(spare.text, spare.record)
    dropped = [spare for i, spare in enumerate(spares) if i not in found]
    return [filled.get(slot) or slot.emptied() for slot in elements], dropped

"""Records doubted machine text as a person's, once they have read it and found it right."""

from collections.abc import Collection
from dataclasses import replace

from dragoman.model.items import Item
from dragoman.model.records import Author, Record, unit_digest
from dragoman.repository.tree import Changes, Tree
from dragoman.state.files import changes_for, read_files
from dragoman.state.item_state import UnitState
from dragoman.state.lockfile import Lockfile, count_doubts


def doubted_units(tree: Tree, item: Item) -> list[UnitState]:
    """Parses the item's files only if its lockfile has a doubt."""
    if not count_doubts(tree.read(item.lockfile) or b""):
        return []
    return [unit for unit in read_files(tree, item).open().units if unit.doubt]


def approve_units(tree: Tree, item: Item, units: Collection[UnitState]) -> Changes:
    """Changes the lockfile alone. A text that has changed since it was read is not approved."""
    files = read_files(tree, item)
    if files.target is None:
        return {}
    state = files.open()
    read = {(unit.id, unit.text) for unit in units}
    approved = [unit for unit in state.units if unit.doubt and (unit.id, unit.text) in read]
    entries = _with_approvals(state.observed(), approved)
    is_complete = files.has_same_source and all(unit.is_settled for unit in state.units)
    lock = files.lock(files.target, entries, is_complete=is_complete)
    return changes_for(tree, item, files.target, lock)


def _with_approvals(entries: Lockfile, units: Collection[UnitState]) -> Lockfile:
    """A key is approved alone. Equal blocks of a page are approved together."""
    keys = {unit_digest(name) for unit in units for name in (unit.id, unit.previous_id) if name}
    digests = {(unit.written_for, unit.record.target) for unit in units if unit.record}

    def approved(record: Record) -> Record:
        if record.doubt and (record.written_for, record.target) in digests:
            return record._replace(author=Author.HUMAN, recipe="", doubt="")
        return record

    changed = entries.with_records(approved)
    both = zip(entries.keys, changed.keys, strict=True)
    return replace(changed, keys=[new if old.key in keys else old for old, new in both])

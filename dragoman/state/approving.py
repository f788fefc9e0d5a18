"""Records doubted machine text as a person's, once they have read it and found it right."""

from collections.abc import Collection

from dragoman.model.items import Item
from dragoman.model.records import Author, Record
from dragoman.repository.tree import Changes, Tree
from dragoman.state.files import changes_for, read_files
from dragoman.state.item_state import UnitState
from dragoman.state.lockfile import count_doubts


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
    chosen = {(unit.record.written_for, unit.record.target) for unit in units if unit.record}

    def approved(record: Record) -> Record:
        if record.doubt and (record.written_for, record.target) in chosen:
            return record._replace(author=Author.HUMAN, recipe="", doubt="")
        return record

    entries = state.observed().with_records(approved)
    is_complete = files.has_same_source and all(unit.is_settled for unit in state.units)
    lock = files.lock(files.target, entries, is_complete=is_complete)
    return changes_for(tree, item, files.target, lock)

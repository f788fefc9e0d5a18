"""Single values of a catalog, for those who edit keys and not files."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from dragoman.formats.catalog import Catalog
from dragoman.formats.registry import open_catalog
from dragoman.model.items import Item
from dragoman.model.records import Author, Record, unit_digest
from dragoman.repository.tree import Changes, Tree
from dragoman.state.files import changes_for, read_files
from dragoman.state.key_records import KeyRecords
from dragoman.state.lockfile import Lockfile


class Value(NamedTuple):
    text: str
    # False where a model wrote these very words, even from a person's earlier ones.
    is_human: bool
    is_outdated: bool


@dataclass(frozen=True)
class CatalogValues:
    catalog: Catalog
    # By unit key, for the units that have a value.
    values: dict[str, Value]


def read_values(tree: Tree, item: Item) -> CatalogValues:
    files = read_files(tree, item)
    catalog = open_catalog(item, files.source, files.target)
    records = KeyRecords(item, catalog, files.lockfile)
    values = {
        unit.key: Value(text, *records.standing(unit, text))
        for unit in catalog.units
        if (text := catalog.values.get(unit.key)) is not None
    }
    return CatalogValues(catalog, values)


def write_values(tree: Tree, item: Item, values: Mapping[str, str], *, human: bool) -> Changes:
    """Each value is recorded as made for today's source, even where its text stays the same.

    Keys that the source does not have are passed over.
    """
    files = read_files(tree, item)
    state = files.open_catalog()
    catalog = state.catalog
    author, recipe = (Author.HUMAN, "") if human else (Author.MACHINE, item.recipe)
    records, is_complete = {}, files.has_same_source
    for unit, slot in zip(catalog.units, state.slots, strict=True):
        if unit.key in values:
            records[unit.key] = Record(author, slot.digest, unit_digest(values[unit.key]), recipe)
        elif not slot.is_settled:
            is_complete = False
    if not records:
        return {}
    changed = {key: values[key] for key in records if catalog.values.get(key) != values[key]}
    target = catalog.write(changed) if changed or files.target is None else files.target
    entries = {entry.key: entry for entry in [*state.observed().keys, *state.entries(records)]}
    lock = files.lock(target, Lockfile(keys=list(entries.values())), is_complete=is_complete)
    return changes_for(tree, item, target, lock)

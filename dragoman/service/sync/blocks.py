"""A page's blocks of prose as keys, so that the database treats pages as it does catalogs."""

from collections.abc import Sequence

from dragoman.model.items import Item
from dragoman.service.store.catalogs import SourceKeyRow, StoredKey
from dragoman.service.sync.identity import KeyChanges, source_text
from dragoman.state.alignment import Mark, align
from dragoman.state.files import Files
from dragoman.state.pages.rows import family_of
from dragoman.state.sketches import sketch_text


def block_keys(item: Item, source: bytes) -> list[SourceKeyRow]:
    """Each is named by its unit's id. Its `place` is the kind of its block."""
    state = Files(item, source, None, None).open_page()
    blocks = state.source.document.blocks
    # Shared, since a first sync holds the keys of all pages at once.
    places: dict[str, list[str | int]] = {block.kind: [block.kind] for block in blocks}
    return [
        SourceKeyRow(unit.id, unit.source, "", places[blocks[index].kind], False, index)
        for index, unit in enumerate(state.units)
        if unit.prose
    ]


def match_blocks(stored: Sequence[StoredKey], keys: Sequence[SourceKeyRow]) -> KeyChanges:
    """A block keeps its key when it is reworded or moved, as it keeps its text in a target."""
    live = sorted((row for row in stored if not row.is_retired), key=lambda row: row.key.position)
    retired = {row.key.name: row for row in stored if row.is_retired}
    found = align([_mark(row.key) for row in live], [_mark(key) for key in keys]) if live else {}
    continued = {new: live[old] for old, new in found.items()}
    changes, ids = KeyChanges(), {}
    for index, key in enumerate(keys):
        row = continued.get(index)
        if key.name in retired and not (row and _digest(row.key) == _digest(key)):
            row = retired.pop(key.name)
            changes.revived[row.id] = key
        elif row is None:
            changes.added.append(key)
        elif row.key != key:
            changes.changed[row.id] = key
            if _digest(row.key) == _digest(key):
                changes.unaffected.append(row.id)
        ids[key.name] = row.id if row else None
    kept = set(ids.values())
    changes.removed.update((row.id, row.key.name) for row in live if row.id not in kept)
    changes.displaced.extend(row.id for row in stored if ids.get(row.key.name, row.id) != row.id)
    return changes


def _digest(key: SourceKeyRow) -> str:
    """Without the number of a block that the page repeats."""
    return key.name.partition("-")[0]


def _mark(key: SourceKeyRow) -> Mark:
    kind = str(key.place[0])
    return Mark(_digest(key), family_of(kind), kind, sketch_text(source_text(key)))

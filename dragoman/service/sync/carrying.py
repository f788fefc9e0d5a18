"""Hands a translator's unmerged work from a key that left to the new key that takes its place.

That is a key in another catalog, or one that was renamed and reworded at once. Git cannot bring
this work along, since it never had it.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from dragoman.service.store.catalogs import SourceKeyRow, StoredKey, read_edited_keys
from dragoman.service.store.database import Connection
from dragoman.service.sync.identity import source_text
from dragoman.service.sync.reading import CatalogReading
from dragoman.state.sketches import SIMILAR, most_alike, sketch_text


def leaving_keys(
    paths: Collection[str], readings: Collection[CatalogReading]
) -> tuple[list[int], list[str]]:
    """The ids of keys that leave their catalog, and the catalogs that stay. `paths` are in use."""
    removed = [key_id for reading in readings for key_id in reading.changes.removed]
    return removed, [*paths, *(reading.moved_from for reading in readings if reading.moved_from)]


async def find_predecessors(
    connection: Connection,
    project_id: int,
    paths: Collection[str],
    readings: Collection[CatalogReading],
) -> dict[tuple[str, str], int]:
    """By catalog and name of a new key, the old key's id. `paths` are the catalogs in use."""
    if not any(reading.changes.added for reading in readings):
        return {}
    revived = {key_id for reading in readings for key_id in reading.changes.revived}
    edited = await read_edited_keys(connection, project_id, *leaving_keys(paths, readings))
    if not (left := [row for row in edited if row.id not in revived]):
        return {}
    added = [(reading.path, key) for reading in readings for key in reading.changes.added]
    pairs = _pair(left, [key for _, key in added])
    return {(added[new][0], added[new][1].name): left[old].id for new, old in pairs.items()}


def _pair(left: Sequence[StoredKey], added: Sequence[SourceKeyRow]) -> dict[int, int]:
    """Places in `left`, by those in `added`. A key that left earlier must return as it was."""
    by_source = defaultdict(list)
    for index, key in enumerate(added):
        by_source[source_text(key)].append(index)
    equal = [(i, j) for i, row in enumerate(left) for j in by_source.get(source_text(row.key), ())]
    same = [(i, j) for i, j in equal if left[i].key.name == added[j].name]
    renamed = [(i, j) for i, j in equal if not left[i].is_retired]
    old = {i: sketch_text(source_text(r.key)) for i, r in enumerate(left) if not r.is_retired}
    new = {j: sketch_text(source_text(key)) for j, key in enumerate(added if old else ())}
    pairs: dict[int, int] = {}
    taken = set()
    for i, j in (*same, *renamed, *most_alike(old, new, SIMILAR)):
        if j not in pairs and i not in taken:
            pairs[j] = i
            taken.add(i)
    return pairs

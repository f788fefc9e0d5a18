"""Finds keys by any part of their name, source or translation.

The texts are searched in memory. PostgreSQL takes ten times as long to read them for each search,
and an index of trigrams would slow every import.
"""

from collections import defaultdict
from functools import cache, partial
from typing import NamedTuple

from dragoman.model.cache import LruCache
from dragoman.model.locales import locale_key
from dragoman.service.store.database import Database
from dragoman.service.store.keys import MARKED, MARKS, KeyFilter, KeyMarks, fetch_afresh
from dragoman.service.store.ranges import (
    IS_ASKED_FOR,
    RANGE,
    Ranges,
    Stamp,
    changed_ranges,
    read_again,
    read_stamp,
)

# A process keeps the texts of the languages that were searched last, up to this many keys in all.
MOST_KEYS_KEPT = 600_000


class SearchedKey(NamedTuple):
    catalog_id: int
    position: int
    key_id: int
    marks: KeyMarks
    # In lower case.
    text: str


# The name of a block is a digest, which nobody looks for.
_TEXTS = f"""
SELECT t.catalog_id, t.position, t.key_id,
       concat_ws(chr(31), plain_text(t.source), plain_text(t.value),
                 CASE WHEN NOT t.is_page THEN t.name END),
       {MARKS}
FROM {MARKED} WHERE {IS_ASKED_FOR}
"""

# What was last read of each project's language.
_latest = LruCache[tuple[Stamp, Ranges[list[SearchedKey]]]](MOST_KEYS_KEPT)
_shared_marks = cache(KeyMarks)


async def find_text(
    database: Database, project_id: int, locale: str, wanted: KeyFilter
) -> list[SearchedKey]:
    """The keys in the filter's files that have its text, in any state."""
    locale, text = locale_key(locale), wanted.text.strip().lower()
    stamp = await read_stamp(database, project_id)
    files = await database.fetch(
        """SELECT c.id, c.path, c.is_page
           FROM catalogs c JOIN catalog_targets g ON g.catalog_id = c.id AND NOT g.retired
           WHERE c.project_id = $1 AND g.locale = $2""",
        *(project_id, locale),
    )
    searched = {i for i, path, is_page in files if wanted.covers(path, is_page)}
    key = database, project_id, locale, stamp.has_cdn
    read_at, held = _latest.find(key) or (stamp, {})
    known = {i: held[i] for i, *_ in files if i in held}
    changed = await changed_ranges(database, project_id, locale, read_at)
    read = partial(_read_texts, database, locale)
    known |= await read_again(searched | known.keys(), known, changed, read)
    size = sum(len(keys) for ranges in known.values() for keys in ranges.values())
    _latest.put(key, (stamp, known), max(size, 1))
    return [key for i in searched for keys in known[i].values() for key in keys if text in key.text]


async def _read_texts(
    database: Database, locale: str, ids: list[int], key_ids: list[int] | None
) -> Ranges[list[SearchedKey]]:
    async with database.acquire() as connection:
        rows = await fetch_afresh(connection, _TEXTS, ids, locale, key_ids)
    found: dict[int, dict[int, list[SearchedKey]]] = defaultdict(lambda: defaultdict(list))
    for catalog_id, position, key_id, text, *marks in rows:
        key = SearchedKey(catalog_id, position, key_id, _shared_marks(*marks), text.lower())
        found[catalog_id][key_id // RANGE].append(key)
    return found

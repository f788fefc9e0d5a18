"""How far the review of each file is, in one language."""

from collections.abc import Collection
from dataclasses import dataclass, fields

from dragoman.model.cache import LruCache
from dragoman.model.locales import locale_key
from dragoman.service.store.database import Database
from dragoman.service.store.keys import (
    HAS_TEXT,
    IS_UNPUBLISHED,
    WITH_MARKS,
    KeyFilter,
    catalog_ids,
    change_stamp,
    fetch_afresh,
)


@dataclass(frozen=True)
class ReviewCounts:
    total: int = 0
    untranslated: int = 0
    machine: int = 0
    # Outdated drafts are among these, and among the outdated.
    draft: int = 0
    approved: int = 0
    outdated: int = 0
    doubted: int = 0
    commented: int = 0
    unpublished: int = 0
    conflicts: int = 0

    @classmethod
    def sum(cls, parts: Collection["ReviewCounts"]) -> "ReviewCounts":
        return cls(*(sum(getattr(part, each.name) for part in parts) for each in fields(cls)))


@dataclass(frozen=True)
class FileReview:
    file: str
    is_page: bool
    # Why it or its target could not be read at the last sync.
    problem: str | None
    counts: ReviewCounts


_COUNT = f"""
SELECT t.catalog_id, count(*),
       count(*) FILTER (WHERE t.state = 'untranslated'),
       count(*) FILTER (WHERE t.state = 'machine'),
       count(*) FILTER (WHERE t.stage = 'draft'),
       count(*) FILTER (WHERE t.state = 'approved'),
       count(*) FILTER (WHERE t.state = 'outdated'),
       count(*) FILTER (WHERE t.doubt <> ''), count(m.key_id),
       count(*) FILTER (WHERE {IS_UNPUBLISHED}), count(x.id)
FROM {WITH_MARKS}
LEFT JOIN (SELECT DISTINCT key_id FROM comments WHERE locale = $2) m ON m.key_id = t.key_id
WHERE t.catalog_id = ANY($1) AND t.locale = $2 AND {HAS_TEXT}
GROUP BY t.catalog_id
"""

# Measured in files.
_reviews = LruCache[list[FileReview]](100_000)


async def read_reviews(database: Database, project_id: int, locale: str) -> list[FileReview]:
    """By path. Counting reads every translation, so a count is shared until the keys change."""
    locale = locale_key(locale)
    asked = (database, project_id, locale, await change_stamp(database, project_id))
    if (known := _reviews.find(asked)) is not None:
        return known
    files = await database.fetch(
        """SELECT c.id, c.path, c.is_page, g.problem
           FROM catalogs c JOIN catalog_targets g ON g.catalog_id = c.id AND NOT g.retired
           WHERE c.project_id = $1 AND g.locale = $2 ORDER BY c.path""",
        project_id,
        locale,
    )
    counts = await _count(database, [row["id"] for row in files], locale, KeyFilter())
    reviews = [
        FileReview(path, is_page, problem, counts.get(file_id, ReviewCounts()))
        for file_id, path, is_page, problem in files
    ]
    return _reviews.get(asked, lambda: reviews, len(reviews) + 1)


async def count_matches(
    database: Database, project_id: int, locale: str, wanted: KeyFilter
) -> ReviewCounts:
    """Of the keys that have the filter's text, in its files. Each state has its own count."""
    if wanted.text.strip():
        ids = await catalog_ids(database, project_id, wanted)
        return ReviewCounts.sum((await _count(database, ids, locale_key(locale), wanted)).values())
    reviews = await read_reviews(database, project_id, locale)
    return ReviewCounts.sum([r.counts for r in reviews if wanted.covers(r.file, r.is_page)])


async def _count(
    database: Database, ids: list[int], locale: str, wanted: KeyFilter
) -> dict[int, ReviewCounts]:
    async with database.acquire() as connection:
        rows = await fetch_afresh(connection, _COUNT, ids, locale, wanted.pattern)
    return {catalog_id: ReviewCounts(*counts) for catalog_id, *counts in rows}

"""How far the review of each file and each language is."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from dragoman.model.cache import LruCache
from dragoman.model.locales import locale_key
from dragoman.service.store.database import Database
from dragoman.service.store.keys import (
    HAS_TEXT,
    IS_UNPUBLISHED,
    WITH_MARKS,
    KeyFilter,
    KeyRow,
    catalog_ids,
    fetch_afresh,
    project_locales,
)
from dragoman.service.types.translations import State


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
        return cls(*map(sum, zip(*(vars(part).values() for part in parts), strict=True)))

    @classmethod
    def of(cls, rows: Collection[KeyRow]) -> "ReviewCounts":
        states = Counter(row.state for row in rows)
        return cls(
            total=len(rows),
            untranslated=states[State.UNTRANSLATED],
            machine=states[State.MACHINE],
            draft=sum(row.is_draft for row in rows),
            approved=states[State.APPROVED],
            outdated=states[State.OUTDATED],
            doubted=sum(row.doubt is not None for row in rows),
            commented=sum(row.comment_count > 0 for row in rows),
            unpublished=sum(row.unpublished for row in rows),
            conflicts=sum(row.conflict is not None for row in rows),
        )


@dataclass(frozen=True)
class FileReview:
    file: str
    is_page: bool
    # Why it or its target could not be read at the last sync.
    problem: str | None
    counts: ReviewCounts


@dataclass(frozen=True)
class KeyCoverage:
    locale: str
    total: int
    untranslated: int
    machine: int
    draft: int
    approved: int
    outdated: int
    unpublished: int
    conflicts: int
    doubted: int
    # How many of the total are blocks of pages.
    blocks: int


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

# The latest count of each project's language: when it was made, and each file's with its stamp.
_Latest = tuple[object, dict[int, tuple[object, FileReview]]]
_latest = LruCache[list[_Latest]](10_000)


async def read_reviews(database: Database, project_id: int, locale: str) -> list[FileReview]:
    """By path. Counting reads every translation, so only files that changed are counted again."""
    stamp = await _change_stamp(database, project_id)
    return await _reviews(database, project_id, locale_key(locale), stamp)


async def read_coverage(
    database: Database, project_id: int, locale: str | None = None
) -> list[KeyCoverage]:
    stamp = await _change_stamp(database, project_id)
    coverage = []
    for code in await project_locales(database, project_id):
        if locale_key(locale or code) == locale_key(code):
            reviews = await _reviews(database, project_id, locale_key(code), stamp)
            coverage.append(_coverage(code, reviews))
    return [each for each in coverage if each.total]


def _coverage(locale: str, reviews: Collection[FileReview]) -> KeyCoverage:
    """An outdated draft counts as outdated alone, so that the states add up."""
    whole = ReviewCounts.sum([review.counts for review in reviews])
    return KeyCoverage(
        locale,
        whole.total,
        whole.untranslated,
        whole.machine,
        whole.total - whole.untranslated - whole.machine - whole.approved - whole.outdated,
        whole.approved,
        whole.outdated,
        whole.unpublished,
        whole.conflicts,
        whole.doubted,
        sum(review.counts.total for review in reviews if review.is_page),
    )


async def _change_stamp(database: Database, project_id: int) -> object:
    """Changes whenever a count of the project's keys could."""
    # `changing_keys` writes this row, which then names the transaction of the latest change.
    query = """SELECT (s.xmin::text, p.cdn) FROM sync_states s, projects p
               WHERE s.project_id = $1 AND p.id = $1"""
    return await database.fetchval(query, project_id)


async def _reviews(
    database: Database, project_id: int, locale: str, stamp: object
) -> list[FileReview]:
    latest = _latest.get((database, project_id, locale), lambda: [(None, {})])
    [(counted_at, known)] = latest
    if counted_at != stamp:
        known = await _recount(database, project_id, locale, known)
        latest[0] = stamp, known
    return [review for _, review in known.values()]


async def _recount(
    database: Database, project_id: int, locale: str, known: Mapping[int, tuple[object, FileReview]]
) -> dict[int, tuple[object, FileReview]]:
    # A sync and `mark_changed` write a target's row, which then names their transaction.
    files = await database.fetch(
        """SELECT c.id, concat(g.xmin, ' ', c.xmin, p.cdn), c.path, c.is_page, g.problem
           FROM projects p JOIN catalogs c ON c.project_id = p.id
           JOIN catalog_targets g ON g.catalog_id = c.id AND NOT g.retired
           WHERE p.id = $1 AND g.locale = $2 ORDER BY c.path""",
        project_id,
        locale,
    )
    kept = {i: known[i] for i, stamp, *_ in files if i in known and known[i][0] == stamp}
    changed = [row["id"] for row in files if row["id"] not in kept]
    counts = await _count(database, changed, locale, KeyFilter()) if changed else {}
    return {
        i: kept.get(i) or (stamp, FileReview(path, is_page, problem, counts.get(i, ReviewCounts())))
        for i, stamp, path, is_page, problem in files
    }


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

"""How far the review of each file and each language is."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from dragoman.model.cache import LruCache
from dragoman.model.locales import locale_key
from dragoman.service.store.database import Database
from dragoman.service.store.keys import (
    MARKED,
    MARKS,
    KeyFilter,
    KeyMarks,
    fetch_afresh,
    project_locales,
)
from dragoman.service.store.ranges import (
    IS_ASKED_FOR,
    RANGE,
    Ranges,
    Stamp,
    changed_ranges,
    read_again,
    read_stamp,
)
from dragoman.service.store.text_search import find_text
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
    def of(cls, keys: Counter[KeyMarks]) -> "ReviewCounts":
        alike = keys.items()
        return cls(
            total=sum(n for _, n in alike),
            untranslated=sum(n for key, n in alike if key.state == State.UNTRANSLATED),
            machine=sum(n for key, n in alike if key.state == State.MACHINE),
            draft=sum(n for key, n in alike if key.is_draft),
            approved=sum(n for key, n in alike if key.state == State.APPROVED),
            outdated=sum(n for key, n in alike if key.state == State.OUTDATED),
            doubted=sum(n for key, n in alike if key.is_doubted),
            commented=sum(n for key, n in alike if key.is_commented),
            unpublished=sum(n for key, n in alike if key.is_unpublished),
            conflicts=sum(n for key, n in alike if key.has_conflict),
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


@dataclass(frozen=True)
class _Counted:
    stamp: Stamp = field(default_factory=Stamp)
    # By catalog, in the order of their paths.
    files: Mapping[int, FileReview] = field(default_factory=dict)
    ranges: Ranges[ReviewCounts] = field(default_factory=dict)


_COUNT = f"""
SELECT count(*), t.catalog_id, t.key_id / {RANGE}, {MARKS}
FROM {MARKED} WHERE {IS_ASKED_FOR}
GROUP BY {", ".join(str(2 + column) for column in range(2 + len(KeyMarks._fields)))}
"""

# The latest count of each project's language.
_latest = LruCache[_Counted](10_000)


async def read_reviews(database: Database, project_id: int, locale: str) -> list[FileReview]:
    """By path."""
    stamp = await read_stamp(database, project_id)
    return await _reviews(database, project_id, locale_key(locale), stamp)


async def read_coverage(
    database: Database, project_id: int, locale: str | None = None
) -> list[KeyCoverage]:
    stamp = await read_stamp(database, project_id)
    coverage = []
    for code in await project_locales(database, project_id):
        if locale_key(locale or code) == locale_key(code):
            reviews = await _reviews(database, project_id, locale_key(code), stamp)
            coverage.append(_coverage(code, reviews))
    return [each for each in coverage if each.total]


async def count_matches(
    database: Database, project_id: int, locale: str, wanted: KeyFilter
) -> ReviewCounts:
    """Of the keys that have the filter's text, in its files. Each state has its own count."""
    if wanted.text.strip():
        found = await find_text(database, project_id, locale, wanted)
        return ReviewCounts.of(Counter(key.marks for key in found))
    reviews = await read_reviews(database, project_id, locale)
    return ReviewCounts.sum([r.counts for r in reviews if wanted.covers(r.file, r.is_page)])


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


async def _reviews(
    database: Database, project_id: int, locale: str, stamp: Stamp
) -> list[FileReview]:
    key = database, project_id, locale
    counted = _latest.get(key, _Counted)
    if counted.stamp != stamp:
        known = counted if counted.stamp.has_cdn == stamp.has_cdn else _Counted()
        counted = await _recount(database, project_id, locale, known, stamp)
        _latest.put(key, counted)
    return list(counted.files.values())


async def _recount(
    database: Database, project_id: int, locale: str, known: _Counted, stamp: Stamp
) -> _Counted:
    files = dict(known.files)
    if stamp.generation != known.stamp.generation:
        files = await _read_files(database, project_id, locale, known.files)
    ranges = {i: known.ranges[i] for i in files if i in known.ranges}
    changed = await changed_ranges(database, project_id, locale, known.stamp) if ranges else {}
    fresh = await read_again(files, ranges, changed, partial(_count, database, locale))
    for i, counts in fresh.items():
        files[i] = replace(files[i], counts=ReviewCounts.sum(counts.values()))
    return _Counted(stamp, files, ranges | fresh)


async def _read_files(
    database: Database, project_id: int, locale: str, known: Mapping[int, FileReview]
) -> dict[int, FileReview]:
    rows = await database.fetch(
        """SELECT c.id, c.path, c.is_page, g.problem
           FROM catalogs c JOIN catalog_targets g ON g.catalog_id = c.id AND NOT g.retired
           WHERE c.project_id = $1 AND g.locale = $2 ORDER BY c.path""",
        project_id,
        locale,
    )
    return {
        i: FileReview(path, is_page, problem, known[i].counts if i in known else ReviewCounts())
        for i, path, is_page, problem in rows
    }


async def _count(
    database: Database, locale: str, ids: list[int], key_ids: list[int] | None
) -> Ranges[ReviewCounts]:
    async with database.acquire() as connection:
        rows = await fetch_afresh(connection, _COUNT, ids, locale, key_ids)
    found: dict[int, dict[int, Counter[KeyMarks]]] = defaultdict(lambda: defaultdict(Counter))
    for count, catalog_id, number, *marks in rows:
        found[catalog_id][number][KeyMarks(*marks)] = count
    return {i: {n: ReviewCounts.of(keys) for n, keys in found[i].items()} for i in found}

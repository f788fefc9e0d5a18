"""The translation memory as the database has it: a repository's own, and its account's."""

import asyncio
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from asyncpg import Record

from dragoman.model.cache import LruCache
from dragoman.model.items import Config
from dragoman.model.locales import language_of, locale_key
from dragoman.model.memory import MemoryPair
from dragoman.service.store import memory as store
from dragoman.service.store.database import Database, transaction
from dragoman.service.store.memory import UPLOAD_NAME, MemoryOwner
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import InvalidError
from dragoman.service.types.translations import forms_of
from dragoman.state.contexts import key_context
from dragoman.translation.memory.files import (
    MemoryFile,
    MemoryKind,
    pairs_for_project,
    within_limit,
)
from dragoman.translation.memory.search import Memory

# Counted in sources. Each takes about a kilobyte.
CACHED_SOURCES = 200_000
MAX_UPLOADED_PAIRS = 200_000
_LARGE_SOURCES = 2000
# In seconds.
_UPDATE_INTERVAL, _OLDEST_SHOWN = 20, 600


async def refresh_files(
    database: Database,
    owner: MemoryOwner,
    files: Sequence[MemoryFile],
    locales: Collection[str] | None,
    *,
    with_catalogs: bool = True,
    choose: Callable[[Sequence[MemoryFile]], Sequence[MemoryFile]] = list,
) -> None:
    """Brings these locales, or all, up to date with the files that the repository has for them.

    What has changed is dropped at once, and read again as far as `choose` and `within_limit` allow.
    """
    stored = await store.read_fingerprints(database, owner, locales)
    if not with_catalogs:
        files = [_unread(file, stored.get((file.locale, file.path))) for file in files]
    now = {(file.locale, file.path): file.fingerprint for file in files}
    await store.forget_files(database, owner, [at for at in stored if stored[at] != now.get(at)])
    changed = [file for file in files if stored.get((file.locale, file.path)) != file.fingerprint]
    for file in within_limit(await asyncio.to_thread(choose, changed)):
        await store.save_file(database, owner, file, await asyncio.to_thread(file.read))


def _unread(file: MemoryFile, stored: str | None) -> MemoryFile:
    """A changed catalog gets a row for its guidance, and is left for a session to parse."""
    if file.kind is not MemoryKind.CATALOG or file.fingerprint == stored:
        return file
    return replace(file, fingerprint=f"unread {file.guidance}", read=list)


async def account_pairs(
    database: Database,
    project_id: int,
    source_locale: str,
    locale: str,
    *,
    are_own: bool,
    slugs: Sequence[str] | None = None,
) -> list[MemoryPair]:
    """Those of the project, or else of its account's other projects: all, or those in `slugs`."""
    keys, files = await store.read_account_rows(
        database, project_id, source_locale, locale, are_own=are_own
    )
    if slugs is not None:
        names = {slug.partition("/")[2] for slug in slugs}
        keys, files = ([row for row in rows if row["project"] in names] for rows in (keys, files))
    is_other_language = language_of(source_locale) != language_of(locale)

    def pairs() -> Iterator[MemoryPair]:
        for row in keys:
            yield from _key_pairs(row, is_other_language)
        for row in files:
            for pair in store.stored_pairs(row):
                yield pair._replace(origin=_origin(row, pair.origin))

    return await asyncio.to_thread(list, pairs())


async def account_memory(
    database: Database, project: Project, source_locale: str, locale: str
) -> Memory:
    """For the editor. A small memory has every edit at once; a large one catches up in use."""
    key = database, project.id, source_locale, locale_key(locale), project.reach.projects
    known = _account_memories.find(key)
    latest = known or _AccountMemory(*key)
    age = time.monotonic() - latest.checked_at
    if len(latest.memory) < _LARGE_SOURCES or age > _OLDEST_SHOWN:
        await latest.update()
    elif age > _UPDATE_INTERVAL:
        latest.update_soon()
    # Put back under its present size, which may have been a fraction of this at first.
    _account_memories.put(key, latest, cache_size(latest.memory))
    return latest.memory


class _AccountMemory:
    def __init__(
        self,
        database: Database,
        project_id: int,
        source: str,
        locale: str,
        slugs: Sequence[str] | None,
    ) -> None:
        self._place = database, project_id, source, locale
        self._slugs = slugs
        self._stamp = ""
        self._updating: asyncio.Task[None] | None = None
        self.memory = Memory()
        self.checked_at = 0.0

    async def update(self) -> None:
        self.checked_at = time.monotonic()
        stamp = await store.read_account_stamp(*self._place)
        if stamp != self._stamp:
            pairs = await account_pairs(*self._place, are_own=True)
            pairs += await account_pairs(*self._place, are_own=False, slugs=self._slugs)
            memory = await asyncio.to_thread(lambda: Memory(pairs).indexed())
            self._stamp, self.memory = stamp, memory

    def update_soon(self) -> None:
        """Making it anew takes a second or two, for which no translator should wait."""
        self.checked_at = time.monotonic()
        self._updating = asyncio.create_task(self.update())


_account_memories = LruCache[_AccountMemory](CACHED_SOURCES)


async def upload_tmx(
    database: Database, owner: MemoryOwner, config: Config, data: bytes
) -> dict[str, int]:
    """Adds to what was uploaded before. Gives the number of the file's pairs by locale."""
    found = await asyncio.to_thread(pairs_for_project, UPLOAD_NAME, data, config)
    async with transaction(database) as connection:
        await connection.execute("SELECT pg_advisory_xact_lock(hashtext($1))", owner.scope)
        for locale, new in found.items():
            old = await store.read_own_pairs(connection, owner, locale, [MemoryKind.UPLOAD])
            # A corrected file replaces the translations that it corrects.
            replaced = {(pair.source, pair.context) for pair in new}
            pairs = [*new, *(pair for pair in old if (pair.source, pair.context) not in replaced)]
            if len(pairs) > MAX_UPLOADED_PAIRS:
                raise InvalidError(f"the limit is {MAX_UPLOADED_PAIRS:,} uploaded pairs a language")
            await store.save_upload(connection, owner, config.source_locale, locale, pairs)
    return {locale: len(pairs) for locale, pairs in found.items()}


def cache_size(memory: Memory) -> int:
    """The largest memory still fits, alone, and empty ones do not pile up."""
    return min(len(memory) + 100, CACHED_SOURCES)


def _key_pairs(row: Record, is_other_language: bool) -> Iterator[MemoryPair]:
    sources = forms_of(row["source"])
    for form, target in forms_of(row["value"]).items():
        source = sources.get(form) or sources.get("other", "")
        pair = MemoryPair(
            source.strip(),
            target.strip(),
            row["is_human"],
            _origin(row, row["path"]),
            key_context(row["name"], row["note"], form),
            guidance=row["guidance"],
        )
        if pair.is_storable and not (is_other_language and pair.source == pair.target):
            yield pair


def _origin(row: Record, path: str) -> str:
    return path if row["is_own"] else f"{row['project']}: {path}"

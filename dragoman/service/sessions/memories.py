"""A session's translation memory. Each worker loads it, so that no history has to hold it."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from uuid import uuid4
from weakref import WeakValueDictionary

from dragoman.model.cache import LruCache
from dragoman.model.items import Item
from dragoman.model.locales import locale_key, same_locale
from dragoman.model.memory import MemoryPair
from dragoman.model.memos import LEAST_BYTES
from dragoman.model.plans import Redo
from dragoman.model.steps import SessionRef
from dragoman.repository.tree import Tree
from dragoman.service.memory import CACHED_SOURCES, account_pairs, cache_size, refresh_files
from dragoman.service.store.database import Database
from dragoman.service.store.memory import MemoryOwner, forget_old_working_trees, read_own_pairs
from dragoman.service.store.tokens import projects_shared_with
from dragoman.sessions.preparing import memory_for
from dragoman.sessions.workspace import Workspace
from dragoman.state.survey import is_current
from dragoman.translation.memory.files import MemoryFile, memory_files
from dragoman.translation.memory.relevance import worth_reading
from dragoman.translation.memory.search import Memory

_memories = LruCache[Memory](CACHED_SOURCES)
# By path, the pairs that this process holds in place of the database.
_Held = dict[str, list[MemoryPair]]
# By the sessions and locales whose files this process has read.
_refreshed = LruCache[_Held](10_000)
_turns = WeakValueDictionary[tuple[str, ...], asyncio.Lock]()


async def refresh_memory(
    database: Database, workspace: Workspace, session: SessionRef, item: Item
) -> None:
    """Once for each locale, before the session has translated anything into it."""
    if session.branch:
        # The memory is the default branch's. A feature only reads it.
        return
    locale = locale_key(item.locale)
    key = _key(workspace, session, locale)
    async with _turns.setdefault(key, asyncio.Lock()):
        if _refreshed.find(key) is not None or session.options.redo is Redo.FORCE:
            return
        tree, everything = await workspace.whole_repository(session.options)
        items = [each for each in everything if same_locale(each.locale, locale)]
        files = await asyncio.to_thread(memory_files, tree, items)
        if session.project_id is None:
            await forget_old_working_trees(database)
        owner = MemoryOwner(workspace.scope, session.project_id)
        config = await workspace.config(session.options)
        selected = [each for each in config.selected if same_locale(each.locale, locale)]
        choose = partial(worth_reading, tree, items, selected, session.options.redo)
        held: _Held = {}
        if session.project_id is None:
            files = await asyncio.to_thread(_holding, held, tree, selected, files)
        await refresh_files(database, owner, files, [locale], choose=choose)
        _refreshed.put(key, held)


def _holding(
    held: _Held, tree: Tree, items: Sequence[Item], files: Sequence[MemoryFile]
) -> list[MemoryFile]:
    """A large file that the command is about to change gets an empty row, which no run reuses."""
    large = {file.path for file in files if file.size >= LEAST_BYTES}
    stale = {item.target for item in items if item.target in large and not is_current(tree, item)}

    def hold(file: MemoryFile) -> list[MemoryPair]:
        held[file.path] = file.read()
        return []

    return [
        replace(file, fingerprint=uuid4().hex, read=partial(hold, file))
        if file.path in stale
        else file
        for file in files
    ]


async def session_memory(
    database: Database, workspace: Workspace, session: SessionRef, source_locale: str, locale: str
) -> Memory:
    redo, project_id = session.options.redo, session.project_id
    if redo is Redo.FORCE:
        return Memory()
    # Whoever started the session, a narrow token may have chosen its endpoint or its notes.
    slugs = await projects_shared_with(database, project_id, locale) if project_id else None
    key = _key(workspace, session, locale)
    async with _turns.setdefault(key, asyncio.Lock()):
        if (known := _memories.find((key, slugs))) is not None:
            return known
        owner = MemoryOwner(workspace.scope, project_id)
        pairs = await read_own_pairs(database, owner, locale, held=_refreshed.find(key))
        if project_id is not None:
            pairs += await account_pairs(
                database, project_id, source_locale, locale, are_own=False, slugs=slugs
            )
        memory = await asyncio.to_thread(memory_for, pairs, redo)
        return _memories.get((key, slugs), lambda: memory, cache_size(memory))


def _key(workspace: Workspace, session: SessionRef, locale: str) -> tuple[str, ...]:
    return workspace.scope, session.id, locale_key(locale)

"""The part of a sync that is one transaction: from what was read to the database."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from dragoman.model.items import Item
from dragoman.model.locales import locale_key
from dragoman.repository.remotes import Snapshot
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store import catalogs
from dragoman.service.store.catalogs import KeyId
from dragoman.service.store.database import Connection
from dragoman.service.store.planner import plan_afresh
from dragoman.service.store.translations import (
    add_translations,
    load_translations,
    open_conflicts,
    save_translations,
)
from dragoman.service.sync.comparison import compare, first_sight, revived
from dragoman.service.sync.reading import CatalogReading, KeyRow, TargetReading
from dragoman.service.types.translations import Translation

# New translations of small catalogs wait for one another, up to this many.
ROWS_AT_ONCE = 1000


@dataclass
class Tally:
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    # By id: the keys whose source or one of whose values changed.
    updated: dict[int, str] = field(default_factory=dict)
    conflicts: list[str] = field(default_factory=list)
    translations: int = 0
    problems: list[str] = field(default_factory=list)


class _News(NamedTuple):
    """Names of a source's keys."""

    # New, or back from retirement.
    added: frozenset[str] = frozenset()
    changed: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Update:
    connection: Connection
    repository: ProjectRepository
    snapshot: Snapshot
    # By target path. Each is taken out when its turn comes, so that its memory is freed.
    parsed: dict[str, asyncio.Future[TargetReading]]
    tally: Tally = field(default_factory=Tally)
    # By locale and key id, those seen for the first time.
    _unsaved: dict[str, dict[int, Translation]] = field(default_factory=dict)

    async def apply(
        self,
        project_id: int,
        in_use: Collection[tuple[str, str]],
        readings: Collection[CatalogReading],
    ) -> None:
        """`in_use` has every (catalog, locale) of the project, changed or not."""
        await catalogs.retire_targets(self.connection, project_id, in_use)
        await catalogs.follow_moves(self.connection, project_id, readings)
        for catalog in readings:
            await self._save_catalog(project_id, catalog)
        for locale in list(self._unsaved):
            await self._add_unsaved(locale)
        self.tally.removed += await catalogs.retire_keys_without_targets(
            self.connection, project_id
        )

    async def _save_catalog(self, project_id: int, catalog: CatalogReading) -> None:
        catalog_id = await catalogs.save_catalog(self.connection, project_id, catalog)
        news = await self._save_keys(catalog_id, catalog.source.keys) if catalog.source else _News()
        if not catalog.targets:
            return
        ids = await catalogs.read_key_ids(self.connection, catalog_id)
        paths = await catalogs.read_target_paths(self.connection, catalog_id)
        targets = []
        for changed in catalog.targets:
            target = await self.parsed.pop(changed.item.target)
            targets.append(replace(target, sightings={}))
            due = {
                name: ids[name]
                for name in target.sightings
                if not target.has_same_files or name in news.added or name in news.changed
            }
            locale = locale_key(target.item.locale)
            held = await self._load(locale, due) if locale in paths else {}
            is_back = paths.get(locale) != target.item.target
            await self._save_target(target, due, held, ids if is_back else news.added)
        await catalogs.save_targets(self.connection, catalog_id, targets)
        self.tally.problems += dict.fromkeys(target.problem for target in targets if target.problem)

    async def _save_keys(self, catalog_id: int, keys: Collection[KeyRow]) -> _News:
        live = await catalogs.read_keys(self.connection, catalog_id)
        added = [key for key in keys if key.name not in live]
        changed = [key for key in keys if key.name in live and live[key.name].key != key]
        present = {key.name for key in keys}
        removed = [name for name in live if name not in present]
        await plan_afresh(self.connection, len(added) + len(changed) + len(removed))
        await catalogs.save_keys(self.connection, catalog_id, [*added, *changed])
        await catalogs.retire_keys(self.connection, (live[name].id for name in removed))
        self.tally.added += (key.name for key in added)
        self.tally.removed += removed
        self.tally.updated.update((live[key.name].id, key.name) for key in changed)
        return _News(frozenset(key.name for key in added), frozenset(key.name for key in changed))

    async def _load(self, locale: str, due: Mapping[str, KeyId]) -> dict[int, Translation]:
        await plan_afresh(self.connection, len(due))
        return await load_translations(self.connection, locale, [key.id for key in due.values()])

    async def _save_target(
        self,
        target: TargetReading,
        due: Mapping[str, KeyId],
        held: Mapping[int, Translation],
        returning: Collection[str],
    ) -> None:
        locale = locale_key(target.item.locale)
        first, changes = await asyncio.to_thread(self._compare, target, due, held, returning)
        self._unsaved.setdefault(locale, {}).update(first)
        if len(self._unsaved[locale]) >= ROWS_AT_ONCE:
            await self._add_unsaved(locale)
        await save_translations(self.connection, locale, changes)
        self.tally.translations += len(first) + len(changes)
        disputed = {
            key_id: new
            for key_id, new in changes.items()
            if new.conflict and new.conflict != held[key_id].conflict
        }
        await self._open_conflicts(target.item, disputed)

    async def _add_unsaved(self, locale: str) -> None:
        translations = self._unsaved.pop(locale)
        await plan_afresh(self.connection, len(translations))
        await add_translations(self.connection, locale, translations)

    def _compare(
        self,
        target: TargetReading,
        due: Mapping[str, KeyId],
        held: Mapping[int, Translation],
        returning: Collection[str],
    ) -> tuple[dict[int, Translation], dict[int, Translation]]:
        """The translations that are seen for the first time, and those that changed."""
        first, changes = {}, {}
        for name, key in due.items():
            old, seen = held.get(key.id), target.sightings[name]
            if old is None:
                first[key.id] = first_sight(key.source_digest, seen)
                continue
            new = compare(revived(old, seen) if name in returning else old, seen)
            if new == old:
                continue
            changes[key.id] = new
            if new.value != old.value and name not in returning:
                self.tally.updated[key.id] = name
            if new.conflict and new.conflict != old.conflict:
                self.tally.conflicts.append(name)
        return first, changes

    async def _open_conflicts(self, item: Item, disputed: Mapping[int, Translation]) -> None:
        """Each with the time of the last commit to the file, on the branch that has its value."""
        for commit, is_merged in ((self.snapshot.head, True), (self.snapshot.tip, False)):
            conflicts = {
                key_id: new.conflict
                for key_id, new in disputed.items()
                if new.conflict and (new.conflict.repository == new.base) == is_merged
            }
            if conflicts:
                at = await self.repository.last_change(commit or self.snapshot.head, item.target)
                await open_conflicts(self.connection, locale_key(item.locale), conflicts, at)

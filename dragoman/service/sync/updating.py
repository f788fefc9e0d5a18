"""The part of a sync that is one transaction: from what was read to the database."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from dragoman.formats.registry import format_of
from dragoman.model.items import Item
from dragoman.model.locales import locale_key
from dragoman.repository.remotes import Snapshot
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store import catalogs
from dragoman.service.store.catalogs import KeyId, SyncedCommits
from dragoman.service.store.database import Connection
from dragoman.service.store.planner import MANY_ROWS, plan_afresh
from dragoman.service.store.translations import (
    add_translations,
    load_translations,
    open_conflicts,
    read_adopted,
    read_leaving_keys,
    read_unsettled,
    save_translations,
)
from dragoman.service.sync.authors import is_news_from_person
from dragoman.service.sync.carrying import find_predecessors, leaving_keys
from dragoman.service.sync.comparison import compare, first_seen, is_plain, lost_in_flight, revived
from dragoman.service.sync.identity import KeyChanges
from dragoman.service.sync.overwritten import disputed_by, is_publication_merged, written_values
from dragoman.service.sync.reading import CatalogReading
from dragoman.service.sync.rechecking import recheck
from dragoman.service.sync.reverts import Removal, is_taken_back, removed_values
from dragoman.service.sync.targets import TargetValues
from dragoman.service.types.destinations import destinations_in
from dragoman.service.types.translations import Text, Translation

# New translations of small catalogs wait for one another, up to this many.
ROWS_AT_ONCE = 1000


@dataclass
class SyncCounts:
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    # By id: the keys whose source or one of whose values changed.
    updated: dict[int, str] = field(default_factory=dict)
    conflicts: list[str] = field(default_factory=list)
    # Why values in the repository are neither approved nor served.
    rejected: list[str] = field(default_factory=list)
    # By item, the keys in which a person changed the text in the repository.
    by_people: dict[Item, list[str]] = field(default_factory=dict)
    # By locale, the ids of keys whose publication went with a deleted branch.
    lost: dict[str, set[int]] = field(default_factory=dict)
    translations: int = 0
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class KeyUpdate:
    connection: Connection
    repository: ProjectRepository
    snapshot: Snapshot
    synced: SyncedCommits
    # By item id. Each is taken out when its turn comes, so that its memory is freed.
    parsed: dict[str, asyncio.Future[TargetValues]]
    tally: SyncCounts = field(default_factory=SyncCounts)
    # By locale and key id, those seen for the first time.
    _unsaved: dict[str, dict[int, Translation]] = field(default_factory=dict)
    # By catalog and name of a new key, the id of the one whose unmerged work it takes over.
    _predecessors: dict[tuple[str, str], int] = field(default_factory=dict)

    async def apply(
        self,
        project_id: int,
        in_use: Collection[tuple[str, str]],
        readings: Collection[CatalogReading],
    ) -> None:
        """`in_use` has every (catalog, locale) of the project, changed or not."""
        paths = {path for path, _ in in_use}
        await self._forget_reverted(project_id, *leaving_keys(paths, readings))
        self._predecessors.update(
            await find_predecessors(self.connection, project_id, paths, readings)
        )
        await catalogs.retire_targets(self.connection, project_id, in_use)
        for catalog in readings:
            await self._save_catalog(project_id, catalog)
        for locale in list(self._unsaved):
            await self._add_unsaved(locale)
        self.tally.removed += await catalogs.retire_keys_without_targets(
            self.connection, project_id
        )

    async def _forget_reverted(self, project_id: int, leaving: list[int], kept: list[str]) -> None:
        """A key that leaves is compared no more, and would hand a reverted text to its heir."""
        keys = await read_leaving_keys(self.connection, project_id, leaving, kept)
        for (catalog_id, locale), ids in keys.items():
            item = (await catalogs.read_files(self.connection, catalog_id, locale)).item
            removed = await self._read_removed(catalog_id, item, item)
            named = {ids[name]: removed[name] for name in ids.keys() & removed.keys()}
            held = await load_translations(self.connection, locale, named) if named else {}
            undone = (i for i, old in held.items() if is_taken_back(old, named[i]))
            cleared = {i: first_seen(held[i].source_digest, None, None) for i in undone}
            await save_translations(self.connection, locale, cleared)

    async def _read_removed(
        self, catalog_id: int, item: Item, former: Item
    ) -> dict[str, list[Removal]]:
        since = await catalogs.read_compared(self.connection, catalog_id, locale_key(item.locale))
        read = partial(removed_values, synced=since or self.synced, item=item, former=former)
        return await self.repository.examine(self.snapshot, read)

    async def _save_catalog(self, project_id: int, catalog: CatalogReading) -> None:
        connection, changes = self.connection, catalog.changes
        if catalog.moved_from:
            await catalogs.move_catalog(connection, project_id, catalog.moved_from, catalog.path)
        catalog_id = await catalogs.save_catalog(
            connection, project_id, catalog.items[0], catalog.source
        )
        if catalog.source:
            await self._save_keys(catalog_id, catalog.items[0], changes)
        if not catalog.targets:
            return
        arrived = {key.name for key in (*changes.added, *changes.revived.values())}
        touched = arrived | {key.name for key in changes.changed.values()}
        ids = await catalogs.read_key_ids(connection, catalog_id)
        stored = catalog.stored.targets if catalog.stored else {}
        files = []
        for target in catalog.targets:
            item = target.file.item
            values = await self.parsed.pop(item.id)
            files.append(values.file)
            locale = locale_key(item.locale)
            known = stored.get(locale)
            # A locale may have variants of its own, which stay in git.
            due = {name: ids[name] for name in values.merged if name in ids}
            if target.has_same_files:
                # A new source can change the syntax, and so the faults, of keys that it left alone.
                unsettled = await read_unsettled(connection, catalog_id, locale)
                named = touched | values.faulty
                due = {n: key for n, key in due.items() if n in named or key.id in unsettled}
            if known and len(due) >= MANY_ROWS:
                due = await self._without_adopted(locale, values, due)
            held = await self._load(locale, due) if known else {}
            if known and catalog.source and not catalog.is_page:
                held |= await self._recheck(catalog.source.content, values, ids, held)
            held |= await self._carry_over(catalog.path, locale, due)
            is_back = not known or known.is_retired or known.path != item.target
            removed = await self._removed_values(catalog, values, due, held)
            await self._save_target(values, due, held, ids if is_back else arrived, removed)
        await catalogs.save_targets(connection, catalog_id, files, SyncedCommits.of(self.snapshot))
        # A page that cannot be read is a session's to report.
        if not catalog.is_page:
            self.tally.problems += dict.fromkeys(file.problem for file in files if file.problem)

    async def _save_keys(self, catalog_id: int, item: Item, changes: KeyChanges) -> None:
        connection, known = self.connection, changes.changed | changes.revived
        await plan_afresh(connection, len(changes.added) + len(known) + len(changes.removed))
        await catalogs.set_names_aside(connection, changes.displaced)
        await catalogs.retire_keys(connection, changes.removed)
        await catalogs.update_keys(connection, known, changes.unaffected)
        await catalogs.add_keys(connection, catalog_id, changes.added)
        arrived = (*changes.added, *changes.revived.values())
        self.tally.added += _named(item, [key.name for key in arrived])
        self.tally.removed += _named(item, changes.removed.values())
        updated = sorted(changes.changed.keys() - changes.unaffected)
        names = _named(item, [changes.changed[key_id].name for key_id in updated])
        self.tally.updated.update(zip(updated, names, strict=True))

    async def _without_adopted(
        self, locale: str, target: TargetValues, due: Mapping[str, KeyId]
    ) -> dict[str, KeyId]:
        """Most keys are as an import would find them, and need not be loaded whole."""
        texts = {key.id: text for name, key in due.items() if (text := target.adopted_text(name))}
        await plan_afresh(self.connection, len(texts))
        held = await read_adopted(self.connection, locale, texts)
        return {
            name: key
            for name, key in due.items()
            if key.id not in held or held[key.id] != (key.source_digest, texts[key.id])
        }

    async def _load(self, locale: str, due: Mapping[str, KeyId]) -> dict[int, Translation]:
        await plan_afresh(self.connection, len(due))
        return await load_translations(self.connection, locale, [key.id for key in due.values()])

    async def _recheck(
        self,
        source: bytes,
        target: TargetValues,
        keys: Mapping[str, KeyId],
        held: Mapping[int, Translation],
    ) -> dict[int, Translation]:
        locale = locale_key(target.file.item.locale)
        if target.file.problem and not target.merged:
            held = await self._load(locale, keys)
        changes, causes = await asyncio.to_thread(recheck, source, target, keys, held)
        await save_translations(self.connection, locale, changes)
        self.tally.rejected += causes
        return changes

    async def _carry_over(
        self, path: str, locale: str, due: Mapping[str, KeyId]
    ) -> dict[int, Translation]:
        heirs = {
            old: due[name]
            for (catalog, name), old in self._predecessors.items()
            if catalog == path and name in due
        }
        found = await load_translations(self.connection, locale, heirs) if heirs else {}
        carried = {
            heirs[old].id: Translation(
                held.value, held.stage, heirs[old].source_digest, held.made_for, held.author, True
            )
            for old, held in found.items()
            if held.edited
        }
        await add_translations(self.connection, locale, carried)
        return carried

    async def _removed_values(
        self,
        catalog: CatalogReading,
        target: TargetValues,
        due: Mapping[str, KeyId],
        held: Mapping[int, Translation],
    ) -> Mapping[str, Collection[Text]]:
        """By key. History is read only where a publication has gone from both branches."""
        sent = ((name, held[key.id]) for name, key in due.items() if key.id in held)
        lost = [
            name
            for name, old in sent
            if old.in_flight and lost_in_flight(old, target.merged[name], target.proposed.get(name))
        ]
        item = target.file.item
        if not (lost and catalog.stored and (known := catalog.known(item))):
            return {}
        former = replace(item, source=catalog.moved_from or item.source, target=known.path)
        found = await self._read_removed(catalog.stored.id, item, former)
        removed = {name: [one.value for one in found[name]] for name in found}
        # A key may have been renamed after the revert.
        nameless = [
            text for name in removed.keys() - target.merged.keys() for text in removed[name]
        ]
        return {name: [*removed.get(name, ()), *nameless] for name in lost}

    async def _written_values(
        self, target: TargetValues, due: Mapping[str, KeyId], held: Mapping[int, Translation]
    ) -> Mapping[str, list[Text]]:
        """By key. History is read only where a publication has just been merged."""
        known = ((held[key.id], target.merged[name]) for name, key in due.items() if key.id in held)
        if not any(old.in_flight and is_publication_merged(old, merged) for old, merged in known):
            return {}
        read = partial(written_values, synced=self.synced, item=target.file.item)
        return await self.repository.examine(self.snapshot, read)

    async def _save_target(
        self,
        target: TargetValues,
        due: Mapping[str, KeyId],
        held: Mapping[int, Translation],
        returning: Collection[str],
        removed: Mapping[str, Collection[Text]],
    ) -> None:
        locale = locale_key(target.file.item.locale)
        written = await self._written_values(target, due, held)
        first, changes = await asyncio.to_thread(
            self._compare, target, due, held, returning, removed, written
        )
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
        await self._open_conflicts(target.file.item, disputed)

    async def _add_unsaved(self, locale: str) -> None:
        translations = self._unsaved.pop(locale)
        await plan_afresh(self.connection, len(translations))
        await add_translations(self.connection, locale, translations)

    def _compare(
        self,
        target: TargetValues,
        due: Mapping[str, KeyId],
        held: Mapping[int, Translation],
        returning: Collection[str],
        removed: Mapping[str, Collection[Text]],
        written: Mapping[str, list[Text]],
    ) -> tuple[dict[int, Translation], dict[int, Translation]]:
        """The translations that are seen for the first time, and those that changed."""
        first, changes = {}, {}
        keys_from_text = format_of(target.file.item.source).keys_from_text
        for name, key in due.items():
            old, merged, proposed = held.get(key.id), target.merged[name], target.proposed.get(name)
            if (found := proposed or merged) and found.fault and not found.is_stale:
                self.tally.rejected.append(f"{target.file.item.target}: {found.fault}")
            if old is None:
                first[key.id] = first_seen(key.source_digest, merged, proposed)
                continue
            # Most keys are as an import would find them, which is far quicker to tell.
            if is_plain(merged, proposed) and old == first_seen(key.source_digest, merged, None):
                continue
            # A reworded msgid is a new key to the target, but a person's text is still the one
            # to update.
            is_reworded = keys_from_text and old.is_human and old.is_outdated
            start = revived(old, merged) if name in returning or is_reworded else old
            start = disputed_by(start, merged, written[name]) if name in written else start
            new = compare(start, merged, proposed, removed.get(name, ()))
            if new.is_lost(old):
                self.tally.lost.setdefault(locale_key(target.file.item.locale), set()).add(key.id)
            if new == old:
                continue
            changes[key.id] = new
            if new.value != old.value and name not in returning:
                [self.tally.updated[key.id]] = _named(target.file.item, [name])
            if new.conflict and new.conflict != old.conflict:
                self.tally.conflicts += _named(target.file.item, [name])
            if is_news_from_person(old, new):
                self.tally.by_people.setdefault(target.file.item, []).append(name)
        return first, changes

    async def _open_conflicts(self, item: Item, disputed: Mapping[int, Translation]) -> None:
        """Each with the time of the last commit to the file, on the branch that has its value."""
        snapshot = self.snapshot
        own = (each for each in destinations_in(snapshot) if each.covers(item.locale))
        tip = next((snapshot.tips[each.name] for each in own), None)
        for commit, is_merged in ((snapshot.head, True), (tip, False)):
            conflicts = {
                key_id: new.conflict
                for key_id, new in disputed.items()
                if new.conflict and (new.conflict.repository == new.base) == is_merged
            }
            if conflicts:
                at = await self.repository.last_change(commit or snapshot.head, item.target)
                await open_conflicts(self.connection, locale_key(item.locale), conflicts, at)


def _named(item: Item, keys: Collection[str]) -> list[str]:
    """For the activity. A block's key is a digest, so it goes by the path of its page."""
    return list(keys) if format_of(item.source).has_keys else [item.source] * len(keys)

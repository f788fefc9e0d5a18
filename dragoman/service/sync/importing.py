"""Brings a project's keys in line with the repository as it is now."""

import asyncio
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from pydantic import JsonValue

from dragoman.config.routes import matcher, unmatched_pattern
from dragoman.formats.registry import find_format
from dragoman.model.items import Config, Item
from dragoman.repository.remotes import Snapshot
from dragoman.repository.tree import AmendedTree, Changes, Tree
from dragoman.service.publishing.layout import BranchLayout
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store import catalogs
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.catalogs import StoredCatalog, SyncedCommits
from dragoman.service.store.database import Database
from dragoman.service.store.planner import notice_growth
from dragoman.service.sync.authors import committed_changes
from dragoman.service.sync.earlier_sources import trace_outdated
from dragoman.service.sync.reading import CatalogReader, CatalogReading, synced_items
from dragoman.service.sync.targets import TargetValues, read_values
from dragoman.service.sync.updating import KeyUpdate, SyncCounts
from dragoman.service.types.actions import SyncAction
from dragoman.state.moves import pending_moves

# An action names this many keys, and counts the rest.
NAMED_KEYS = 10

_EMPTIED = "{} has no keys left; restore them, or delete the file if they are gone for good"


@dataclass(frozen=True)
class Imported:
    """The repository as the database now knows it."""

    snapshot: Snapshot
    # The default branch, with its lockfiles corrected and its targets at today's paths.
    merged: Tree
    # By source and locale.
    items: Mapping[tuple[str, str], Item]
    # By item id, the changes to its translation branch that take a target from its old path.
    moves: Mapping[str, Changes]
    # By path, why a catalog that is no longer a source keeps its keys.
    missing: Mapping[str, str]
    tally: SyncCounts
    # By name, the last commits that were seen of translation branches which have since gone.
    vanished: Mapping[str, str]
    # The further targets that some of `items` have in their locale.
    twins: Sequence[Item]

    def summary(self) -> dict[str, JsonValue]:
        return {
            "commit": self.snapshot.head,
            "added": len(self.tally.added),
            "removed": len(self.tally.removed),
            "updated": len(self.tally.updated),
            "conflicts": len(self.tally.conflicts),
            "rejected": len(self.tally.rejected),
            "unreadable": len(self.tally.problems),
        }


@dataclass(frozen=True)
class Importer:
    database: Database
    repository: ProjectRepository
    project_id: int
    log: ActivityLog

    async def run(self, *, full: bool) -> Imported | None:
        """None for an empty repository. Unless `full`, unchanged files are not compared."""
        while True:
            generation = await catalogs.read_generation(self.database, self.project_id)
            await self.log.record(SyncAction.FETCH_FILES)
            snapshot = await self.repository.fetch()
            if snapshot is None:
                return None
            if imported := await self._import(snapshot, generation, full):
                return imported

    async def _import(self, snapshot: Snapshot, generation: int, full: bool) -> Imported | None:
        """None where another sync or a publication got in between: it may have seen more."""
        stored = await catalogs.read_catalogs(self.database, self.project_id)
        config = await self.repository.config(snapshot.head)
        items = synced_items(config.items)
        committed = await self.repository.tree(snapshot.head)
        layout = BranchLayout(self.repository)
        merged = await layout.merged_tree(snapshot, items.values()) if items else committed
        proposed = await layout.proposed_tree(snapshot) if items else merged
        moved = await asyncio.to_thread(_pending_moves, merged, config, items.values())
        moves = await asyncio.to_thread(_pending_moves, proposed, config, items.values())
        trees = _after(committed, moved), _after(merged, moved), _after(proposed, moves)
        reader = CatalogReader(self.database, *trees, full)
        readings = await reader.read(items.values(), stored, moves | moved)
        gone = stored.keys() - {path for path, _ in items} - {each.moved_from for each in readings}
        missing = await asyncio.to_thread(_missing, merged, config, {p: stored[p] for p in gone})
        # One that also moved keeps its keys under its former path.
        emptied = (each for each in readings if each.is_emptied)
        missing |= {each.moved_from or each.path: _EMPTIED.format(each.path) for each in emptied}
        readings = [each for each in readings if not each.is_emptied]
        in_use = [*items, *((path, locale) for path in missing for locale in stored[path].targets)]
        await self._report_files(snapshot, readings)
        with _parsing(readings, reader.merged, reader.proposed) as parsed:
            # Edits must not wait for the parser. A first import has none, and saves as it parses.
            ready = await asyncio.gather(*parsed.values()) if stored else []
            await self.log.record(SyncAction.COMPARE_KEYS, count=_count_keys(readings, ready))
            async with catalogs.changing_keys(self.database, self.project_id) as connection:
                if await catalogs.read_generation(connection, self.project_id) != generation:
                    return None
                await catalogs.advance_generation(connection, self.project_id)
                synced = await catalogs.read_synced_commits(connection, self.project_id)
                commits = SyncedCommits.of(snapshot)
                await catalogs.save_sync(connection, self.project_id, config.source_locale, commits)
                update = KeyUpdate(connection, self.repository, snapshot, synced, parsed)
                await update.apply(self.project_id, in_use, readings)
        await notice_growth(self.database, update.tally.translations)
        changed = synced_items(target.file.item for each in readings for target in each.targets)
        await trace_outdated(self.repository, snapshot, reader.merged, changed)
        update.tally.problems += missing.values()
        await self._report_authors(snapshot, synced, update.tally)
        await self._report_keys(update.tally)
        vanished = {name: tip for name, tip in synced.tips.items() if name not in commits.tips}
        shown = {item.id for item in items.values()}
        twins = [item for item in config.items if item.id not in shown]
        return Imported(
            snapshot, reader.merged, items, moves, missing, update.tally, vanished, twins
        )

    async def _report_files(self, snapshot: Snapshot, readings: Iterable[CatalogReading]) -> None:
        count = sum((catalog.source is not None) + len(catalog.targets) for catalog in readings)
        await self.log.record(SyncAction.FILES_FETCHED, commit=snapshot.head, count=count)

    async def _report_authors(
        self, snapshot: Snapshot, synced: SyncedCommits, tally: SyncCounts
    ) -> None:
        if not (tally.by_people and synced.head):
            return
        find = partial(committed_changes, synced=synced, changed=tally.by_people)
        for change in await self.repository.examine(snapshot, find):
            await self.log.record(
                SyncAction.CHANGED_IN_REPOSITORY,
                f"{change.commit} {change.item.id}",
                author=change.author,
                commit=change.commit,
                file=change.item.target,
                locale=change.item.locale,
                keys=[*change.keys],
            )

    async def _report_keys(self, tally: SyncCounts) -> None:
        for problem in tally.problems:
            await self.log.record(SyncAction.CATALOG_UNREADABLE, problem, error=problem)
        await self.log.record(SyncAction.KEYS_ADDED, **_counted(tally.added))
        await self.log.record(SyncAction.KEYS_REMOVED, **_counted(tally.removed))
        await self.log.record(SyncAction.KEYS_UPDATED, **_counted(tally.updated.values()))
        if tally.conflicts:
            await self.log.record(SyncAction.CONFLICTS_DETECTED, **_counted(tally.conflicts))
        if tally.rejected:
            causes: list[JsonValue] = [*tally.rejected[:NAMED_KEYS]]
            await self.log.record(
                SyncAction.VALUES_REJECTED, count=len(tally.rejected), causes=causes
            )
        await self.log.record(SyncAction.UPDATE_DATABASE, count=tally.translations)


def _missing(tree: Tree, config: Config, gone: Mapping[str, StoredCatalog]) -> dict[str, str]:
    """Catalogs that may not have left on purpose. Apps go on reading them from the CDN."""
    found = {}
    for path, catalog in sorted(gone.items()):
        if not (catalog.fingerprint and (known := find_format(path)) and known.has_keys):
            continue
        why = unmatched_pattern(config, path)
        if path not in tree.paths() and (why := why or _left_behind(tree, config, path, catalog)):
            found[path] = f"{path} is gone, and {why}"
        elif why:
            found[path] = f"{path} is no source any more, and {why}"
    return found


def _left_behind(tree: Tree, config: Config, path: str, catalog: StoredCatalog) -> str | None:
    """The catalog that is the CDN's whole bundle counts as removed once its translations go too."""
    is_asked_for = any(
        matcher(posixpath.dirname(each.document), each.pattern, each.document)(path)
        for each in config.patterns
    )
    for target in catalog.targets.values() if catalog.is_root and is_asked_for else ():
        if not target.is_retired and target.path in tree.paths():
            return f"{target.path} is still there; delete it if the catalog is gone for good"
    return None


def _pending_moves(tree: Tree, config: Config, items: Iterable[Item]) -> dict[str, Changes]:
    """Reads no file of an item whose lockfile is in its place."""
    paths = tree.paths()
    return pending_moves(tree, config, [item for item in items if item.lockfile not in paths])


def _after(tree: Tree, moves: Mapping[str, Changes]) -> Tree:
    return AmendedTree(tree, {path: move[path] for move in moves.values() for path in move})


@contextmanager
def _parsing(
    readings: Iterable[CatalogReading], merged: Tree, proposed: Tree
) -> Iterator[dict[str, asyncio.Future[TargetValues]]]:
    """By item id. One thread parses them in turn, since threads must not share a tree."""
    loop, parser = asyncio.get_running_loop(), ThreadPoolExecutor(1)
    try:
        yield {
            target.file.item.id: loop.run_in_executor(parser, read_values, target, merged, proposed)
            for catalog in readings
            for target in catalog.targets
        }
    finally:
        parser.shutdown(wait=False, cancel_futures=True)


def _count_keys(readings: Iterable[CatalogReading], targets: Iterable[TargetValues]) -> int:
    held = defaultdict(list)
    for target in targets:
        held[target.file.item.source].append(target.merged)
    return sum(len({key.name for key in c.keys}.union(*held[c.path])) for c in readings)


def _counted(names: Collection[str]) -> dict[str, JsonValue]:
    return {"count": len(names), "keys": [*list(dict.fromkeys(names))[:NAMED_KEYS]]}

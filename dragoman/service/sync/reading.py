"""Finds the catalogs, pages and targets whose files changed since they were last compared."""

import asyncio
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from dragoman.formats.catalog import Key
from dragoman.formats.registry import find_format, format_of
from dragoman.model.digests import digest
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.model.locales import locale_key
from dragoman.model.records import file_digest
from dragoman.repository.tree import Changes, Tree
from dragoman.service.store import catalogs
from dragoman.service.store.catalogs import (
    SourceKeyRow,
    StoredCatalog,
    StoredSource,
    StoredTarget,
    TargetFile,
)
from dragoman.service.store.database import Database
from dragoman.service.sync.blocks import block_keys, match_blocks
from dragoman.service.sync.identity import (
    CatalogTraits,
    KeyChanges,
    find_moves,
    find_moves_by_keys,
    match_keys,
    source_text,
)
from dragoman.service.sync.targets import ChangedTarget, unstorable
from dragoman.service.types.translations import is_storable, text_of
from dragoman.state.files import Files


@dataclass
class CatalogReading:
    # One for each locale.
    items: list[Item]
    # What it continues, which is at another path if it has moved.
    stored: StoredCatalog | None = None
    moved_from: str | None = None
    # None where the source is as it was, or cannot be read.
    source: StoredSource | None = None
    problem: str | None = None
    # The source had keys and has none left, which is more often a slip than a wish.
    is_emptied: bool = False
    keys: list[SourceKeyRow] = field(default_factory=list)
    changes: KeyChanges = field(default_factory=KeyChanges)
    targets: list[ChangedTarget] = field(default_factory=list)

    @property
    def path(self) -> str:
        return self.items[0].source

    @property
    def is_page(self) -> bool:
        return not format_of(self.path).has_keys

    def known(self, item: Item) -> StoredTarget | None:
        return self.stored.targets.get(locale_key(item.locale)) if self.stored else None


def synced_items(items: Iterable[Item]) -> dict[tuple[str, str], Item]:
    """By source and locale. Of a page that has several targets in a locale, only the first."""
    return {
        (item.source, locale_key(item.locale)): item
        for item in items
        if not item.is_copy or format_of(item.source).has_keys
    }


@dataclass(frozen=True)
class CatalogReader:
    database: Database
    # The default branch; with its lockfiles as history corrects them; and also with what the
    # translation branch proposes.
    committed: Tree
    merged: Tree
    proposed: Tree
    # Whether files that did not change are compared too.
    full: bool

    async def read(
        self,
        items: Iterable[Item],
        stored: Mapping[str, StoredCatalog],
        moves: Mapping[str, Changes],
    ) -> list[CatalogReading]:
        """`moves` are by item id, for targets that have yet to follow their source."""
        by_source = defaultdict(list)
        for item in items:
            by_source[item.source].append(item)
        readings = [CatalogReading(group, stored.get(path)) for path, group in by_source.items()]
        await asyncio.to_thread(self._read_sources, readings)
        _follow_moves(readings, stored, moves)
        await self._follow_edited_moves(readings, stored)
        for reading in readings:
            if reading.source:
                await self._match_keys(reading)
        await asyncio.to_thread(self._find_targets, readings)
        for reading in readings:
            if old := reading.stored:
                targets = reading.targets
                reading.targets = [await self._with_last_sync(reading, old, t) for t in targets]
        return [reading for reading in readings if reading.source or reading.targets]

    async def _follow_edited_moves(
        self, readings: list[CatalogReading], stored: Mapping[str, StoredCatalog]
    ) -> None:
        """A catalog that was renamed as it gained or lost keys keeps its place on the CDN."""
        new = {r.path: r for r in readings if r.source and not (r.stored or r.is_page)}
        taken = {path for reading in readings for path in (reading.path, reading.moved_from)}
        left = {}
        for path in stored.keys() - taken if new else ():
            if stored[path].fingerprint and (known := find_format(path)) and known.has_keys:
                rows = await catalogs.read_keys(self.database, stored[path].id)
                left[path] = {row.key.name for row in rows if not row.is_retired}
        arrived = {path: {key.name for key in new[path].keys} for path in new if left}
        for old, path in find_moves_by_keys(left, arrived).items():
            new[path].stored, new[path].moved_from = stored[old], old

    def _read_sources(self, readings: Iterable[CatalogReading]) -> None:
        for reading in readings:
            try:
                if reading.is_page:
                    self._read_page(reading)
                else:
                    self._read_catalog(reading)
            except FileError as error:
                reading.problem = str(error)

    def _version(self, tree: Tree, path: str) -> str | bytes:
        """Tells one content from another without reading it, as files may be many or huge."""
        known = self._versions[tree].get(path)
        return str(known) if known else tree.read(path) or b""

    @cached_property
    def _versions(self) -> dict[Tree, Mapping[str, Hashable]]:
        return {tree: tree.versions() for tree in (self.merged, self.proposed)}

    def _is_known(self, reading: CatalogReading, fingerprint: str) -> bool:
        return bool(reading.stored and reading.stored.fingerprint == fingerprint) and not self.full

    def _read_catalog(self, reading: CatalogReading) -> None:
        item = reading.items[0]
        content = self.merged.read(item.source) or b""
        settings = (*item.catalog.declared, *item.catalog.libraries)
        # A later release may find other keys in the same bytes.
        version = str(format_of(item.source).reading or "")
        fingerprint = digest(item.source_locale + version, content, *settings)
        if not self._is_known(reading, fingerprint):
            files = Files(replace(item, locale=item.source_locale), content, None, None)
            keys = files.open_catalog().catalog.keys
            reading.keys = [_source_key(item, key) for key in keys]
            shape = digest(repr([(key.name, *key.forms) for key in keys]))
            reading.source = StoredSource(content, fingerprint, shape, item.catalog)

    def _read_page(self, reading: CatalogReading) -> None:
        item = reading.items[0]
        version = self._version(self.merged, item.source)
        fingerprint = digest(item.source_locale, version, str(item.translate_front_matter))
        if not self._is_known(reading, fingerprint):
            content = self.merged.read(item.source) or b""
            reading.keys = block_keys(item, content)
            if not is_storable("".join(map(source_text, reading.keys))):
                raise unstorable(FailureKind.SOURCE_READ, item.source, None, "a block")
            shape = digest(*(key.name for key in reading.keys))
            reading.source = StoredSource(content, fingerprint, shape, item.catalog)

    async def _match_keys(self, reading: CatalogReading) -> None:
        stored = reading.stored
        rows = await catalogs.read_keys(self.database, stored.id) if stored else []
        if reading.is_page:
            reading.changes = await asyncio.to_thread(match_blocks, rows, reading.keys)
            return
        if not reading.keys and not all(row.is_retired for row in rows):
            reading.is_emptied = True
            return
        reading.changes = await asyncio.to_thread(match_keys, reading.items[0], rows, reading.keys)

    def _find_targets(self, readings: Iterable[CatalogReading]) -> None:
        for reading in readings:
            for item in () if reading.is_emptied else reading.items:
                try:
                    find = self._changed_page if reading.is_page else self._changed_catalog
                    reading.targets += filter(None, [find(reading, item)])
                except FileError as error:
                    reading.targets.append(ChangedTarget(TargetFile(item).failed(str(error))))

    def _fingerprint(self, source: StoredSource | StoredCatalog | None, item: Item) -> str:
        trees, paths = (self.merged, self.proposed), (item.target, item.lockfile)
        versions = (self._version(tree, path) for tree in trees for path in paths)
        return digest(source.fingerprint if source else "", item.locale, item.target, *versions)

    def _changed_page(self, reading: CatalogReading, item: Item) -> ChangedTarget | None:
        source = reading.source or reading.stored
        if reading.problem or source is None:
            return ChangedTarget(TargetFile(item).failed(reading.problem or ""))
        fingerprint, known = self._fingerprint(source, item), reading.known(item)
        is_known = known and not known.is_retired and known.fingerprint == fingerprint
        if is_known and not reading.source:
            return None
        return ChangedTarget(TargetFile(item, fingerprint=fingerprint))

    def _changed_catalog(self, reading: CatalogReading, item: Item) -> ChangedTarget | None:
        fingerprint = self._fingerprint(reading.source or reading.stored, item)
        known = reading.known(item)
        is_known = not (self.full or reading.moved_from or reading.problem)
        before = known.fingerprint if known and is_known and not known.is_retired else ""
        if fingerprint == before and not reading.changes.has_moves:
            return None
        target, lock = self.merged.read(item.target) or b"", self.committed.read(item.lockfile)
        file = TargetFile(item, self.proposed.read(item.target) or None, target, fingerprint)
        file = file._replace(lockfile_digest=file_digest(lock or None))
        problem = reading.problem or _vanished(file, known, has_lockfile=bool(lock))
        return ChangedTarget(
            file.failed(problem) if problem else file,
            has_same_files=before == self._fingerprint(reading.stored, item),
            is_corrected=(self.merged.read(item.lockfile) or b"") != (lock or b""),
        )

    async def _with_last_sync(
        self, reading: CatalogReading, stored: StoredCatalog, target: ChangedTarget
    ) -> ChangedTarget:
        """Adds what the last sync saw, unless git knows more by now."""
        file, known = target.file, reading.known(target.file.item)
        if known is None or known.lockfile_digest != file.lockfile_digest:
            return target
        has_moves = reading.changes.has_moves
        if file.merged_content is None or not (known.has_lockfile or has_moves):
            return target
        seen = await catalogs.read_last_sync(self.database, stored.id, locale_key(file.item.locale))
        if target.is_corrected and file.merged_content != seen.target:
            return target
        is_followed = has_moves and not known.is_retired
        return replace(
            target,
            file=file._replace(lockfile=seen.lockfile),
            earlier=(seen.source, seen.target)
            if is_followed and seen.source and seen.target
            else None,
        )


def _vanished(file: TargetFile, known: StoredTarget | None, *, has_lockfile: bool) -> str | None:
    """Why a target that left the default branch keeps its values. Its lockfile did not go too."""
    if file.merged_content or known is None or known.is_retired or not known.was_merged:
        return None
    if known.lockfile_digest and not has_lockfile:
        return None
    return (
        f"{file.item.target} is gone or empty, and its values are kept; restore it, merge the "
        "translation branch, or take the language out of L10N.md"
    )


def _follow_moves(
    readings: list[CatalogReading],
    stored: Mapping[str, StoredCatalog],
    moves: Mapping[str, Changes],
) -> None:
    """Catalogs at new paths take over from those that have just gone."""

    def targets(items: Iterable[Item]) -> frozenset[str]:
        return frozenset(path for i in items for path in (i.target, *moves.get(i.id, ())))

    by_path = {reading.path: reading for reading in readings}
    left = [
        CatalogTraits(path, c.fingerprint, c.shape, frozenset(t.path for t in c.targets.values()))
        for path, c in stored.items()
        if c.fingerprint and path not in by_path
    ]
    arrived = [
        CatalogTraits(r.path, r.source.fingerprint, r.source.shape, targets(r.items))
        for r in readings
        if r.source and not r.stored
    ]
    for old, new in find_moves(left, arrived).items():
        by_path[new].stored, by_path[new].moved_from = stored[old], old


def _source_key(item: Item, key: Key) -> SourceKeyRow:
    for unit in key.forms.values():
        if not is_storable(key.name + key.note + unit.source):
            raise unstorable(FailureKind.SOURCE_READ, item.source, unit.line, key.name)
    source = text_of({form: unit.source for form, unit in key.forms.items()})
    return SourceKeyRow(key.name, source, key.note, list(key.path), key.nests_forms)

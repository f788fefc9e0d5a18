"""Makes a project's CDN files say what the database says.

Content is read and written under the project's lock, so a late or repeated update can only
write what is current, and two updates at once lose nothing.
"""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from dragoman.model.cache import LruCache
from dragoman.model.digests import digest
from dragoman.model.locales import locale_key
from dragoman.service.cdn.bundles import place_catalogs, render_locale, spellings
from dragoman.service.cdn.manifest import MANIFEST, render_manifest
from dragoman.service.cdn.storage import Storage
from dragoman.service.store import cdn
from dragoman.service.store.activity import ActivityLog, Stopwatch
from dragoman.service.store.cdn import CdnFile, CdnLayout
from dragoman.service.store.database import Connection, Database
from dragoman.service.store.projects import read_project
from dragoman.service.store.served_values import ServedValues, read_served
from dragoman.service.types.actions import SyncAction
from dragoman.service.types.projects import Project


class _Rendered(NamedTuple):
    values: ServedValues
    layout: CdnLayout | None
    files: Mapping[str, bytes]
    key_count: int


# In bytes. Most updates leave most languages as they are.
_rendered = LruCache[_Rendered](64_000_000)


async def update_cdn(
    database: Database, storage: Storage, log: ActivityLog, locale: str | None, *, rewrite: bool
) -> None:
    """One language together with the source language, or all of them.

    Only files that changed are written, unless `rewrite` says not to trust the store.
    """
    async with cdn.holding_cdn(database, log.project_id) as connection:
        log = replace(log, database=connection)
        project = await read_project(connection, log.project_id)
        if not project.cdn:
            await log.record(SyncAction.CDN_SKIPPED, reason="the project's CDN is off")
            return
        files = await cdn.read_cdn_files(connection, project.id)
        await _CdnUpdate(database, connection, storage, project, log, files, rewrite).run(locale)


async def clean_up_cdn(
    database: Database, storage: Storage, project: Project, log: ActivityLog
) -> None:
    async with cdn.holding_cdn(database, project.id) as connection:
        recorded = await cdn.read_cdn_files(connection, project.id)
        # A project that never had files can be deleted while the store is down.
        paths = await storage.paths(project.slug) if recorded else set()
        await cdn.save_cdn_files(connection, project.id, map(_uncertain, recorded.values()))
        await storage.delete(project.slug, paths & {MANIFEST})
        await storage.delete(project.slug, paths - {MANIFEST})
        await cdn.forget_cdn_files(connection, project.id, recorded)
        await cdn.forget_namespaces(connection, project.id)
    await log.record(SyncAction.CDN_FILES_DELETED, count=len(paths))


@dataclass(frozen=True)
class _CdnUpdate:
    database: Database
    connection: Connection
    storage: Storage
    project: Project
    log: ActivityLog
    # What the store holds, kept in step with it.
    files: dict[str, CdnFile]
    rewrite: bool

    async def run(self, only: str | None) -> None:
        stopwatch = Stopwatch()
        await self.log.record(SyncAction.CDN_UPDATE_STARTED, locale=only)
        layout = await self._lay_out()
        chosen = {locale_key(code) for code in (only, layout.source_locale) if code}
        locales = [locale for locale in layout.languages if only is None or locale in chosen]
        current: set[str] = set()
        for locale in locales:
            current.update(await self._update_locale(layout, locale))
        untouched = {*layout.languages, ""}.difference(locales)
        unwanted = {p for p, f in self.files.items() if f.locale not in untouched} - current
        manifest = render_manifest(self.project.slug, layout, self.files)
        if await self._write("", {MANIFEST: manifest}, key_count=0):
            await self.log.record(SyncAction.CDN_MANIFEST_UPDATED, size=len(manifest))
        await self._delete(unwanted)
        await self.log.record(
            SyncAction.CDN_UPDATE_COMPLETED, languages=len(locales), duration_ms=stopwatch.ms
        )

    async def _lay_out(self) -> CdnLayout:
        layout = await cdn.read_layout(self.connection, self.project.id)
        placed = place_catalogs(layout.catalogs, layout.namespaces)
        new = {catalog: p for catalog, p in placed.items() if p != layout.namespaces.get(catalog)}
        async with self.connection.transaction():
            await cdn.save_namespaces(self.connection, self.project.id, new)
        return replace(layout, namespaces=placed)

    async def _update_locale(self, layout: CdnLayout, locale: str) -> Collection[str]:
        """Returns the paths of the locale's files."""
        *_, rendered, keys = await self._render(layout, locale)
        contents = {
            f"{folder}/{name}": content
            for code in layout.languages[locale]
            for folder in spellings(code)
            for name, content in rendered.items()
        }
        if count := await self._write(locale, contents, keys):
            code = layout.languages[locale][0]
            await self.log.record(
                SyncAction.CDN_FILES_UPLOADED, locale, locale=code, count=count, keys=keys
            )
        return contents

    async def _render(self, layout: CdnLayout, locale: str) -> _Rendered:
        key = self.database, self.project.id, locale
        known = _rendered.find(key) or _Rendered(ServedValues(), None, {}, 0)
        values = await read_served(
            self.connection,
            layout.catalogs,
            locale,
            known.values,
            unmerged=self.project.cdn_unmerged,
        )
        rendered = known._replace(values=values)
        if (values.ranges, layout) != (known.values.ranges, known.layout):
            rendered = await asyncio.to_thread(_render, values, layout)
        _rendered.put(
            key, rendered, values.size + sum(map(len, {*rendered.files.values()})) + 10_000
        )
        return rendered

    async def _write(self, locale: str, contents: Mapping[str, bytes], key_count: int) -> int:
        now = datetime.now(UTC)
        due = []
        for path, content in contents.items():
            file = CdnFile(path, locale, digest(content), len(content), key_count, now)
            held = self.files.get(path)
            if held is None or held.digest != file.digest:
                due.append(file)
            elif self.rewrite:
                due.append(held)
        changed = [file for file in due if file != self.files.get(file.path)]
        await cdn.save_cdn_files(self.connection, self.project.id, map(_uncertain, changed))
        await self.storage.write(self.project.slug, {f.path: contents[f.path] for f in due})
        await cdn.save_cdn_files(self.connection, self.project.id, changed)
        self.files.update((file.path, file) for file in changed)
        return len(due)

    async def _delete(self, paths: Collection[str]) -> None:
        if not paths:
            return
        doomed = (_uncertain(self.files[path]) for path in paths)
        await cdn.save_cdn_files(self.connection, self.project.id, doomed)
        await self.storage.delete(self.project.slug, paths)
        await cdn.forget_cdn_files(self.connection, self.project.id, paths)
        await self.log.record(SyncAction.CDN_FILES_DELETED, count=len(paths))


def _render(values: ServedValues, layout: CdnLayout) -> _Rendered:
    named = {layout.namespaces[catalog]: found for catalog, found in values.by_catalog().items()}
    return _Rendered(values, layout, render_locale(named), sum(map(len, named.values())))


def _uncertain(file: CdnFile) -> CdnFile:
    return replace(file, digest="")

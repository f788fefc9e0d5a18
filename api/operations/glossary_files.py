"""A project's glossary as a CSV file: exporting, importing, and undoing an import."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from activities.context import Context
from api.operations.access import Caller
from api.operations.glossary import known_config, start_sync
from api.operations.overviews import known_locales
from api.operations.versions import Version, require_seen, version_of
from dragoman.config.glossary.csv import read_sheet, write_glossary
from dragoman.config.glossary.spellings import in_held_spelling
from dragoman.config.glossary.terms import GlossaryRows, by_locale, by_source, standard_code
from dragoman.model.failures import DragomanError
from dragoman.model.locales import language_name, same_locale
from dragoman.service.store import glossary
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.catalogs import read_source_locale
from dragoman.service.store.glossary import changing_glossary
from dragoman.service.types.actions import GlossaryAction
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import NotFoundError

LOSSES_NAMED = 15


@dataclass(frozen=True)
class GlossaryImport:
    terms: int
    locales: list[str]
    # The headings that name no language.
    ignored_columns: list[str]
    # Those of the rows that lack a term, or any translation.
    ignored_lines: list[int]


@dataclass(frozen=True)
class LatestImport:
    author: str
    at: datetime
    version: str


async def export_csv(context: Context, project: Project) -> bytes:
    """The project's own terms. Every target has a column, so an empty glossary is a template."""
    source, locales = await _languages(context, project)
    columns = by_locale(await glossary.read_entries(context.database, project.id))
    for locale in sorted(locales):
        with suppress(ValueError):
            columns.setdefault(standard_code(locale), ())
    columns = project.reach.of_locales(columns)
    targets = {code: terms for code, terms in columns.items() if not same_locale(code, source)}
    return await asyncio.to_thread(write_glossary, targets, source)


async def import_csv(
    context: Context, project: Project, caller: Caller, data: bytes, replace: bool, version: Version
) -> GlossaryImport:
    """All of the file or nothing. With a `version`, what would be lost is first shown."""
    source_locale, _ = await _languages(context, project)
    sheet = await asyncio.to_thread(read_sheet, "CSV", data, source_locale)
    project.reach.require_locales(sheet.glossary)
    if replace:
        project.reach.require_every_locale("replacing the glossary")
    entries = by_source(sheet.glossary)
    async with changing_glossary(context.database, project.id) as connection:
        held = await glossary.read_entries(connection, project.id)
        after = _differing(held, entries, replace)
        before = {source: held.get(source, {}) for source in after}
        if losses := _losses(before, after):
            require_seen({"losses": losses}, version, _preview(losses, sheet.ignored_columns))
        await glossary.write_entries(connection, project.id, after)
        if after:
            await glossary.save_import(connection, project.id, before, after, caller.name)
        await ActivityLog(connection, project.id).record(
            GlossaryAction.GLOSSARY_IMPORTED, count=len(entries), replace=replace, by=caller.name
        )
    await start_sync(context, project)
    locales = sorted(map(standard_code, sheet.glossary))
    return GlossaryImport(len(entries), locales, sheet.ignored_columns, sheet.ignored_lines)


async def latest_import(context: Context, project: Project) -> LatestImport | None:
    found = await glossary.find_import(context.database, project.id)
    return found and LatestImport(*found, version_of({"import": found.at.isoformat()}))


async def undo_import(context: Context, project: Project, caller: Caller, version: Version) -> None:
    """A translation that someone has changed since the import stays as they left it."""
    async with changing_glossary(context.database, project.id) as connection:
        found = await glossary.find_import(connection, project.id)
        if found is None:
            raise NotFoundError("there is no import to undo")
        refusal = f"{found.author} has imported another file since, which this would undo"
        require_seen({"import": found.at.isoformat()}, version, refusal)
        before, after = await glossary.take_import(connection, project.id)
        held = await glossary.read_entries(connection, project.id)
        restored = {s: _undone(before[s], after[s], held.get(s, {})) for s in before}
        await glossary.write_entries(connection, project.id, restored)
        await ActivityLog(connection, project.id).record(
            GlossaryAction.GLOSSARY_IMPORT_UNDONE, count=len(restored), by=caller.name
        )
    await start_sync(context, project)


async def _languages(context: Context, project: Project) -> tuple[str, set[str]]:
    """The source and the targets: while L10N.md cannot be read, those of the last sync."""
    try:
        config = await known_config(context, project)
    except DragomanError:
        source = await read_source_locale(context.database, project.id)
        if source is None:
            raise
        return source, await known_locales(context, project)
    return config.source_locale, {item.locale for item in config.items}


def _differing(held: GlossaryRows, entries: GlossaryRows, replace: bool) -> GlossaryRows:
    """The terms that the import changes, as it leaves them. One that goes has no translations."""
    if replace:
        wanted: GlossaryRows = {source: {} for source in held} | entries
    else:
        wanted = {s: held.get(s, {}) | new for s, new in in_held_spelling(entries, held).items()}
    return {source: rules for source, rules in wanted.items() if rules != held.get(source)}


def _losses(before: GlossaryRows, after: GlossaryRows) -> list[str]:
    return [
        f"{source}, {language_name(locale)}: “{old}” " + (f"becomes “{new}”" if new else "goes")
        for source in sorted(before)
        for locale, old in sorted(before[source].items())
        if (new := after[source].get(locale)) != old
    ]


def _preview(losses: list[str], ignored_columns: list[str]) -> str:
    lines = [f"this import replaces or removes {len(losses):,} of the glossary's translations:"]
    lines += losses[:LOSSES_NAMED]
    if len(losses) > LOSSES_NAMED:
        lines.append(f"and {len(losses) - LOSSES_NAMED:,} more")
    if ignored_columns:
        lines.append(f"It ignores these columns: {', '.join(ignored_columns)}")
    return "\n".join(lines)


def _undone(before: dict[str, str], after: dict[str, str], held: dict[str, str]) -> dict[str, str]:
    rules = {
        locale: (before if held.get(locale) == after.get(locale) else held).get(locale)
        for locale in before | held
    }
    return {locale: text for locale, text in rules.items() if text}

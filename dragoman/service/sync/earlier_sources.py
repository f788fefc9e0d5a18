"""Finds in git's history what outdated text was written for, so that a reviewer sees the change."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.records import UNCONFIRMED, UNKNOWN_SOURCE
from dragoman.repository.file_log import file_log
from dragoman.repository.file_versions import FileVersion, Track, ancestry
from dragoman.repository.history import History, Past
from dragoman.repository.remotes import Snapshot
from dragoman.repository.tree import Tree
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.earlier_sources import OutdatedText, read_untraced, save_traced
from dragoman.service.types.translations import forms_of, is_storable, text_of
from dragoman.state.files import Files, read_files
from dragoman.state.item_state import UnitState

# A source's versions are parsed, newest first, until all is found or they add up to this.
MOST_BYTES = 4_000_000

# By key and locale, and by plural form: the digest of the source that it was written for.
_Digests = dict[tuple[int, str], dict[str, str]]


async def trace_outdated(
    repository: ProjectRepository,
    snapshot: Snapshot,
    tree: Tree,
    items: Mapping[tuple[str, str], Item],
) -> None:
    """`items` are by source and locale. `tree` has their lockfiles as history corrects them."""
    database, project_id = repository.database, repository.project.id
    paths, locales = {path for path, _ in items}, {locale for _, locale in items}
    texts = await read_untraced(database, project_id, paths, locales) if items else []
    texts = [text for text in texts if (text.file, text.locale) in items]
    if not texts:
        return
    digests = await asyncio.to_thread(_written_for, tree, items, texts)
    wanted = defaultdict(set)
    for text in texts:
        for digest in digests.get((text.key_id, text.locale), {}).values():
            wanted[text.file].add(digest)
    search = partial(_find_sources, items={i.source: i for i in items.values()}, wanted=wanted)
    found = await repository.examine(snapshot, search) if wanted else {}
    sources = {}
    for text in texts:
        now, forms = forms_of(text.source), digests.get((text.key_id, text.locale), {})
        then = {form: found.get(forms.get(form, ""), now[form]) for form in now}
        if then != now:
            sources[text.key_id, text.locale] = text_of(then)
    await save_traced(database, texts, sources)


def _written_for(
    tree: Tree, items: Mapping[tuple[str, str], Item], texts: Iterable[OutdatedText]
) -> _Digests:
    by_target = defaultdict(list)
    for text in texts:
        by_target[text.file, text.locale].append(text)
    digests = {}
    for target, group in by_target.items():
        with suppress(FileError):
            units = _units_by_key(read_files(tree, items[target]))
            for text in group:
                value = forms_of(text.value)
                digests[text.key_id, text.locale] = {
                    form: unit.record.made_for
                    for form, unit in units.get(text.name, {}).items()
                    if unit.record and unit.text == value.get(form)
                    if unit.record.made_for not in ("", UNKNOWN_SOURCE, UNCONFIRMED)
                }
    return digests


def _units_by_key(files: Files) -> dict[str, dict[str, UnitState]]:
    """By name and plural form."""
    if not format_of(files.item.source).has_keys:
        return {unit.id: {"": unit} for unit in files.open_page().units}
    state = files.open_catalog()
    return {
        key.name: {form: state.state_of(unit) for form, unit in key.forms.items()}
        for key in state.catalog.keys
    }


def _find_sources(
    history: History,
    snapshot: Snapshot,
    items: Mapping[str, Item],
    wanted: Mapping[str, Collection[str]],
) -> dict[str, str]:
    """By digest. `items` and `wanted` are by the source's path."""
    log = file_log(Past(history, (snapshot.head,)), map(Track, wanted))
    found: dict[str, str] = {}
    for path, digests in wanted.items():
        found |= _search_versions(items[path], ancestry(log[Track(path)])[1:], set(digests))
    return found


def _search_versions(item: Item, versions: Iterable[FileVersion], left: set[str]) -> dict[str, str]:
    item, found, size = replace(item, locale=item.source_locale), {}, 0
    for version in versions:
        if not left or size > MOST_BYTES:
            break
        with suppress(FileError):
            content = version.tree.read(version.track.path) or b""
            size += len(content)
            for unit in Files(item, content, None, None).open().units:
                if unit.digest in left and is_storable(unit.source):
                    found[unit.digest] = unit.source
                    left.remove(unit.digest)
    return found

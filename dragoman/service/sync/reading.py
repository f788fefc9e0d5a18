"""Reads the catalogs whose files changed since they were last compared."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from dragoman.formats.catalog import Key
from dragoman.formats.registry import format_of, open_catalog
from dragoman.model.digests import digest
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.model.locales import locale_key
from dragoman.repository.tree import Tree
from dragoman.service.sync.comparison import Found, Sighting
from dragoman.service.types.translations import Text, is_storable, text_of
from dragoman.state.values import Value, read_values


@dataclass(frozen=True)
class Known:
    """The fingerprints of a catalog's files as they were last compared."""

    source: str = ""
    shape: str = ""
    # By locale.
    targets: Mapping[str, str] = field(default_factory=dict)


class KeyRow(NamedTuple):
    name: str
    source: Text
    note: str
    place: list[str | int]
    nests_forms: bool


@dataclass(frozen=True)
class SourceReading:
    content: bytes
    fingerprint: str
    # Of the names and forms of the keys. While it stays, a reworded source needs no target read.
    shape: str
    keys: list[KeyRow]


@dataclass(frozen=True)
class TargetReading:
    item: Item
    content: bytes | None = None
    # Empty where there is a problem, so that every sync reports it until it is mended.
    fingerprint: str = ""
    # By key.
    sightings: Mapping[str, Sighting] = field(default_factory=dict)
    problem: str | None = None
    # Read only because keys came or went in the source, so the other keys are as they were.
    has_same_files: bool = False
    differs_on_branch: bool = False


@dataclass(frozen=True)
class CatalogReading:
    path: str
    source_locale: str
    # None where the source is as it was, or cannot be read.
    source: SourceReading | None
    # Those whose files changed, without what `parse_target` adds.
    targets: list[TargetReading]


def catalog_items(items: Iterable[Item]) -> dict[tuple[str, str], Item]:
    """By catalog and locale."""
    return {(i.source, locale_key(i.locale)): i for i in items if format_of(i.source).has_keys}


def read_catalogs(
    items: Iterable[Item], merged: Tree, proposed: Tree, known: Mapping[str, Known]
) -> list[CatalogReading]:
    by_source = defaultdict(list)
    for item in items:
        by_source[item.source].append(item)
    readings = (
        _read_catalog(group, merged, proposed, known.get(path, Known()))
        for path, group in by_source.items()
    )
    return [reading for reading in readings if reading.source or reading.targets]


def _read_catalog(items: list[Item], merged: Tree, proposed: Tree, known: Known) -> CatalogReading:
    first = items[0]
    try:
        source = _read_source(first, merged, known.source)
    except FileError as error:
        unread = [TargetReading(item, problem=str(error)) for item in items]
        return CatalogReading(first.source, first.source_locale, None, unread)
    shape = source.shape if source else known.shape
    targets = []
    for item in items:
        in_head, on_branch = _files(merged, item), _files(proposed, item)
        files = [file or b"" for file in (*in_head, *on_branch)]
        before = known.targets.get(locale_key(item.locale))
        fingerprint = digest(shape, item.locale, item.target, *files)
        if fingerprint != before:
            is_same = before == digest(known.shape, item.locale, item.target, *files)
            target = TargetReading(item, on_branch[0], fingerprint, has_same_files=is_same)
            targets.append(replace(target, differs_on_branch=on_branch != in_head))
    return CatalogReading(first.source, first.source_locale, source, targets)


def _files(tree: Tree, item: Item) -> tuple[bytes | None, bytes | None]:
    return tree.read(item.target), tree.read(item.lockfile)


def _read_source(item: Item, tree: Tree, known: str) -> SourceReading | None:
    content = tree.read(item.source) or b""
    fingerprint = digest(item.source_locale, content)
    if fingerprint == known:
        return None
    messages = open_catalog(replace(item, locale=item.source_locale), content, None).keys
    shape = digest(repr([(message.name, *message.forms) for message in messages]))
    return SourceReading(content, fingerprint, shape, [_key(item, each) for each in messages])


def _key(item: Item, message: Key) -> KeyRow:
    for unit in message.forms.values():
        if not is_storable(message.name + message.note + unit.source):
            raise _unstorable(FailureKind.SOURCE_READ, item.source, unit.line, message.name)
    source = text_of({form: unit.source for form, unit in message.forms.items()})
    return KeyRow(message.name, source, message.note, list(message.path), message.nests_forms)


def parse_target(target: TargetReading, merged: Tree, proposed: Tree) -> TargetReading:
    """Adds its sightings, or its problem."""
    if target.problem:
        return target
    item = target.item
    try:
        sightings = _sightings(item, merged)
    except FileError as error:
        return TargetReading(item, problem=str(error))
    try:
        on_branch = _sightings(item, proposed) if target.differs_on_branch else {}
    except FileError as error:
        problem = f"on the translation branch, {error}"
        return TargetReading(item, merged.read(item.target), "", sightings, problem)
    for name, found in on_branch.items():
        if name in sightings and found.merged != sightings[name].merged:
            sightings[name] = _with_proposal(sightings[name], found.merged)
    return replace(target, sightings=sightings)


def _with_proposal(seen: Sighting, found: Found | None) -> Sighting:
    # The same text proposes nothing if all that the branch adds is that its source has changed.
    if found and found.outdated and seen.merged and found.value == seen.merged.value:
        return seen._replace(merged=seen.merged._replace(outdated=True))
    return seen._replace(proposed=found)


def _sightings(item: Item, tree: Tree) -> dict[str, Sighting]:
    held = read_values(tree, item)
    for key, value in held.values.items():
        if not is_storable(value.text):
            raise _unstorable(FailureKind.TARGET_READ, item.target, held.catalog.line_of(key), key)
    return {message.name: Sighting(_found(message, held.values)) for message in held.catalog.keys}


def _found(message: Key, values: Mapping[str, Value]) -> Found | None:
    """A message that lacks some of its plural forms counts as outdated."""
    by_model: tuple[str, ...]
    if (only := message.forms.get("")) is not None:
        value = values.get(only.key)
        by_model = () if value and value.is_human else ("",)
        return value and Found(value.text, by_model, value.is_outdated, bool(only.phrases))
    texts: dict[str, str] = {}
    by_model = ()
    outdated = has_prose = False
    for form, unit in message.forms.items():
        value = values.get(unit.key)
        outdated = outdated or value is None or value.is_outdated
        has_prose = has_prose or bool(unit.phrases)
        if value is not None:
            texts[form] = value.text
            by_model += () if value.is_human else (form,)
    return Found(text_of(texts), by_model, outdated, has_prose) if texts else None


def _unstorable(kind: FailureKind, path: str, line: int | None, key: str) -> FileError:
    return FileError(kind, path, line, f"{key!a} holds a NUL or half of a surrogate pair")

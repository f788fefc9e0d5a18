"""Digests of an item's files. Where one file holds every locale, only the item's part counts."""

from collections.abc import Container, Mapping
from pkgutil import resolve_name

from dragoman.formats.registry import find_format
from dragoman.formats.text import MAX_CATALOG_BYTES
from dragoman.model.cache import LruCache
from dragoman.model.items import Item
from dragoman.model.locales import locale_key
from dragoman.model.records import file_digest

_parts = LruCache[Mapping[str, bytes] | None](2 * MAX_CATALOG_BYTES)


def source_file_digest(item: Item, data: bytes | None) -> str:
    return file_digest(data and source_part(item, data))


def target_file_digest(item: Item, data: bytes | None) -> str:
    if data is None or (parts := parts_of(item, data)) is None:
        return file_digest(data)
    return file_digest(parts.get(part_name(item, parts), b""))


def source_part(item: Item, data: bytes) -> bytes:
    parts = parts_of(item, data)
    if parts is None:
        return data
    # Not every file says which of its languages is the source's.
    return parts[""] + parts.get(locale_key(item.source_locale), b"")


def part_name(item: Item, parts: Container[str]) -> str:
    """The file may spell the locale in its platform's way."""
    found, own = find_format(item.source), locale_key(item.locale)
    return (
        own if own in parts or not found else locale_key(found.locale_spelling.spell(item.locale))
    )


def parts_of(item: Item, data: bytes) -> Mapping[str, bytes] | None:
    """See `Format.splitter`."""
    found = find_format(item.source) if item.is_in_source else None
    if found is None or not found.splitter:
        return None
    split = resolve_name(found.splitter)
    return _parts.get((found.splitter, data), lambda: split(data), len(data))

"""The sources that outdated texts were written for. A lockfile has only their digests."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import islice

from dragoman.formats.registry import format_of, open_catalog
from dragoman.model.cache import LruCache
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.records import file_digest, unit_digest
from dragoman.repository.history import Past
from dragoman.state.catalogs import CatalogState
from dragoman.state.pages.past_rows import PastRows

MAX_COMMITS = 2000
# Each may have to be parsed.
MAX_VERSIONS = 12

# What adoption has found, by the digest of today's source file and its own. In characters.
_noted = LruCache[str](2_000_000)


def note_past_sources(source: bytes, by_digest: Mapping[str, str]) -> None:
    """Spares the search for these, while the file is as it is."""
    name = file_digest(source)
    for digest, text in by_digest.items():
        _noted.put((name, digest), text, len(text) + 200)


def find_past_sources(item: Item, digests: Collection[str], past: Past) -> dict[str, str]:
    """By digest, those that the item's source has had."""
    found: dict[str, str] = {}
    pages = None
    for data in islice(_versions(item, past), MAX_VERSIONS):
        name = file_digest(data)
        found |= {one: text for one in digests if (text := _noted.find((name, one)))}
        if len(found) == len(digests):
            break
        with suppress(FileError):
            if format_of(item.source).has_keys:
                catalog = open_catalog(item, data, None, lambda k: unit_digest(k[1]) not in digests)
                units = CatalogState(item, catalog, None).units
                found |= {unit.digest: unit.source for unit in units if unit.digest in digests}
            else:
                pages = pages or PastRows(item, item.source, data)
                cells = (cell for row in pages.of(data) for cell in row.cells)
                found |= {
                    cell.digest: cell.block.content for cell in cells if cell.digest in digests
                }
        if len(found) == len(digests):
            break
    return found


def _versions(item: Item, past: Past) -> Iterator[bytes]:
    """The newest first, and each once."""
    path, seen = past.prefix + item.source, set()
    for tree in past.history.versions(past.heads[0], path, MAX_COMMITS):
        if (entry := tree.entry(path)) and entry not in seen:
            seen.add(entry)
            with suppress(FileError):
                yield tree.read(path) or b""

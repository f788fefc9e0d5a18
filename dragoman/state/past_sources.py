"""The sources that outdated texts were written for. A lockfile has only their digests."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, tee

from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.repository.history import Past
from dragoman.state.files import Files
from dragoman.state.pages.rows import open_page

MAX_COMMITS = 2000
# Each may have to be parsed.
MAX_VERSIONS = 12

_BLANK_LINES = re.compile(rb"\n(?:[ \t\r]*\n)+")


def find_past_sources(item: Item, digests: Collection[str], past: Past) -> dict[str, str]:
    """By digest, those that the item's source has had."""
    versions: Iterable[bytes] = islice(_versions(item, past), MAX_VERSIONS)
    if not format_of(item.source).has_keys:
        # Most blocks read the same out of their page, and the digest shows whether one does.
        first, again = tee(versions)
        versions = chain(_differences(first), again)
    found: dict[str, str] = {}
    for data in versions:
        with suppress(FileError):
            found |= {digest: text for digest, text in _sources(item, data) if digest in digests}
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


def _differences(versions: Iterable[bytes]) -> Iterator[bytes]:
    """The first version, then of each further one the passages that none before it has."""
    seen: set[bytes] = set()
    for data in versions:
        passages = _BLANK_LINES.split(data)
        yield b"\n\n".join(one for one in passages if one not in seen) if seen else data
        seen.update(passages)


def _sources(item: Item, data: bytes) -> Iterator[tuple[str, str]]:
    if format_of(item.source).has_keys:
        return ((unit.digest, unit.source) for unit in Files(item, data, None, None).open().units)
    rows = open_page(item, item.source, data).rows
    return ((cell.digest, cell.block.content) for row in rows for cell in row.cells)

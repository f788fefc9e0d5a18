"""The sources that outdated texts were written for. A lockfile has only their digests."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import islice

from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.repository.commit_tree import CommitTree
from dragoman.state.files import Files

MAX_COMMITS = 2000
# Each has to be parsed.
MAX_VERSIONS = 12


def find_past_sources(
    item: Item, digests: Collection[str], trees: Iterable[CommitTree]
) -> dict[str, str]:
    """By digest, those that the item's source had in one of these trees, newest first."""
    found: dict[str, str] = {}
    seen = set()
    for tree in islice(trees, MAX_COMMITS):
        entry = tree.entry(item.source)
        if entry is None or entry in seen:
            continue
        seen.add(entry)
        with suppress(FileError):
            units = Files(item, tree.read(item.source) or b"", None, None).open().units
            found |= {unit.digest: unit.source for unit in units if unit.digest in digests}
        if len(found) == len(digests) or len(seen) == MAX_VERSIONS:
            break
    return found

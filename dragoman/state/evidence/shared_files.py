"""Earlier versions of a file that holds every locale. Each is split once, for all of them."""

import sys
from collections.abc import Callable, Mapping
from typing import NamedTuple

from dragoman.formats.file_digests import part_name, parts_of
from dragoman.model.cache import LruCache
from dragoman.model.items import Item
from dragoman.model.records import file_digest
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.tree import Tree


class Split(NamedTuple):
    # See `Format.splitter`.
    digests: Mapping[str, str]
    source_lines: tuple[str, ...]

    def target_digest(self, item: Item) -> str:
        return self.digests.get(part_name(item, self.digests)) or file_digest(b"")


# By git's id. Versions share most of their lines.
_splits = LruCache[Split | None](2000)


def split_version(
    item: Item, tree: Tree, path: str, read: Callable[[], bytes | None]
) -> Split | None:
    """None for a file that is absent or broken."""

    def split() -> Split | None:
        if not (data := read()) or (parts := parts_of(item, data)) is None:
            return None
        lines = tuple(map(sys.intern, parts[""].decode().split("\n")))
        return Split({name: file_digest(part) for name, part in parts.items()}, lines)

    entry = tree.entry(path) if isinstance(tree, CommitTree) else None
    return _splits.get((item.source, entry.id), split) if entry else split()

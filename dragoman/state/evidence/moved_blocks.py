"""Finds a block that has left its page for another, and may have been reworded since."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.plans import Work
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.tree import Tree
from dragoman.state.evidence.revisions import Revision
from dragoman.state.evidence.texts import likeness
from dragoman.state.files import starting_files
from dragoman.state.item_state import UnitState
from dragoman.state.pages.rows import open_page

# The block is looked for in so many versions of its former page.
_MOST_VERSIONS = 12
_REWORDED = 0.6


def reworded_place(
    tree: Tree, prefix: str, pages: Sequence[Work], left: Revision, digest: str
) -> tuple[Item, UnitState] | None:
    """The only block like it in those of the `pages` that had none before it left."""
    if (last := _last_seen(left, digest)) is None:
        return None
    then, source = last
    if _has_one_like(source, left.item, left.source):
        return None
    found = []
    for page in pages:
        with suppress(FileError):
            before = then.read(prefix + page.item.source)
            if before != tree.read(page.item.source):
                units = starting_files(tree, page).open().units
                alike = [one for one in units if one.prose and _is_like(source, one.source)]
                if alike and not _has_one_like(source, page.item, before):
                    found += [(page.item, unit) for unit in alike]
    return found[0] if len(found) == 1 else None


def has_come_since(prefix: str, page: Item, left: Revision, digest: str) -> bool:
    """Whether the page lacked this very block while its former page had it."""
    last = _last_seen(left, digest)
    return bool(last and digest not in dict(_blocks(page, last[0].read(prefix + page.source))))


def _last_seen(left: Revision, digest: str) -> tuple[CommitTree, str] | None:
    """The last commit's files in which its former page had it, and its source."""
    for version in islice(left.source_versions, _MOST_VERSIONS):
        for before in version.before:
            with suppress(FileError):
                if source := dict(_blocks(left.item, before.read(version.track.path))).get(digest):
                    return before, source
    return None


def _has_one_like(source: str, item: Item, page: bytes | None) -> bool:
    return any(_is_like(source, other) for _, other in _blocks(item, page))


def _is_like(source: str, other: str) -> bool:
    return likeness(source, other) >= _REWORDED


def _blocks(item: Item, page: bytes | None) -> Iterator[tuple[str, str]]:
    for row in open_page(item, item.source, page).rows if page else ():
        yield from ((cell.digest, cell.block.content) for cell in row.cells)

"""Which pages of a commit have a link that `dragoman check` would fail."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from dragoman.check.links import LinkedPage, check_links
from dragoman.links.record import LinkRecord
from dragoman.model.cache import LruCache
from dragoman.model.items import Item
from dragoman.repository.commit_tree import CommitTree
from dragoman.state.files import read_files
from dragoman.state.lockfile import has_human_records, read_summary, settings_digest


class _Lock(NamedTuple):
    has_human_text: bool
    linked_anchors: Sequence[str]


# Each save asks about every page. The second is counted in links and anchors.
_locks = LruCache[_Lock](100_000)
_pages = LruCache[LinkedPage](200_000)


def with_dead_links(tree: CommitTree, items: Sequence[Item], current: Sequence[Item]) -> set[str]:
    """The ids of those of `current`. Where Dragoman adjusts links, only a person breaks one."""
    locks = {item.id: _lock(tree, item) for item in current if item.site}
    pages = {
        item.id: _page(tree, item)
        for item in current
        if item.site
        if locks[item.id].has_human_text or not (item.localize_links and item.pin_anchors)
    }
    lost = {
        anchor
        for page in pages.values()
        for anchor in set(page.anchors.source).difference(page.anchors.target)
    }
    for item in current if lost else ():
        if item.site and not lost.isdisjoint(locks[item.id].linked_anchors):
            pages[item.id] = _page(tree, item)
    verdicts = check_links(tree, items, list(pages.values())) if pages else {}
    return {name for name in verdicts if any(one.is_error for one in verdicts[name].findings)}


def _lock(tree: CommitTree, item: Item) -> _Lock:
    def read() -> _Lock:
        data = tree.read(item.lockfile) or b""
        summary, _ = read_summary(item.lockfile, data)
        return _Lock(has_human_records(data), LinkRecord.read(summary.links).linked)

    return _locks.get(tree.entry(item.lockfile), read)


def _page(tree: CommitTree, item: Item) -> LinkedPage:
    """The lockfile of a current item vouches for its other two files."""
    key = item.source, settings_digest(item), tree.entry(item.lockfile)
    page = _pages.find(key) or LinkedPage.of(item, read_files(tree, item).open_page())
    size = 1 + len(page.links) + len(page.anchors.source)
    return replace(_pages.get(key, lambda: page, size), item=item)

"""A text on one branch follows a unit that the other branch took to another page or key."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.records import unit_digest
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.service.publishing.sides import texts_in
from dragoman.state.catalogs import CatalogState
from dragoman.state.editing import write_texts
from dragoman.state.files import read_files
from dragoman.state.item_state import UnitState
from dragoman.state.key_records import array_of
from dragoman.state.merging import merge_item

# A block that has left a page is looked for in so many versions of it, within so many commits.
_MOST_VERSIONS = 4
_MOST_COMMITS = 200


def with_heirs_texts(
    history: History,
    commit: str,
    heir: CommitTree,
    joined: CommitTree,
    items: Sequence[Item],
    written: Container[str],
) -> CommitTree:
    """The feature moved the block, and `heir` has a person's text in the former page.

    That also replaces an earlier one, which the feature's reviewers have not `written`.
    """

    def is_borrowed(item: Item, text: str) -> bool:
        return unit_digest(text) not in written and text not in texts_in(heir, item)

    for own in _pages_by_locale(items):
        if taken := [item for item in own if joined.entry(item.target) != heir.entry(item.target)]:
            left = dict(pair for item in own for pair in _left_behind(history, commit, heir, item))
            joined = _with_texts(joined, taken, left, is_borrowed)
    return joined


def with_reviewers_texts(
    start: CommitTree, tip: CommitTree, joined: CommitTree, items: Sequence[Item]
) -> CommitTree:
    """The heir moved the block, and a reviewer has edited it between `start` and `tip`."""
    changed = [item for item in items if start.entry(item.source) != joined.entry(item.source)]
    for own in (own for own in _pages_by_locale(changed) if len(own) > 1):
        left = dict(pair for item in own for pair in _reviewed(start, tip, joined, item))
        joined = _with_texts(joined, own, left)
    return joined


def with_left_over_reviews(
    start: CommitTree, tip: CommitTree, joined: CommitTree, item: Item
) -> tuple[CommitTree, list[str]]:
    """The heir deleted a key that a reviewer has edited. Gives the texts that stay under theirs."""
    source = tip.entry(item.source)
    if format_of(item.source).has_keys and source not in (None, joined.entry(item.source)):
        with suppress(FileError):
            left = dict(_homeless(start, tip, read_files(joined, item).open_catalog(), item))
            # Only a source that has the key tells how it is written.
            then = joined.with_entries({item.source: source})
            if changes := write_texts(then, item, left, human=True):
                merged = merge_item(item, joined, joined, then.with_changes(changes))
                return joined.with_changes(merged), list(left.values())
    return joined, []


def with_keys_renamed(base: CommitTree, tree: CommitTree, items: Sequence[Item]) -> CommitTree:
    """Catalogs are merged by today's keys, which would miss a text that is under a former one."""
    for item in (item for item in items if format_of(item.source).has_keys):
        with suppress(FileError):
            units = read_files(tree, item).open().units
            moved = [unit for unit in units if unit.is_borrowed]
            # That a key was renamed and reworded at once is a guess, worth making for a new fix.
            old = {unit.text for unit in read_files(base, item).open().units} if moved else ()
            texts = {u.id: u.text for u in moved if u.text and (u.previous_id or u.text not in old)}
            tree = tree.with_changes(write_texts(tree, item, texts, human=False, origin=tree))
    return tree


def _pages_by_locale(items: Sequence[Item]) -> list[list[Item]]:
    pages = defaultdict(list)
    for item in (item for item in items if not format_of(item.source).has_keys):
        pages[item.locale].append(item)
    return list(pages.values())


def _with_texts(
    tree: CommitTree,
    items: Sequence[Item],
    left: Mapping[str, str],
    is_borrowed: Callable[[Item, str], bool] = lambda *_: False,
) -> CommitTree:
    """`left` are people's, by their source's digest. They replace no person's but a mere copy."""
    for item in items if left else ():
        with suppress(FileError):
            units = read_files(tree, item).open().units
            texts = {
                unit.id: left[unit.digest]
                for unit in units
                if unit.digest in left
                if not (unit.record and unit.record.is_human)
                or (unit.text and is_borrowed(item, unit.text))
            }
            tree = tree.with_changes(write_texts(tree, item, texts, human=True))
    return tree


def _reviewed(
    start: CommitTree, tip: CommitTree, joined: CommitTree, item: Item
) -> Iterator[tuple[str, str]]:
    """The new human texts whose source has left the page, each after its source's digest."""
    with suppress(FileError):
        if edits := _edits(start, tip, item):
            today = {unit.digest for unit in read_files(joined, item).open().units}
            yield from ((unit.digest, text) for unit, text in edits if unit.digest not in today)


def _homeless(
    start: CommitTree, tip: CommitTree, joined: CatalogState, item: Item
) -> Iterator[tuple[str, str]]:
    """By key, the edits that have no place, and that would replace no other person's."""
    held, seen = joined.catalog.values, read_files(start, item).open_catalog().catalog.values
    taken, placed = {unit.id for unit in joined.units}, set(held.values())
    for key in (key for key in joined.left_over if held[key] != seen.get(key)):
        if (entry := joined.entry_of(key)) is None or entry.record.is_human:
            taken.add(key)
    for unit, text in _edits(start, tip, item):
        # In an array it would pass for another element's.
        if unit.id not in taken and text not in placed and array_of(unit.id) == unit.id:
            yield unit.id, text


def _edits(start: CommitTree, tip: CommitTree, item: Item) -> list[tuple[UnitState, str]]:
    """The human texts that came between the two, each after its unit."""
    if not tip.entry(item.source) or tip.entry(item.target) == start.entry(item.target):
        return []
    old, new = (read_files(tree, item).open().units for tree in (start, tip))
    known = {unit.text for unit in old}
    return [(one, one.text) for one in new if one.text and one.text not in known and _is_human(one)]


def _is_human(unit: UnitState) -> bool:
    return bool(unit.prose and unit.record and unit.record.is_human and unit.is_settled)


def _left_behind(
    history: History, commit: str, heir: CommitTree, item: Item
) -> Iterator[tuple[str, str]]:
    """People's texts whose source has left the page, each after the digest of that source."""
    with suppress(FileError):
        files = read_files(heir, item)
        if files.target is None or files.is_machine_made or files.has_same_source:
            return
        today = {unit.digest for unit in files.open().units}
        for tree in islice(history.versions(commit, item.source, _MOST_COMMITS), 1, _MOST_VERSIONS):
            if source := tree.entry(item.source):
                for unit in read_files(heir.with_entries({item.source: source}), item).open().units:
                    if _is_human(unit) and unit.text and unit.digest not in today:
                        yield unit.digest, unit.text

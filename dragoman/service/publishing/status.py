"""How the translation branch looks to a reviewer, now."""

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from dragoman.check.items import has_bad_human_text
from dragoman.model.cache import LruCache
from dragoman.model.digests import digest
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.repository.tree import Tree
from dragoman.service.publishing.dead_links import with_dead_links
from dragoman.service.publishing.merging import BranchMerge, concerns
from dragoman.service.types.pull_requests import DoubtedText, FileCoverage
from dragoman.state.approving import doubted_units
from dragoman.state.lockfile import read_summary, settings_digest
from dragoman.state.survey import is_current

CACHE_SIZE = 50_000

# By an item's three files. Each save asks about every item.
_current = LruCache[bool](CACHE_SIZE)
_doubted = LruCache[list[DoubtedText]](CACHE_SIZE)
# Of a current item, by its lockfile, which then vouches for the other two files.
_has_bad_text = LruCache[bool](CACHE_SIZE)


@dataclass(frozen=True)
class BranchStatus:
    snapshot: Snapshot
    # The branch changes more than lockfiles.
    needs_review: bool
    # It was deleted, or sits on history that is gone. The next save mends that.
    awaits_push: bool
    # The default branch has its very commits, which a forge notices by itself.
    is_contained: bool
    unmerged: frozenset[str]
    conflicts: tuple[str, ...]
    # None while L10N.md is unusable.
    coverage: list[FileCoverage] | None
    # Of the targets that it changes.
    doubts: list[DoubtedText]
    locales: frozenset[str]


def branch_status(
    history: History, snapshot: Snapshot, merge: BranchMerge, items: list[Item] | None
) -> BranchStatus:
    """`items` are those that the branch is there for."""
    is_adrift = merge.fork is not None and merge.fork.is_adrift
    changed = (item for item in items or [] if item.target in merge.unmerged)
    return BranchStatus(
        snapshot,
        needs_review=merge.needs_review,
        awaits_push=not snapshot.branch_exists or (is_adrift and not merge.conflicts),
        is_contained=snapshot.tip is not None and history.contains(snapshot.head, snapshot.tip),
        unmerged=merge.unmerged,
        conflicts=merge.conflicts,
        coverage=None if items is None else _coverage(merge.tree, items),
        doubts=[doubt for item in changed for doubt in _doubts(merge.tree, item)],
        locales=frozenset(item.locale for item in items or [] if concerns(item, merge.unmerged)),
    )


def _doubts(tree: CommitTree, item: Item) -> list[DoubtedText]:
    def read() -> list[DoubtedText]:
        # A session reports a file that cannot be read.
        with suppress(FileError):
            units = doubted_units(tree, item)
            return [
                DoubtedText(item.target, u.line, u.source, u.text or "", u.doubt) for u in units
            ]
        return []

    return _doubted.get(_files_key(tree, item), read)


def _coverage(tree: CommitTree, items: list[Item]) -> list[FileCoverage]:
    sound = [item for item in items if _is_current(tree, item)]
    broken = with_dead_links(tree, items, sound)
    current = Counter(item.locale for item in sound if item.id not in broken)
    total = Counter(item.locale for item in items)
    return [FileCoverage(locale, current[locale], total[locale]) for locale in sorted(total)]


def _is_current(tree: CommitTree, item: Item) -> bool:
    def judge() -> bool:
        check = partial(has_bad_human_text, tree, item)
        return is_current(tree, item) and not _has_bad_text.get(_text_key(tree, item), check)

    return tree.entry(item.lockfile) is not None and _current.get(_files_key(tree, item), judge)


def _files_key(tree: CommitTree, item: Item) -> Hashable:
    entries = map(tree.entry, (item.source, item.target, item.lockfile))
    return item.source, item.target, settings_digest(item), *entries


def carry_over_check(before: Tree, after: Tree, item: Item) -> None:
    """Spares a catalog the check of all its values, after an edit that broke and mended none."""
    known = _has_bad_text.find(_text_key(before, item))
    if known is None or read_summary(item.lockfile, before.read(item.lockfile) or b"")[0].outdated:
        return
    if is_current(before, item):
        _has_bad_text.put(_text_key(after, item), known)


def _text_key(tree: Tree, item: Item) -> Hashable:
    return item.source, item.catalog, digest(tree.read(item.lockfile) or b"")

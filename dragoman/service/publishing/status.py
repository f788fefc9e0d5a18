"""How the translation branch looks to a reviewer, now."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from dragoman.check.items import has_bad_human_text
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.service.publishing.dead_links import with_dead_links
from dragoman.service.publishing.merging import BranchMerge, concerns
from dragoman.service.types.pull_requests import DoubtedText, FileCoverage
from dragoman.state.approving import doubted_units
from dragoman.state.lockfile import settings_digest
from dragoman.state.survey import is_current

CACHE_SIZE = 100_000

# Whether an item with these three files is current. Each save asks about every item.
_is_current_cache: dict[Hashable, bool] = {}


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
    return BranchStatus(
        snapshot,
        needs_review=merge.needs_review,
        awaits_push=not snapshot.branch_exists or (is_adrift and not merge.conflicts),
        is_contained=snapshot.tip is not None and history.contains(snapshot.head, snapshot.tip),
        unmerged=merge.unmerged,
        conflicts=merge.conflicts,
        coverage=None if items is None else _coverage(merge.tree, items),
        doubts=list(_doubts(merge, items or [])),
        locales=frozenset(item.locale for item in items or [] if concerns(item, merge.unmerged)),
    )


def _doubts(merge: BranchMerge, items: list[Item]) -> Iterator[DoubtedText]:
    for item in (item for item in items if item.target in merge.unmerged):
        # A session reports a file that cannot be read.
        with suppress(FileError):
            for unit in doubted_units(merge.tree, item):
                yield DoubtedText(item.target, unit.line, unit.source, unit.text or "", unit.doubt)


def _coverage(tree: CommitTree, items: list[Item]) -> list[FileCoverage]:
    sound = [item for item in items if _is_current(tree, item)]
    broken = with_dead_links(tree, items, sound)
    current = Counter(item.locale for item in sound if item.id not in broken)
    total = Counter(item.locale for item in items)
    return [FileCoverage(locale, current[locale], total[locale]) for locale in sorted(total)]


def _is_current(tree: CommitTree, item: Item) -> bool:
    if (lockfile := tree.entry(item.lockfile)) is None:
        return False
    files = tree.entry(item.source), tree.entry(item.target), lockfile
    key = item.source, settings_digest(item), *files
    if (current := _is_current_cache.get(key)) is None:
        if len(_is_current_cache) >= CACHE_SIZE:
            _is_current_cache.clear()
        current = is_current(tree, item) and not has_bad_human_text(tree, item)
        _is_current_cache[key] = current
    return current

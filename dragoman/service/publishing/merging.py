"""What the translation branch still has to offer, laid over a commit of the default branch."""

import posixpath
from collections.abc import Callable, Container, Mapping, Set
from dataclasses import dataclass, field, replace

from dragoman.model.failures import FileError
from dragoman.model.items import Item, is_lockfile, lockfile_of
from dragoman.repository.commit_tree import CommitTree, TreeEntries, TreeEntry
from dragoman.repository.history import History
from dragoman.service.publishing.forks import Fork, shared_tree
from dragoman.service.publishing.merging_moves import merge_moved
from dragoman.service.publishing.merging_orphans import merge_orphans
from dragoman.service.publishing.moves import (
    with_lockfiles_moved,
)
from dragoman.service.publishing.past_edits import (
    config_of,
    past_sources_at,
    record_merged_reviews,
    record_past_edits,
    record_renames,
    record_reviews,
)
from dragoman.service.publishing.shared_files import merge_shared_file
from dragoman.service.publishing.sides import MergeConflictError, Sides, files_of
from dragoman.service.publishing.superseded import with_later_reviews
from dragoman.state.merging import merge_item, overruled_texts
from dragoman.state.moves import moved_from
from dragoman.state.survey import is_current


@dataclass(frozen=True)
class BranchMerge:
    source: str
    fork: Fork | None
    # The source commit's files, with targets and lockfiles merged.
    tree: CommitTree
    # The paths in which the branch makes a difference. There are none once it is merged.
    unmerged: frozenset[str] = frozenset()
    # Reviewers' changes to other files. They stay on the branch, but no session reads them.
    other_files: TreeEntries = field(default_factory=dict)
    # Files that people changed on both branches, in ways that only a person can merge.
    conflicts: tuple[str, ...] = ()
    # By target, people's texts that gave way to another person's on the other branch.
    overruled: Mapping[str, list[str]] = field(default_factory=dict)
    # The branch has changes that never reached the default branch, needed or not.
    has_own_changes: bool = False

    @property
    def needs_review(self) -> bool:
        return any(not is_lockfile(path) for path in self.unmerged)


def concerns(item: Item, paths: Container[str]) -> bool:
    """A file that holds every locale does not say whose texts changed, but the lockfile does."""
    return item.lockfile in paths or (item.target in paths and not item.is_in_source)


def merge_branch(
    history: History,
    fork: Fork | None,
    source: str,
    items_of: Callable[[str], list[Item]],
    is_own: Callable[[Item], bool],
) -> BranchMerge:
    """`items_of` gives those of a commit. Other branches see to the items that are not its own."""
    plain, items = history.tree(source), items_of(source)
    proposed = history.tree(fork.tip).changes_since(history.tree(fork.start)) if fork else {}
    own = [item for item in items if is_own(item) or concerns(item, proposed)]
    ours = record_merged_reviews(history, fork, plain, items_of)
    ours = record_past_edits(history, source, ours, items, own, fork=fork)
    if fork is None:
        return BranchMerge(source, None, ours)
    sides = Sides(shared_tree(history, fork, source), plain, history.tree(fork.tip), ours)
    has_own_changes = bool(sides.pending())
    moved, carried = ours, dict[str, list[str]]()
    if has_own_changes and fork.start not in (None, source):
        sides, moved, carried = merge_moved(history, fork, source, sides, items_of)
        sides, moved, orphaned = merge_orphans(history, fork, source, sides, moved, items_of)
        carried |= orphaned
    sides = _record_unclaimed_reviews(history, fork, sides, items, items_of)
    pending = sides.pending()
    touched = [item for item in items if not pending.isdisjoint(files_of(item))]
    tree, conflicts, overruled = _merge_items(history, fork, source, sides, moved, touched, items)
    overruled |= carried

    unclaimed = pending.difference(*map(files_of, touched))
    unclaimed -= _needed_for_moves(tree, sides, unclaimed, items)
    leftovers: dict[str, TreeEntry | None] = {}
    other_files: dict[str, TreeEntry | None] = {}
    for path in sorted(unclaimed):
        if _has_moved_ahead(sides, path, items):
            # The branch stays behind, so that it can follow the move once L10N.md does.
            conflicts.append(path)
        try:
            merged = sides.merge_file(path)
        except MergeConflictError:
            conflicts.append(path)
            continue
        if merged != plain.entry(path):
            (leftovers if sides.is_managed(path) else other_files)[path] = merged
    # History makes up a lockfile for a target that has yet to move. It goes when the target does.
    gone = [lockfile_of(path) for path, entry in leftovers.items() if entry is None]
    leftovers |= {path: None for path in gone if not plain.entry(path)}
    if leftovers:
        tree = record_renames(history, source, tree.with_entries(leftovers), items, own)
    unmerged = frozenset((*tree.changes_since(ours), *other_files, *conflicts))
    return BranchMerge(
        source, fork, tree, unmerged, other_files, tuple(conflicts), overruled, has_own_changes
    )


def _needed_for_moves(
    tree: CommitTree, sides: Sides, unclaimed: Set[str], items: list[Item]
) -> set[str]:
    """The branch deleted these when their source went, but that is back under another name."""
    deleted = {path for path in unclaimed if not sides.theirs.entry(path)}
    origins = moved_from(tree, config_of(items), items).values() if deleted else ()
    return deleted & {path for origin in origins for path in (origin, lockfile_of(origin))}


def _has_moved_ahead(sides: Sides, path: str, items: list[Item]) -> bool:
    """Whether a target went with its folder to a place that L10N.md does not name yet."""
    folder, name = posixpath.split(path)
    if is_lockfile(path) or sides.ours.entry(path) or not sides.base.entry(path):
        return False
    if not sides.is_managed(path) or any(posixpath.dirname(i.target) == folder for i in items):
        return False
    claimed = {one for item in items for one in (item.source, item.target)}
    changes = sides.ours.changes_since(sides.base)
    arrived = (one for one in changes if not sides.base.entry(one) and one not in claimed)
    # It keeps its own name, or that of its locale's folder.
    names = {name, posixpath.basename(folder)}
    return any(not names.isdisjoint(one.split("/")[-2:]) for one in arrived if not is_lockfile(one))


def _record_unclaimed_reviews(
    history: History,
    fork: Fork,
    sides: Sides,
    items: list[Item],
    items_of: Callable[[str], list[Item]],
) -> Sides:
    """Or an edit that follows a moved source would count for whatever that says by then."""
    unclaimed = sides.pending().difference(item.target for item in items)
    targets = {path for path in unclaimed if not is_lockfile(path) and sides.theirs.entry(path)}
    before = items_of(fork.start) if fork.start and targets else []
    left = [old for old in before if old.target in targets and not old.is_in_source]
    if not left:
        return sides
    reviewed = record_reviews(history, fork, sides.theirs, before, left)
    lockfiles = {old.lockfile: reviewed.entry(old.lockfile) for old in left}
    return replace(sides, theirs=sides.theirs.with_entries(lockfiles))


def _merge_items(
    history: History,
    fork: Fork,
    source: str,
    sides: Sides,
    ours: CommitTree,
    items: list[Item],
    all_items: list[Item],
) -> tuple[CommitTree, list[str], dict[str, list[str]]]:
    """Also the conflicts, whose targets stay as the branch has them, and what is overruled."""
    theirs = record_reviews(history, fork, sides.theirs, all_items, items)
    base = sides.base
    if fork.start:
        edited = [item for item in items if not all(map(sides.ours_kept, files_of(item)))]
        base = record_past_edits(history, fork.start, base, all_items, edited, fork=fork)
        base, ours = (with_lockfiles_moved(tree, all_items, edited) for tree in (base, ours))
    taken: dict[str, TreeEntry | None] = {}
    merged: dict[str, bytes | None] = {}
    noted, conflicts, joined = [], [], []
    for path in dict.fromkeys(item.target for item in items if item.is_in_source):
        sharing = [item for item in items if item.target == path]
        paths = {each for item in sharing for each in files_of(item)}
        if not all(map(sides.ours_kept, paths)):
            try:
                ours = merge_shared_file(sharing, base, ours, theirs)
                joined += sharing
                continue
            except FileError:
                conflicts.append(path)
        taken |= {each: theirs.entry(each) for each in paths}
    for item in (item for item in items if not item.is_in_source):
        if sides.ours_kept(item.lockfile) and sides.ours_kept(item.target):
            taken |= {path: theirs.entry(path) for path in files_of(item)}
        elif _is_only_noted(sides, base, item):
            taken[item.lockfile] = theirs.entry(item.lockfile)
            noted.append(item)
        else:
            try:
                merged |= merge_item(item, base, ours, theirs, past_sources_at(history, source))
                joined.append(item)
            except FileError:
                taken |= {path: theirs.entry(path) for path in files_of(item)}
                conflicts.append(item.target)
    tree = ours.with_entries(taken).with_changes(merged)
    overruled: dict[str, list[str]] = {}
    for item in joined:
        if not item.is_in_source:
            tree = with_later_reviews(history, fork, theirs, tree, item)
        if texts := overruled_texts(item, base, ours, theirs, tree):
            overruled.setdefault(item.target, []).extend(texts)
    return (
        record_past_edits(history, source, tree, all_items, noted, fork=fork),
        conflicts,
        overruled,
    )


def _is_only_noted(sides: Sides, base: CommitTree, item: Item) -> bool:
    """Whether the branch only took note of a target that has since been edited on the default one.

    Where that target was stale, the branch's lockfile also says what a model has found to fit.
    """
    is_noted = sides.ours_kept(item.lockfile) and sides.theirs_kept(item.target)
    return is_noted and (not base.entry(item.lockfile) or is_current(base, item))

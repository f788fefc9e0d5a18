"""What the translation branch still has to offer, laid over a commit of the default branch."""

import posixpath
from collections.abc import Callable, Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from dragoman.formats.registry import find_format
from dragoman.model.failures import FileError
from dragoman.model.items import Item, is_lockfile, lockfile_of
from dragoman.repository.commit_tree import CommitTree, TreeEntries, TreeEntry
from dragoman.repository.history import History
from dragoman.service.publishing.forks import Fork, shared_tree
from dragoman.service.publishing.moves import (
    at_new_paths,
    moved_items,
    with_lockfiles_moved,
    with_targets_moved,
)
from dragoman.service.publishing.past_edits import (
    config_of,
    record_merged_reviews,
    record_past_edits,
    record_renames,
    record_reviews,
)
from dragoman.service.publishing.shared_files import merge_shared_file
from dragoman.state.lockfile import read_summary
from dragoman.state.merging import merge_item, overruled_texts
from dragoman.state.moves import moved_from, pending_moves

# The last version of a source that is gone is looked for among so many commits.
_MOST_COMMITS = 500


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


def files_of(item: Item) -> tuple[str, str]:
    return item.target, item.lockfile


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
    sides = _Sides(shared_tree(history, fork, source), plain, history.tree(fork.tip), ours)
    has_own_changes = bool(sides.pending())
    moved, carried = ours, dict[str, list[str]]()
    if fork.start and not all(map(sides.ours_kept, sides.pending())):
        before = items_of(fork.start)
        sides, moved = _follow_their_moves(history, fork, sides, ours, items)
        sides, moved, overtaken = _follow_overtaken_moves(
            history, fork, source, sides, moved, before, items
        )
        sides, moved, carried = _follow_moves(history, fork, sides, moved, before, items)
        orphans = _contested_orphans(history, fork.start, sides, items, items_of)
        sides, moved, orphaned = _merge_orphans(history, fork, source, sides, moved, orphans)
        carried |= overtaken | orphaned
        sides = _with_renamed_sources(history, fork, sides, before, items)
    sides = _record_unclaimed_reviews(history, fork, sides, items, items_of)
    pending = sides.pending()
    touched = [item for item in items if not pending.isdisjoint(files_of(item))]
    tree, conflicts, overruled = _merge_items(history, fork, source, sides, moved, touched, items)
    overruled |= carried

    unclaimed = pending.difference(*map(files_of, touched))
    leftovers: dict[str, TreeEntry | None] = {}
    other_files: dict[str, TreeEntry | None] = {}
    for path in sorted(unclaimed):
        if _has_moved_ahead(sides, path, items):
            # The branch stays behind, so that it can follow the move once L10N.md does.
            conflicts.append(path)
        try:
            merged = sides.merge_file(path)
        except _MergeConflictError:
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


def _has_moved_ahead(sides: "_Sides", path: str, items: list[Item]) -> bool:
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


class _MergeConflictError(Exception):
    pass


@dataclass(frozen=True)
class _Sides:
    base: CommitTree
    # The default branch, and the translation branch.
    ours: CommitTree
    theirs: CommitTree
    # The default branch with the lockfiles that its history adds.
    corrected: CommitTree

    def pending(self) -> set[str]:
        changed = self.theirs.changes_since(self.base)
        return {path for path, entry in changed.items() if entry != self.ours.entry(path)}

    def ours_kept(self, path: str) -> bool:
        return self.ours.entry(path) == self.base.entry(path)

    def theirs_kept(self, path: str) -> bool:
        return self.theirs.entry(path) == self.base.entry(path)

    def is_managed(self, path: str) -> bool:
        trees = self.base, self.theirs, self.corrected
        return is_lockfile(path) or any(tree.entry(lockfile_of(path)) for tree in trees)

    def merge_file(self, path: str) -> TreeEntry | None:
        """For a file that the branch changed and no item claims."""
        base, ours, theirs = (tree.entry(path) for tree in (self.base, self.ours, self.theirs))
        if ours == base or is_lockfile(path):
            return theirs
        if ours is None and (found := find_format(path)) and found.holds_every_locale:
            # Its translations go with it, as they would on the default branch.
            return None
        if self.is_managed(path) and not (ours and theirs):
            # The next survey finds it orphaned, and removes it unless it holds human text.
            return ours or theirs
        if merged := self.base.merge_file(path, ours, theirs):
            return merged
        raise _MergeConflictError


def _follow_their_moves(
    history: History, fork: Fork, sides: _Sides, ours: CommitTree, items: list[Item]
) -> tuple[_Sides, CommitTree]:
    """The branch has taken a target after its source, and people still edit it at its old path."""
    pending, config = sides.pending(), config_of(items)
    absent = (one for one in items if not (one.is_in_source or ours.entry(one.target)))
    arrived = [one for one in absent if concerns(one, pending)]
    origins = moved_from(ours, config, arrived)
    edited = [
        item
        for item in arrived
        if (old := origins.get(item.id)) and not (sides.theirs.entry(old) or sides.ours_kept(old))
    ]
    if not edited:
        return sides, ours
    base = record_past_edits(history, fork.start or fork.tip, sides.base, items, edited, fork=fork)
    then, now = (pending_moves(tree, config, edited) for tree in (base, ours))
    # A feature may have moved it by hand, before its translation branch began.
    then |= {item.id: {} for item in edited if sides.base.entry(item.target)}
    for name in then.keys() & now.keys():
        shared, ours = sides.base.with_changes(then[name]), ours.with_changes(now[name])
        sides = replace(sides, base=shared, ours=sides.ours.with_changes(now[name]))
    return sides, ours


def _follow_overtaken_moves(
    history: History,
    fork: Fork,
    source: str,
    sides: _Sides,
    ours: CommitTree,
    before: list[Item],
    items: list[Item],
) -> tuple[_Sides, CommitTree, dict[str, list[str]]]:
    """The same where the source has moved again, so that the target's path is on neither branch."""
    pending, config, start = sides.pending(), config_of(items), fork.start or fork.tip
    edited = {path for path in pending if not (sides.theirs.entry(path) or sides.ours_kept(path))}
    absent = [one for one in items if one.target not in pending and not ours.entry(one.target)]
    origins = moved_from(ours, config, absent) if edited else {}
    overruled: dict[str, list[str]] = {}
    if not (behind := [item for item in absent if origins.get(item.id) in edited]):
        return sides, ours, overruled
    proposed = sides.ours.with_entries({path: sides.theirs.entry(path) for path in pending})
    their_paths = moved_from(
        record_renames(history, source, proposed, items, items), config, behind
    )
    # The branch may have taken in a move of the source, and not followed it yet.
    renamed = record_renames(history, start, sides.theirs, before, before)
    unfollowed = moved_from(renamed, config_of(before), before)
    holders = {unfollowed.get(one.id, one.target): one for one in before}
    formers = {one: holders[at] for one in behind if (at := their_paths.get(one.id)) in holders}
    shared = record_past_edits(history, start, sides.base, before, formers.values(), fork=fork)
    reviewed = record_reviews(history, fork, sides.theirs, before, list(formers.values()))
    settled: dict[str, TreeEntry | None] = {}
    for item, former in formers.items():
        old, later = (replace(former, target=paths[item.id]) for paths in (origins, their_paths))
        base, theirs = at_new_paths(shared, old, item), at_new_paths(reviewed, later, item)
        moved = with_targets_moved(ours, {item: old.target})
        with suppress(FileError):
            ours = moved.with_changes(merge_item(item, base, moved, theirs))
            settled |= {path: sides.base.entry(path) for path in files_of(old) + files_of(later)}
            if texts := overruled_texts(item, base, moved, theirs, ours):
                overruled.setdefault(item.target, []).extend(texts)
    return replace(sides, theirs=sides.theirs.with_entries(settled)), ours, overruled


def _follow_moves(
    history: History,
    fork: Fork,
    sides: _Sides,
    ours: CommitTree,
    before: list[Item],
    items: list[Item],
) -> tuple[_Sides, CommitTree, dict[str, list[str]]]:
    """Merges what the branch did to moved targets into `ours`, and takes it out of the sides."""
    pending = sides.pending()
    touched = [old for old in before if not pending.isdisjoint(files_of(old))]
    moves = moved_items(sides.base, sides.ours, sides.theirs, touched, items)
    reviewed = record_reviews(history, fork, sides.theirs, before, list(moves))
    shared = record_past_edits(
        history, fork.start or fork.tip, sides.base, before, moves, fork=fork
    )
    claimed = {item.lockfile for item in items}
    shared = with_lockfiles_moved(shared, before, list(moves))
    ours = with_lockfiles_moved(ours, items, list(moves.values()))
    settled: dict[str, TreeEntry | None] = {}
    overruled: dict[str, list[str]] = {}
    for old, item in moves.items():
        base, theirs = (at_new_paths(tree, old, item) for tree in (shared, reviewed))
        lock = ours.entry(item.lockfile) or ours.entry(old.lockfile)
        if sides.ours_kept(item.lockfile) and ours.entry(item.target) == base.entry(item.target):
            # Only the target went, and by now another may lie beside the lockfile that it left.
            lock = base.entry(item.lockfile) or lock
        vacated = {} if old.lockfile in claimed else {old.lockfile: None}
        moved = ours.with_entries({**vacated, item.lockfile: lock})
        try:
            ours = moved.with_changes(merge_item(item, base, moved, theirs))
        except FileError:
            # It stays under its old name, where a session reports it as left over.
            continue
        settled |= {path: sides.base.entry(path) for path in files_of(old)}
        if texts := overruled_texts(item, base, moved, theirs, ours):
            overruled.setdefault(item.target, []).extend(texts)
    return replace(sides, theirs=sides.theirs.with_entries(settled)), ours, overruled


def _with_renamed_sources(
    history: History, fork: Fork, sides: _Sides, before: list[Item], items: list[Item]
) -> _Sides:
    """Where a target has stayed in its place, both earlier sides get their source's new name."""
    pending, today = sides.pending(), {item.target: item.source for item in items}
    renamed = [
        old
        for old in before
        if concerns(old, pending) and old.target in today
        if not sides.base.entry(today[old.target])
    ]
    sources = {today[old.target]: sides.base.entry(old.source) for old in renamed}
    if not sources:
        return sides
    reviewed = record_reviews(history, fork, sides.theirs, before, renamed)
    theirs = sides.theirs.with_entries(
        {old.lockfile: reviewed.entry(old.lockfile) for old in renamed}
    )
    return replace(
        sides, base=sides.base.with_entries(sources), theirs=theirs.with_entries(sources)
    )


def _record_unclaimed_reviews(
    history: History,
    fork: Fork,
    sides: _Sides,
    items: list[Item],
    items_of: Callable[[str], list[Item]],
) -> _Sides:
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


def _contested_orphans(
    history: History,
    start: str,
    sides: _Sides,
    items: list[Item],
    items_of: Callable[[str], list[Item]],
) -> list[Item]:
    """The former items whose targets both branches changed. They may have gone before `start`."""
    unclaimed = sides.pending().difference(item.target for item in items)
    known, found = {item.target: item for item in items_of(start)}, []
    for path in sorted(path for path in unclaimed if not sides.ours_kept(path)):
        lockfile = lockfile_of(path)
        if path not in known and (lock := sides.theirs.read(lockfile) or sides.ours.read(lockfile)):
            summary, _ = read_summary(lockfile, lock)
            line = islice(history.first_parents(start), _MOST_COMMITS) if summary.source else ()
            if last := next((one for one, tree in line if tree.entry(summary.source)), None):
                same = (item for item in items_of(str(last.id)) if item.target == path)
                known[path] = next(same, Item(summary.source, path, summary.locale))
        found += [known[path]] if path in known and not known[path].is_in_source else []
    return found


def _merge_orphans(
    history: History, fork: Fork, source: str, sides: _Sides, ours: CommitTree, orphans: list[Item]
) -> tuple[_Sides, CommitTree, dict[str, list[str]]]:
    """They merge by the last version of their source."""
    overruled: dict[str, list[str]] = {}
    start = fork.start or fork.tip

    def with_source(tree: CommitTree, commit: str, item: Item) -> CommitTree:
        versions = history.versions(commit, item.source, _MOST_COMMITS)
        last = next(filter(None, (one.entry(item.source) for one in versions)), None)
        return tree.with_entries({item.source: last or sides.base.entry(item.source)})

    for item in (item for item in orphans if ours.entry(item.target)):
        base, theirs = (with_source(tree, start, item) for tree in (sides.base, sides.theirs))
        theirs = record_reviews(history, fork, theirs, orphans, [item])
        base = record_past_edits(history, start, base, orphans, [item], fork=fork)
        whole = with_source(ours, source, item)
        whole = record_past_edits(history, source, whole, orphans, [item], fork=fork)
        with suppress(FileError):
            merged = whole.with_changes(merge_item(item, base, whole, theirs))
            if texts := overruled_texts(item, base, whole, theirs, merged):
                overruled.setdefault(item.target, []).extend(texts)
            ours = merged.with_entries({item.source: ours.entry(item.source)})
            settled = {path: sides.base.entry(path) for path in files_of(item)}
            sides = replace(sides, theirs=sides.theirs.with_entries(settled))
    return sides, ours, overruled


def _merge_items(
    history: History,
    fork: Fork,
    source: str,
    sides: _Sides,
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
        elif sides.ours_kept(item.lockfile) and sides.theirs_kept(item.target):
            # The branch only took note of a target that has since been edited on the default one.
            taken[item.lockfile] = theirs.entry(item.lockfile)
            noted.append(item)
        else:
            try:
                merged |= merge_item(item, base, ours, theirs)
                joined.append(item)
            except FileError:
                taken |= {path: theirs.entry(path) for path in files_of(item)}
                conflicts.append(item.target)
    tree = ours.with_entries(taken).with_changes(merged)
    overruled: dict[str, list[str]] = {}
    for item in joined:
        if texts := overruled_texts(item, base, ours, theirs, tree):
            overruled.setdefault(item.target, []).extend(texts)
    return (
        record_past_edits(history, source, tree, all_items, noted, fork=fork),
        conflicts,
        overruled,
    )

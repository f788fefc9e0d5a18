"""Brings one translation branch's work to the branches that take over from it."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from dragoman.model.failures import FileError
from dragoman.model.items import Item, is_lockfile, lockfile_of
from dragoman.repository.commit_tree import CommitTree, TreeEntries
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.service.publishing.branch import TranslationBranch
from dragoman.service.publishing.configs import items_at
from dragoman.service.publishing.forks import Fork, find_fork
from dragoman.service.publishing.joining import Joined, join
from dragoman.service.publishing.layout import branch_for
from dragoman.service.publishing.merging import BranchMerge, concerns, merge_branch
from dragoman.service.publishing.moves import paths_after_moves, with_targets_moved
from dragoman.service.publishing.past_edits import config_of, past_sources_at
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.publishing.relocated import (
    with_heirs_texts,
    with_keys_renamed,
    with_left_over_reviews,
    with_reviewers_texts,
)
from dragoman.service.publishing.reviews import reviewed_digests
from dragoman.service.publishing.shared_files import has_other_changes
from dragoman.service.publishing.sides import files_of
from dragoman.service.publishing.superseded import with_heirs_reviews
from dragoman.service.types.destinations import Destination
from dragoman.service.types.pull_requests import Notes
from dragoman.state.lockfile import read_summary
from dragoman.state.moves import moved_from


@dataclass
class Transfer:
    repository: ProjectRepository
    snapshot: Snapshot
    old: Destination
    notes: Notes
    heirs: list[TranslationBranch]
    conflicts: set[str] = field(default_factory=set)
    # By commit: each heir asks for the same one.
    _merges: dict[str, BranchMerge] = field(default_factory=dict)
    _paths: dict[Destination, set[str]] = field(default_factory=dict)
    _reviewed: set[str] = field(default_factory=set)

    async def push_to(self, heir: TranslationBranch, seen: Snapshot) -> bool:
        subject, take = f"Take over the translations of {self.old.name}", partial(self._take, heir)
        if not await heir.rewrite(take, subject=subject, commit=None, seen=seen):
            return False
        paths = self._paths[heir.destination]
        reviewed = self._reviewed if heir.destination.feature else ()
        await heir.change_notes(lambda n: n.taking_over(self.notes, paths).with_reviewed(reviewed))
        return True

    def _take(self, heir: TranslationBranch, history: History, merge: BranchMerge) -> Joined:
        items_of = partial(items_at, history, self.repository.project)
        if merge.source not in self._merges:
            fork = self._fork(history, merge.source)
            start = history.tree(fork.start if fork else None)
            since = history.tree(merge.source).changes_since(start)

            def may_have_moved(item: Item) -> bool:
                """Then history has to date its edits before the old branch's are merged in."""
                return item.source in since or item.target in since

            found = merge_branch(history, fork, merge.source, items_of, may_have_moved)
            self._merges[merge.source] = found
        old, base = self._merges[merge.source], history.tree(merge.source)
        theirs = history.tree(str(old.tree.id)).with_entries(old.other_files)
        paths, items = old.unmerged.difference(old.conflicts), items_of(merge.source)
        items = [item for item in items if item.target not in old.conflicts]
        needed = _needed_lockfiles(base, theirs, paths) if self.old.feature else {}
        theirs, paths = theirs.with_entries(needed), paths.difference(needed)
        shared = self._shared_files(items, paths, base, theirs)

        def is_own(locale: str) -> bool:
            return branch_for(self.heirs, locale) is heir

        # One branch may have taken a target after its source, while the other edited it.
        apart = [item for item in items if is_own(item.locale) and not item.is_in_source]
        trees = base, theirs, merge.tree
        origins = _former_targets(trees, items_of(merge.source), apart, paths)
        base, theirs, held = map(with_targets_moved, trees, origins)
        paths, contested = (paths_after_moves(each, origins) for each in (paths, merge.unmerged))

        own = [item for item in items if concerns(item, paths) and is_own(item.locale)]
        claimed = {path for item in items_of(merge.source) for path in files_of(item)}
        rest = [p for p in sorted(paths - claimed) if is_own(_locale_of(p, (theirs, base)))]
        ours = held.with_entries({p: merge.other_files[p] for p in merge.other_files if p in rest})
        both = [item for item in own if not item.is_in_source and concerns(item, contested)]
        theirs = with_keys_renamed(base, theirs, both)
        past_sources = past_sources_at(history, merge.source)
        joined = join(base, ours, theirs, own, rest, contested | shared, past_sources)
        self.conflicts.update(old.conflicts, joined.conflicts)
        self._paths[heir.destination] = targets = {*rest, *(item.target for item in own)}
        overruled = defaultdict(list, joined.overruled)
        # A text that gave way may have been all that the branch had for its file.
        for target in old.overruled.keys() & {*targets, *(item.target for item in apart)}:
            overruled[target] += old.overruled[target]
        tree, heads = joined.tree, [merge.source, *([merge.fork.tip] if merge.fork else ())]
        if self.old.feature:
            self._reviewed = self._written_by_reviewers(history, old.fork)
        for item in own if self.old.feature else ():
            if old.fork and (overruled.get(item.target) or item in both):
                tree, overruled[item.target] = with_heirs_reviews(
                    history, heads, held, tree, item, self._reviewed, overruled[item.target]
                )
        if self.old.feature and old.fork:
            tree = with_heirs_texts(history, merge.source, held, tree, apart, self._reviewed)
            start, tip = history.tree(old.fork.start), history.tree(old.fork.tip)
            tree = with_reviewers_texts(start, tip, tree, apart)
            for item in (item for item in apart if overruled.get(item.target)):
                tree, kept = with_left_over_reviews(start, tip, tree, item)
                overruled[item.target] = [t for t in overruled[item.target] if t not in kept]
        return replace(joined, tree=tree, overruled={t: v for t, v in overruled.items() if v})

    def _written_by_reviewers(self, history: History, fork: Fork | None) -> set[str]:
        """The digests of the feature's own corrections. Other people's texts were only borrowed.

        None counts once the feature has taken them in, since it may have corrected them again.
        """
        if not fork or (self.notes.compared and self.notes.compared.is_merged_at(fork.tip)):
            return set()
        return reviewed_digests(history, self.repository.project, fork).union(self.notes.reviewed)

    def _shared_files(
        self,
        items: list[Item],
        paths: frozenset[str],
        base: CommitTree,
        theirs: CommitTree,
    ) -> set[str]:
        """Those that hold every locale. An heir takes its locales' texts, never the whole file."""
        shared = {item.target for item in items if item.is_in_source and item.target in paths}
        for path in shared:
            sharing = [item for item in items if item.target == path]
            if has_other_changes(sharing, base, base, theirs):
                self.conflicts.add(path)
        return shared

    def _fork(self, history: History, source: str) -> Fork | None:
        name, feature = self.old.name, self.snapshot.others.get(self.old.feature)
        pair = replace(self.snapshot.of(name), head=source)
        history.require(pair.tip, feature)
        fork = find_fork(history, pair)
        if fork and fork.is_adrift and fork.start and feature:
            # Someone may have merged more of the feature into it, which is no reviewer's work.
            later = history.merge_base(feature, fork.tip)
            if later and later != fork.tip and history.contains(later, fork.start):
                return replace(fork, start=later)
        return fork


def _needed_lockfiles(base: CommitTree, theirs: CommitTree, paths: frozenset[str]) -> TreeEntries:
    """The feature had no more use for these, but the heir still has their targets.

    Without its lockfile a target would pass for a person's translation of today's source.
    """
    gone = {path for path in paths if is_lockfile(path) and not theirs.entry(path)}
    kept = gone.intersection(map(lockfile_of, theirs.paths())) if gone else gone
    return {path: base.entry(path) for path in kept}


def _former_targets(
    trees: Sequence[CommitTree], items: list[Item], only: list[Item], paths: frozenset[str]
) -> list[dict[Item, str]]:
    """Where each tree has yet to move these items from, if that concerns the paths.

    The trees differ where a source has moved twice, and one of them followed it the first time.
    """
    config = config_of(items)
    found = [moved_from(tree, config, only) for tree in trees]
    moving = {
        item: old
        for moves in found
        for item in only
        if (old := moves.get(item.id))
        if not paths.isdisjoint((old, lockfile_of(old), *files_of(item)))
    }
    return [{item: moves.get(item.id, old) for item, old in moving.items()} for moves in found]


def _locale_of(path: str, trees: Sequence[CommitTree]) -> str:
    """Of a file that no item claims, as its lockfile says it. Empty without one."""
    lockfile = path if is_lockfile(path) else lockfile_of(path)
    with suppress(FileError):
        content = next(filter(None, (tree.read(lockfile) for tree in trees)), b"")
        return read_summary(lockfile, content)[0].locale
    return ""

"""The translation branches of the default branch, or of one feature branch, taken together."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from dragoman.model.cache import LruCache
from dragoman.model.items import Item
from dragoman.model.locales import locale_key
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.repository.tree import Tree
from dragoman.service.publishing.branch import TranslationBranch
from dragoman.service.publishing.configs import items_at
from dragoman.service.publishing.forks import find_fork
from dragoman.service.publishing.joining import join
from dragoman.service.publishing.merging import BranchMerge, concerns
from dragoman.service.publishing.past_edits import (
    past_sources_at,
    record_merged_reviews,
    record_past_edits,
)
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.publishing.sides import files_of
from dragoman.service.store.branches import read_branches
from dragoman.service.types.destinations import Destination, destinations_in
from dragoman.service.types.projects import PullRequests

# Ids of trees.
_joined = LruCache[str](64)


@dataclass(frozen=True)
class BranchLayout:
    repository: ProjectRepository
    # Empty for the default branch.
    feature: str = ""

    async def branches(self, snapshot: Snapshot) -> list[TranslationBranch]:
        """Those that the project's settings ask for. There is always one."""
        found = [Destination(self.feature)]
        if self._is_per_locale:
            found = await self.repository.examine(snapshot, self._of_locales) or found
        return [TranslationBranch(self.repository, destination) for destination in found]

    async def strays(self, snapshot: Snapshot) -> list[TranslationBranch]:
        """Those that an earlier setting left, and whose work has yet to be handed over."""
        wanted = {branch.destination for branch in await self.branches(snapshot)}
        found = [each for each in destinations_in(snapshot, self.feature) if each not in wanted]
        repository = self.repository
        known = await read_branches(repository.database, repository.project.id) if found else {}
        return [
            TranslationBranch(repository, each)
            for each in found
            if each not in known or known[each].left_at != snapshot.tips[each.name]
        ]

    async def proposed_tree(self, snapshot: Snapshot, commit: str | None = None) -> Tree:
        """The head, or `commit`, with the targets and lockfiles of every branch merged in."""
        branches = [*await self.branches(snapshot), *await self.strays(snapshot)]
        view = partial(self._view, branches=branches, commit=commit)
        return await self.repository.examine(snapshot, view)

    async def merged_tree(self, snapshot: Snapshot, only: Collection[Item]) -> Tree:
        """The default branch, with the lockfiles of these items as its history corrects them."""
        branches = await self.branches(snapshot)

        def view(history: History, _: Snapshot) -> CommitTree:
            head = snapshot.head
            history.require(head)
            items_of = partial(items_at, history, self.repository.project)
            tree, items = history.tree(head), items_of(head)
            for destination in (branch.destination for branch in branches):
                pair = destination.within(snapshot)
                history.require(pair.tip)
                own = [item for item in only if destination.covers(item.locale)]
                fork = find_fork(history, pair)
                tree = record_merged_reviews(history, fork, tree, items_of)
                tree = record_past_edits(history, head, tree, items, own, fork=fork)
            return tree

        return await self.repository.examine(snapshot, view)

    @property
    def _is_per_locale(self) -> bool:
        return not self.feature and self.repository.project.pull_requests is PullRequests.PER_LOCALE

    def _of_locales(self, history: History, snapshot: Snapshot) -> list[Destination]:
        """A locale keeps its branch when it leaves L10N.md, or is spelled anew there."""
        items = items_at(history, self.repository.project, snapshot.head)
        named = dict.fromkeys(item.locale for item in items)
        existing = (each.locale for each in destinations_in(snapshot) if each.locale)
        spelled = {locale_key(locale): locale for locale in (*named, *existing)}
        return sorted(Destination(locale=locale) for locale in spelled.values())

    def _view(
        self,
        history: History,
        snapshot: Snapshot,
        branches: list[TranslationBranch],
        commit: str | None,
    ) -> CommitTree:
        commit = commit or branches[0].destination.within(snapshot).head
        history.require(commit)
        merges = [branch.merge(history, snapshot, commit) for branch in branches]
        source = merges[0].source
        if any(merge.source != source for merge in merges):
            merges = [branch.merge(history, snapshot) for branch in branches]
            source = merges[0].source
        key = history.clone_id, source, tuple(merge.tree.id for merge in merges)
        tree = history.tree(_joined.get(key, lambda: str(self._join(history, merges).id)))
        if source == commit:
            return tree
        items = items_at(history, self.repository.project, commit)
        paths = (path for item in items for path in files_of(item))
        entries = {path: entry for path in paths if (entry := tree.entry(path))}
        return history.tree(commit).with_entries(entries)

    def _join(self, history: History, merges: list[BranchMerge]) -> CommitTree:
        first, *others = merges
        base, tree, contested = history.tree(first.source), first.tree, set(first.unmerged)
        past_sources = past_sources_at(history, first.source)
        owners: dict[str, list[Item]] = {}
        for item in items_at(history, self.repository.project, first.source) if others else ():
            for path in files_of(item):
                owners.setdefault(path, []).append(item)
        for merge in others:
            changed = merge.tree.changes_since(base)
            # Lockfiles that history corrects, and that no branch has changed.
            corrected = changed.keys() - merge.unmerged - contested
            tree = tree.with_entries({path: changed[path] for path in corrected})
            paths = sorted(changed.keys() & merge.unmerged)
            items = list(dict.fromkeys(item for path in paths for item in owners.get(path, ())))
            items = [item for item in items if concerns(item, merge.unmerged)]
            rest = [path for path in paths if path not in owners]
            tree = join(base, tree, merge.tree, items, rest, contested, past_sources).tree
            contested.update(paths)
        return tree


def branch_for(branches: list[TranslationBranch], locale: str) -> TranslationBranch:
    """The first also takes what belongs to no locale."""
    return next((each for each in branches if each.destination.covers(locale)), branches[0])

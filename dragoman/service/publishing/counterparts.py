"""Today's items as another commit has them, where files may have moved in between."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

from dragoman.model.items import Item
from dragoman.model.locales import locale_key
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.file_log import UncommittedRenames
from dragoman.repository.file_versions import Track
from dragoman.repository.history import History
from dragoman.service.publishing.configs import items_at
from dragoman.service.publishing.moves import at_new_paths, with_targets_moved
from dragoman.service.publishing.past_edits import config_of, record_past_edits
from dragoman.service.types.projects import Project
from dragoman.state.moves import moved_from


@dataclass(frozen=True)
class Counterparts:
    history: History
    project: Project
    commit: str
    today: CommitTree

    def target_of(self, item: Item) -> str | None:
        """Where the commit has its translation, which may have yet to follow its source."""
        old = self._item_for(item)
        return self._origins.get(old.id, old.target) if old else None

    def files(self, item: Item, *, corrected: bool = False) -> CommitTree:
        """A tree with the item's files under today's names. History can correct its lockfile."""
        if (old := self._item_for(item)) is None:
            return self.history.tree(None)
        tree = self._tree
        if corrected:
            tree = record_past_edits(self.history, self.commit, tree, self._items, [old], fork=None)
        if origin := self._origins.get(old.id):
            tree = with_targets_moved(tree, {old: origin})
        is_same = (old.source, old.target) == (item.source, item.target)
        return tree if is_same else at_new_paths(tree, old, item)

    def _item_for(self, item: Item) -> Item | None:
        if self._tree.entry(item.source):
            return self._by_id.get(item.id)
        former = self._former(Track(item.source)).path
        return self._by_source.get((former, locale_key(item.locale), item.is_copy))

    @cached_property
    def _tree(self) -> CommitTree:
        return self.history.tree(self.commit)

    @cached_property
    def _items(self) -> list[Item]:
        return items_at(self.history, self.project, self.commit)

    @cached_property
    def _by_id(self) -> dict[str, Item]:
        return {item.id: item for item in self._items}

    @cached_property
    def _by_source(self) -> dict[tuple[str, str, bool], Item]:
        return {(item.source, locale_key(item.locale), item.is_copy): item for item in self._items}

    @cached_property
    def _former(self) -> Callable[[Track], Track]:
        """Each locale asks about the same source."""
        return cache(UncommittedRenames(self.today, self._tree, "").former)

    @cached_property
    def _origins(self) -> dict[str, str]:
        new = [item for item in self._items if not self._tree.entry(item.lockfile)]
        return moved_from(self._tree, config_of(self._items), new)

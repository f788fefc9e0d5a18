"""Finds the commits in which people changed translations between two syncs."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.repository.tree import Tree
from dragoman.service.publishing.forks import commits_by_people
from dragoman.service.store.catalogs import SyncedCommits
from dragoman.service.sync.reverts import values_in
from dragoman.service.types.translations import REPOSITORY, Translation
from dragoman.state.files import read_files
from dragoman.state.item_state import first_words

# Each costs reading a target twice. Keys that only older commits changed are left unnamed.
MOST_COMMITS = 50


@dataclass(frozen=True)
class CommittedChange:
    item: Item
    commit: str
    author: str
    keys: list[str]


def is_news_from_person(old: Translation, new: Translation) -> bool:
    if new.conflict:
        return new.conflict != old.conflict
    return new.author == REPOSITORY and new.value != old.value


def committed_changes(
    history: History,
    snapshot: Snapshot,
    synced: SyncedCommits,
    changed: Mapping[Item, Collection[str]],
) -> list[CommittedChange]:
    """Oldest first: each of the keys under the latest commit that changed its text."""
    now = SyncedCommits.of(snapshot).commits
    history.require(*now)
    seen = [commit for commit in synced.commits if history.has(commit)]
    commits = list(commits_by_people(history, seen, now))
    steps = [
        (commit, history.tree(str(commit.parent_ids[0])), history.tree(str(commit.id)))
        for commit in commits
        if len(commit.parent_ids) == 1
    ]
    found = []
    for item, keys in changed.items():
        left = dict.fromkeys(keys)
        touching = (s for s in steps if s[1].entry(item.target) != s[2].entry(item.target))
        for commit, before, after in islice(touching, MOST_COMMITS):
            if own := _changed_keys(item, before, after, left):
                found.append(
                    CommittedChange(
                        item, str(commit.id), commit.author.name, _labels(item, after, own)
                    )
                )
                for key in own:
                    del left[key]
            if not left:
                break
    return found[::-1]


def _changed_keys(item: Item, before: Tree, after: Tree, keys: Collection[str]) -> list[str]:
    with suppress(FileError):
        old = values_in(before, item) if before.read(item.source) else {}
        new = values_in(after, item)
        return [key for key in keys if old.get(key) != new.get(key)]
    return []


def _labels(item: Item, tree: Tree, keys: list[str]) -> list[str]:
    """A page's blocks go by their first words, since their keys are digests."""
    if format_of(item.source).has_keys:
        return keys
    sources = {unit.id: unit.source for unit in read_files(tree, item).open().units}
    return [f"“{first_words(sources[key])}”" for key in keys if key in sources]

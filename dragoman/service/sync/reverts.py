"""Finds the values that people took out of a target between two syncs.

The files alone cannot tell a publication that was merged and reverted from one whose pull request
was closed. Only the second may be sent again.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from dragoman.formats.registry import format_of, open_catalog
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.repository.tree import Tree
from dragoman.service.publishing.forks import commits_by_people
from dragoman.service.store.catalogs import SyncedCommits
from dragoman.service.types.translations import Text, Translation, text_of
from dragoman.state.files import read_files


class Removal(NamedTuple):
    value: Text
    # Its key left the source in the same commit, so nobody had anything against the value.
    is_with_key: bool


def removed_values(
    history: History, snapshot: Snapshot, synced: SyncedCommits, item: Item, former: Item
) -> dict[str, list[Removal]]:
    """By key. `former` has the paths that the item had at `synced`."""
    removed = defaultdict(list)
    for old, new in _changes_by_people(history, snapshot, synced):
        before, after = history.tree(old), history.tree(new)
        then = former if after.entry(former.source) and after.entry(former.target) else item
        if before.entry(then.target) in (None, after.entry(then.target)):
            continue
        with suppress(FileError):
            left = values_in(after, then)
            for name, value in values_in(before, then).items():
                if left.get(name) != value:
                    removed[name].append(Removal(value, name not in left))
    return removed


def is_taken_back(held: Translation, removals: Sequence[Removal]) -> bool:
    """Whether people took out the value that a leaving key holds, and it must not return."""
    own = [one for one in removals if one.value == held.value]
    if held.edited:
        return bool(own) and held.value in held.in_flight
    return any(not one.is_with_key for one in own)


def _changes_by_people(
    history: History, snapshot: Snapshot, synced: SyncedCommits
) -> Iterator[tuple[str, str]]:
    """The commits before and after each. A forced push counts as one."""
    if not (synced.head and history.has(synced.head)):
        return
    now = SyncedCommits.of(snapshot)
    history.require(*now.commits)
    seen = [commit for commit in synced.commits if history.has(commit)]
    for commit in commits_by_people(history, seen, now.commits):
        if len(commit.parent_ids) == 1:
            yield str(commit.parent_ids[0]), str(commit.id)
    for name, old in synced.tips.items():
        new = now.tips[name] if snapshot.has_branch(name) else None
        if new and history.has(old) and not history.contains(new, old):
            # A branch that is started again shares only the default branch's commits with the old.
            shared = history.merge_base(old, new)
            if shared and not history.contains(snapshot.head, shared):
                yield old, new


def values_in(tree: Tree, item: Item) -> dict[str, Text]:
    if not format_of(item.source).has_keys:
        return {unit.id: unit.text for unit in read_files(tree, item).open().units if unit.text}
    catalog = open_catalog(item, tree.read(item.source) or b"", tree.read(item.target))
    texts = catalog.values
    return {
        key.name: text_of({form: texts[u.key] for form, u in key.forms.items() if u.key in texts})
        for key in catalog.keys
    }

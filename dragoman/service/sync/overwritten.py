"""Finds what people wrote on the default branch between two syncs, though it may be gone again.

A pull request that is merged before a sync has seen such an edit replaces it without a conflict.
"""

from contextlib import suppress

from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.repository.tree import Tree
from dragoman.service.publishing.forks import commits_by_people
from dragoman.service.store.catalogs import SyncedCommits
from dragoman.service.sync.comparison import GitValue
from dragoman.service.sync.reverts import values_in
from dragoman.service.sync.targets import git_values
from dragoman.service.types.translations import Conflict, Text, Translation


def is_publication_merged(held: Translation, merged: GitValue | None) -> bool:
    return merged is not None and merged.value != held.base and merged.value in held.in_flight


def disputed_by(held: Translation, merged: GitValue | None, written: list[Text]) -> Translation:
    """With the conflict that a sync between the edit and the merge would have found."""
    if held.conflict or not is_publication_merged(held, merged):
        return held
    unsent = [text for text in written if text not in held.in_flight]
    if not unsent or unsent[-1] in (held.base, held.value):
        return held
    return held._replace(conflict=Conflict(held.base, unsent[-1]))


def written_values(
    history: History, snapshot: Snapshot, synced: SyncedCommits, item: Item
) -> dict[str, list[Text]]:
    """By key, oldest first."""
    written: dict[str, list[Text]] = {}
    if not (synced.head and history.has(synced.head)):
        return written
    seen = [commit for commit in synced.commits if history.has(commit)]
    by_people = {commit.id for commit in commits_by_people(history, seen, [snapshot.head])}
    for commit in reversed(list(history.between(synced.head, snapshot.head))):
        if commit.id in by_people and len(commit.parent_ids) == 1:
            before, after = (history.tree(str(one)) for one in (commit.parent_ids[0], commit.id))
            if before.entry(item.target) != after.entry(item.target):
                for name, text in _new_human_values(item, before, after).items():
                    written.setdefault(name, []).append(text)
    return written


def _new_human_values(item: Item, before: Tree, after: Tree) -> dict[str, Text]:
    with suppress(FileError):
        old = values_in(before, item) if before.read(item.source) else {}
        return {
            name: found.value
            for name, found in git_values(item, after).items()
            if found and found.changed_by_person(old.get(name))
        }
    return {}

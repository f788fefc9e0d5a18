"""Folders are compared by their raw objects, with the same result as entry by entry."""

import random

import pygit2

from dragoman.repository.folder_diffs import FolderDiffs
from dragoman.repository.history import History
from dragoman.repository.objects import ObjectStore

# Names of one length trade places without a change in the folder's size.
NAMES = ["a", "b", "c", "a b", "ü.md", "100644 x", "a.md"]


def random_trees(history, choose, count):
    trees = [history.tree(None)]
    while len(trees) < count:
        files = dict.fromkeys(trees[-1].paths(), b"")
        changes = {}
        for _ in range(choose.choice([1, 1, 1, 2, 3])):
            path = "/".join(choose.choices(NAMES, k=choose.randint(1, 2)))
            if any(p.startswith(f"{path}/") or path.startswith(f"{p}/") for p in files | changes):
                continue
            changes[path] = None if path in files and choose.random() < 0.4 else choose.randbytes(2)
        trees.append(trees[-1].with_changes(changes))
    return trees


def test_every_change_is_found_and_no_other(tmp_path):
    history = History(ObjectStore(pygit2.init_repository(tmp_path, bare=True), lambda error: error))
    trees = random_trees(history, random.Random(1), 150)
    diffs = FolderDiffs(history.objects)
    paths = {path for tree in trees for path in tree.paths()}
    for after, before in zip(trees[::-1], trees[-2::-1], strict=False):
        ids, old, new = (before.id.raw, after.id.raw), before.versions(), after.versions()
        changes = {path: new.get(path) for path in paths if old.get(path) != new.get(path)}
        assert after.changes_since(before) == changes
        assert {path for path in paths if diffs.has_changed(*ids, path)} == changes.keys()
        added = {path for path in changes if "/" not in path and not before.entry(path)}
        assert set(diffs.between(*ids).added) == added

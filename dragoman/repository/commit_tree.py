"""A tree in a clone: read, compared and changed without a checkout."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pygit2
from pygit2.enums import FileMode

from dragoman.model.cache import LruCache
from dragoman.repository.folder_diffs import FolderDiffs
from dragoman.repository.objects import ObjectStore
from dragoman.repository.tree import Changes, is_nameable, refuse_oversized

# Git itself refuses to check these out, but a crafted tree may hold them.
_UNSAFE_NAMES = ("", ".", "..", ".git")


class TreeEntry(NamedTuple):
    """A file, a symbolic link or a submodule."""

    id: pygit2.Oid
    mode: FileMode

    @property
    def is_file(self) -> bool:
        return self.mode not in (FileMode.LINK, FileMode.COMMIT)


# By path; None is an entry that is absent.
TreeEntries = Mapping[str, TreeEntry | None]


class _Listing(NamedTuple):
    entries: Mapping[str, TreeEntry]
    # The regular files among them, as far as they can be named.
    files: frozenset[str]


# By the number of their entries. Each step of a session opens the same tree anew.
_listings = LruCache[_Listing](20_000, at_least=2)


class CommitTree:
    """Immutable."""

    def __init__(self, objects: ObjectStore, tree: pygit2.Oid) -> None:
        self.clone = objects.repository
        self.id = tree
        self._objects = objects
        self._key = objects.repository.path, tree
        # Only ids, since a walk over history holds thousands of trees.
        self._folders: dict[str, pygit2.Oid | None] = {"": tree}

    def paths(self) -> Collection[str]:
        return self._listing.files

    def links(self) -> Collection[str]:
        entries = self._listing.entries.items()
        return [path for path, e in entries if e.mode == FileMode.LINK and is_nameable(path)]

    def read(self, path: str) -> bytes | None:
        entry = self.entry(path)
        return read_blob(self._objects, path, entry.id) if entry and entry.is_file else None

    def prefetch(self, paths: Iterable[str]) -> None:
        """In a partial clone, brings in these files with one request."""
        self._objects.prefetch(entry.id for path in paths if (entry := self.entry(path)))

    def crosses_link(self, path: str) -> bool:
        names = path.split("/")
        steps = (self.entry("/".join(names[: end + 1])) for end in range(len(names)))
        return any(step and not step.is_file for step in steps)

    def versions(self) -> Mapping[str, TreeEntry]:
        entries = self._listing.entries.items()
        return {path: entry for path, entry in entries if entry.mode != FileMode.COMMIT}

    def copy_to(self, folder: Path, paths: Collection[str]) -> None:
        entries = [(path, entry) for path, entry in self._walk("") if path in paths]
        # Links come last, so that nothing is written through one.
        for path, entry in sorted(entries, key=lambda pair: not pair[1].is_file):
            file = folder / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if entry.is_file:
                file.write_bytes(self._objects.load(entry.id).read_raw())
                file.chmod(entry.mode & 0o755)
            else:
                file.symlink_to(os.fsdecode(self._objects.load(entry.id).read_raw()))

    def entry(self, path: str) -> TreeEntry | None:
        if listing := _listings.find(self._key):
            return listing.entries.get(path)
        folder, _, name = path.rpartition("/")
        found = self._child(folder, name)
        return None if found is None else _as_entry((found.id, found.filemode))

    def at(self, tree: pygit2.Oid) -> "CommitTree":
        """Another tree in the same clone."""
        return CommitTree(self._objects, tree)

    def below(self, folder: str) -> "CommitTree | None":
        """One of its folders as a tree, where "" is the root."""
        found = self._folder(folder)
        return None if found is None else self.at(found.id)

    def changes_since(self, old: "CommitTree") -> dict[str, TreeEntry | None]:
        """Costs what has changed, not what the repository holds."""
        paths = FolderDiffs(self._objects).files_between(old.id.raw, self.id.raw)
        entries = {path: self.entry(path) for path in paths}
        # An entry may only be stored another way, or have a name that is never read.
        return {path: entry for path, entry in entries.items() if entry != old.entry(path)}

    def with_changes(self, changes: Changes) -> "CommitTree":
        return self.with_entries({path: self._store(path, changes[path]) for path in changes})

    def with_entries(self, entries: TreeEntries) -> "CommitTree":
        if not entries:
            return self
        return self.at(self._build("", entries).write())

    def merge_file(
        self, path: str, ours: TreeEntry | None, theirs: TreeEntry | None
    ) -> TreeEntry | None:
        """Git's merge of two later versions of a file. None on a conflict, or if one is absent."""
        base = self.entry(path)
        if base is None or ours is None or theirs is None:
            return None
        # Merged as trees, since pygit2's merge of single files decodes them as UTF-8.
        empty = self.at(self.clone.TreeBuilder().write())
        old, our, their = (empty.with_entries({"file": each}).id for each in (base, ours, theirs))
        merged = self.clone.merge_trees(old, our, their)
        return None if merged.conflicts else TreeEntry(merged["file"].id, merged["file"].mode)

    @cached_property
    def _listing(self) -> _Listing:
        listing = _listings.find(self._key)
        if listing is None:
            entries = dict(self._walk(""))
            files = (path for path, entry in entries.items() if entry.is_file and is_nameable(path))
            listing = _Listing(entries, frozenset(files))
        return _listings.get(self._key, lambda: listing, len(listing.entries) + 10)

    def _store(self, path: str, content: bytes | None) -> TreeEntry | None:
        if content is None:
            return None
        old = self.entry(path)
        mode = old.mode if old and old.is_file else FileMode.BLOB
        return TreeEntry(self.clone.create_blob(content), mode)

    def _build(self, folder: str, entries: TreeEntries) -> pygit2.TreeBuilder:
        """`entries` are relative to `folder`."""
        old = self._folder(folder)
        builder = self.clone.TreeBuilder() if old is None else self.clone.TreeBuilder(old)
        below: dict[str, dict[str, TreeEntry | None]] = {}
        for path, entry in entries.items():
            name, _, rest = path.partition("/")
            if rest:
                below.setdefault(name, {})[rest] = entry
            elif entry:
                builder.insert(name, entry.id, entry.mode)
            elif self.entry(_join(folder, name)):
                builder.remove(name)
        for name, inner in below.items():
            built = self._build(_join(folder, name), inner)
            if len(built):
                builder.insert(name, built.write(), FileMode.TREE)
            elif (left := builder.get(name)) is not None and left.filemode == FileMode.TREE:
                builder.remove(name)
        return builder

    def _walk(self, folder: str) -> Iterator[tuple[str, TreeEntry]]:
        for name, (oid, mode) in self._children(folder).items():
            if mode == FileMode.TREE:
                yield from self._walk(_join(folder, name))
            else:
                yield _join(folder, name), TreeEntry(oid, FileMode(mode))

    def _children(self, folder: str) -> dict[str, tuple[pygit2.Oid, int]]:
        children = ((child.name or "", child) for child in self._folder(folder) or ())
        return {name: (child.id, child.filemode) for name, child in children if _is_safe(name)}

    def _child(self, folder: str, name: str) -> pygit2.Object | None:
        tree = self._folder(folder)
        return tree[name] if tree is not None and _is_safe(name) and name in tree else None

    def _folder(self, path: str) -> pygit2.Tree | None:
        if path not in self._folders:
            parent, _, name = path.rpartition("/")
            found = self._child(parent, name)
            is_folder = found is not None and found.filemode == FileMode.TREE
            self._folders[path] = found.id if found is not None and is_folder else None
        oid = self._folders[path]
        return None if oid is None else self._objects.folder(oid)


def read_blob(objects: ObjectStore, path: str, oid: pygit2.Oid) -> bytes:
    refuse_oversized(path, objects.size(oid))
    return objects.read_raw(oid)


def _as_entry(child: tuple[pygit2.Oid, int] | None) -> TreeEntry | None:
    if child is None or child[1] == FileMode.TREE:
        return None
    return TreeEntry(child[0], FileMode(child[1]))


def _join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def _is_safe(name: str) -> bool:
    return name.lower() not in _UNSAFE_NAMES and "/" not in name and "\0" not in name

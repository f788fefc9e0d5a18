"""A repository's files at one moment, wherever they are kept."""

import os
import posixpath
import re
from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Protocol

from dragoman.formats.registry import size_limit
from dragoman.formats.text import MAX_DOCUMENT_BYTES
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import is_lockfile

# A catalog of very short keys has a lockfile several times its own size.
MAX_LOCKFILE_BYTES = 200_000_000

# New content by path; None deletes the file.
Changes = Mapping[str, bytes | None]


class Tree(Protocol):
    """Paths are relative to the repository's root, with forward slashes."""

    def paths(self) -> Collection[str]:
        """Every regular file that git tracks or would add."""

    def links(self) -> Collection[str]:
        """Every symbolic link that git tracks or would add."""

    def read(self, path: str) -> bytes | None:
        """The file's content, or None where there is none. Raises `FileError` past its limit."""

    def crosses_link(self, path: str) -> bool:
        """Whether the path, or a folder on the way to it, is a symbolic link or a submodule."""

    def versions(self) -> Mapping[str, Hashable]:
        """For every file and symbolic link, a value that changes whenever it does."""

    def copy_to(self, folder: Path, paths: Collection[str]) -> None:
        """Copy these files and links to the same paths in `folder`, where they must be absent."""


class AmendedTree:
    """A tree with further files, or other content in some of its own."""

    def __init__(self, tree: Tree, changes: Changes) -> None:
        self._tree, self._changes = tree, changes
        self.links, self.crosses_link = tree.links, tree.crosses_link
        self.versions, self.copy_to = tree.versions, tree.copy_to

    def paths(self) -> Collection[str]:
        return self._paths

    @cached_property
    def _paths(self) -> Collection[str]:
        paths, changes = self._tree.paths(), self._changes
        # A tree is amended once for each file of a batch, and a copy of its paths is large.
        if all((path in paths) == (changes[path] is not None) for path in changes):
            return paths
        return frozenset({*paths, *changes} - {path for path in changes if changes[path] is None})

    def read(self, path: str) -> bytes | None:
        return self._changes[path] if path in self._changes else self._tree.read(path)


def refuse_oversized(path: str, size: int) -> None:
    if size <= MAX_DOCUMENT_BYTES:
        return
    limit = MAX_LOCKFILE_BYTES if is_lockfile(path) else size_limit(path)
    if size > limit:
        cause = f"the file is over the limit of {limit // 1_000_000} MB"
        raise FileError(FailureKind.SOURCE_READ, path, None, cause)


def version_on_disk(path: str) -> Hashable:
    """Changes with a file's content or mode. None where there is no such file."""
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def folders_of(paths: Iterable[str]) -> set[str]:
    """Every folder around these files, at any depth, but for the root."""
    folders: set[str] = set()
    for folder in {path.rpartition("/")[0] for path in paths}:
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders


def shared_tail(one: str, other: str) -> int:
    """How many names, from the file's own upwards, two paths have in common."""
    names = (posixpath.splitext(path)[0].split("/")[::-1] for path in (one, other))
    return [*(a == b for a, b in zip(*names, strict=False)), False].index(False)


def is_nameable(path: str) -> bool:
    """A name that is not UTF-8 could be neither stored nor shown, so no tree lists it."""
    return path.isascii() or not re.search("[\udc80-\udcff]", path)

"""Scratch copies of a tree, which a command may change without harm.

A copy is used again, with only those files written that differ. Otherwise each use would cost as
much as the whole repository.
"""

import fcntl
import os
import shutil
import weakref
from collections import deque
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from dragoman.repository.tree import Tree, version_on_disk

COPIES_KEPT = 3
_PREFIX = "dragoman-copy-"

# One that drops out, or is left when the process ends, removes its own folder.
_idle: deque["_Copy"] = deque(maxlen=COPIES_KEPT)


@contextmanager
def scratch_copy(tree: Tree) -> Iterator[Path]:
    """A folder with the tree's files and nothing else."""
    try:
        copy = _idle.pop()
        copy.match(tree)
    except (IndexError, OSError):
        _remove_abandoned()
        copy = _Copy()
        copy.match(tree)
    yield copy.root
    _idle.append(copy)


def _remove_abandoned() -> None:
    """Those of a process that was killed. A copy is locked from before it has any file."""
    for folder in Path(gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if any(folder.iterdir()):
                os.close(_lock(folder))
                shutil.rmtree(folder)


def _lock(folder: Path) -> int:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


class _Copy:
    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
        self.root = Path(self._folder.name).resolve()
        weakref.finalize(self, os.close, _lock(self.root))
        # By path: the tree's version that was copied, and the copy's own version just after.
        self._copied: dict[str, tuple[Hashable, Hashable]] = {}

    def match(self, tree: Tree) -> None:
        wanted = tree.versions()
        self._copied = {path: self._copied[path] for path in self._sweep("", wanted)}
        missing = wanted.keys() - self._copied.keys()
        tree.copy_to(self.root, missing)
        for path in missing:
            self._copied[path] = wanted[path], version_on_disk(f"{self.root}/{path}")

    def _sweep(self, folder: str, wanted: Mapping[str, Hashable]) -> list[str]:
        """Gives the files that are as they should be, and removes everything else."""
        kept = []
        for entry in list(os.scandir(self.root / folder)):
            path = folder + entry.name
            if entry.is_dir(follow_symlinks=False):
                kept += (inner := self._sweep(f"{path}/", wanted))
                if not inner:
                    Path(entry).rmdir()
            # A link is never kept, so that no file can be written through it.
            elif not entry.is_symlink() and self._is_intact(path, wanted.get(path)):
                kept.append(path)
            else:
                Path(entry).unlink()
        return kept

    def _is_intact(self, path: str, version: Hashable) -> bool:
        return self._copied.get(path) == (version, version_on_disk(f"{self.root}/{path}"))

"""The files in a folder on this machine, usually a git checkout."""

import os
import shutil
import stat
from collections.abc import Collection, Hashable, Iterator, Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath

import pygit2

from dragoman.model.failures import ConfigError, FailureKind, FileError
from dragoman.model.items import STATE_FOLDER, is_lockfile
from dragoman.repository.tree import Changes, is_nameable, version_on_disk

_DRAFTS = f"{STATE_FOLDER}/.drafts"


def find_root(path: Path) -> Path:
    """The outermost folder with an L10N.md, from `path` up to the top of its git checkout."""
    if not path.is_dir():
        raise ConfigError(f"{path} is not a folder. Name the repository, or a folder in it.")
    folder = path.resolve()
    checkout = _checkout(folder)
    top = Path(checkout.workdir).resolve() if checkout else folder
    inward = [step for step in reversed([folder, *folder.parents]) if step.is_relative_to(top)]
    return next((step for step in inward if (step / "L10N.md").is_file()), top)


class WorkingTree:
    """Files are listed once, and read afresh every time."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._written: set[str] = set()

    def paths(self) -> Collection[str]:
        return self._files

    def links(self) -> Collection[str]:
        return [path for path, is_link in self._entries.items() if is_link]

    def read(self, path: str) -> bytes | None:
        try:
            return (self.root / path).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise FileError(FailureKind.SOURCE_READ, path, None, _cause(error)) from error

    def crosses_link(self, path: str) -> bool:
        # Text and not a `Path`, since every run asks this of every target and lockfile.
        step = str(self.root)
        for name in path.split("/"):
            step += f"/{name}"
            try:
                mode = os.lstat(step).st_mode
            except (OSError, ValueError):
                return False
            if stat.S_ISLNK(mode) or os.access(f"{step}/.git", os.F_OK, follow_symlinks=False):
                return True
        return False

    def versions(self) -> Mapping[str, Hashable]:
        paths = {*self._entries, *self._written}
        return {path: found for path in paths if (found := version_on_disk(f"{self.root}/{path}"))}

    def copy_to(self, folder: Path, paths: Collection[str]) -> None:
        for path in paths:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            if os.path.lexists(self.root / path):
                shutil.copy(self.root / path, folder / path, follow_symlinks=False)

    def apply(self, changes: Changes) -> None:
        """Each file is replaced whole or not at all. Only one call may run at a time."""
        drafts = self.root / _DRAFTS
        path = _DRAFTS
        try:
            # All are written before any is moved, so a target and its lockfile change together.
            moves: dict[str, Path] = {}
            for path, content in sorted(changes.items(), key=_lockfiles_last):
                if self.crosses_link(path) or self.crosses_link(_DRAFTS):
                    raise FileError(FailureKind.PUBLICATION, path, None, "it is behind a link")
                if content is not None:
                    moves[path] = _draft(drafts / str(len(moves)), self.root / path, content)
            for path, draft in moves.items():
                shutil.move(draft, self.root / path)
                self._written.add(path)
            # A move that is cut short leaves two copies rather than none.
            for path in sorted(changes.keys() - moves.keys(), reverse=True):
                self._delete(path)
        except OSError as error:
            raise FileError(FailureKind.PUBLICATION, path, None, _cause(error)) from error
        finally:
            shutil.rmtree(drafts, ignore_errors=True)

    def _delete(self, path: str) -> None:
        (self.root / path).unlink(missing_ok=True)
        for parent in PurePosixPath(path).parents[:-1]:
            folder = self.root / parent
            if not folder.is_dir() or any(folder.iterdir()):
                return
            folder.rmdir()

    @cached_property
    def _files(self) -> frozenset[str]:
        return frozenset(path for path, is_link in self._entries.items() if not is_link)

    @cached_property
    def _entries(self) -> dict[str, bool]:
        """Files and symbolic links, each with whether it is a link."""
        ignores = _Ignores(self.root)
        return dict(self._walk("", ignores))

    def _walk(self, folder: str, ignores: "_Ignores") -> Iterator[tuple[str, bool]]:
        try:
            entries = list(os.scandir(self.root / folder))
        except OSError as error:
            raise ConfigError(f"{folder or self.root}: {_cause(error)}") from error
        if folder and any(entry.name == ".git" for entry in entries):
            return
        for entry in entries:
            path = folder + entry.name
            if entry.name == ".git" or not is_nameable(entry.name):
                continue
            if entry.is_dir(follow_symlinks=False):
                if not ignores.covers(f"{path}/"):
                    yield from self._walk(f"{path}/", ignores)
            elif (entry.is_symlink() or entry.is_file()) and not ignores.covers(path):
                yield path, entry.is_symlink()


class _Ignores:
    """Git's ignore rules as seen from a root, which may lie below the top of the checkout."""

    def __init__(self, root: Path) -> None:
        self._checkout = _checkout(root)
        self._prefix = ""
        self._tracked: set[str] = set()
        if self._checkout is None:
            return
        below = root.relative_to(Path(self._checkout.workdir).resolve())
        self._prefix = "".join(f"{name}/" for name in below.parts)
        if self._prefix and self._checkout.path_is_ignored(self._prefix):
            # The user pointed at this folder, so its being ignored says nothing about its files.
            self._checkout = None
            return
        files = {entry.path for entry in self._checkout.index}
        folders = {PurePosixPath(folder) for folder in {file.rpartition("/")[0] for file in files}}
        self._tracked = files | {
            f"{step}/" for folder in folders for step in (folder, *folder.parents)
        }

    def covers(self, path: str) -> bool:
        """A folder's path ends in a slash. Lockfiles count even where git ignores them."""
        if self._checkout is None or is_lockfile(path):
            return False
        path = self._prefix + path
        return path not in self._tracked and self._checkout.path_is_ignored(path)


def _checkout(folder: Path) -> pygit2.Repository | None:
    try:
        found = pygit2.discover_repository(folder)
        checkout = pygit2.Repository(found) if found else None
    except pygit2.GitError as error:
        raise ConfigError(f"{folder}: git cannot open this repository: {error}") from error
    return checkout if checkout and not checkout.is_bare else None


def _draft(draft: Path, file: Path, content: bytes) -> Path:
    for folder in (draft.parent, file.parent):
        folder.mkdir(parents=True, exist_ok=True)
    draft.write_bytes(content)
    if file.exists():
        shutil.copymode(file, draft)
    return draft


def _lockfiles_last(change: tuple[str, bytes | None]) -> bool:
    # A lockfile ahead of its target would vouch for text that was never written.
    return is_lockfile(change[0])


def _cause(error: OSError) -> str:
    if isinstance(error, FileExistsError | NotADirectoryError):
        return "a file stands where its path needs a folder"
    return (error.strerror or str(error)).lower()

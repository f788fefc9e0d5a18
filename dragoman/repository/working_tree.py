"""The files in a folder on this machine, usually a git checkout."""

import os
import shutil
import stat
import threading
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from functools import cached_property
from io import FileIO
from pathlib import Path, PurePosixPath

from pygit2.enums import FileMode

from dragoman.model.cache import LruCache
from dragoman.model.digests import digest
from dragoman.model.failures import ConfigError, FailureKind, FileError
from dragoman.model.items import STATE_FOLDER, is_lockfile
from dragoman.repository.checkout import Checkout, CheckoutError, Index
from dragoman.repository.commit_tree import TreeEntry, read_blob
from dragoman.repository.history import Past
from dragoman.repository.tree import Changes, is_nameable, refuse_oversized, version_on_disk

_DRAFTS = f"{STATE_FOLDER}/.drafts"
_LARGE = 200_000
_large_files = LruCache[bytes](20_000_000)


def find_root(path: Path) -> Path:
    """The outermost folder with an L10N.md, from `path` up to the top of its git checkout.

    Outside git, the search ends at the current folder.
    """
    if not path.is_dir():
        raise ConfigError(f"{path} is not a folder. Name the repository, or a folder in it.")
    folder = path.resolve()
    checkout = Checkout.around(folder)
    top = checkout.top if checkout else folder
    limit = Path.cwd() if not checkout and folder.is_relative_to(Path.cwd()) else top
    inward = [step for step in reversed([folder, *folder.parents]) if step.is_relative_to(limit)]
    return next((step for step in inward if (step / "L10N.md").is_file()), top)


class WorkingTree:
    """Files are listed once, and read afresh every time.

    One that a sparse checkout hides is not deleted: it is listed, and read from git.
    """

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._written: set[str] = set()
        # Neither links nor submodules, as listing the files has shown.
        self._listed_folders: set[str] = set()
        # Those at or below which a link may lie. Any other has been listed to its depths.
        self._unsure_folders: set[str] = set()
        # Activities read from several threads, which must not share libgit2's handles.
        self._git_lock = threading.Lock()

    @cached_property
    def checkout(self) -> Checkout | None:
        return Checkout.around(self.root)

    def cache_file(self, name: str) -> Path | None:
        """A place in git's own folder, which no commit and no other checkout shares."""
        if self.checkout is None:
            return None
        return self.checkout.git_folder / f"dragoman-{name}-{digest(self._prefix, length=8)}"

    def paths(self) -> Collection[str]:
        return self._files

    def links(self) -> Collection[str]:
        return [path for path, is_link in self._entries.items() if is_link]

    def hidden(self) -> Collection[str]:
        """What git tracks but leaves out of the folder."""
        return self._hidden.keys()

    def prefetch(self, paths: Iterable[str]) -> None:
        """In a partial clone, brings in the hidden ones among these files with one request."""
        if self.checkout:
            entries = filter(None, map(self._hidden.get, paths))
            with self._git_lock:
                self.checkout.history.objects.prefetch(entry.id for entry in entries)

    def past(self) -> Past | None:
        """None outside git, and before the first commit."""
        if not (self.checkout and (head := self.checkout.head())):
            return None
        heads = head, *self.checkout.merge_heads()
        history = self.checkout.open_history()
        return Past(history, heads, self._prefix, log_folder=self.cache_file("logs"))

    def would_ignore(self, paths: Iterable[str]) -> bool:
        """Whether `git add` would pass over one of them. A folder's path ends in a slash."""
        if self.checkout is None or (self._prefix and self.checkout.is_ignored(self._prefix)):
            return False
        untracked = {self._prefix + path for path in paths} - self._index.tracked
        return any(map(self.checkout.is_ignored, untracked))

    def read(self, path: str) -> bytes | None:
        try:
            with open(f"{self.root}/{path}", "rb", buffering=0) as file:  # noqa: PTH123
                refuse_oversized(path, size := os.fstat(file.fileno()).st_size)
                return file.read() if size < _LARGE else _read_large(file, size)
        except (FileNotFoundError, NotADirectoryError):
            return self._read_hidden(path)
        except OSError as error:
            raise FileError(FailureKind.SOURCE_READ, path, None, _cause(error)) from error

    def crosses_link(self, path: str) -> bool:
        # Every run asks this of every target, lockfile and dead link.
        folder = path.rpartition("/")[0]
        while folder and folder not in self._listed_folders:
            folder = folder.rpartition("/")[0]
        if folder in self._listed_folders and folder not in self._unsure_folders:
            return self._crosses_hidden_link(path)
        return self._crosses_link_below(folder and f"{folder}/", path)

    def _crosses_link_below(self, folder: str, path: str) -> bool:
        step = f"{self.root}/{folder}"[:-1]
        for name in path.removeprefix(folder).split("/"):
            step += f"/{name}"
            try:
                mode = os.lstat(step).st_mode
            except (OSError, ValueError):
                return self._crosses_hidden_link(path)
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
                # A folder may have become a link since it was listed.
                if any(self._crosses_link_below("", one) for one in (path, _DRAFTS)):
                    raise FileError(FailureKind.PUBLICATION, path, None, "it is behind a link")
                if content is not None:
                    moves[path] = _draft(drafts / str(len(moves)), self.root / path, content)
            for path, draft in moves.items():
                shutil.move(draft, self.root / path)
                self._written.add(path)
            self._reveal(changes.keys() & self._hidden.keys())
            # A move that is cut short leaves two copies rather than none.
            for path in sorted(changes.keys() - moves.keys(), reverse=True):
                self._delete(path)
            if deleted := changes.keys() - moves.keys():
                self._files = self._files - deleted
        except OSError as error:
            raise FileError(FailureKind.PUBLICATION, path, None, _cause(error)) from error
        finally:
            shutil.rmtree(drafts, ignore_errors=True)

    def _read_hidden(self, path: str) -> bytes | None:
        entry = self._hidden.get(path)
        if not (self.checkout and entry and entry.is_file):
            return None
        with self._git_lock:
            return read_blob(self.checkout.history.objects, path, entry.id)

    def _crosses_hidden_link(self, path: str) -> bool:
        names = path.split("/") if self._hidden else []
        steps = (self._hidden.get("/".join(names[: end + 1])) for end in range(len(names)))
        return any(step and not step.is_file for step in steps)

    def _reveal(self, paths: Collection[str]) -> None:
        """Lets `git status` show what becomes of hidden files."""
        if self.checkout and paths:
            try:
                self.checkout.stop_skipping(self._prefix + path for path in paths)
            except CheckoutError as error:
                raise FileError(FailureKind.PUBLICATION, min(paths), None, str(error)) from error
            for path in paths:
                del self._hidden[path]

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
        found = {
            path: entry.mode == FileMode.LINK
            for path, entry in self._hidden.items()
            if entry.mode != FileMode.COMMIT
        }
        # If the user pointed at an ignored folder, that says nothing about its files.
        if self.checkout is None or (self._prefix and self.checkout.is_ignored(self._prefix)):
            self._walk("", lambda path: False, found)
        else:
            self._walk("", _Ignores(self.checkout, self._prefix, self._index.tracked).covers, found)
        return found

    @cached_property
    def _prefix(self) -> str:
        """From the top of the checkout to the root, with a slash after each name."""
        names = self.root.relative_to(self.checkout.top).parts if self.checkout else ()
        return "".join(f"{name}/" for name in names)

    @cached_property
    def _index(self) -> Index:
        return self.checkout.read_index() if self.checkout else Index(set(), {})

    @cached_property
    def _hidden(self) -> dict[str, TreeEntry]:
        own = {
            path.removeprefix(self._prefix): entry
            for path, entry in self._index.skipped.items()
            if path.startswith(self._prefix) and is_nameable(path)
        }
        return {path: own[path] for path in own if not os.path.lexists(f"{self.root}/{path}")}

    def _walk(self, folder: str, is_ignored: Callable[[str], bool], found: dict[str, bool]) -> bool:
        """Adds to `found`. Tells whether no link or submodule can lie in the folder."""
        try:
            entries = list(os.scandir(f"{self.root}/{folder}"))
        except OSError as error:
            raise ConfigError(f"{folder or self.root}: {_cause(error)}") from error
        if folder and any(entry.name == ".git" for entry in entries):
            return False
        # The root holds git's own folder.
        is_sure = bool(folder)
        for entry in entries:
            path = folder + entry.name
            if entry.name == ".git" or not is_nameable(entry.name):
                continue
            if entry.is_dir(follow_symlinks=False):
                is_sure &= not is_ignored(f"{path}/") and self._walk(f"{path}/", is_ignored, found)
                continue
            is_link = entry.is_symlink()
            is_sure &= not is_link
            if (is_link or entry.is_file()) and not is_ignored(path):
                found[path] = is_link
        if not is_sure:
            self._unsure_folders.add(folder[:-1])
        self._listed_folders.add(folder[:-1])
        return is_sure


class _Ignores:
    """Git's ignore rules, which do not apply to what it tracks. Paths are relative to `prefix`."""

    def __init__(self, checkout: Checkout, prefix: str, tracked: set[str]) -> None:
        self._checkout, self._prefix = checkout, prefix
        self._tracked = set(tracked)
        for path in tracked:
            while (path := path.rpartition("/")[0]) and f"{path}/" not in self._tracked:
                self._tracked.add(f"{path}/")

    def covers(self, path: str) -> bool:
        """A folder's path ends in a slash. Lockfiles count even where git ignores them."""
        whole = self._prefix + path
        return not (whole in self._tracked or is_lockfile(path)) and self._checkout.is_ignored(
            whole
        )


def _read_large(file: FileIO, size: int) -> bytes:
    """Unchanged content is the very same object again, which caches find without hashing it."""
    known = _large_files.find(file.name) or b""
    starts = range(0, len(known) + _LARGE, _LARGE)
    if known and all(file.read(_LARGE) == known[at : at + _LARGE] for at in starts):
        return known
    file.seek(0)
    _large_files.put(file.name, data := file.read(), size)
    return data


def _draft(draft: Path, file: Path, content: bytes) -> Path:
    for folder in (draft.parent, file.parent):
        folder.mkdir(parents=True, exist_ok=True)
    draft.write_bytes(content)
    if file.exists():
        shutil.copymode(file, draft)
    return draft


def _lockfiles_last(change: tuple[str, bytes | None]) -> bool:
    # If the run died in between, a lockfile written first would record text that is not there.
    return is_lockfile(change[0])


def _cause(error: OSError) -> str:
    if isinstance(error, FileExistsError | NotADirectoryError):
        return "a file stands where its path needs a folder"
    return (error.strerror or str(error)).lower()

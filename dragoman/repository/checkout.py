"""What git knows about a checkout on this machine: its index, its ignore rules and its history.

libgit2 reads the objects, as it does in the service's clones. The git program is asked for what
libgit2 cannot read: sparse and split indexes, reftable, and what a partial clone left out. An
ordinary checkout therefore works without the program, as in a slim container.
"""

import os
import re
import subprocess
import threading
import weakref
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pygit2
from pygit2.enums import FileMode, Option

from dragoman.model.failures import ConfigError
from dragoman.repository.commit_tree import TreeEntry
from dragoman.repository.history import History
from dragoman.repository.objects import ObjectStore

GIT_TIMEOUT = 600

# libgit2 refuses these, though they change nothing about the objects that it is asked for.
_EXTENSIONS = ["partialclone", "refstorage"]
_extensions_lock = threading.Lock()
# Git sets these for its hooks. They may be relative, or belong to another checkout.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_SKIP_WORKTREE = "S"


class CheckoutError(ConfigError):
    """Git's own data cannot be read."""


class _GitError(Exception):
    """The git program is missing, or failed."""


class Index(NamedTuple):
    tracked: set[str]
    # What git was told to leave out of the folder, as in a sparse checkout.
    skipped: dict[str, TreeEntry]


class Checkout:
    """Paths are relative to the checkout's top. Raises `CheckoutError`."""

    def __init__(self, repository: pygit2.Repository) -> None:
        self._repository = repository
        self.top = Path(repository.workdir).resolve()
        self.git_folder = Path(repository.path)

    @classmethod
    def around(cls, folder: Path) -> "Checkout | None":
        try:
            found = pygit2.discover_repository(folder)
            repository = _open(found) if found else None
        except (pygit2.GitError, OSError) as error:
            raise CheckoutError(_why_unreadable(folder, str(error))) from error
        if repository is None and any((up / ".git").is_file() for up in (folder, *folder.parents)):
            raise CheckoutError(_why_unreadable(folder, "the .git file leads nowhere"))
        return cls(repository) if repository and not repository.is_bare else None

    @property
    def is_shallow(self) -> bool:
        return self._main.is_shallow

    @cached_property
    def history(self) -> History:
        """Commits, trees and blobs. A partial clone fetches those that it lacks, as git would."""
        return self._history_in(self._main)

    def open_history(self) -> History:
        """The same on a handle of its own, so that libgit2's caches are freed along with it."""
        try:
            history = self._history_in(_open(self._main.path))
        except pygit2.GitError as error:
            raise self._on_damage(error) from error
        # A repository refers to itself, and would wait for Python's next search for cycles.
        weakref.finalize(history.objects, history.clone.free).atexit = False
        return history

    def _history_in(self, repository: pygit2.Repository) -> History:
        fetch = self._fetch if self._promisor_remotes else None
        return History(ObjectStore(repository, self._on_damage, fetch))

    def head(self) -> str | None:
        """None before the first commit."""
        if self._setting("extensions.refstorage") not in ("", "files"):
            try:
                return self._git("rev-parse", "--revs-only", "HEAD").strip() or None
            except _GitError as error:
                raise CheckoutError(
                    f"{self.top}: its branches are stored as a reftable, which cannot be read "
                    f"({error}). Put git 2.45 or later on the PATH."
                ) from error
        try:
            return None if self._repository.head_is_unborn else str(self._repository.head.target)
        except pygit2.GitError as error:
            raise self._on_damage(error) from error

    def merge_heads(self) -> list[str]:
        """The commits of a merge that has yet to be committed."""
        listing = Path(self._repository.path, "MERGE_HEAD")
        return listing.read_text().split() if listing.exists() else []

    def is_ignored(self, path: str) -> bool:
        """A folder's path ends in a slash."""
        return self._repository.path_is_ignored(path)

    def read_index(self) -> Index:
        try:
            return _parse_index(self._git("ls-files", "--stage", "-t", "-z"))
        except _GitError as failure:
            try:
                is_sparse = self._setting("core.sparsecheckout") in ("true", "yes", "on", "1")
                if not is_sparse:
                    return Index({entry.path for entry in self._repository.index}, {})
            except (pygit2.GitError, OSError):
                pass
            raise CheckoutError(
                f"{self.top}: git's index cannot be read ({failure}). A sparse checkout or a split "
                "index needs a recent git on the PATH. If the index is damaged, delete "
                f"{self._repository.path}index and run `git reset`."
            ) from failure

    def stop_skipping(self, paths: Iterable[str]) -> None:
        """Until then, git sees neither a change to a skipped file nor its deletion."""
        try:
            self._git("update-index", "--no-skip-worktree", "-z", "--stdin", stdin="\0".join(paths))
        except _GitError as error:
            raise CheckoutError(
                f"{self.top}: files outside the sparse checkout cannot be changed ({error}). "
                "Bring them in with `git sparse-checkout add`."
            ) from error

    @cached_property
    def _main(self) -> pygit2.Repository:
        """Through a linked worktree, libgit2 does not see where a shallow history ends."""
        link = Path(self._repository.path, "commondir")
        if not link.exists():
            return self._repository
        return _open(str(link.parent / link.read_text().strip()))

    @cached_property
    def _promisor_remotes(self) -> list[str]:
        """The remotes that have what a partial clone left out."""
        settings = (entry.name for entry in self._repository.config)
        found = (re.fullmatch(r"remote\.(.+)\.promisor", name) for name in settings)
        names = [self._setting("extensions.partialclone"), *(each[1] for each in found if each)]
        return list(dict.fromkeys(filter(None, names)))

    def _fetch(self, oids: Collection[str]) -> None:
        for remote in self._promisor_remotes:
            try:
                # As git fetches on demand: only these objects, and no reference moves.
                self._git(
                    *("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags"),
                    *("--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no"),
                    *("--filter=blob:none", "--stdin", "--", remote),
                    stdin="\n".join(oids),
                )
            except _GitError as error:
                failure = error
            else:
                return
        raise CheckoutError(
            f"{self.top}: this partial clone lacks files that are needed, and git cannot fetch "
            f"them ({failure}). Give git access to the remote, or clone without `--filter`."
        )

    def _on_damage(self, error: Exception) -> Exception:
        return CheckoutError(
            f"{self.top}: git's history cannot be read ({error}). "
            "Run `git fsck` to find the damage, or clone the repository again."
        )

    def _setting(self, name: str) -> str:
        config = self._repository.config
        return str(config[name]) if name in config else ""

    def _git(self, *arguments: str, stdin: str = "") -> str:
        location = [f"--git-dir={self._repository.path}", f"--work-tree={self.top}"]
        try:
            done = subprocess.run(
                ["git", *location, "-c", "core.fsmonitor=", *arguments],
                cwd=self.top,
                env={k: v for k, v in os.environ.items() if k not in _LOCATION_VARIABLES},
                input=os.fsencode(stdin),
                capture_output=True,
                timeout=GIT_TIMEOUT,
            )
        except FileNotFoundError as error:
            raise _GitError("git is not installed") from error
        except (OSError, subprocess.TimeoutExpired) as error:
            raise _GitError(f"git did not run to its end: {error}") from error
        if done.returncode:
            said = " ".join(done.stderr.decode(errors="replace").split())
            # A remote's address may hold a token.
            raise _GitError(re.sub(r"(?<=://)[^/ ]*@", "", said)[:500])
        return os.fsdecode(done.stdout)


def _open(path: str) -> pygit2.Repository:
    try:
        return pygit2.Repository(path)
    except pygit2.GitError as error:
        if "unsupported extension" not in str(error):
            raise
    # The setting is the whole process's, and elsewhere libgit2 does read references itself.
    with _extensions_lock:
        pygit2.option(Option.SET_EXTENSIONS, _EXTENSIONS, len(_EXTENSIONS))
        try:
            return pygit2.Repository(path)
        finally:
            pygit2.option(Option.SET_EXTENSIONS, [], 0)


def _why_unreadable(folder: Path, cause: str) -> str:
    if owned := re.search("'(.+)' is not owned by current user", cause):
        remedy = f"If you trust it, run `git config --global --add safe.directory {owned[1]}`."
    elif "sha256" in cause:
        remedy = "Dragoman reads SHA-1 repositories only. Run it on a copy of the files."
    elif "unsupported extension" in cause:
        remedy = "Run Dragoman in a plain `git clone` of it."
    else:
        remedy = "Run `git worktree repair` in its main worktree, or clone the repository again."
    return f"{folder}: its git repository cannot be opened ({cause}). {remedy}"


def _parse_index(listing: str) -> Index:
    index = Index(set(), {})
    for line in listing.split("\0")[:-1]:
        fields, _, path = line.partition("\t")
        index.tracked.add(path)
        if fields[0] == _SKIP_WORKTREE:
            _, mode, oid, _ = fields.split()
            index.skipped[path] = TreeEntry(pygit2.Oid(hex=oid), FileMode(int(mode, 8)))
    return index

"""A bare clone as a cache: made when it is missing, and thrown away when it is damaged."""

import asyncio
import fcntl
import shutil
import time
import uuid
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import pygit2
from pygit2.enums import RepositoryOpenFlag

from dragoman.model.failures import UnavailableError
from dragoman.repository.history import CLONE_ID, History
from dragoman.repository.objects import ObjectStore

T = TypeVar("T")

# Each fetch leaves a pack, and libgit2 never repacks. Cloning again does.
MOST_PACKS = 1000
# In seconds since the last fetch. This is how a worker forgets a project that was deleted.
LONGEST_IDLE = 14 * 86400

# A slow server must not use up the few threads of the event loop's own pool.
_threads = ThreadPoolExecutor(max_workers=64, thread_name_prefix="git")


async def in_thread(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_threads, work)


class DamagedCloneError(UnavailableError):
    """The clone has been thrown away, so the next attempt starts from a new one."""


class Clone:
    """Shared by threads and processes. Reading and adding objects need no lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    async def use(self, work: Callable[[History], T]) -> T:
        """`work` runs in a thread, and once more on a new clone if this one proves damaged."""
        with suppress(DamagedCloneError):
            return await in_thread(lambda: self._attempt(work))
        return await in_thread(lambda: self._attempt(work))

    async def update(self, fetch: Callable[[pygit2.Repository], T]) -> T:
        """Runs `fetch` while no other thread or process does."""

        def locked_fetch(history: History) -> T:
            with self._locked():
                return fetch(history.clone)

        await in_thread(self._tidy_up)
        return await self.use(locked_fetch)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """The lock ends with its process, however that ends."""
        self.folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with self.folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def discard(self) -> None:
        if not self.folder.exists():
            return
        # Moved aside first, so that nobody opens half a clone.
        with suppress(FileNotFoundError), TemporaryDirectory(dir=self.folder.parent) as trash:
            self.folder.rename(Path(trash, "clone"))

    def _tidy_up(self) -> None:
        for lock in self.folder.parent.glob("*.lock"):
            if lock.stat().st_mtime < time.time() - LONGEST_IDLE:
                Clone(lock.with_suffix("")).discard()
        if len(list(self.folder.glob("objects/pack/*.pack"))) > MOST_PACKS:
            self.discard()

    def _attempt(self, work: Callable[[History], T]) -> T:
        if not self.folder.exists():
            self._create()
        try:
            clone = pygit2.Repository(self.folder, RepositoryOpenFlag.NO_SEARCH)
            objects = ObjectStore(clone, self._on_damage)
            # Trees that `work` returns keep `objects` alive.
            weakref.finalize(objects, _release, clone).atexit = False
            return work(History(objects))
        except (pygit2.GitError, OSError) as error:
            raise self._on_damage(error) from error

    def _create(self) -> None:
        with self._locked():
            if self.folder.exists():
                return
            draft = self.folder.with_suffix(".new")
            shutil.rmtree(draft, ignore_errors=True)
            _initialize(draft).config[CLONE_ID] = uuid.uuid4().hex
            draft.rename(self.folder)

    def _on_damage(self, error: Exception) -> Exception:
        self.discard()
        return DamagedCloneError(f"The cached clone in {self.folder} is unusable: {error}")


@contextmanager
def scratch_clone() -> Iterator[pygit2.Repository]:
    """An empty one, since libgit2 talks to a remote only on behalf of a repository."""
    with TemporaryDirectory(prefix="dragoman-git-") as folder:
        yield _initialize(Path(folder))


def _release(clone: pygit2.Repository) -> None:
    """These refer back to it, so its caches and packs would stay until a search for cycles."""
    clone.free()
    del clone.branches, clone.references, clone.remotes, clone.submodules


def _initialize(folder: Path) -> pygit2.Repository:
    clone = pygit2.init_repository(folder, bare=True)
    # The credential is for the address that the project names, and for no other host.
    clone.config["http.followRedirects"] = "false"
    return clone

"""Git's objects, read through libgit2."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

import pygit2

from dragoman.model.cache import LruCache

_READ_ERRORS = (pygit2.GitError, KeyError, OSError, ValueError)
_MOST_FOLDERS = 256
_LARGE = 200_000

# Many steps read the same catalog. The very same bytes are also found at once in other caches.
_large_files = LruCache[bytes](40_000_000)


@dataclass(frozen=True)
class ObjectStore:
    """Threads must not share one."""

    repository: pygit2.Repository
    # Turns a failure to read into the error to raise.
    on_damage: Callable[[Exception], Exception]
    # Only in a partial clone: brings in objects that it left on the server.
    fetch: Callable[[Collection[str]], None] | None = None
    # libgit2 would parse a large folder again for each file in it.
    _folders: dict[pygit2.Oid, pygit2.Tree] = field(default_factory=dict, compare=False, repr=False)

    def load(self, oid: pygit2.Oid | str) -> pygit2.Object:
        self.prefetch([oid])
        try:
            return self.repository[oid]
        except _READ_ERRORS as error:
            raise self.on_damage(error) from error

    def folder(self, oid: pygit2.Oid) -> pygit2.Tree:
        if (found := self._folders.get(oid)) is None:
            if len(self._folders) >= _MOST_FOLDERS:
                self._folders.clear()
            found = self._folders[oid] = self.load(oid).peel(pygit2.Tree)
        return found

    def read_raw(self, oid: pygit2.Oid | str) -> bytes:
        key = self.repository.path, oid
        if known := _large_files.find(key):
            return _large_files.get(key, lambda: known, len(known))
        self.prefetch([oid])
        try:
            data: bytes = self.repository.odb.read(oid)[1]
        except _READ_ERRORS as error:
            raise self.on_damage(error) from error
        if len(data) >= _LARGE:
            _large_files.put(key, data, len(data))
        return data

    def size(self, oid: pygit2.Oid) -> int:
        """From the object's header, without reading the rest."""
        self.prefetch([oid])
        try:
            return self.repository.odb.read_header(oid)[1]
        except _READ_ERRORS as error:
            raise self.on_damage(error) from error

    def is_remote(self, oid: pygit2.Oid | str) -> bool:
        """Whether reading the object takes a request to the server."""
        return self.fetch is not None and oid not in self.repository.odb

    def prefetch(self, oids: Iterable[pygit2.Oid | str]) -> None:
        """One request for all that is missing, where reading them would make one for each."""
        if self.fetch and (missing := set(map(str, filter(self.is_remote, oids)))):
            self.fetch(missing)

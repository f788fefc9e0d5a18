"""Git's objects, read through libgit2."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import pygit2

_READ_ERRORS = (pygit2.GitError, KeyError, OSError, ValueError)


@dataclass(frozen=True)
class ObjectStore:
    """Threads must not share one."""

    repository: pygit2.Repository
    # Turns a failure to read into the error to raise.
    on_damage: Callable[[Exception], Exception]
    # Only in a partial clone: brings in objects that it left on the server.
    fetch: Callable[[Collection[str]], None] | None = None

    def load(self, oid: pygit2.Oid | str) -> pygit2.Object:
        self.prefetch([oid])
        try:
            return self.repository[oid]
        except _READ_ERRORS as error:
            raise self.on_damage(error) from error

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

"""A push to a repository on this machine.

libgit2's own refuses one that has a working tree, and cannot move a branch conditionally.
"""

from urllib.parse import unquote, urlsplit

import pygit2

from dragoman.model.failures import RefusedError


def push_locally(
    clone: pygit2.Repository, url: str, name: str, commit: str | None, lease: str | None
) -> bool:
    """Says whether the reference was still at `lease`, and so has been moved or deleted."""
    try:
        remote = pygit2.Repository(url if url.startswith("/") else unquote(urlsplit(url).path))
        if commit:
            _copy(clone[commit], clone, remote)
        with remote.transaction() as transaction:
            transaction.lock_ref(name)
            current = remote.references.get(name)
            if (str(current.target) if current else None) != lease:
                return False
            if current and remote.branches.local[current.shorthand].is_checked_out():
                raise RefusedError(f"{name} is checked out in {url}. Switch to another branch.")
            if commit:
                transaction.set_target(name, commit)
            else:
                transaction.remove(name)
    except (pygit2.GitError, OSError) as error:
        raise RefusedError(f"Git cannot write to {url}: {error}") from error
    return True


def _copy(thing: pygit2.Object, clone: pygit2.Repository, remote: pygit2.Repository) -> None:
    """Parts before the whole, so that the remote never holds an object that is incomplete."""
    if thing.id in remote.odb:
        return
    if isinstance(thing, pygit2.Commit):
        for part in (*thing.parents, thing.tree):
            _copy(part, clone, remote)
    elif isinstance(thing, pygit2.Tree):
        for entry in thing:
            if entry.filemode != pygit2.enums.FileMode.COMMIT:
                _copy(entry, clone, remote)
    remote.odb.write(*clone.odb.read(thing.id))

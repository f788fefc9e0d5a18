"""The versions of a file, and how they descend from each other."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, Self, TypeVar

from dragoman.repository.commit_tree import CommitTree


class Track(NamedTuple):
    """A file to follow, by its path from the top of the repository."""

    path: str
    # A file that is named after it, and whose changes count as its own.
    companion: str = ""


@dataclass(eq=False)
class FileVersion:
    """What a commit made of a track, which may be to delete its file."""

    track: Track
    commit: str
    tree: CommitTree
    # The trees of the commit's parents, and the versions that those have.
    before: list[CommitTree]
    parents: list["FileVersion"] = field(default_factory=list)
    # The file has a past that cannot be seen, as in a shallow clone.
    is_cut_off: bool = False


# By track, the lists that are to get its next version.
Waiting = dict[Track, list[list[FileVersion]]]


class _Descendant(Protocol):
    @property
    def parents(self) -> Sequence[Self]: ...


V = TypeVar("V", bound=_Descendant)


def ancestry(heads: Iterable[V]) -> list[V]:
    """These versions and all earlier ones, each before its parents."""
    order: dict[V, None] = {}
    stack = [(version, False) for version in heads]
    while stack:
        version, has_parents_listed = stack.pop()
        if has_parents_listed:
            order[version] = None
        elif version not in order:
            stack += [(version, True), *((parent, False) for parent in version.parents[::-1])]
    return list(order)[::-1]

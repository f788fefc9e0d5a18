"""Compares two versions of a folder by git's raw objects, as a walk over history needs to.

That is many times faster than libgit2's diff, which enters folders that have not changed.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from dragoman.repository.objects import ObjectStore

# An entry as git stores it: the mode, the name and the object's id.
_ENTRY = re.compile(rb"\d+ [^\0]+\0.{20}", re.DOTALL)
_ID_BYTES = 20
_FOLDER_MODE = b"40000"
_MOST_LISTINGS, _MOST_KNOWN_NAMES = 1000, 100_000


class FolderDiff(NamedTuple):
    # The names of all that is not a folder, and that came, went or changed.
    files: Sequence[str]
    # Those of them that came.
    added: Sequence[str]
    # Each with its id before and after, which is empty where it is absent.
    folders: Sequence[tuple[str, bytes, bytes]]


class _Listing(NamedTuple):
    data: bytes
    # Where each entry starts, and where the last one ends.
    edges: Sequence[int]

    @classmethod
    def of(cls, data: bytes) -> "_Listing":
        return cls(data, [0, *accumulate(map(len, _ENTRY.findall(data)))])

    def entries(self) -> set[bytes]:
        return {self.data[start:end] for start, end in pairwise(self.edges)}


class _KnownDiffs:
    """A run walks history several times. Ids name content, so this holds for every repository."""

    def __init__(self) -> None:
        self.by_ids: dict[bytes, FolderDiff] = {}
        self._names = 0

    def add(self, ids: bytes, diff: FolderDiff) -> None:
        self._names += 1 + len(diff.files) + len(diff.folders)
        if self._names > _MOST_KNOWN_NAMES:
            self.by_ids, self._names = {}, 0
        self.by_ids[ids] = diff


_known = _KnownDiffs()


class FolderDiffs:
    """Fastest from newer to older versions. Ids are raw, and an empty one is an empty folder."""

    def __init__(self, objects: ObjectStore) -> None:
        self._objects = objects
        self._listings: dict[bytes, _Listing] = {}

    def between(self, old: bytes, new: bytes) -> FolderDiff:
        ids = b"%b/%b" % (old, new)
        if (diff := _known.by_ids.get(ids)) is None:
            diff = _diff(*self._differing(old, new))
            _known.add(ids, diff)
        return diff

    def has_changed(self, old: bytes, new: bytes, path: str) -> bool:
        """Whether the file at this path below the two came, went or changed."""
        first, _, rest = path.partition("/")
        diff = self.between(old, new)
        if not rest:
            return first in diff.files
        for name, before, after in diff.folders:
            if name == first:
                return self.has_changed(before, after, rest)
        return False

    def _differing(self, old: bytes, new: bytes) -> tuple[Collection[bytes], Collection[bytes]]:
        """The entries that only the old one has, and those that only the new one has."""
        after = self._listings.pop(new, None) or _Listing.of(self._read(new))
        data = self._read(old)
        if len(self._listings) >= _MOST_LISTINGS:
            del self._listings[next(iter(self._listings))]
        if place := _only_changed_entry(after, data):
            self._listings[old] = _Listing(data, after.edges)
            return [data[place]], [after.data[place]]
        before = self._listings[old] = _Listing.of(data)
        was, now = before.entries(), after.entries()
        return was - now, now - was

    def _read(self, oid: bytes) -> bytes:
        return self._objects.read_raw(oid.hex()) if oid else b""


def _only_changed_entry(listing: _Listing, other: bytes) -> slice | None:
    """Most commits change one id in a folder and nothing else, which takes no parsing to see."""
    data, edges = listing
    if len(data) != len(other):
        return None
    index = bisect_left(edges, True, key=lambda edge: not other.startswith(data[:edge]))
    if index == len(edges):
        return None
    end = edges[index]
    is_only_its_id = other.startswith(data[: end - _ID_BYTES]) and other.endswith(data[end:])
    return slice(edges[index - 1], end) if is_only_its_id else None


def _diff(before: Collection[bytes], after: Collection[bytes]) -> FolderDiff:
    files: tuple[set[str], set[str]] = set(), set()
    folders: dict[str, list[bytes]] = {}
    for side, entries in enumerate((before, after)):
        for entry in entries:
            mode, _, stored = entry[: -_ID_BYTES - 1].partition(b" ")
            name = stored.decode(errors="surrogateescape")
            if mode == _FOLDER_MODE:
                folders.setdefault(name, [b"", b""])[side] = entry[-_ID_BYTES:]
            else:
                files[side].add(name)
    changed = tuple((name, old, new) for name, (old, new) in folders.items())
    return FolderDiff(tuple(files[0] | files[1]), tuple(files[1] - files[0]), changed)

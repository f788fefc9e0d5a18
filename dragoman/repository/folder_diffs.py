"""Compares two versions of a folder by git's raw objects, as a walk over history needs to.

That is many times faster than libgit2's diff, which enters folders that have not changed.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from dragoman.model.cache import LruCache
from dragoman.repository.objects import ObjectStore

# An entry as git stores it: the mode, the name and the object's id.
_ENTRY = re.compile(rb"\d+ [^\0]+\0.{20}", re.DOTALL)
_ID_BYTES = 20
# Some old tools wrote the second.
_FOLDER_MODES = (b"40000", b"040000")
_LISTED_BYTES, _MOST_KNOWN_NAMES = 10_000_000, 100_000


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

    def entry(self, index: int) -> bytes:
        """Empty past the last."""
        is_there = index + 1 < len(self.edges)
        return self.data[self.edges[index] : self.edges[index + 1]] if is_there else b""

    def end_of_shared(self, index: int, other: bytes, offset: int) -> int:
        """Where the entries from `index` on cease to be those that `other` has from `offset` on."""
        view, start = memoryview(self.data), self.edges[index]

        def differs(edge: int) -> bool:
            return not other.startswith(view[start:edge], offset)

        return bisect_left(self.edges, True, index, key=differs) - 1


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
        self._listings = LruCache[_Listing](_LISTED_BYTES)

    def between(self, old: bytes, new: bytes) -> FolderDiff:
        ids = b"%b/%b" % (old, new)
        if (diff := _known.by_ids.get(ids)) is None:
            diff = _diff(*self._differing(old, new))
            _known.add(ids, diff)
        return diff

    def files_between(self, old: bytes, new: bytes) -> Iterator[str]:
        """The paths, at any depth, of all that is not a folder and that came, went or changed."""
        folders = [("", old, new)] if old != new else []
        for folder, before, after in folders:
            diff = self.between(before, after)
            yield from (folder + name for name in diff.files)
            folders += [(f"{folder}{name}/", was, now) for name, was, now in diff.folders]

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
        after = self._listings.take(new) or _Listing.of(self._read(new))
        before, was, now = _compared(after, self._read(old))
        self._listings.put(old, before, len(before.data) + 1000)
        return was, now

    def _read(self, oid: bytes) -> bytes:
        return self._objects.read_raw(oid.hex()) if oid else b""


def _compared(new: _Listing, data: bytes) -> tuple[_Listing, set[bytes], set[bytes]]:
    """The listing of `data`, the entries that only it has, and those that only `new` has.

    A commit changes few of a folder's entries, and the stretches between them are not parsed.
    """
    edges, was, now, index = [0], set[bytes](), set[bytes](), 0
    while True:
        stop, shift = new.end_of_shared(index, data, edges[-1]), edges[-1] - new.edges[index]
        shared = new.edges[index + 1 : stop + 1]
        edges += [edge + shift for edge in shared] if shift else shared
        found, index = _ENTRY.match(data, edges[-1]), stop
        ours, theirs = found[0] if found else b"", new.entry(index)
        if not (ours or theirs):
            return _Listing(data, edges), was - now, now - was
        if ours and (not theirs or _rank(ours) <= _rank(theirs)):
            was.add(ours)
            edges.append(edges[-1] + len(ours))
        else:
            now.add(theirs)
            index += 1


def _rank(entry: bytes) -> bytes:
    """What git sorts a folder by."""
    mode, _, name = entry[: -_ID_BYTES - 1].partition(b" ")
    return name + b"/" if mode in _FOLDER_MODES else name


def _diff(before: Collection[bytes], after: Collection[bytes]) -> FolderDiff:
    files: tuple[set[str], set[str]] = set(), set()
    folders: dict[str, list[bytes]] = {}
    for side, entries in enumerate((before, after)):
        for entry in entries:
            mode, _, stored = entry[: -_ID_BYTES - 1].partition(b" ")
            name = stored.decode(errors="surrogateescape")
            if mode in _FOLDER_MODES:
                folders.setdefault(name, [b"", b""])[side] = entry[-_ID_BYTES:]
            else:
                files[side].add(name)
    changed = tuple((name, old, new) for name, (old, new) in folders.items())
    return FolderDiff(tuple(files[0] | files[1]), tuple(files[1] - files[0]), changed)

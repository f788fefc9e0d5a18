"""What each revision took out of an item's files.

That never changes, and reading every version again would make an edit cost more with each commit.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from dragoman.formats.file_digests import source_file_digest
from dragoman.model import memos
from dragoman.model.digests import digest
from dragoman.repository.history import History
from dragoman.state.evidence.revisions import Revision
from dragoman.state.evidence.texts import all_mentions, mentions
from dragoman.state.lockfile import read_lockfile
from dragoman.state.sketches import Sketch

# Before a run that followed edits, so many versions of the source are searched.
UNRECORDED_VERSIONS = 4
# A memo is kept of a loss of up to so many characters.
_LARGEST = 20_000
# A short history is quickly read anew, and the memos of a very long one start afresh.
_LEAST_BYTES, _MOST_STEPS = 1_000_000, 50_000
# In bytes: equal lines are passed over by so many at once.
_STRETCH = 2000

# The sketch of a source that a person translated, and the number of cells in its row.
HumanSource = tuple[Sketch, int]


class Loss(NamedTuple):
    """Of a revision against one parent."""

    # The digests that its lockfile mentions less often.
    digests: Sequence[str] = ()
    human_sources: Sequence[HumanSource] = ()
    # The parent's lockfile does not describe its target, so only the source shows what left.
    is_unrecorded: bool = False
    is_late_run: bool = False


class Losses:
    def __init__(self, history: History) -> None:
        self._name = f"losses {history.clone.path}"
        self._new: memos.Memos = {}
        self._bytes_read = 0

    def between(self, older: Revision, newer: Revision) -> Loss:
        return Loss(*self._recalled("records", [older, newer], lambda: tuple(_loss(older, newer))))

    def source_lines(self, older: Revision, newer: Revision) -> Sequence[bytes]:
        """Those that `newer` lacks, of the last few sources up to `older`."""
        versions = [older, *older.ancestors()][:UNRECORDED_VERSIONS]

        def find() -> list[bytes]:
            then = (line for one in versions for line in (one.source or b"").splitlines())
            kept = set((newer.source or b"").splitlines())
            return [line for line in dict.fromkeys(then) if line not in kept]

        lines: Sequence[bytes] = self._recalled("lines", [*versions, newer], find)
        return lines

    def remember(self) -> None:
        if self._new and (self._earlier or self._bytes_read >= _LEAST_BYTES):
            earlier = self._earlier if len(self._earlier) < _MOST_STEPS else {}
            memos.remember(self._name, earlier | self._new)

    @cached_property
    def _earlier(self) -> memos.Memos:
        return memos.recall(self._name)

    def _recalled(self, kind: str, revisions: Sequence[Revision], find: Callable[[], Any]) -> Any:
        if not all(one.commit for one in revisions):
            return find()
        key = digest(kind, *(one.identity for one in revisions), length=32)
        if (found := self._earlier.get(key)) is None:
            found = find()
            self._bytes_read += len(revisions[0].target or b"")
            if len(repr(found)) <= _LARGEST:
                self._new[key] = found
        return found


def is_late_run(revision: Revision) -> bool:
    """Whether its files were made for another source, as when a change is reverted before them."""
    if not (revision.commit and revision.recorded_source):
        return False
    return revision.recorded_source != source_file_digest(revision.item, revision.source)


def human_sources(path: str, lock: bytes, next_lock: bytes = b"") -> Iterator[HumanSource]:
    """Those of the lockfile whose text the next one lacks."""
    if b" human:" not in lock and b" revised:" not in lock:
        return
    lockfile = read_lockfile(path, lock)
    entries = [(one.sketch, [one.record]) for one in lockfile.keys]
    entries += [(row.source_sketch, list(row.records)) for row in lockfile.rows]
    texts = {one.target for one in lockfile.records if one.is_human and one.target}
    gone = texts.difference(mentions(next_lock, texts))
    for sketch, records in entries:
        if any(one.is_human and one.target in gone for one in records):
            yield sketch, len(records)


def differing_lines(before: bytes, after: bytes) -> tuple[bytes, bytes]:
    """Those that only the first has, and only the second. Quick where the lines are sorted."""
    old, new = (data.removesuffix(b"\n") + b"\n" for data in (before, after))
    lost, gained, i, j = Counter[bytes](), Counter[bytes](), 0, 0
    while i < len(old) or j < len(new):
        stretch = old[i : old.find(b"\n", i + _STRETCH) + 1]
        if stretch and new.startswith(stretch, j):
            i, j = i + len(stretch), j + len(stretch)
            continue
        ours, theirs = old[i : old.find(b"\n", i) + 1], new[j : new.find(b"\n", j) + 1]
        if ours and (ours <= theirs or not theirs):
            lost[ours] += 1
            i += len(ours)
        if theirs and (theirs <= ours or not ours):
            gained[theirs] += 1
            j += len(theirs)
    return b"".join((lost - gained).elements()), b"".join((gained - lost).elements())


def _loss(older: Revision, newer: Revision) -> Loss:
    if older.target_digest == newer.target_digest:
        return Loss()
    before, after = older.lock or b"", newer.lock or b""
    # A run that only takes a late fix out again leaves the lockfile as it was.
    if before == after and newer.target_digest and not newer.is_recorded:
        return Loss()
    lost, gained = differing_lines(before, after)
    digests = [*(all_mentions(lost) - all_mentions(gained))]
    if older.is_recorded:
        return Loss(digests, [*human_sources(older.track.companion, lost, after)])
    return Loss(digests, (), bool(older.target), is_late_run(newer))

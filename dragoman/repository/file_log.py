"""The versions of many files, across merges and renames, from one pass over history."""

import heapq
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import count, islice

import pygit2

from dragoman.model.failures import FileError
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.file_versions import FileVersion, Track, Waiting
from dragoman.repository.folder_diffs import FolderDiffs
from dragoman.repository.history import TREES_AT_ONCE, Past
from dragoman.repository.saved_logs import SavedLogs
from dragoman.repository.tree import Tree, shared_tail

MOST_COMMITS = 50_000

# So many of the files that a commit deleted are compared with one that it added.
_RENAME_CANDIDATES = 8
_RENAME_SIMILARITY = 0.5
# Less will do where the companion moved too: a run may move a target and update most of it.
_PAIR_SIMILARITY = 0.15


def file_log(
    past: Past, tracks: Iterable[Track], most_commits: int = MOST_COMMITS
) -> dict[Track, list[FileVersion]]:
    """The versions that the heads have. A merge is a version only if no parent had its files."""
    found: dict[Track, list[FileVersion]] = {track: [] for track in tracks}
    # A short walk gives the same whether or not a whole one came before it.
    is_whole = most_commits == MOST_COMMITS and not past.history.clone.is_shallow
    walk = _Walk(past, SavedLogs(past, past.log_folder if is_whole and found else None))
    for head in past.heads:
        walk.visit(head, {track: [versions] for track, versions in found.items()})
    walk.run(most_commits)
    return found


class _Walk:
    """Hands tracks down from each commit to its parents, and touches only those that changed."""

    def __init__(self, past: Past, logs: SavedLogs) -> None:
        self._history, self._prefix, self._logs = past.history, past.prefix, logs
        self._waiting: dict[str, Waiting] = {}
        self._queue: list[tuple[int, int, str, pygit2.Commit]] = []
        self._arrivals = count()
        self._versions: dict[tuple[str, Track], FileVersion] = {}
        self._by_path: defaultdict[str, set[Track]] = defaultdict(set)
        self._folders: set[str] = set()
        self._diffs = FolderDiffs(past.history.objects)
        self._deleted = lru_cache(maxsize=4)(_deleted_files)

    def visit(self, name: str, waiting: Waiting) -> None:
        for track in waiting:
            self._register(track)
        self._hand_over(self._history.objects.load(name).peel(pygit2.Commit), waiting)

    def run(self, most_commits: int) -> None:
        seen = set()
        while self._queue:
            *_, name, commit = heapq.heappop(self._queue)
            seen.add(name)
            waiting = self._waiting.pop(name)
            for leap in self._logs.reach(name, waiting, self._versions):
                self.visit(*leap)
            if waiting and commit.parent_ids and len(seen) < most_commits:
                self._step(commit, waiting)
            else:
                self._end(commit, waiting)
        self._logs.save()

    def _step(self, commit: pygit2.Commit, waiting: Waiting) -> None:
        parents = commit.parents
        self._fetch_trees(commit, parents)
        changes = [self._changed(parent.tree_id, commit.tree_id) for parent in parents]
        if not changes[0]:
            self._hand_over(parents[0], waiting)
            return
        shares = [waiting, *({} for _ in parents[1:])]
        changed = {track: waiting.pop(track) for track in changes[0] if track in waiting}
        trees = [CommitTree(self._history.objects, one.tree_id) for one in (commit, *parents)]
        for track, lists in changed.items():
            heirs = (
                share for share, some in zip(shares, changes, strict=True) if track not in some
            )
            if (heir := next(heirs, None)) is not None:
                heir.setdefault(track, []).extend(lists)
            elif version := self._note(
                FileVersion(track, str(commit.id), trees[0], trees[1:]), lists
            ):
                for share, some, before in zip(shares, changes, version.before, strict=True):
                    former = self._former(track, before, version.tree) if some[track] else track
                    share.setdefault(former, []).append(version.parents)
        for parent, share in zip(parents, shares, strict=True):
            self._hand_over(parent, share)

    def _end(self, commit: pygit2.Commit, waiting: Waiting) -> None:
        tree = self._history.tree(str(commit.id))
        is_cut_off = bool(commit.parent_ids) or self._history.clone.is_shallow
        for track, lists in waiting.items():
            if tree.entry(track.path):
                self._note(FileVersion(track, str(commit.id), tree, [], [], is_cut_off), lists)

    def _note(self, new: FileVersion, lists: list[list[FileVersion]]) -> FileVersion | None:
        """None if another line of history has led to it already."""
        version = self._versions.setdefault((new.commit, new.track), new)
        for versions in lists:
            if version not in versions:
                versions.append(version)
        return new if version is new else None

    def _hand_over(self, commit: pygit2.Commit, waiting: Waiting) -> None:
        name = str(commit.id)
        if name in self._waiting:
            fewer, more = sorted((waiting, self._waiting[name]), key=len)
            for track, lists in fewer.items():
                more.setdefault(track, []).extend(lists)
            self._waiting[name] = more
        elif waiting:
            self._waiting[name] = waiting
            heapq.heappush(self._queue, (-commit.commit_time, next(self._arrivals), name, commit))

    def _register(self, track: Track) -> None:
        if track not in self._by_path[track.path]:
            self._logs.load(track)
        for path in filter(None, track):
            self._by_path[path].add(track)
            while (path := posixpath.dirname(path)) and path not in self._folders:
                self._folders.add(path)

    def _fetch_trees(self, commit: pygit2.Commit, parents: list[pygit2.Commit]) -> None:
        objects = self._history.objects
        if objects.fetch and any(objects.is_remote(one.tree_id) for one in (commit, *parents)):
            earlier = islice(self._history.clone.walk(commit.id), TREES_AT_ONCE)
            objects.prefetch(one.tree_id for one in earlier)

    def _changed(self, old: pygit2.Oid, new: pygit2.Oid) -> dict[Track, bool]:
        """Each with whether its file is new. Enters only the folders that hold a track."""
        paths: list[str] = []
        added: set[str] = set()
        folders = [("", old.raw, new.raw)]
        for folder, before, after in folders:
            diff = self._diffs.between(before, after)
            if diff.files:
                paths += [folder + name for name in diff.files]
                added.update(folder + name for name in diff.added)
            for name, was, now in diff.folders:
                if folder + name in self._folders:
                    folders.append((f"{folder}{name}/", was, now))
        return {one: one.path in added for path in paths for one in self._by_path.get(path, ())}

    def _former(self, track: Track, before: CommitTree, after: CommitTree) -> Track:
        if not (entry := after.entry(track.path)):
            return track
        deleted, blob = self._deleted(before, after), entry.id
        lines = partial(_lines, after, track.path)
        old = _renamed_from(track.path, blob, lines, before, deleted)
        if old is None and track.companion and after.entry(track.companion):
            pairs = {
                p: deleted[p] for p in deleted if _at(track, p, self._prefix).companion in deleted
            }
            old = _renamed_from(track.path, blob, lines, before, pairs, _PAIR_SIMILARITY)
        if old is None:
            return track
        former = _at(track, old, self._prefix)
        self._register(former)
        return former


class UncommittedRenames:
    """Of the files that a tree has and its last commit lacks."""

    def __init__(self, tree: Tree, head: CommitTree, prefix: str) -> None:
        self._tree, self._head, self._prefix = tree, head, prefix

    def former(self, track: Track) -> Track:
        path, old = track.path.removeprefix(self._prefix), None
        with suppress(FileError):
            if self._deleted and (data := self._tree.read(path)):
                lines = partial(_lines, self._tree, path)
                old = _renamed_from(track.path, pygit2.hash(data), lines, self._head, self._deleted)
        return _at(track, old, self._prefix) if old else track

    @cached_property
    def _deleted(self) -> dict[str, pygit2.Oid]:
        kept = {self._prefix + path for path in self._tree.paths()}
        gone = sorted(p for p in self._head.paths() if p.startswith(self._prefix) and p not in kept)
        return {path: entry.id for path in gone if (entry := self._head.entry(path))}


def _deleted_files(before: CommitTree, after: CommitTree) -> dict[str, pygit2.Oid]:
    gone = sorted(path for path, entry in after.changes_since(before).items() if not entry)
    return {path: entry.id for path in gone if (entry := before.entry(path))}


def _at(track: Track, path: str, prefix: str) -> Track:
    head, name, tail = track.companion.rpartition(track.path.removeprefix(prefix))
    return Track(path, name and head + path.removeprefix(prefix) + tail)


def _renamed_from(
    path: str,
    blob: pygit2.Oid,
    read_lines: Callable[[], set[bytes]],
    before: CommitTree,
    deleted: Mapping[str, pygit2.Oid],
    least: float = _RENAME_SIMILARITY,
) -> str | None:
    extension = posixpath.splitext(path)[1]
    if equal := [old for old, oid in deleted.items() if oid == blob]:
        return max(equal, key=lambda old: shared_tail(old, path))
    alike = [old for old in deleted if old.endswith(extension)]
    likely = heapq.nlargest(_RENAME_CANDIDATES, alike, key=lambda old: shared_tail(old, path))
    lines = read_lines() if likely else set()
    scores = {old: _overlap(lines, _lines(before, old)) for old in likely}
    return max(
        (old for old in likely if scores[old] >= least),
        key=scores.__getitem__,
        default=None,
    )


def _lines(tree: Tree, path: str) -> set[bytes]:
    with suppress(FileError):
        return set((tree.read(path) or b"").splitlines())
    return set()


def _overlap(one: set[bytes], other: set[bytes]) -> float:
    return 2 * sum(map(len, one & other)) / (sum(map(len, [*one, *other])) or 1)

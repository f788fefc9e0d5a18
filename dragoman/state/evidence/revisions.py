"""An item's three files at each point where its target or its lockfile changed."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, takewhile

from dragoman.formats.file_digests import target_file_digest
from dragoman.model.failures import ConfigError, FileError
from dragoman.model.items import Item
from dragoman.model.locales import same_locale
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.file_log import MOST_COMMITS, UncommittedRenames, file_log
from dragoman.repository.file_versions import FileVersion, Track, ancestry
from dragoman.repository.history import History, Past, tree_when_authored
from dragoman.repository.tree import Tree
from dragoman.state.evidence.places import Place
from dragoman.state.evidence.shared_files import Split, split_version
from dragoman.state.files import Files
from dragoman.state.lockfile import read_lockfile, read_summary

# The files that were read last, in bytes. Tracing one item asks for the same ones again and again.
_RECENT_BYTES = 4_000_000


class _RecentFiles:
    def __init__(self) -> None:
        self._files: dict[tuple[Tree, tuple[str, ...]], bytes | None] = {}
        self._size = 0

    def read(self, tree: Tree, *paths: str) -> bytes | None:
        if not isinstance(tree, CommitTree):
            return _read(tree, *paths)
        if (tree, paths) not in self._files:
            if self._size > _RECENT_BYTES:
                self._files, self._size = {}, 0
            data = self._files[tree, paths] = _read(tree, *paths)
            self._size += len(data or b"") + 200
        return self._files[tree, paths]


@dataclass(eq=False)
class Revision:
    """Keeps no file, since there may be thousands. One that cannot be read counts as absent."""

    item: Item
    tree: Tree
    # Every path that the source has had, today's first.
    source_paths: Sequence[str]
    track: Track
    # Empty for the files as they stand.
    commit: str
    # The trees of the commit's parents, and the revisions that those have.
    before: Sequence[CommitTree]
    parents: list["Revision"] = field(default_factory=list)
    is_cut_off: bool = False
    # The source's paths in `before`, where those are not `source_paths`.
    earlier_paths: Sequence[str] = ()
    # The paths of its lockfile under the target's other names.
    former_lockfiles: Sequence[str] = ()
    # Dragoman was at work by then, whether or not there is a lockfile.
    is_managed: bool = False
    # What each commit that changed the source made of it, newest first.
    source_versions: Sequence[FileVersion] = ()
    # What paths have before them in a commit, where the project is a folder of its repository.
    prefix: str = ""
    recent: _RecentFiles = field(default_factory=_RecentFiles)

    @property
    def identity(self) -> str:
        """Given a `commit`, equal only for those that read the same files for one locale."""
        item, paths = self.item, (self.track, self.source_paths, self.former_lockfiles)
        return repr((self.commit, item.source, item.target, item.source_locale, item.locale, paths))

    @property
    def source(self) -> bytes | None:
        return self.recent.read(self.tree, *self.source_paths)

    @property
    def named_source(self) -> bytes | None:
        """The one that its lockfile names. Git may take another page's target for this one's."""
        with suppress(ConfigError):
            summary, _ = read_summary(self.track.companion, self.lock or b"")
            if summary.source and same_locale(summary.locale, self.item.locale):
                return self.recent.read(self.tree, self.prefix + summary.source)
        return None

    @property
    def target(self) -> bytes | None:
        data = self.recent.read(self.tree, self.track.path)
        return data if data and data.removeprefix(BOM_UTF8).strip() else None

    @property
    def lock(self) -> bytes | None:
        return self.recent.read(self.tree, self._lockfile)

    @property
    def has_lock(self) -> bool:
        """A commit's is not read to find out."""
        if not isinstance(self.tree, CommitTree):
            return self.lock is not None
        entry = self.tree.entry(self._lockfile)
        return entry is not None and entry.is_file

    @property
    def any_lock(self) -> bytes | None:
        """Also one under a former name that describes only some of the target's texts."""
        return self.recent.read(self.tree, self._lockfile, *self.former_lockfiles)

    @cached_property
    def _lockfile(self) -> str:
        """Git merges a run into a target that has moved, but not its lockfile."""
        own = self.track.companion
        if self.former_lockfiles and self.recent.read(self.tree, own) is None:
            for path in self.former_lockfiles:
                with suppress(ConfigError):
                    summary, _ = read_summary(path, self.recent.read(self.tree, path) or b"")
                    if summary.target_digest and summary.target_digest == self._file_digest:
                        return path
        return own

    @property
    def _file_digest(self) -> str:
        """Also of a blank file, which a run leaves for a blank source."""
        data = None if self.target_digest else self.recent.read(self.tree, self.track.path)
        return self.target_digest or target_file_digest(self.item, data)

    @cached_property
    def split(self) -> Split | None:
        if not self.item.is_in_source:
            return None
        return split_version(self.item, self.tree, self.track.path, lambda: self.target)

    @cached_property
    def target_digest(self) -> str:
        if self.split:
            return self.split.target_digest(self.item)
        return target_file_digest(self.item, self.target)

    @cached_property
    def _recorded(self) -> tuple[str | None, str]:
        with suppress(ConfigError):
            summary, is_damaged = read_summary(self.track.companion, self.lock or b"")
            return (None, "") if is_damaged else (summary.target_digest, summary.source_digest)
        return None, ""

    @property
    def recorded_target(self) -> str | None:
        """The digest of the target that its lockfile describes. None without a sound lockfile."""
        return self._recorded[0]

    @property
    def recorded_source(self) -> str:
        """That of the source. Empty unless a run brought the target up to date with it."""
        return self._recorded[1]

    @property
    def is_recorded(self) -> bool:
        return self.recorded_target in (self.target_digest, self._file_digest)

    @property
    def earlier_sources(self) -> list[bytes]:
        """The source as each parent of the commit has it."""
        paths = self.earlier_paths or self.source_paths
        return [data for tree in self.before if (data := _read(tree, *paths)) is not None]

    @cached_property
    def tree_when_written(self) -> CommitTree | None:
        """For a commit that was picked or rebased: the files on the date that it was authored.

        None if a run came with it, whose lockfile tells which sources its edits came after.
        """
        if not (self.commit and len(self.before) == 1):
            return None
        return tree_when_authored(self.before[0], self.commit, self.track.companion)

    @property
    def source_when_written(self) -> bytes | None:
        tree = self.tree_when_written
        return _read(tree, *self.source_paths) if tree else None

    @property
    def lock_when_written(self) -> bytes | None:
        tree = self.tree_when_written
        return _read(tree, self.track.companion, *self.former_lockfiles) if tree else None

    def ancestors(self) -> list["Revision"]:
        """Each before its own parents."""
        return ancestry(self.parents)

    def files(self, lock: bytes | None) -> Files:
        lockfile = read_lockfile(self.track.companion, lock) if lock else None
        return Files(self.item, self.source or b"", self.target, lockfile)


def with_source(revisions: Iterable[Revision]) -> Iterator[Revision]:
    """The others tell nothing. They are left out late, as most sources need never be read."""
    return (one for one in revisions if one.source is not None)


def read_revisions(
    tree: Tree, past: Past, places: Sequence[Place], most_commits: int = MOST_COMMITS
) -> Iterator[Revision]:
    """For each place the files as they stand, whose parents lead back through history."""
    heads = [past.history.tree(head) for head in past.heads]
    renames = [UncommittedRenames(tree, head, past.prefix) for head in heads]
    tracks = {place: _tracks(past, heads, renames, place) for place in places}
    log = file_log(past, {track for pair in tracks.values() for track in pair}, most_commits)
    recent = _RecentFiles()
    for place, (source, target) in tracks.items():
        item = place.item
        sources = ancestry(log[source])
        renamed = (version.track.path for version in sources)
        named = [past.prefix + place.former.source] if place.former else []
        paths = list(dict.fromkeys([source.path, *renamed, *named]))
        versions = ancestry(log[target])
        revisions = {
            one: Revision(item, one.tree, paths, one.track, one.commit, one.before, recent=recent)
            for one in versions
        }
        lockfiles = dict.fromkeys(one.track.companion for one in versions)
        for version, revision in revisions.items():
            revision.source_versions, revision.prefix = sources, past.prefix
            revision.former_lockfiles = [p for p in lockfiles if p != version.track.companion]
            revision.parents = [revisions[parent] for parent in version.parents]
            revision.is_cut_off = version.is_cut_off
        # Newest first, so that a long history is not searched for each of its commits.
        for version in takewhile(lambda one: past.is_managed(one.commit), versions):
            revisions[version].is_managed = bool(version.parents)
        track, parents = Track(place.target, place.lockfile), [revisions[v] for v in log[target]]
        now = Revision(item, tree, [item.source], track, "", heads, parents, earlier_paths=paths)
        now.source_versions = sources
        yield now


def fetch_revisions(history: History, revisions: Iterable[Revision]) -> None:
    """In a partial clone, brings in all that these can read with one request."""
    if history.objects.fetch is None:
        return
    wanted = [
        (tree, path)
        for revision in revisions
        for tree, paths in (
            (revision.tree, (*revision.track, *revision.source_paths)),
            *((one, revision.earlier_paths or revision.source_paths) for one in revision.before),
        )
        for path in paths
    ]
    entries = (tree.entry(path) for tree, path in wanted if isinstance(tree, CommitTree))
    history.objects.prefetch(entry.id for entry in entries if entry)


def _tracks(
    past: Past, heads: Sequence[CommitTree], renames: Sequence[UncommittedRenames], place: Place
) -> tuple[Track, Track]:
    """Of the source and of the target, under the names that they were last committed with."""
    items = [place.item, *filter(None, [place.former])]

    def committed(*tracks: Track) -> Track:
        names = chain(tracks, (one.former(track) for one in renames for track in tracks))
        return next((t for t in names if any(head.entry(t.path) for head in heads)), tracks[0])

    prefix = past.prefix
    return (
        committed(*(Track(prefix + item.source) for item in items)),
        committed(*(Track(prefix + item.target, prefix + item.lockfile) for item in items)),
    )


def _read(tree: Tree, *paths: str) -> bytes | None:
    """The first of these files that is there."""
    with suppress(FileError):
        return next((data for data in map(tree.read, paths) if data is not None), None)
    return None

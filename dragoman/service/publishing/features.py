"""What a feature branch changes in the sources, and whether another branch has that by now.

Only contents count, since a squash or a rebase leaves no trace in the ancestry.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from functools import cached_property
from itertools import islice, takewhile

from dragoman.formats.file_digests import source_file_digest
from dragoman.formats.registry import format_of
from dragoman.model.cache import LruCache
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.locales import locale_key
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.service.publishing.configs import items_at
from dragoman.service.publishing.forks import includes
from dragoman.service.types.projects import Project
from dragoman.state.alignment import align
from dragoman.state.files import Files
from dragoman.state.lockfile import settings_digest
from dragoman.state.pages.rows import open_page

# Each is a unit's id and the digest of its source.
SourceUnits = frozenset[tuple[str, str]]

# A merge is looked for among so many of a branch's latest commits, and versions of one source.
_MOST_COMMITS = 500
_MOST_VERSIONS = 20

# By the size of their files.
_units = LruCache[SourceUnits](50_000_000)


class Arrival(IntEnum):
    """How much of what a feature changes another branch has."""

    NONE = 0
    SOME = 1
    ALL = 2


class SourceChanges:
    """Of the sources at a commit: what none of the `earlier` commits has."""

    def __init__(
        self, history: History, project: Project, commit: str, earlier: Sequence[str | None]
    ) -> None:
        self.tree = history.tree(commit)
        self._all = items_at(history, project, commit)
        self._earlier = [
            (history.tree(one), {item.id: item for item in items_at(history, project, one)})
            for one in dict.fromkeys(earlier)
            if one
        ]

    @cached_property
    def items(self) -> dict[str, Item]:
        """By id, those that are new, or whose source or settings differ."""
        return {
            item.id: item
            for item in self._all
            if not any(self._is_same(item, tree, old.get(item.id)) for tree, old in self._earlier)
        }

    @cached_property
    def removed(self) -> list[Item]:
        """The items of the first earlier commit whose source is gone."""
        known = (item for _, items in self._earlier[:1] for item in items.values())
        return [item for item in known if self.tree.entry(item.source) is None]

    def is_new(self, item: Item) -> bool:
        return not any(item.id in items for _, items in self._earlier)

    def known_units(self, item: Item) -> SourceUnits:
        """A new file may be one that was moved, or put together from others."""
        if self.is_new(item):
            return self._removed_units[locale_key(item.locale)]
        found = (units_of(tree, old[item.id]) for tree, old in self._earlier if item.id in old)
        return frozenset().union(*found)

    def former(self, item: Item) -> list[Item]:
        """The removed items that a new one has units of."""
        if not (
            self.is_new(item) and (units := units_of(self.tree, item) & self.known_units(item))
        ):
            return []
        removed = (old for old in self.removed if locale_key(old.locale) == locale_key(item.locale))
        return [old for old in removed if not units.isdisjoint(units_of(self._earlier[0][0], old))]

    def new_units(self, item: Item) -> SourceUnits:
        return units_of(self.tree, item) - self.known_units(item)

    def relocated_sources(self, item: Item) -> set[str]:
        """The digests of the new units whose source was there before, under another id."""
        known = {digest for _, digest in self.known_units(item)}
        return known.intersection(digest for _, digest in self.new_units(item))

    def donors(self, item: Item) -> list[Item]:
        """The items that are still there, and have lost some of this one's new units."""
        lost = self._lost_units
        found = (lost.get((locale_key(item.locale), unit)) for unit in sorted(self.new_units(item)))
        kind = format_of(item.source)
        return [old for old in dict.fromkeys(found) if old and format_of(old.source) is kind]

    @cached_property
    def _lost_units(self) -> dict[tuple[str, tuple[str, str]], Item]:
        """By locale and unit, the item that had it at the first earlier commit."""
        return {
            (locale_key(item.locale), unit): earlier[name]
            for tree, earlier in self._earlier[:1]
            for name, item in self.items.items()
            if name in earlier
            for unit in units_of(tree, earlier[name]) - units_of(self.tree, item)
        }

    @cached_property
    def _removed_units(self) -> defaultdict[str, SourceUnits]:
        found = defaultdict(list)
        for item in self.removed:
            found[locale_key(item.locale)].append(units_of(self._earlier[0][0], item))
        return defaultdict(frozenset, {key: frozenset().union(*found[key]) for key in found})

    def _is_same(self, item: Item, tree: CommitTree, old: Item | None) -> bool:
        if old is None or (old.target, settings_digest(old)) != (
            item.target,
            settings_digest(item),
        ):
            return False
        if tree.entry(item.source) == self.tree.entry(item.source):
            return True
        with suppress(FileError):
            then, now = (source_file_digest(item, t.read(item.source)) for t in (tree, self.tree))
            return then == now
        return False


def feature_changes(history: History, project: Project, commit: str, trunk: str) -> SourceChanges:
    """What the default branch, which is at `trunk`, has neither now nor had at the fork.

    Once the feature is merged that is nothing, whatever has become of its texts since.
    """
    if is_merged(history, project, commit, trunk):
        return SourceChanges(history, project, commit, [commit])
    return SourceChanges(history, project, commit, [history.merge_base(trunk, commit), trunk])


def is_merged(history: History, project: Project, commit: str, trunk: str) -> bool:
    return (
        may_be_merged(history, commit, trunk)
        and arrival(history, project, commit, trunk, trunk) is Arrival.ALL
    )


def is_on_own_line(history: History, commit: str, trunk: str) -> bool:
    """Whether the default branch itself stood at this commit, so that no merge has brought it."""
    line = islice(history.first_parents(trunk), _MOST_COMMITS)
    return history.contains(trunk, commit) and any(str(step.id) == commit for step, _ in line)


def shared_with_features(commit: str, history: History, snapshot: Snapshot) -> str:
    """The last commit before this one that another feature has, and the default branch has not."""
    last = ""
    # Its own translation branch has its earlier commits too.
    features = (at for name, at in snapshot.others.items() if name not in snapshot.tips)
    for other in filter(history.has, features):
        base = history.merge_base(commit, other)
        if base and base != commit and not history.contains(snapshot.head, base):
            last = base if not last or history.contains(base, last) else last
    return last


def base_of(history: History, commit: str, builds_on: str, trunk: str) -> str:
    """To compare a feature with. That another's part of it was merged says nothing of the rest."""
    is_stacked = builds_on not in ("", commit) and history.contains(commit, builds_on)
    return builds_on if is_stacked else trunk


def may_be_merged(history: History, commit: str, trunk: str) -> bool:
    """Reads no file. A merge would have changed every file that the feature changes."""
    start, there = history.tree(history.merge_base(trunk, commit)), history.tree(trunk)
    changed = history.tree(commit).changes_since(start)
    # A file that the feature moved may have moved on.
    is_move = not all(changed.values())
    lasting = (path for path in changed if start.entry(path) or not is_move)
    return all(there.entry(path) != start.entry(path) for path in lasting)


def arrival(history: History, project: Project, commit: str, trunk: str, heir: str) -> Arrival:
    """Of what the feature changes at `commit`, in the commit `heir` or on the way to it."""
    if history.contains(heir, commit):
        return Arrival.ALL
    start = history.merge_base(trunk, commit)
    own, there = (SourceChanges(history, project, one, [start]) for one in (commit, heir))
    wanted = {item: units for item in own.items.values() if (units := own.new_units(item))}
    if not wanted:
        has_all = _has_files(history.tree(start), own, there, _versions_since(history, start, heir))
        return Arrival.ALL if has_all else Arrival.NONE
    missing = {
        item: units - _counterpart(item, there, units, units_of(own.tree, item))
        for item, units in wanted.items()
    }
    if any(missing.values()):
        # The very next commit may have reworded what was merged.
        versions = _versions_since(history, start, heir)
        for item in filter(missing.get, wanted):
            had = units_of(history.tree(start), item)
            for later in (item, *_successors(item, had, there, versions)):
                missing[item] -= _units_in(versions[later.source], later) - had
    if not any(missing.values()):
        return Arrival.ALL
    return Arrival.NONE if missing == wanted else Arrival.SOME


def units_of(tree: CommitTree, item: Item) -> SourceUnits:
    """Those of prose. A source that cannot be read has none."""

    def read(source: bytes) -> SourceUnits:
        units = Files(item, source, None, None).open().units
        return frozenset((unit.id, unit.digest) for unit in units if unit.prose)

    with suppress(FileError):
        if source := tree.read(item.source):
            key = tree.entry(item.source), item.source, item.locale, settings_digest(item)
            return _units.get(key, lambda: read(source), len(source))
    return frozenset()


def _counterpart(item: Item, there: SourceChanges, *signs: SourceUnits) -> SourceUnits:
    """The units of the same item, or of a new one that has most of one sign: it was moved."""
    if same := there.items.get(item.id):
        return units_of(there.tree, same)
    if there.tree.entry(item.source) is None:
        for other in filter(there.is_new, there.items.values()):
            held = units_of(there.tree, other) if other.locale == item.locale else frozenset()
            if any(2 * len(units & held) > len(units) for units in signs):
                return held
    return frozenset()


def _versions_since(
    history: History, start: str | None, heir: str
) -> defaultdict[str, list[CommitTree]]:
    """By path, the commits that changed it, newest first."""
    since = {commit.id for commit in islice(history.between(start, heir), _MOST_COMMITS)}
    found = defaultdict(list)
    for _, before, after in takewhile(lambda step: step[0].id in since, history.steps_back(heir)):
        for path in after.changes_since(before):
            found[path].append(after)
    return found


def _successors(
    item: Item, had: SourceUnits, there: SourceChanges, versions: Mapping[str, Sequence[CommitTree]]
) -> list[Item]:
    """The new items that began with most of a source that is gone, whatever they say by now."""
    if there.tree.entry(item.source):
        return []
    new = (one for one in there.items.values() if one.locale == item.locale and there.is_new(one))
    return [
        one
        for one in new
        if 2 * len(had & _units_in(versions[one.source][-1:], one)) >= len(had) > 0
    ]


def _units_in(versions: Sequence[CommitTree], item: Item) -> SourceUnits:
    return frozenset().union(*(units_of(tree, item) for tree in versions[:_MOST_VERSIONS]))


def _has_files(
    start: CommitTree,
    own: SourceChanges,
    there: SourceChanges,
    versions: Mapping[str, Sequence[CommitTree]],
) -> bool:
    """For a feature that brings no new text, such as one that only moves or deletes."""
    changed = own.tree.changes_since(start)
    items = {item.source: item for item in (*own.items.values(), *own.removed)}

    def has(path: str) -> bool:
        item = items.get(path)
        # The other branch may have moved the file before the feature came.
        moved = item and changed[path] and _successors(item, units_of(start, item), there, versions)
        place = moved[0].source if moved else path
        entries = [tree.entry(place) for tree in (there.tree, *versions[place][:_MOST_VERSIONS])]
        if item and changed[path] and not start.entry(path):
            # It was moved here, and has whatever else was done to it meanwhile.
            return any(entries)
        if any(includes(start, entry, path, changed[path]) for entry in entries):
            return True
        if item is None:
            return False
        sources = start.read(path), own.tree.read(path), there.tree.read(place)
        return (
            _has_lost_keys(item, start, own.tree, there)
            or _has_lost_blocks(item, *sources)
            or _has_new_order(item, *sources)
        )

    return all(map(has, items.keys() & changed.keys() or changed))


def _has_new_order(item: Item, start: bytes | None, own: bytes | None, there: bytes | None) -> bool:
    """The feature's, among the units that all three versions of the source have."""
    with suppress(FileError):
        sources = (each or b"" for each in (start, own, there))
        ids = [[u.id for u in Files(item, each, None, None).open().units] for each in sources]
        common = set(ids[0]).intersection(*ids)
        old, new, now = ([name for name in each if name in common] for each in ids)
        return old != new == now
    return False


def _has_lost_blocks(
    item: Item, start: bytes | None, own: bytes | None, there: bytes | None
) -> bool:
    """The same ones as the feature. One that was reworded there is not lost."""
    if format_of(item.source).has_keys or not (start and own and there):
        return False
    with suppress(FileError):
        pages = (open_page(item, item.source, each) for each in (start, own, there))
        old, new, now = ([row.mark for row in page.rows] for page in pages)
        lost = set(range(len(old))).difference(align(old, new))
        return bool(lost) and lost.isdisjoint(align(old, now))
    return False


def _has_lost_keys(item: Item, start: CommitTree, own: CommitTree, there: SourceChanges) -> bool:
    """The same ones as the feature. Lines do not show that where a neighbour has changed too."""
    if not format_of(item.source).has_keys:
        return False
    kept = units_of(own, item)
    lost = dict(units_of(start, item)).keys() - dict(kept)
    held = dict(_counterpart(item, there, kept))
    return bool(lost and held) and lost.isdisjoint(held)

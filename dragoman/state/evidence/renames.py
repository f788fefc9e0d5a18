"""Finds in git the moves that lockfiles cannot show, being missing or too far behind."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from dragoman.config.loading import load_config
from dragoman.formats.registry import find_format
from dragoman.model.failures import ConfigError, FileError
from dragoman.model.items import Config, Item, lockfile_of
from dragoman.model.locales import locale_key
from dragoman.repository.file_log import MOST_COMMITS, UncommittedRenames, file_log
from dragoman.repository.file_versions import Track, ancestry
from dragoman.repository.history import Past
from dragoman.repository.tree import AmendedTree, Tree
from dragoman.state.lockfile import (
    Lockfile,
    LockSummary,
    read_lockfile,
    read_summary,
    write_lockfile,
)
from dragoman.state.moves import moved_from
from dragoman.state.orphans import names_locale, unclaimed_targets

# A target that is left over stays, and each new file would have all of history searched for it.
_MOST_COMMITS = 1000


def naming_renamed_sources(
    tree: Tree, past: Past, config: Config, items: Sequence[Item]
) -> dict[str, bytes]:
    """Left-over lockfiles with the path that their source has today, for a survey to follow."""
    paths = tree.paths()
    new = [item for item in items if item.lockfile not in paths]
    unclaimed = unclaimed_targets(tree, config) if new else {}
    moves = moved_from(tree, config, new) if unclaimed else {}
    taken = set(moves.values())
    left = {
        (summary.source, locale_key(summary.locale)): lockfile_of(target)
        for target, summary in unclaimed.items()
        if target not in taken and summary.source not in paths
    }
    if not left or not past.heads:
        return {}
    found = {}
    for item, former in _former_sources(tree, past, [one for one in new if one.id not in moves]):
        names = ((path, locale_key(item.locale)) for path in former)
        if path := next((left.pop(name) for name in names if name in left), None):
            lock = read_lockfile(path, tree.read(path) or b"")
            if not lock.is_damaged:
                summary = replace(lock.summary, source=item.source)
                found[path] = write_lockfile(replace(lock, summary=summary))
    return found


def lost_in_a_move(
    tree: Tree, past: Past, config: Config, items: Sequence[Item], moves: Mapping[str, str]
) -> dict[str, bytes]:
    """Lockfiles for targets that have none, and have yet to follow a source that has moved."""
    paths = tree.paths()
    new = [one for one in items if one.id not in moves and one.target not in paths]
    if not new:
        return {}
    claimed = {path for item in config.items for path in (item.source, item.target)}
    locales, formats = {one.locale for one in new}, {find_format(one.target) for one in new}
    tracks = {
        lockfile_of(path): Track(past.prefix + path, past.prefix + lockfile_of(path))
        for path in paths
        if path not in claimed and lockfile_of(path) not in paths
        if find_format(path) in formats and any(names_locale(path, one) for one in locales)
    }
    log = file_log(past, tracks.values())
    found: dict[str, bytes] = {}
    for path, track in tracks.items():
        with suppress(FileError):
            locks = (one.tree.read(one.track.companion) for one in ancestry(log[track]))
            found |= {path: lock} if (lock := next(filter(None, locks), None)) else {}
    origins = moved_from(AmendedTree(tree, found), config, new) if found else {}
    deleted = {path: found[path] for path in map(lockfile_of, origins.values()) if path in found}
    followed = _without_old_copies(tree, past, config, new, deleted) if deleted else {}
    rest = [item for item in new if item.id not in origins]
    return followed | _never_recorded(tree, past, rest, tracks.keys() - found.keys())


def _without_old_copies(
    tree: Tree, past: Past, config: Config, new: Sequence[Item], locks: Mapping[str, bytes]
) -> dict[str, bytes]:
    """A renamed source that has another target has people's later edits in that one."""
    paths = tree.paths()
    recorded = [one for one in config.items if one.lockfile in paths and one.target in paths]
    # A path may have been used twice, so a new item that git has renamed from it comes last.
    heirs = {
        (old, locale_key(item.locale)): item
        for item, former in _former_sources(tree, past, [*recorded, *new])
        for old in former
        if old not in paths
    }
    found = {}
    for path, lock in locks.items():
        summary, _ = read_summary(path, lock)
        heir = heirs.get((summary.source, locale_key(summary.locale)))
        if heir is None or heir.lockfile not in paths:
            found[path] = lock
    return found


def _never_recorded(
    tree: Tree, past: Past, new: Sequence[Item], lockfiles: set[str]
) -> dict[str, bytes]:
    """For translations that people left behind before the first run: empty, but for the source."""
    if not (new and lockfiles and past.heads):
        return {}
    heirs = {
        (path, item.locale): item
        for item, former in _former_sources(tree, past, new, MOST_COMMITS)
        for old in former
        # Its folder may have been renamed since, and L10N.md with it.
        for path in (old, posixpath.join(posixpath.dirname(item.source), posixpath.basename(old)))
        if path not in tree.paths()
    }
    found = {}
    with suppress(ConfigError, FileError):
        sources = {path: tree.read(item.source) for (path, _), item in heirs.items()}
        locales = sorted({locale for _, locale in heirs})
        for old in load_config(AmendedTree(tree, sources), locales=locales).items if heirs else ():
            if (item := heirs.get((old.source, old.locale))) and old.lockfile in lockfiles:
                summary = LockSummary(item.source, item.locale)
                found[item] = old.lockfile, write_lockfile(Lockfile(summary))
    return dict(found.values())


def _former_sources(
    tree: Tree, past: Past, items: Sequence[Item], most_commits: int = _MOST_COMMITS
) -> Iterator[tuple[Item, list[str]]]:
    """With the paths that each one's source has had, the latest first."""
    head = past.history.tree(past.heads[0])
    renames = UncommittedRenames(tree, head, past.prefix)
    named = {item: Track(past.prefix + item.source) for item in items}
    tracks = {item: t if head.entry(t.path) else renames.former(t) for item, t in named.items()}
    log = file_log(past, tracks.values(), most_commits)
    for item, track in tracks.items():
        paths = (one.track.path for one in ancestry(log[track]))
        yield item, [p.removeprefix(past.prefix) for p in paths if p.startswith(past.prefix)]

"""Finds in git the moves that lockfiles cannot show, as the source changed much since a run."""

from collections.abc import Sequence
from dataclasses import replace

from dragoman.model.items import Config, Item, lockfile_of
from dragoman.model.locales import locale_key
from dragoman.repository.file_log import Track, UncommittedRenames, ancestry, file_log
from dragoman.repository.history import Past
from dragoman.repository.tree import Tree
from dragoman.state.lockfile import read_lockfile, write_lockfile
from dragoman.state.moves import moved_from
from dragoman.state.orphans import unclaimed_targets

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
        (past.prefix + summary.source, locale_key(summary.locale)): lockfile_of(target)
        for target, summary in unclaimed.items()
        if target not in taken and summary.source not in paths
    }
    if not left or not past.heads:
        return {}
    head = past.history.tree(past.heads[0])
    renames = UncommittedRenames(tree, head, past.prefix)
    named = {item: Track(past.prefix + item.source) for item in new if item.id not in moves}
    tracks = {item: t if head.entry(t.path) else renames.former(t) for item, t in named.items()}
    log = file_log(past, tracks.values(), _MOST_COMMITS)
    found = {}
    for item, track in tracks.items():
        names = ((one.track.path, locale_key(item.locale)) for one in ancestry(log[track]))
        if path := next((left.pop(name) for name in names if name in left), None):
            lock = read_lockfile(path, tree.read(path) or b"")
            if not lock.is_damaged:
                summary = replace(lock.summary, source=item.source)
                found[path] = write_lockfile(replace(lock, summary=summary))
    return found

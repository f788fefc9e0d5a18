"""Merges the targets that both branches changed, and whose source one of them lacks."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice

from dragoman.model.failures import FileError
from dragoman.model.items import Item, lockfile_of
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.service.publishing.forks import Fork
from dragoman.service.publishing.past_edits import record_past_edits, record_reviews
from dragoman.service.publishing.sides import Sides, files_of
from dragoman.state.lockfile import read_summary
from dragoman.state.merging import merge_item, overruled_texts

# The last version of a source that is gone is looked for among so many commits.
_MOST_COMMITS = 500


def merge_orphans(
    history: History,
    fork: Fork,
    source: str,
    sides: Sides,
    ours: CommitTree,
    items_of: Callable[[str], list[Item]],
) -> tuple[Sides, CommitTree, dict[str, list[str]]]:
    """Into `ours`, by the last version of their source. Also gives what is overruled."""
    overruled: dict[str, list[str]] = {}
    start = fork.start or fork.tip
    orphans = _contested(history, start, sides, items_of(source), items_of)

    def with_source(tree: CommitTree, commit: str, item: Item) -> CommitTree:
        versions = history.versions(commit, item.source, _MOST_COMMITS)
        last = next(filter(None, (one.entry(item.source) for one in versions)), None)
        return tree.with_entries({item.source: last or sides.base.entry(item.source)})

    for item in (item for item in orphans if ours.entry(item.target)):
        base, theirs = (with_source(tree, start, item) for tree in (sides.base, sides.theirs))
        theirs = record_reviews(history, fork, theirs, orphans, [item])
        base = record_past_edits(history, start, base, orphans, [item], fork=fork)
        whole = with_source(ours, source, item)
        whole = record_past_edits(history, source, whole, orphans, [item], fork=fork)
        with suppress(FileError):
            merged = whole.with_changes(merge_item(item, base, whole, theirs))
            if texts := overruled_texts(item, base, whole, theirs, merged):
                overruled.setdefault(item.target, []).extend(texts)
            ours = merged.with_entries({item.source: ours.entry(item.source)})
            sides = sides.settling(files_of(item))
    return sides, ours, overruled


def _contested(
    history: History,
    start: str,
    sides: Sides,
    items: list[Item],
    items_of: Callable[[str], list[Item]],
) -> list[Item]:
    """As the items that they were. They may have gone before `start`."""
    known, found = {item.target: item for item in items_of(start)}, []
    # A lockfile alone would vouch for the edits that people have made since.
    recorded = {item.lockfile: item.target for item in known.values()}
    changed = {recorded.get(path, path) for path in sides.pending()}
    unclaimed = changed.difference(one.target for one in items if sides.theirs.entry(one.source))
    for path in sorted(path for path in unclaimed if not sides.ours_kept(path)):
        lockfile = lockfile_of(path)
        if path not in known and (lock := sides.theirs.read(lockfile) or sides.ours.read(lockfile)):
            summary, _ = read_summary(lockfile, lock)
            line = islice(history.first_parents(start), _MOST_COMMITS) if summary.source else ()
            if last := next((one for one, tree in line if tree.entry(summary.source)), None):
                same = (item for item in items_of(str(last.id)) if item.target == path)
                known[path] = next(same, Item(summary.source, path, summary.locale))
        found += [known[path]] if path in known and not known[path].is_in_source else []
    return found

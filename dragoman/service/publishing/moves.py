"""Finds the targets that the default branch moved while the translation branch changed them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from dragoman.model.failures import FileError
from dragoman.model.items import Item, lockfile_of
from dragoman.model.locales import locale_key
from dragoman.repository.commit_tree import CommitTree
from dragoman.service.publishing.past_edits import config_of
from dragoman.state.lockfile import read_summary
from dragoman.state.moves import moved_from
from dragoman.state.orphans import find_moves
from dragoman.state.sketches import SIMILAR, similarity, sketch_file


def moved_items(
    base: CommitTree,
    ours: CommitTree,
    theirs: CommitTree,
    before: Sequence[Item],
    now: Sequence[Item],
) -> dict[Item, Item]:
    """Today's items by those of `before`. `ours` is the default branch, and had `base` once."""
    changed = ours.changes_since(base)
    left = [old for old in before if old.target in changed and base.entry(old.target)]
    # Only the branch had these targets, and a feature may have translated their moved sources.
    proposed = [old for old in before if not (base.entry(old.target) or ours.entry(old.source))]
    arrived = [item for item in now if changed.get(item.target)] if left or proposed else []
    recorded = _recorded(base, ours, theirs, [*left, *proposed], arrived)
    return first_pairs([*_unchanged(base, ours, left, arrived), *recorded])


def first_pairs(candidates: Iterable[tuple[Item, Item | None]]) -> dict[Item, Item]:
    """Today's items by earlier ones. Each keeps the first partner that is still free."""
    pairs: dict[Item, Item] = {}
    taken = set()
    for old, item in candidates:
        if item and old not in pairs and item not in taken:
            pairs[old] = item
            taken.add(item)
    return pairs


def with_lockfiles_moved(tree: CommitTree, items: Sequence[Item], only: list[Item]) -> CommitTree:
    """For targets that people moved without their lockfiles."""
    moved = [item for item in only if tree.entry(item.target)]
    found = moved_from(tree, config_of(items), moved)
    places = {item.lockfile: lockfile_of(found[item.id]) for item in moved if item.id in found}
    entries = {new: tree.entry(old) for new, old in places.items()}
    return tree.with_entries(dict.fromkeys(places.values()) | entries)


def with_targets_moved(tree: CommitTree, origins: Mapping[Item, str]) -> CommitTree:
    """With each of these items' files taken from its former target's path, if still there."""
    for item, old in origins.items():
        if not tree.entry(item.lockfile):
            target, lockfile = (tree.entry(path) for path in (old, lockfile_of(old)))
            arrived = {item.target: tree.entry(item.target) or target, item.lockfile: lockfile}
            tree = tree.with_entries({old: None, lockfile_of(old): None, **arrived})
    return tree


def paths_after_moves(
    paths: Collection[str], origins: Sequence[Mapping[Item, str]]
) -> frozenset[str]:
    moves = [move for each in origins for move in each.items()]
    new = {old: item.target for item, old in moves}
    new |= {lockfile_of(old): item.lockfile for item, old in moves}
    return frozenset(new.get(path, path) for path in paths)


def at_new_paths(tree: CommitTree, old: Item, item: Item) -> CommitTree:
    """A tree that has only this item, as `tree` has it under its old names."""
    paths = {item.source: old.source, item.target: old.target, item.lockfile: old.lockfile}
    empty = tree.at(tree.clone.TreeBuilder().write())
    return empty.with_entries({new: tree.entry(path) for new, path in paths.items()})


def _unchanged(
    base: CommitTree, ours: CommitTree, left: Sequence[Item], arrived: Sequence[Item]
) -> list[tuple[Item, Item]]:
    """By content, which also finds a chapter that was numbered anew while another took its path."""
    holders = defaultdict(list)
    for item in arrived:
        holders[locale_key(item.locale), ours.entry(item.target)].append(item)
    pairs = []
    for old in left:
        is_gone = ours.entry(old.target) is None
        # Otherwise the page was edited, and its earlier version was copied.
        if is_gone or not _is_alike(base, ours, old):
            found = holders.get((locale_key(old.locale), base.entry(old.target)), [])
            source = base.entry(old.source)
            same = [item for item in found if ours.entry(item.source) == source]
            pairs += [(old, item) for item in same or (found if len(found) == 1 else ())]
    return pairs


def _is_alike(base: CommitTree, ours: CommitTree, item: Item) -> bool:
    with suppress(FileError):
        old, new = (sketch_file(tree.read(item.source) or b"") for tree in (base, ours))
        return similarity(old, new) >= SIMILAR
    return True


def _recorded(
    base: CommitTree,
    ours: CommitTree,
    theirs: CommitTree,
    left: Sequence[Item],
    arrived: Sequence[Item],
) -> Iterator[tuple[Item, Item]]:
    """By what the branch's lockfiles say of their sources, for files that also changed."""
    gone = {old.recorded_as: old for old in left if ours.entry(old.target) is None}
    new = [item for item in arrived if base.entry(item.target) is None]
    with suppress(FileError):
        summaries = {
            target: read_summary(old.lockfile, theirs.read(old.lockfile) or b"")[0]
            for target, old in gone.items()
        }
        found = find_moves(ours, new, summaries)
        yield from ((gone[found[item.id]], item) for item in new if item.id in found)

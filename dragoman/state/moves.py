"""Shows a translation at its new path while the tree still has it, or its lockfile, at the old."""

from collections.abc import Iterable

from dragoman.model.failures import FileError
from dragoman.model.items import Config, Item, lockfile_of
from dragoman.repository.tree import Changes, Tree
from dragoman.state.orphans import find_moves, unclaimed_targets


def pending_moves(tree: Tree, config: Config, items: Iterable[Item]) -> dict[str, Changes]:
    """By item id, the changes that would take it from where a survey finds it."""
    items = list(items)
    moves = moved_from(tree, config, items)
    return {
        item.id: {
            **({} if item.is_in_source else _moved_target(tree, item, old)),
            lockfile_of(old): None,
            item.lockfile: tree.read(lockfile_of(old)),
        }
        for item in items
        if (old := moves.get(item.id))
    }


def _moved_target(tree: Tree, item: Item, old: str) -> Changes:
    return {old: None, item.target: tree.read(item.target) or tree.read(old)}


def moved_from(tree: Tree, config: Config, items: Iterable[Item]) -> dict[str, str]:
    """By item id, the target that its translation has yet to move from."""
    new = [item for item in items if _lacks_lockfile(tree, item)]
    if not (unclaimed := unclaimed_targets(tree, config) if new else {}):
        return {}
    return find_moves(tree, [item for item in new if _is_readable(tree, item)], unclaimed)


def _lacks_lockfile(tree: Tree, item: Item) -> bool:
    try:
        return tree.read(item.lockfile) is None
    except FileError:
        return False


def _is_readable(tree: Tree, item: Item) -> bool:
    """Any other is left where it is, to fail alone."""
    try:
        tree.read(item.source)
        tree.read(item.target)
    except FileError:
        return False
    return True

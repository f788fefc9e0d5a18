"""Shows a translation at its new path while the tree still has it, or its lockfile, at the old."""

from collections.abc import Iterable

from dragoman.model.items import Config, Item, lockfile_of
from dragoman.repository.tree import Changes, Tree
from dragoman.state.orphans import find_moves, unclaimed_targets


def pending_moves(tree: Tree, config: Config, items: Iterable[Item]) -> dict[str, Changes]:
    """By target, the changes that would take it from where a survey finds it."""
    new = [item for item in items if tree.read(item.lockfile) is None]
    moves = find_moves(tree, new, unclaimed_targets(tree, config)) if new else {}
    return {
        target: {
            old: None,
            lockfile_of(old): None,
            target: tree.read(target) or tree.read(old),
            lockfile_of(target): tree.read(lockfile_of(old)),
        }
        for target, old in moves.items()
    }

"""Hands the unsaved translations of a file that was renamed to the item that it has become."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from dragoman.formats.registry import find_format
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.plans import Redo, Work
from dragoman.model.progress import Progress
from dragoman.repository.tree import Tree
from dragoman.state.planning import plan_item


def stranded_items(tree: Tree, progress: Progress, earlier: Iterable[Item]) -> list[Item]:
    """Those of earlier sessions that have progress, and whose source is gone."""
    return [one for one in earlier if one.id in progress.items and one.source not in tree.paths()]


def after_renames(
    tree: Tree, progress: Progress, stranded: list[Item], works: Iterable[Work], redo: Redo
) -> Progress:
    """A file that never was saved has no lockfile, so it is known by the phrases that it needs."""
    shares = []
    for work in (one for one in works if one.item.id not in progress.items):
        kind = work.item.locale, find_format(work.item.source)
        if alike := [old for old in stranded if (old.locale, find_format(old.source)) == kind]:
            with suppress(FileError):
                needs = {need.id for need in plan_item(tree, work, redo).needs}
                shares += [
                    (len(known.translations.keys() & needs), old.id, work.item.id)
                    for old in alike
                    if (known := progress.items[old.id])
                ]
    items = dict(progress.items)
    for shared, old_id, new_id in sorted(shares, reverse=True):
        if shared and old_id in items and new_id not in items:
            items[new_id] = items.pop(old_id)
    return replace(progress, items=items)

"""Writes single texts into a catalog, for those who edit keys and not files."""

from collections.abc import Mapping

from dragoman.model.items import Item
from dragoman.model.records import Author, Record
from dragoman.repository.tree import Changes, Tree
from dragoman.state.files import changes_for, read_files
from dragoman.state.item_state import NewText


def write_texts(tree: Tree, item: Item, texts: Mapping[str, str], *, human: bool) -> Changes:
    """By unit id. Each is recorded as written for today's source, even if it stays the same.

    Units that the source does not have are passed over.
    """
    files = read_files(tree, item)
    state = files.open_catalog()
    author, recipe = (Author.HUMAN, "") if human else (Author.MACHINE, item.recipe)
    new = {
        unit.id: NewText(texts[unit.id], Record(author, unit.digest, "", recipe))
        for unit in state.units
        if unit.id in texts
    }
    if not new:
        return {}
    target, entries = state.edit(new)
    target = target or files.target or b""
    is_complete = files.has_same_source and all(u.is_settled or u.id in new for u in state.units)
    lock = files.lock(target, entries, is_complete=is_complete)
    return changes_for(tree, item, target, lock)

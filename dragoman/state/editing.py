"""Writes single texts into a target, for those who edit units and not files."""

from collections.abc import Mapping, Sequence

from dragoman.model.items import Item
from dragoman.model.records import Author, Record
from dragoman.repository.tree import Changes, Tree
from dragoman.state.files import changes_for, read_files
from dragoman.state.item_state import NewText
from dragoman.state.pages.relinking import Relinker


def write_texts(tree: Tree, item: Item, texts: Mapping[str, str], *, human: bool) -> Changes:
    """By unit id. Each is recorded as written for today's source, even if it stays the same.

    Units that the source does not have are passed over.
    """
    files = read_files(tree, item)
    state = files.open()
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


def compose_block(tree: Tree, item: Item, unit_id: str, replies: Sequence[str]) -> str | None:
    """A model's text for a block, with the links and anchor that a session would give it.

    None where the page has no such block of prose.
    """
    files = read_files(tree, item)
    state = files.open_page()
    texts = [
        NewText(
            state.compose(unit.prose, replies) if unit.prose and unit.id == unit_id else None,
            Record(Author.MACHINE, unit.digest, ""),
        )
        for unit in state.units
    ]
    relinked = Relinker(tree, item, state, files.summary.links).relinked(texts)
    return next((new.text for new in relinked if new.text is not None), None)

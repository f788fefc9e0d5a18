"""Writes single texts into a target, for those who edit units and not files."""

from collections.abc import Mapping, Sequence

from dragoman.model.items import Item
from dragoman.model.records import Author, Record
from dragoman.repository.tree import Changes, Tree
from dragoman.state.files import changes_for, read_files
from dragoman.state.item_state import NewText, UnitState
from dragoman.state.pages.relinking import Relinker


def write_texts(
    tree: Tree, item: Item, texts: Mapping[str, str], *, human: bool, origin: Tree | None = None
) -> Changes:
    """By unit id. Each is recorded as written for today's source, even if it stays the same.

    A text that is taken back from `origin` keeps the source that it was written for there.
    Units that the source does not have are passed over.
    """
    files = read_files(tree, item)
    state = files.open()
    author, recipe = (Author.HUMAN, "") if human else (Author.MACHINE, item.recipe)
    earlier = read_files(origin, item).open().units if origin is not None else ()
    known = {(unit.id, unit.text): unit.record for unit in earlier if unit.id in texts}

    def record(unit: UnitState) -> Record:
        old = known.get((unit.id, texts[unit.id]))
        return old.against(unit.digest) if old else Record(author, unit.digest, "", recipe)

    units = state.unsettled_and(texts)
    records = {unit.id: record(unit) for unit in units if unit.id in texts}
    new = {name: NewText(texts[name], one) for name, one in records.items()}
    if not new:
        return {}
    target, entries = state.edit(new)
    target = target or files.target or b""
    is_complete = files.has_same_source and all(
        not records[u.id].is_outdated if u.id in new else u.is_settled for u in units
    )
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

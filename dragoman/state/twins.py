"""Repeats a reviewer's edit in the other targets that a source has in the same language."""

from collections.abc import Callable

from dragoman.formats.registry import format_of
from dragoman.formats.text import Edit, splice
from dragoman.links.record import LinkRecord
from dragoman.model.items import Item
from dragoman.model.records import Author
from dragoman.repository.tree import AmendedTree, Changes, Tree
from dragoman.state.editing import write_texts
from dragoman.state.files import read_files
from dragoman.state.item_state import UnitState
from dragoman.state.pages.relinking import Relinker


def repeated(tree: Tree, item: Item, edit: Changes, twin: Item, origin: Tree | None) -> Changes:
    """What `edit` does to the item, but for text that a person wrote for the twin alone."""
    if not edit or tree.read(twin.target) is None:
        return {}
    before, own = _units(tree, item), _units(tree, twin)
    for_twin, texts = _relinking(tree, item, twin), {}
    for name, unit in _units(AmendedTree(tree, edit), item).items():
        old, held = before[name], own.get(name)
        is_edited = (unit.text, unit.author) != (old.text, old.author)
        if held and unit.text and is_edited and unit.author is not Author.COPY:
            is_its_own = held.record and held.record.is_human
            if not is_its_own or held.text == for_twin(name, old.text or ""):
                texts[name] = for_twin(name, unit.text)
    return write_texts(tree, twin, texts, human=True, origin=origin)


def _units(tree: Tree, item: Item) -> dict[str, UnitState]:
    return {unit.id: unit for unit in read_files(tree, item).open().units if unit.prose}


def _relinking(tree: Tree, item: Item, twin: Item) -> Callable[[str, str], str]:
    """From a block of the item to one whose links lead to the same places from the twin."""
    if format_of(item.source).has_keys:
        return lambda _, text: text
    state = read_files(tree, item).open_page()
    ours, theirs = (
        dict(LinkRecord.read(Relinker(tree, each, state, "").record).adjusted)
        for each in (item, twin)
    )
    exchanged = {ours.get(source, source): theirs.get(source, source) for source in ours | theirs}
    cells = (cell.source for link in state.links.by_source for cell in link.cells if cell.source)
    kinds = {unit.id: cell.block.kind for unit, cell in zip(state.units, cells, strict=True)}

    def relinked(name: str, text: str) -> str:
        found = state.source.document.destinations_in(kinds[name], text)
        changed = (one for one in found if exchanged.get(one.text, one.text) != one.text)
        return splice(text, [Edit(one.start, one.end, exchanged[one.text]) for one in changed])

    return relinked

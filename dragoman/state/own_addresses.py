"""Carries over a person's text in which they had exchanged an address that has now changed."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError
from dragoman.model.plans import Redo, ReturningText, Work
from dragoman.repository.history import Past
from dragoman.repository.tree import Tree
from dragoman.state.files import Files, starting_files
from dragoman.state.lockfile import has_human_records
from dragoman.state.pages.carrying import Carrier
from dragoman.state.pages.rows import open_page
from dragoman.state.pages.state import PageState
from dragoman.state.past_sources import find_past_sources
from dragoman.state.planning import Planner


def with_carried_texts(tree: Tree, past: Past, work: Work) -> Work:
    """Their address gives way, so such a text is reported like a model's update."""
    item = work.item
    if format_of(item.source).has_keys or item.keep_human_edits:
        return work
    with suppress(FileError):
        lock = tree.read(item.lockfile) or b""
        if not (
            has_human_records(lock) and _has_new_block_with_address(starting_files(tree, work))
        ):
            return work
        if texts := _carried(Planner(tree, work, Redo.NOTHING), past):
            return replace(work, returning=work.returning | texts)
    return work


def _has_new_block_with_address(files: Files) -> bool:
    """Takes neither the target nor a pairing to see."""
    page = open_page(files.item, files.item.source, files.source)
    cells = [cell for row in page.rows for cell in row.cells]
    records = files.lockfile.records if files.lockfile else ()
    new = Counter(cell.digest for cell in cells) - Counter(one.written_for for one in records)
    blocks = (cell.block for cell in cells if cell.digest in new)
    return any(page.document.destinations_in(block.kind, block.content) for block in blocks)


def _carried(planner: Planner, past: Past) -> dict[str, ReturningText]:
    files, state = planner.files, planner.state
    assert isinstance(state, PageState)
    carrier = Carrier(files.item, state.source, state.target, files.summary.links)
    waiting = []
    for index, unit in enumerate(planner.units):
        record = unit.record
        if unit.prose and record and record.is_human and record.has_known_past:
            source, target = state.cells(index)
            if target and not unit.is_borrowed and carrier.has_own_address(source, target):
                waiting.append((unit.id, source, target, record))
    digests = {record.made_for for *_, record in waiting}
    earlier = find_past_sources(files.item, digests, past) if digests else {}
    return {
        name: ReturningText(text, record._replace(made_for=""), replaces=record.target)
        for name, source, target, record in waiting
        if (text := carrier.carried(source, target, record, earlier.get(record.made_for, "")))
    }

"""The human text that a run would replace or remove, for a dry run to list."""

import re
from collections.abc import Iterator

from dragoman.model.failures import FileError, Finding
from dragoman.model.plans import Assembly, Plan, Redo, Work
from dragoman.repository.tree import Tree
from dragoman.state.assembly import assemble_item
from dragoman.state.item_state import has_words
from dragoman.state.pages.state import PageState
from dragoman.state.planning import Planner, Step

_PARAGRAPH = re.compile(r"(?:.*\S.*(?:\n|\Z))+")


def human_text_at_stake(tree: Tree, work: Work, plan: Plan, redo: Redo) -> list[Finding]:
    if not work.target_digest and not work.moved_from:
        return []
    found = _overwritten(tree, work) if redo is Redo.FORCE else _updated(tree, work, plan, redo)
    return list(found)


def _updated(tree: Tree, work: Work, plan: Plan, redo: Redo) -> Iterator[Finding]:
    """Found by assembling the item, with each phrase standing in for its own translation."""
    item, planner = work.item, Planner(tree, work, redo, is_whole=False)
    updated = {
        (unit.line, unit.text): unit.whole_text
        for unit in planner.units
        if planner.updates_human_text(unit) and planner.step(unit) is Step.TRANSLATE
    }
    for (line, _), text in updated.items():
        message = f"a model would update this human text in {item.shown_target}: {text}"
        yield _replaced(message, item.source, line)
    try:
        assembly = assemble_item(tree, work, {n.id: n.phrase.text for n in plan.needs}, redo)
    except FileError:
        return
    if isinstance(assembly, Assembly):
        listed = {text for _, text in updated}
        for change in assembly.replacements:
            if change.human not in listed:
                message = (
                    f"the source would win over this edit in {item.shown_target}: {change.human}"
                )
                yield _replaced(message, item.source, change.line)
        yield from (one for one in assembly.findings if one.code == "human-text-removed")


def _overwritten(tree: Tree, work: Work) -> Iterator[Finding]:
    for path, line, text in _human_text(tree, work):
        if has_words(text):
            yield _replaced(f"--force would replace this human text: {text}", path, line)


def _human_text(tree: Tree, work: Work) -> Iterator[tuple[str, int | None, str]]:
    target = work.moved_from or work.item.target
    try:
        state = Planner(tree, work, Redo.NOTHING).state
    except FileError:
        # Nothing tells who wrote which part of a target that cannot be matched with its source.
        text = (tree.read(target) or b"").decode("utf-8-sig", "replace")
        yield from ((target, None, found[0].strip()) for found in _PARAGRAPH.finditer(text))
        return
    if isinstance(state, PageState):
        for cell in (cell for link in state.links.by_target for cell in link.cells):
            if cell.target and cell.record and cell.record.is_human:
                yield target, cell.target.block.line, cell.target.block.content
    else:
        for unit in state.units:
            if unit.text and unit.record and unit.record.is_human:
                yield target, None, f"{unit.name}: {unit.text}"


def _replaced(message: str, path: str, line: int | None) -> Finding:
    return Finding("human-text-replaced", message, path, line, is_error=False)

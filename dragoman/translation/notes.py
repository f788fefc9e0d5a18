"""Passes on to the model what reviewers have said about a unit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from dragoman.model.plans import Plan, Work
from dragoman.model.units import Phrase
from dragoman.repository.tree import Tree
from dragoman.state.catalogs import CatalogState
from dragoman.state.files import starting_files

# In characters, of all comments on one unit. The latest count most.
NOTES_LENGTH = 2000


def with_notes(phrase: Phrase, notes: Sequence[str]) -> Phrase:
    if not notes:
        return phrase
    said = " ".join(notes)[-NOTES_LENGTH:]
    return replace(phrase, note=f"{phrase.note} A reviewer says: {said}".strip())


def noted_plan(tree: Tree, work: Work, plan: Plan, notes: Mapping[str, Sequence[str]]) -> Plan:
    """`notes` are by the name of a key or the id of a block. The memory answers none of these."""
    state = starting_files(tree, work).open()
    keys = state.catalog.keys if isinstance(state, CatalogState) else ()
    names = {unit.key: key.name for key in keys for unit in key.forms.values()}
    by_place = {(u.label, u.line): notes.get(names.get(u.id, u.id), ()) for u in state.units}
    noted = {need.id: said for need in plan.needs if (said := by_place[need.label, need.line])}
    return replace(
        plan,
        needs=[replace(n, phrase=with_notes(n.phrase, noted.get(n.id, ()))) for n in plan.needs],
        contexts={name: context for name, context in plan.contexts.items() if name not in noted},
    )

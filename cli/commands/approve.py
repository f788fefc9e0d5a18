"""`dragoman approve`"""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cli.output import count, inert, stdout
from cli.selecting import Locales, scope_of
from dragoman.model.failures import ConfigError
from dragoman.model.items import Item
from dragoman.repository.tree import AmendedTree, Changes, Tree
from dragoman.repository.working_tree import WorkingTree
from dragoman.sessions.local import LocalWorkspace
from dragoman.state.approving import approve_units, doubted_units
from dragoman.state.item_state import UnitState, first_words


@dataclass(frozen=True)
class _Place:
    typed: str
    path: Path
    # In a source, as `dragoman check` prints it.
    line: int | None

    @classmethod
    def of(cls, typed: str) -> "_Place":
        numbered = re.fullmatch(r"(.+):(\d{1,9})", typed)
        path = Path(numbered[1] if numbered else typed)
        return cls(typed, path.resolve(), int(numbered[2]) if numbered else None)

    def holds(self, root: Path, item: Item) -> bool:
        paths = [item.source] if self.line is not None else [item.source, item.target]
        return any((root / path).is_relative_to(self.path) for path in paths)


def command(
    places: Annotated[
        list[str],
        typer.Argument(
            metavar="PLACE...",
            help="A source and line as `dragoman check` prints them, or a whole file or folder.",
        ),
    ],
    locales: Locales = None,
) -> None:
    """Accept doubted translations as they are. Only lockfiles change."""
    wanted = [_Place.of(typed) for typed in places]
    scope = scope_of([place.path for place in wanted], locales)
    working_tree = WorkingTree(scope.root)
    config, _, lockfiles = scope.survey(working_tree)
    tree = AmendedTree(working_tree, lockfiles)

    chosen: dict[Item, dict[str, UnitState]] = {}
    for place in wanted:
        items = [item for item in config.items if place.holds(working_tree.root, item)]
        found = _doubted_at(place, tree, items)
        # Few people can vouch for every language.
        if len(several := sorted({item.locale for item, _ in found})) > 1 and not locales:
            raise ConfigError(
                f"{place.typed} has doubted text in {', '.join(several)}. "
                "Say with --locale which of them you have read."
            )
        for item, unit in found:
            chosen.setdefault(item, {})[unit.id] = unit

    workspace = LocalWorkspace(working_tree, config)
    for item, units in chosen.items():
        workspace.save_now(partial(_approve, lockfiles, item, list(units.values())))
        for unit in units.values():
            stdout.print(
                inert(f"{item.shown_target}: “{unit.label}”: {first_words(unit.text or '')}")
            )
    stdout.print(f"Approved {count(sum(map(len, chosen.values())), 'translation')}.")


def _doubted_at(place: _Place, tree: Tree, items: list[Item]) -> list[tuple[Item, UnitState]]:
    found = [
        (item, unit)
        for item in items
        for unit in doubted_units(tree, item)
        if place.line in (None, unit.line)
    ]
    if not found and place.line is not None:
        raise ConfigError(f"{place.typed} has no doubted text. `dragoman check` lists the places.")
    return found


def _approve(lockfiles: Changes, item: Item, units: list[UnitState], tree: Tree) -> Changes:
    return approve_units(AmendedTree(tree, lockfiles), item, units)

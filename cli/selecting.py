"""The part of a repository that a command's arguments name."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from dragoman.config.loading import load_config
from dragoman.model.failures import ConfigError, FileError
from dragoman.model.items import Config
from dragoman.model.plans import Redo, Survey
from dragoman.repository.working_tree import WorkingTree, find_root
from dragoman.state.checkouts import CheckoutSurvey, survey_checkout

Paths = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[PATH]...",
        help="Only the items whose source or target lies at these files or folders.",
        show_default=False,
    ),
]
Locales = Annotated[
    list[str] | None, typer.Option("--locale", metavar="CODE...", help="Only these target locales.")
]


@dataclass(frozen=True)
class Scope:
    root: Path
    # Relative to the root. Empty means all, for both.
    paths: Sequence[str] = ()
    locales: Sequence[str] = ()

    def survey(
        self,
        tree: WorkingTree,
        redo: Redo | None = None,
        model: str | None = None,
        before_history: Callable[[Survey], None] = lambda _: None,
    ) -> CheckoutSurvey:
        """`redo` is given where something is to be translated."""
        config = load_config(tree, model=model, locales=self.locales, paths=self.paths)
        _keep_adopted_pages(tree, config)
        surveyed = survey_checkout(
            tree,
            config,
            redo or Redo.NOTHING,
            to_translate=bool(redo),
            before_history=before_history,
        )
        # A typing error must not pass for a folder in which all is well.
        if unused := config.unused_paths(surveyed.survey.orphans):
            wanted = f" in {', '.join(self.locales)}" if self.locales else ""
            raise ConfigError(
                f"{unused[0]}: no source or target{wanted} lies there. "
                f"Without a path, the command covers all of {self.root}."
            )
        return surveyed


def _keep_adopted_pages(tree: WorkingTree, config: Config) -> None:
    """Only a command does this: it takes memory, which a worker would not give back."""
    paths = tree.paths()
    pages = (item for item in config.selected if item.site and item.target in paths)
    if adopted := [item for item in pages if item.lockfile not in paths]:
        from dragoman.state.pages.rows import keep_pages

        keep_pages((one, _read(tree, p)) for one in adopted for p in (one.source, one.target))


def _read(tree: WorkingTree, path: str) -> bytes:
    """A file that is too large fails its own item later."""
    with suppress(FileError):
        return tree.read(path) or b""
    return b""


def scope_of(paths: Sequence[Path] | None, locales: Sequence[str] | None) -> Scope:
    """A path need not exist: it may be a target that has yet to be written."""
    codes = [code for given in locales or () for code in re.split(r"[,\s]+", given.strip())]
    places = [path.resolve() for path in paths or ()]
    root, *others = dict.fromkeys(map(_root_of, places or [Path.cwd()]))
    if others:
        raise ConfigError(f"{root} and {others[0]} are two repositories. Name paths in one.")
    inside = [] if root in places else [place.relative_to(root).as_posix() for place in places]
    return Scope(root, inside, codes)


def _root_of(place: Path) -> Path:
    return find_root(next(step for step in (place, *place.parents) if step.is_dir()))

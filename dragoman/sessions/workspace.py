"""Where a session reads and writes: a working tree, or a project's translation branch."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, Protocol

from dragoman.model.items import Config, Item
from dragoman.model.locales import same_locale
from dragoman.model.options import SessionOptions
from dragoman.model.plans import Redo, Survey
from dragoman.model.reports import SessionReport
from dragoman.model.steps import Budget
from dragoman.providers.credentials import Credential
from dragoman.repository.tree import Changes, Tree


class Part(NamedTuple):
    """Locales whose files are saved together."""

    # Empty for all.
    locale: str
    # With only the items whose links a save may adjust.
    config: Config


def part_for(parts: Sequence[Part], locale: str) -> Part:
    """The first also takes what belongs to no other."""
    return next((part for part in parts if same_locale(part.locale, locale)), parts[0])


class Workspace(Protocol):
    """Cheap to open, since every activity opens one. A clone behind it is only a cache."""

    @property
    def scope(self) -> str:
        """Whose work this is. Unfinished progress is never reused in another scope."""

    @property
    def saves_in_batches(self) -> bool:
        """Whether a save is costly, so that finished items should wait for one another."""

    async def tree(self) -> Tree:
        """The sources, with the targets and lockfiles as they stand."""

    async def config(self, options: SessionOptions) -> Config:
        """The items, with only the validation commands that may be run here."""

    async def survey(self, config: Config, redo: Redo) -> Survey:
        """Of `tree`, with the texts that return from git's history."""

    async def whole_repository(self, options: SessionOptions) -> tuple[Tree, list[Item]]:
        """For the translation memory: the items at every path, and a tree that has their files."""

    async def past_sources(self, item: Item, digests: Collection[str]) -> dict[str, str]:
        """By digest, those of the item's earlier units that git's history shows."""

    async def credential(self, model: str) -> Credential: ...

    async def glossary_id(self, item: Item) -> str:
        """The glossary that the item's provider holds for it, or "" where there is none."""

    def handed_in(self, item: Item) -> dict[str, str]:
        """By need id, an agent's translations that passed their checks and are not written yet."""

    async def allowance(self) -> Budget:
        """What may still be spent here."""

    async def validation_tree(self) -> Tree | None:
        """The files that validation commands run among, where those of `tree` are not trusted."""

    async def parts(self, config: Config) -> list[Part]: ...

    async def save(self, edit: Callable[[Tree], Changes], locale: str = "") -> None:
        """Apply `edit` to the freshest tree of that locale's part, again if someone got in first.

        `edit` blocks, so it is called in a thread. Once this returns, the changes are durable.
        """

    async def announce(self, report: SessionReport) -> None:
        """Tell those who watch the repository that a session started, saved or ended."""

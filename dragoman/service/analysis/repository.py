"""Finds a repository's frameworks and existing translations, and proposes terms from them."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

from dragoman.config.layers import DOCUMENT_NAME
from dragoman.detection.detecting import detect_layouts
from dragoman.detection.drafting import draft_config
from dragoman.detection.files import RepositoryFiles
from dragoman.formats.registry import format_of
from dragoman.model.failures import ConfigError, FileError
from dragoman.model.items import Item
from dragoman.model.records import Author
from dragoman.repository.tree import Tree
from dragoman.service.analysis.mining import mine_terms
from dragoman.service.analysis.proposing import conclude, glossary_codes, without_known
from dragoman.service.messages import Message
from dragoman.service.publishing.configs import adapt_config
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.database import Database, transaction
from dragoman.service.types.actions import AnalysisAction
from dragoman.service.types.analyses import ExistingTranslations, Framework, RepositoryReport
from dragoman.settings import Settings
from dragoman.state.files import read_files


async def analyse_repository(database: Database, settings: Settings, message: Message) -> None:
    repository, log = ProjectRepository(database, settings, message.project), message.log
    snapshot = await repository.fetch()
    if snapshot is None:
        raise ConfigError("The repository has no commits yet.")
    tree = await repository.tree(snapshot.head)
    frameworks = await asyncio.to_thread(_frameworks, tree)
    names = [each.name for each in frameworks]
    await log.record(AnalysisAction.FRAMEWORKS_DETECTED, commit=snapshot.head, frameworks=[*names])

    items, suggested = await _items(repository, tree, snapshot.head)
    inventory = await asyncio.to_thread(_Inventory, tree, items)
    found = inventory.by_locale()
    await log.record(
        AnalysisAction.TRANSLATIONS_FOUND,
        files=sum(each.documents + each.catalogs for each in found),
        keys=sum(each.translated_keys for each in found),
        unreadable=len(inventory.problems),
    )
    terms = await asyncio.to_thread(mine_terms, sorted(inventory.sources), inventory.human_text)
    problems = sorted(inventory.problems)
    report = RepositoryReport(
        snapshot.head, datetime.now(UTC), frameworks, found, problems, suggested
    )
    async with transaction(database) as connection:
        await conclude(connection, message, report, without_known(terms, items))


def _frameworks(tree: Tree) -> list[Framework]:
    return [
        Framework(each.name, each.folder, each.source_locale or "en", each.sources, each.locales)
        for each in detect_layouts(RepositoryFiles(tree))
    ]


async def _items(
    repository: ProjectRepository, tree: Tree, commit: str
) -> tuple[list[Item], str | None]:
    """Those of L10N.md, or else those of the one that `init` would write, with its text."""
    if tree.read(DOCUMENT_NAME) is not None:
        return (await repository.config(commit)).items, None
    draft = await asyncio.to_thread(draft_config, tree, (), repository.project.model)
    config = await adapt_config(repository.database, repository.project, draft.config)
    return config.items, draft.documents[DOCUMENT_NAME]


class _Inventory:
    """What the items' files hold already."""

    def __init__(self, tree: Tree, items: Sequence[Item]) -> None:
        self._codes = glossary_codes(items)
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.sources: set[str] = set()
        # A model's choice of words is no evidence of what the project wants.
        self.human_text: dict[str, dict[str, str]] = {code: {} for code in self._codes.values()}
        self.problems: set[str] = set()
        for item in items:
            kind = "catalogs" if format_of(item.source).has_keys else "documents"
            self._counts[item.locale][kind] += item.target in tree.paths()
            try:
                if kind == "catalogs":
                    self._read_catalog(tree, item)
            except FileError as error:
                self.problems.add(str(error))

    def by_locale(self) -> list[ExistingTranslations]:
        return [
            ExistingTranslations(locale, n["documents"], n["catalogs"], n["keys"], n["translated"])
            for locale, n in sorted(self._counts.items())
        ]

    def _read_catalog(self, tree: Tree, item: Item) -> None:
        state = read_files(tree, item).open_catalog()
        counts = self._counts[item.locale]
        translated = {unit.id for unit in state.units if unit.text and not unit.is_fuzzy}
        for key in state.catalog.keys:
            counts["keys"] += 1
            counts["translated"] += all(unit.key in translated for unit in key.forms.values())
        human_text = self.human_text.get(self._codes.get(item.locale, ""), {})
        for unit in state.units:
            self.sources.add(unit.source)
            if unit.text and unit.author is Author.HUMAN and not unit.is_outdated:
                human_text[unit.source] = unit.text

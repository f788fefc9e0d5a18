"""A project at one commit, as a session sees it."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass, replace

from dragoman.model.items import Config, Item
from dragoman.model.options import SessionOptions
from dragoman.model.plans import Redo, Survey
from dragoman.model.reports import SessionReport
from dragoman.model.steps import Budget
from dragoman.providers.credentials import Credential
from dragoman.repository.history import History, Past
from dragoman.repository.remotes import Snapshot
from dragoman.repository.tree import Tree
from dragoman.service.credentials import provider_credential
from dragoman.service.glossary.deepl import glossary_id_for
from dragoman.service.metering import monthly_allowance
from dragoman.service.publishing.branch import Edit, TranslationBranch
from dragoman.service.publishing.project import ProjectRepository, open_project_repository
from dragoman.service.publishing.pull_requests import announce, warnings_without_pull_request
from dragoman.service.store.database import Database
from dragoman.settings import Settings
from dragoman.state.evidence.returning import with_returning_texts
from dragoman.state.past_sources import find_past_sources
from dragoman.state.survey import survey


@dataclass(frozen=True)
class ProjectWorkspace:
    """Reads the commit and the translation branch, and writes to that branch."""

    repository: ProjectRepository
    commit: str

    @property
    def scope(self) -> str:
        project = self.repository.project
        return f"{project.slug}#{project.id}"

    @property
    def saves_in_batches(self) -> bool:
        return True

    async def tree(self) -> Tree:
        """With the branch as any worker last saw it: each save and each announcement looks."""
        snapshot = await self.repository.last_seen()
        return await TranslationBranch(self.repository).proposed_tree(snapshot, self.commit)

    async def config(self, options: SessionOptions) -> Config:
        return await self.repository.config(self.commit, options)

    async def survey(self, config: Config, redo: Redo) -> Survey:
        tree = await self.tree()
        found = await asyncio.to_thread(survey, tree, config, redo)
        warnings = await warnings_without_pull_request(self.repository)
        found = replace(found, findings=[*found.findings, *warnings])

        def find(history: History, snapshot: Snapshot) -> Survey:
            history.require(self.commit)
            past = Past(history, tuple(filter(None, (snapshot.tip, self.commit))))
            return with_returning_texts(tree, past, config, found, redo)

        if not found.work:
            return found
        return await self.repository.examine(await self.repository.last_seen(), find)

    async def whole_repository(self, options: SessionOptions) -> tuple[Tree, list[Item]]:
        return await self.tree(), (await self.config(options)).items

    async def past_sources(self, item: Item, digests: Collection[str]) -> dict[str, str]:
        def find(history: History, _: Snapshot) -> dict[str, str]:
            history.require(self.commit)
            return find_past_sources(item, digests, Past(history, (self.commit,)))

        return await self.repository.examine(await self.repository.last_seen(), find)

    async def credential(self, model: str) -> Credential:
        repository = self.repository
        return await provider_credential(
            repository.database, repository.settings, repository.project, model
        )

    async def glossary_id(self, item: Item) -> str:
        return await glossary_id_for(self.repository, self.commit, item)

    async def allowance(self) -> Budget:
        return await monthly_allowance(self.repository.database, self.repository.project)

    async def save(self, edit: Edit) -> None:
        await TranslationBranch(self.repository).save(edit, commit=self.commit)

    async def announce(self, report: SessionReport) -> None:
        await announce(self.repository, report, self.commit)


async def open_project_workspace(
    database: Database, settings: Settings, project_id: int, commit: str
) -> ProjectWorkspace:
    return ProjectWorkspace(await open_project_repository(database, settings, project_id), commit)

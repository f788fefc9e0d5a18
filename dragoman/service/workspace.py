"""A project at one commit, as a session sees it."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass, replace

from dragoman.config.layers import DOCUMENT_NAME
from dragoman.model.failures import Finding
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
from dragoman.service.publishing.branch import Edit
from dragoman.service.publishing.features import SourceChanges, feature_changes
from dragoman.service.publishing.handover import gather_strays
from dragoman.service.publishing.layout import BranchLayout, branch_for
from dragoman.service.publishing.project import ProjectRepository, open_project_repository
from dragoman.service.publishing.pull_requests import announce, warnings_without_pull_request
from dragoman.service.publishing.surveys import with_texts_of_other_branches, within_feature
from dragoman.service.publishing.trust import TrustedValidation, trusted_validation
from dragoman.service.store.database import Database
from dragoman.service.store.sessions import active_sessions
from dragoman.service.types.destinations import destinations_in
from dragoman.sessions.workspace import Part
from dragoman.settings import Settings
from dragoman.state.evidence.returning import with_returning_texts
from dragoman.state.past_sources import find_past_sources
from dragoman.state.survey import survey


@dataclass(frozen=True)
class ProjectWorkspace:
    """Reads the commit and its translation branches, and writes to those."""

    repository: ProjectRepository
    commit: str
    # The feature branch that has the commit. Empty for the default branch.
    feature: str = ""

    @property
    def scope(self) -> str:
        project = self.repository.project
        return f"{project.slug}#{project.id}"

    @property
    def saves_in_batches(self) -> bool:
        return True

    async def tree(self) -> Tree:
        """With the branches as any worker last saw them: each save and announcement looks."""
        return await self._layout.proposed_tree(await self.repository.last_seen(), self.commit)

    async def config(self, options: SessionOptions) -> Config:
        if self.feature and not (await self.repository.tree(self.commit)).entry(DOCUMENT_NAME):
            # Such as gh-pages, or a branch that is older than the project's L10N.md.
            message = f"the branch has no {DOCUMENT_NAME}, so nothing is translated"
            return Config("", [], frozenset(), [Finding("config-pattern", message, is_error=False)])
        config = await self.repository.config(self.commit, options)
        trusted = await self._trusted()
        return trusted.applied_to(config) if trusted else config

    async def survey(self, config: Config, redo: Redo) -> Survey:
        tree = await self.tree()
        found = await asyncio.to_thread(survey, tree, config, redo)
        seen = await self.repository.last_seen()
        branch, *_ = await self._layout.branches(seen)

        def find(history: History, snapshot: Snapshot) -> Survey:
            history.require(self.commit)
            own, changes = found, None
            merge = branch.merge(history, snapshot, self.commit)
            if self.feature:
                changes = self._changes(history, snapshot)
                own = within_feature(tree, found, changes, merge.unmerged)
            tips = [snapshot.tips[each.name] for each in destinations_in(snapshot, self.feature)]
            history.require(*tips)
            origin = merge.fork.origin if merge.fork else None
            past = Past(history, (*tips, self.commit), managed_from=origin, is_served=True)
            own = with_returning_texts(tree, past, config, own, redo)
            if redo is Redo.FORCE:
                return own
            return with_texts_of_other_branches(
                history, self.repository.project, snapshot, self.feature, tree, own, changes
            )

        if found.work or self.feature:
            found = await self.repository.examine(seen, find)
        warnings = await warnings_without_pull_request(self._layout)
        return replace(found, findings=[*found.findings, *warnings])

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
        """A project has one, so a feature branch cannot change it."""
        commit = (await self.repository.last_seen()).head if self.feature else self.commit
        return await glossary_id_for(self.repository, commit, item)

    def handed_in(self, item: Item) -> dict[str, str]:
        return {}

    async def allowance(self) -> Budget:
        """Sessions of several branches each count on a share, or together they would overspend."""
        database, project = self.repository.database, self.repository.project
        left = await monthly_allowance(database, project)
        if not left.limit:
            return left
        running = {s.branch for s in await active_sessions(database) if s.project_id == project.id}
        return replace(left, limit=left.limit / len(running | {self.feature}))

    async def validation_tree(self) -> Tree | None:
        if not self._distrusts_commit:
            return None
        return await self.repository.examine(
            await self.repository.last_seen(),
            lambda history, snapshot: history.tree(self._validation(history, snapshot).tree),
        )

    async def parts(self, config: Config) -> list[Part]:
        repository, items = self.repository, config.items
        snapshot = await repository.last_seen()
        if not self.feature and await gather_strays(repository, snapshot):
            snapshot = await repository.last_seen()
        if self.feature:
            changed = await repository.examine(snapshot, lambda h, s: self._changes(h, s).items)
            items = [item for item in items if item.id in changed]
        destinations = (branch.destination for branch in await self._layout.branches(snapshot))
        return [
            Part(each.locale, replace(config, items=[i for i in items if each.covers(i.locale)]))
            for each in destinations
        ]

    async def save(self, edit: Edit, locale: str = "") -> None:
        snapshot = await self.repository.fetch_commits()
        branch = branch_for(await self._layout.branches(snapshot), locale)
        await branch.save(edit, commit=self.commit, seen=snapshot)

    async def announce(self, report: SessionReport) -> None:
        await announce(self._layout, report, self.commit)

    @property
    def _layout(self) -> BranchLayout:
        return BranchLayout(self.repository, self.feature)

    @property
    def _distrusts_commit(self) -> bool:
        return bool(self.feature) and self.repository.project.validation_allowed

    async def _trusted(self) -> TrustedValidation | None:
        if not self._distrusts_commit:
            return None
        return await self.repository.examine(await self.repository.last_seen(), self._validation)

    def _validation(self, history: History, snapshot: Snapshot) -> TrustedValidation:
        history.require(self.commit)
        return trusted_validation(history, self.repository.project, self.commit, snapshot.head)

    def _changes(self, history: History, snapshot: Snapshot) -> SourceChanges:
        history.require(self.commit)
        return feature_changes(history, self.repository.project, self.commit, snapshot.head)


async def open_project_workspace(
    database: Database, settings: Settings, project_id: int, commit: str, feature: str = ""
) -> ProjectWorkspace:
    repository = await open_project_repository(database, settings, project_id)
    return ProjectWorkspace(repository, commit, feature)

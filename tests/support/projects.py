"""Sessions on a project's real repository and database, without Temporal or a model."""

import asyncio
import itertools
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace

from dragoman.model.options import SessionOptions
from dragoman.model.plans import Assembly, Redo
from dragoman.model.reports import ItemReport, ItemStatus, SessionReport, Status
from dragoman.model.usage import Usage
from dragoman.repository.remotes import parse_address
from dragoman.repository.tree import AmendedTree
from dragoman.service.publishing.project import open_project_repository
from dragoman.service.sessions.tidying import Tidying
from dragoman.service.store.credentials import save_credential
from dragoman.service.store.projects import update_project
from dragoman.service.workspace import open_project_workspace
from dragoman.sessions.workspace import part_for
from dragoman.state.assembly import assemble_item
from dragoman.state.orphans import remove_orphan
from dragoman.state.planning import plan_item
from dragoman.translation.doubting import judge_for
from tests.support.checkouts import Checkout

L10N = """---
source_language: en
anchors: preserve
model: openai/gpt-4o-mini
sources:
  "docs/**/*.md": "{locale}/{relpath}"
  "app/en.json": "app/{locale}.json"
targets: [de]
meaning_checks: false
---
"""

_numbers = itertools.count(1)


def page(*paragraphs):
    return "\n\n".join(paragraphs) + "\n"


@dataclass
class Bot:
    """Translates into capitals."""

    database: object
    settings: object
    project: object
    remote: Checkout

    async def repository(self):
        return await open_project_repository(self.database, self.settings, self.project.id)

    async def workspace(self, commit=None, feature=""):
        where = self.project.id, commit or self.remote.tip(feature or "main"), feature
        return await open_project_workspace(self.database, self.settings, *where)

    def on_another_machine(self, folder):
        return replace(self, settings=self.settings.model_copy(update={"cache": folder}))

    async def change(self, **settings):
        self.project = await update_project(self.database, self.project.id, **settings)

    async def use_forge(self, kind, forge):
        """Pull requests go to this stand-in, and git to the remote as before."""
        forge.repository = parse_address(self.remote.url).path
        api = forge.origin + ("/api/v4" if kind == "gitlab" else "")
        await self.change(forge=kind, forge_api=api, trusted_addresses=[self.remote.url, api])
        token = {"token": forge.token}
        await save_credential(self.database, self.settings, self.project.id, "forge", token)

    async def tidy(self):
        """What comes before a session: merged features and old settings' branches are ended."""
        workflows = SimpleNamespace(notify=lambda *_: asyncio.sleep(0))
        context = SimpleNamespace(
            settings=self.settings, database=self.database, workflows=workflows
        )
        await Tidying(context, await self.repository()).run()

    async def run(self, commit=None, meanwhile=lambda: None, translate=str.upper, feature=""):
        """Gives the texts that were translated. `meanwhile` happens just before the save."""
        workspace, session = await self.workspace(commit, feature), f"session-{next(_numbers)}"
        await workspace.announce(SessionReport(session, Status.RUNNING))
        tree = await workspace.tree()
        config = await workspace.config(SessionOptions())
        found = await workspace.survey(config, Redo.NOTHING)
        needs = [need for work in found.work for need in plan_item(tree, work, Redo.NOTHING).needs]
        replies = {need.id: translate(need.phrase.text) for need in needs}
        reports = {}

        def edit(part, tree):
            changes = {}
            for orphan in (one for one in found.orphans if part_for(parts, one.locale) is part):
                changes |= remove_orphan(tree, orphan)
            for work in (one for one in found.work if part_for(parts, one.item.locale) is part):
                amended = AmendedTree(tree, changes) if work.item.is_in_source else tree
                done = assemble_item(amended, work, replies, Redo.NOTHING, judge_for(work.item))
                if isinstance(done, Assembly):
                    changes |= done.changes
                    names = work.item.source, work.item.target, work.item.locale
                    reports[names] = ItemReport(
                        *names, ItemStatus.TRANSLATED, replacements=done.replacements
                    )
            return changes

        meanwhile()
        for part in (parts := await workspace.parts(config)):
            await workspace.save(partial(edit, part), part.locale)
        usage = Usage(requests=len(needs))
        await workspace.announce(
            SessionReport(session, Status.SUCCEEDED, [*reports.values()], usage)
        )
        return [need.phrase.text for need in needs]

"""Sessions on a project's real repository and database, without Temporal or a model."""

import itertools
from dataclasses import dataclass, replace

from dragoman.model.batch import Usage
from dragoman.model.options import SessionOptions
from dragoman.model.plans import Assembly, Redo
from dragoman.model.reports import ItemReport, ItemStatus, SessionReport, Status
from dragoman.service.publishing.project import open_project_repository
from dragoman.service.workspace import open_project_workspace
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

    async def workspace(self, commit=None):
        commit = commit or self.remote.tip("main")
        return await open_project_workspace(self.database, self.settings, self.project.id, commit)

    def on_another_machine(self, folder):
        return replace(self, settings=self.settings.model_copy(update={"cache": folder}))

    async def run(self, commit=None, meanwhile=lambda: None, translate=str.upper):
        """Gives the texts that were translated. `meanwhile` happens just before the save."""
        workspace, session = await self.workspace(commit), f"session-{next(_numbers)}"
        await workspace.announce(SessionReport(session, Status.RUNNING))
        tree = await workspace.tree()
        found = await workspace.survey(await workspace.config(SessionOptions()), Redo.NOTHING)
        needs = [need for work in found.work for need in plan_item(tree, work, Redo.NOTHING).needs]
        replies = {need.id: translate(need.phrase.text) for need in needs}
        reports = {}

        def edit(tree):
            changes = {}
            for orphan in found.orphans:
                changes |= remove_orphan(tree, orphan)
            for work in found.work:
                done = assemble_item(tree, work, replies, Redo.NOTHING, judge_for(work.item))
                if isinstance(done, Assembly):
                    changes |= done.changes
                    names = work.item.source, work.item.target, work.item.locale
                    reports[names] = ItemReport(
                        *names, ItemStatus.TRANSLATED, replacements=done.replacements
                    )
            return changes

        meanwhile()
        await workspace.save(edit)
        usage = Usage(requests=len(needs))
        await workspace.announce(
            SessionReport(session, Status.SUCCEEDED, [*reports.values()], usage)
        )
        return [need.phrase.text for need in needs]

"""A session's own steps, one after the other, with neither Temporal nor a provider."""

import uuid

from dragoman.model.failures import Failure, FailureKind, FileError
from dragoman.model.plans import Incomplete
from dragoman.model.progress import Progress
from dragoman.model.reports import SessionReport, Status
from dragoman.providers.credentials import Credential
from dragoman.sessions.finishing import ItemEdit, OrphanEdit, failed_report
from dragoman.sessions.preparing import memory_for, resume, with_reused
from dragoman.sessions.renamed_progress import after_renames, stranded_items
from dragoman.sessions.saving import save_edits
from dragoman.state.planning import plan_item
from dragoman.translation.memory.files import memory_files, pairs_in

_REJECTED = Failure(FailureKind.PROVIDER_REPLY, "the model gave no translation")


class Sessions:
    """Those of one tree or project. Each inherits what the ones before it left unsaved."""

    def __init__(self, model):
        self._model, self._progress, self._items = model, {}, set()

    async def run(self, workspace, options, before_saving=lambda: None):
        session = uuid.uuid4().hex
        await workspace.announce(SessionReport(session, Status.RUNNING))
        found = await workspace.survey(await workspace.config(options), options.redo)
        pending, edits = found.work, [*map(OrphanEdit, found.orphans)]
        reports, memories = {}, {}
        await self._follow_renames(workspace, pending, options.redo)
        # An item whose files changed before it was saved is taken up once more.
        for _ in range(2):
            tree = await workspace.tree()
            for work in pending:
                item = work.item
                try:
                    plan = plan_item(tree, work, options.redo)
                except FileError as error:
                    reports[item.target] = failed_report(item, error.failure)
                    continue
                if plan.needs and item.locale not in memories:
                    memories[item.locale] = await _memory(workspace, options, item.locale)
                known = resume(
                    tree, item, workspace.scope, Credential(), self._progress.get(item.id)
                )
                if plan.needs:
                    known, _ = with_reused(memories[item.locale], item, plan, known, options.redo)
                self._progress[item.id] = known = self._translated(item, known, plan.needs)
                if all(need.id in known.validated for need in plan.needs):
                    edits.append(ItemEdit(work, known, options.redo, 0.0))
                else:
                    reports[item.target] = failed_report(item, _REJECTED)
            before_saving()
            reports |= {
                report.target: report for report in await self._save(workspace, options, edits)
            }
            pending = [edit.work for edit in edits if getattr(edit, "result", None) == Incomplete()]
            if not pending:
                break
            edits, before_saving = [], lambda: None
        status = Status.FAILED if any(one.error for one in reports.values()) else Status.SUCCEEDED
        report = SessionReport(session, status, list(reports.values()), warnings=found.findings)
        await workspace.announce(report)
        return report

    async def _follow_renames(self, workspace, works, redo):
        if self._progress:
            tree, progress = await workspace.tree(), Progress(self._progress)
            stranded = stranded_items(tree, progress, self._items)
            self._progress = after_renames(tree, progress, stranded, works, redo).items
        self._items |= {work.item for work in works}

    def _translated(self, item, progress, needs):
        replies, model = dict(progress.validated), self._model.into(item.locale)
        for need in needs:
            human = need.previous if need.previous_is_human else ""
            if need.id not in replies and (reply := model.answer(need.phrase.text, human)):
                replies[need.id] = reply
        return progress.patch(replies)

    async def _save(self, workspace, options, edits):
        config = await workspace.config(options)
        together = [edits] if workspace.saves_in_batches else [[one] for one in edits]
        for some in together:
            await save_edits(workspace, config, some, 0.0, is_last=True)
        for edit in edits:
            if isinstance(edit, ItemEdit) and not edit.report().error:
                del self._progress[edit.work.item.id]
        return [edit.report() for edit in edits]


async def _memory(workspace, options, locale):
    tree, items = await workspace.whole_repository(options)
    files = memory_files(tree, [item for item in items if item.locale == locale])
    return memory_for(pairs_in(files), options.redo)

"""A session's own steps, one after the other, with neither Temporal nor a provider."""

import uuid
from dataclasses import replace
from functools import partial

from dragoman.model.failures import Failure, FailureKind, FileError
from dragoman.model.reports import SessionReport, Status
from dragoman.providers.credentials import Credential
from dragoman.sessions.finishing import ItemEdit, OrphanEdit, changes_for_all, failed_report
from dragoman.sessions.preparing import resume
from dragoman.state.planning import plan_item
from dragoman.state.survey import survey

_REJECTED = Failure(FailureKind.PROVIDER_REPLY, "the model gave no translation")


class Sessions:
    """Those of one tree or project. Each inherits what the ones before it left unsaved."""

    def __init__(self, model):
        self._model, self._progress = model, {}

    async def run(self, workspace, options, before_saving=lambda: None):
        session = uuid.uuid4().hex
        await workspace.announce(SessionReport(session, Status.RUNNING))
        tree = await workspace.tree()
        found = survey(tree, await workspace.config(options), options.redo)
        edits, failures = [*map(OrphanEdit, found.orphans)], []
        for work in found.work:
            try:
                needs = plan_item(tree, work, options.redo).needs
            except FileError as error:
                failures.append(failed_report(work.item, error.failure))
                continue
            progress = self._translate(tree, work.item, workspace.scope, needs)
            if all(need.id in progress.validated for need in needs):
                edits.append(ItemEdit(work, progress, options.redo, 0.0))
            else:
                failures.append(failed_report(work.item, _REJECTED))
        before_saving()
        for some in [edits] if workspace.saves_in_batches else [[edit] for edit in edits]:
            await workspace.save(partial(changes_for_all, edits=some))
        for edit in edits:
            if isinstance(edit, ItemEdit) and not edit.report().error:
                del self._progress[edit.work.item.id]
        items = [*failures, *(edit.report() for edit in edits)]
        status = Status.FAILED if any(item.error for item in items) else Status.SUCCEEDED
        report = SessionReport(session, status, items)
        await workspace.announce(report)
        return report

    def _translate(self, tree, item, scope, needs):
        progress = resume(tree, item, scope, Credential(), self._progress.get(item.id))
        replies = dict(progress.validated)
        for need in needs:
            human = need.previous if need.previous_is_human else ""
            if need.id not in replies and (reply := self._model.answer(need.phrase.text, human)):
                replies[need.id] = reply
        self._progress[item.id] = replace(progress, translations=replies)
        return self._progress[item.id]

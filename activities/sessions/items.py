"""One item's steps around its requests: preparing it, and assembling what came back."""

import asyncio
from contextlib import closing
from dataclasses import replace

from activities.guard import guarded_activity
from activities.sessions.base import SessionActivities
from activities.sessions.data import Checked, ItemFailure, ItemTask, Prepared, SessionRef, Verdict
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.plans import Assembly, Incomplete, Rejection, Work
from dragoman.model.progress import ItemProgress, Progress
from dragoman.service.store.session_items import set_phrases
from dragoman.service.types.actions import SessionAction
from dragoman.sessions.finishing import (
    Finisher,
    after_rejection,
    failed_report,
    target_digest,
)
from dragoman.sessions.preparing import (
    brief_for,
    remaining_batches,
    require_model,
    require_price,
    resume,
)
from dragoman.sessions.workspace import Workspace
from dragoman.state.planning import plan_item

# Bounds the size of a result, and of the workflow task that reads it.
BATCHES_PER_PART = 250


class ItemActivities(SessionActivities):
    @guarded_activity
    async def prepare_item(self, task: ItemTask) -> Prepared:
        session, options = task.session, task.session.options
        workspace = await self._open_workspace(session)
        work = await with_settings(workspace, session, task.work)
        item, tree = work.item, await workspace.tree()
        plan = await asyncio.to_thread(plan_item, tree, work, options.redo)
        if not plan.needs:
            return Prepared(brief_for(item), [], True, Progress({item.target: None}))

        credential = await workspace.credential(require_model(item))
        if task.has_budget:
            await asyncio.to_thread(require_price, item.model)
        progress = resume(tree, item, workspace.scope, credential, task.known)
        batches = await asyncio.to_thread(
            remaining_batches, tree, item, plan, progress, options.batch_size
        )
        done = len(plan.needs) - sum(len(batch.needs) for batch in batches)
        await set_phrases(self._database, session.id, item.target, len(plan.needs), done)
        return Prepared(
            brief_for(item, await workspace.glossary_id(item)),
            batches[:BATCHES_PER_PART],
            len(batches) <= BATCHES_PER_PART,
            Progress({item.target: progress.patch({})}),
        )

    @guarded_activity
    async def finish_item(self, task: ItemTask) -> Verdict:
        """Assembles and validates the item, and saves it unless saves wait for one another."""
        session = task.session
        workspace = await self._open_workspace(session)
        work = await with_settings(workspace, session, task.work)
        timeout = session.timing.validation_timeout
        with closing(Finisher(work, task.known, session.options.redo, timeout)) as finisher:
            if workspace.saves_in_batches:
                await asyncio.to_thread(finisher.edit, await workspace.tree())
            else:
                await workspace.save(finisher.edit)
        match finisher.result:
            case Incomplete():
                return Verdict(goes_again=True)
            case Rejection() as rejection:
                return await self._repair_or_fail(task, rejection)
            case Assembly() as assembly if workspace.saves_in_batches and assembly.changes:
                digest = target_digest(work.item, assembly)
                return Verdict(checked=Checked(task.work, digest, finisher.report()))
            case Assembly():
                await self._report(session, [finisher.report()])
                return Verdict(progress=Progress({work.item.target: None}))

    @guarded_activity
    async def fail_item(self, failed: ItemFailure) -> None:
        await self._report(failed.session, [failed_report(failed.work.item, failed.failure)])

    async def _repair_or_fail(self, task: ItemTask, rejection: Rejection) -> Verdict:
        session, item = task.session, task.work.item
        known = task.known or ItemProgress("", 0.0)
        patch = after_rejection(known, rejection, session.timing.repair_attempts)
        progress = Progress({item.target: patch})
        if not patch.rejection:
            await self._report(session, [failed_report(item, rejection.failure)])
            return Verdict(failed=True, progress=progress)
        await self._log(
            session,
            SessionAction.REPAIR_STARTED,
            f"{item.target} {patch.repairs}",
            target=item.target,
            attempt=patch.repairs,
            reason=patch.rejection,
        )
        return Verdict(goes_again=True, progress=progress)


async def with_settings(workspace: Workspace, session: SessionRef, work: Work) -> Work:
    """The workflow knows an item only by its paths."""
    item = (await workspace.config(session.options)).by_target.get(work.item.target)
    if item is None:
        raise FileError(FailureKind.INTERRUPTED, work.item.target, None, "it is no longer a target")
    return replace(work, item=item)

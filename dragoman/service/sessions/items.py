"""An item's steps around its requests: preparing it, assembling the replies, and saving it."""

import asyncio
from contextlib import closing
from dataclasses import replace

from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import lockfile_of
from dragoman.model.plans import Assembly, Incomplete, Rejection, Work
from dragoman.model.progress import ItemProgress, Progress
from dragoman.model.steps import (
    Finished,
    ItemFailure,
    ItemTask,
    Prepared,
    Saved,
    Saving,
    SessionRef,
    ValidatedItem,
)
from dragoman.service.sessions.base import SessionSteps
from dragoman.service.sessions.memories import refresh_memory, session_memory
from dragoman.service.sessions.records import session_changed
from dragoman.service.store.comments import read_model_notes
from dragoman.service.store.session_items import (
    mark_awaiting_commit,
    read_items,
    read_kept_files,
    read_report,
    set_phrases,
)
from dragoman.service.store.sessions import read_session
from dragoman.service.types.actions import SessionAction
from dragoman.sessions.finishing import (
    ItemEdit,
    OrphanEdit,
    after_rejection,
    failed_report,
    link_news,
    target_digest,
)
from dragoman.sessions.preparing import (
    brief_for,
    remaining_batches,
    require_model,
    require_price,
    resume,
    with_past_sources,
    with_reused,
)
from dragoman.sessions.saving import save_edits
from dragoman.sessions.workspace import Workspace
from dragoman.state.planning import plan_item
from dragoman.translation.notes import noted_plan

# Bounds the size of a result, and of the workflow task that reads it.
BATCHES_PER_PART = 250


class ItemSteps(SessionSteps):
    async def prepare_item(self, task: ItemTask) -> Prepared:
        session, options = task.session, task.session.options
        workspace = await self._open_workspace(session)
        work = await self._restore(workspace, session, task.work)
        item, tree = work.item, await workspace.tree()
        if await asyncio.to_thread(tree.read, item.source) is None:
            return Prepared(brief_for(item), [], True)
        plan = await asyncio.to_thread(plan_item, tree, work, options.redo)
        if not plan.needs:
            return Prepared(brief_for(item), [], True, progress=Progress({item.id: None}))

        if session.project_id and (
            notes := await read_model_notes(
                self._database, session.project_id, item.source, item.locale
            )
        ):
            plan = await asyncio.to_thread(noted_plan, tree, work, plan, notes)
        credential = await workspace.credential(require_model(item))
        if task.has_budget:
            await asyncio.to_thread(require_price, item.model)
        progress = resume(tree, item, workspace.scope, credential, task.known)
        await refresh_memory(self._database, workspace, session, item)
        memory = await session_memory(
            self._database, workspace, session, item.source_locale, item.locale
        )
        progress, patch = await asyncio.to_thread(
            with_reused, memory, item, plan, progress, options.redo, workspace.handed_in(item)
        )
        if digests := set(plan.written_for.values()):
            plan = with_past_sources(plan, await workspace.past_sources(item, digests))
        batches = await asyncio.to_thread(
            remaining_batches, tree, item, plan, progress, options.batch_size
        )
        done = len(plan.needs) - sum(len(batch.needs) for batch in batches)
        await set_phrases(
            self._database, session.id, item.source, item.locale, len(plan.needs), done
        )
        return Prepared(
            brief_for(item, await workspace.glossary_id(item) if batches else ""),
            batches[:BATCHES_PER_PART],
            len(batches) <= BATCHES_PER_PART,
            progress=Progress({item.id: patch}),
        )

    async def finish_item(self, task: ItemTask) -> Finished:
        """Assembles and validates the item, and saves it unless saves wait for one another."""
        session = task.session
        workspace = await self._open_workspace(session)
        work = await self._restore(workspace, session, task.work)
        timeout, trusted = self._timing.validation_timeout, await workspace.validation_tree()
        edit = ItemEdit(work, task.known, session.options.redo, timeout, trusted=trusted)
        with closing(edit):
            if workspace.saves_in_batches:
                await asyncio.to_thread(edit.changes_for, await workspace.tree())
            else:
                await workspace.save(edit.changes_for)
        match edit.result:
            case Incomplete():
                return Finished(needs_more=True)
            case Rejection() as rejection:
                return await self._repair_or_fail(task, rejection)
            case Assembly() as assembly if workspace.saves_in_batches and assembly.changes:
                await mark_awaiting_commit(self._database, session.id, work.item)
                digest = target_digest(work.item, assembly)
                return Finished(validated=ValidatedItem(task.work, digest, edit.report()))
            case Assembly():
                await self._report(session, [edit.report()])
                return Finished(
                    progress=Progress({} if edit.lacks_source else {work.item.id: None})
                )

    async def fail_item(self, failed: ItemFailure) -> None:
        await self._report(failed.session, [failed_report(failed.work.item, failed.failure)])

    async def save_items(self, saving: Saving) -> Saved:
        """Assembles each item again, so that what someone pushed meanwhile is merged by unit."""
        session = saving.session
        workspace = await self._open_workspace(session)
        edits = [await self._edit_for(workspace, saving, each) for each in saving.validated]
        every_edit: list[ItemEdit | OrphanEdit] = [*map(OrphanEdit, saving.orphans), *edits]
        config, timeout = await workspace.config(session.options), self._timing.validation_timeout
        relinked = await save_edits(workspace, config, every_edit, timeout, is_last=saving.is_last)
        incomplete = (edit for edit in edits if isinstance(edit.result, Incomplete))
        reopened = [edit for edit in incomplete if edit.work.item.id in saving.may_reopen]
        reports = [each.report() for each in every_edit if each not in reopened]
        if relinked:
            earlier = [each.report for each in await read_items(self._database, session.id)]
            news = link_news([*earlier, *reports], [each.report() for each in relinked])
            replaced = {report.target for report in news}
            reports = [report for report in reports if report.target not in replaced] + news
        await self._report(session, reports)
        saved = [report for report in reports if report.error is None]
        if saved:
            key = f"{saved[0].target} {saved[0].locale}"
            await self._log(session, SessionAction.ITEMS_SAVED, key, count=len(saved))
        if not saving.is_last:
            record = await read_session(self._database, session.id)
            await workspace.announce(await read_report(self._database, record))
            if session.project_id is not None:
                await session_changed(self._context, session.project_id, session.id)
        done = [one.work.item.id for one in edits if not (one.report().error or one.lacks_source)]
        ids = [edit.work.item.id for edit in reopened]
        return Saved(len(reports) - len(saved), ids, progress=Progress(dict.fromkeys(done)))

    async def _edit_for(
        self, workspace: Workspace, saving: Saving, validated: ValidatedItem
    ) -> ItemEdit:
        return ItemEdit(
            await self._restore(workspace, saving.session, validated.work),
            saving.known.items.get(validated.work.item.id),
            saving.session.options.redo,
            self._timing.validation_timeout,
            passed=validated.digest,
            earlier_report=validated.report,
            trusted=await workspace.validation_tree(),
        )

    async def _repair_or_fail(self, task: ItemTask, rejection: Rejection) -> Finished:
        session, item = task.session, task.work.item
        known = task.known or ItemProgress("", 0.0)
        patch = after_rejection(known, rejection, self._timing.repair_attempts)
        progress = Progress({item.id: patch})
        if not patch.rejection:
            await self._report(session, [failed_report(item, rejection.failure)])
            return Finished(failed=True, progress=progress)
        await self._log(
            session,
            SessionAction.REPAIR_STARTED,
            f"{item.id} {patch.repairs}",
            target=item.target,
            attempt=patch.repairs,
            reason=patch.rejection,
        )
        return Finished(needs_more=True, progress=progress)

    async def _restore(self, workspace: Workspace, session: SessionRef, work: Work) -> Work:
        """With what the survey left out of the history: the item's settings, its donor's files."""
        item = (await workspace.config(session.options)).by_id.get(work.item.id)
        if item is None or item.target != work.item.target:
            cause = "it is no longer a target"
            raise FileError(FailureKind.INTERRUPTED, work.item.target, None, cause)
        if donor := work.donor:
            paths = [donor.target, lockfile_of(donor.target)]
            donor = replace(donor, files=await read_kept_files(self._database, session.id, paths))
        return replace(work, item=item, donor=donor)

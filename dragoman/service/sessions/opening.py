"""The start of a session: its record, what it inherits, and what there is to do."""

import asyncio
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from dragoman.model.failures import DragomanError, Finding
from dragoman.model.items import Item
from dragoman.model.plans import Redo, Work
from dragoman.model.progress import Progress
from dragoman.model.reports import ItemStatus, SessionReport, Status, plain_report
from dragoman.model.steps import Opened, Opening, SessionRef, Worklist
from dragoman.service.sessions.base import SessionSteps
from dragoman.service.sessions.records import end_from_outside, session_changed
from dragoman.service.store import sessions
from dragoman.service.store.session_items import items_of, keep_files, record_items
from dragoman.service.store.sessions import Session
from dragoman.service.types.actions import SessionAction
from dragoman.sessions.renamed_progress import after_renames, stranded_items
from dragoman.state.survey import survey

UNREADABLE_PROGRESS = Finding(
    "progress",
    "an earlier session's unsaved translations are in a form that this release cannot read, "
    "as after a rollback, so they are requested again",
    is_error=False,
)


class OpeningSteps(SessionSteps):
    async def open_session(self, opening: Opening, run_id: str) -> Opened:
        """Every run begins here: a session's first, one that continues it, or one that is reset."""
        ref = opening.session
        record = await sessions.read_session(self._database, ref.id)
        if await sessions.has_successor(self._database, record):
            return Opened(ended=Status.SUPERSEDED)
        engine = opening.engine or self._context.build_id
        running = await sessions.add_run(self._database, ref.id, run_id, engine)
        if running is None:
            return Opened(ended=record.status)
        await self._log(ref, SessionAction.SESSION_STARTED, commit=ref.commit, engine=engine)

        own_runs = running.run_ids[:-1]
        was_reset = bool(own_runs) and own_runs[-1] != opening.continued_run
        if opening.has_progress and not was_reset:
            return Opened(lineage=record.lineage, needs_survey=opening.continued_run is None)
        progress = await self._inherit(ref, running)
        return Opened(lineage=record.lineage, needs_survey=True, progress=progress)

    async def survey_items(self, ref: SessionRef) -> Worklist:
        if ref.project_id is not None:
            await session_changed(self._context, ref.project_id, ref.id)
        workspace = await self._open_workspace(ref)
        await workspace.announce(SessionReport(ref.id, Status.RUNNING))
        config = await workspace.config(ref.options)
        found = await workspace.survey(config, ref.options.redo)
        record = await sessions.read_session(self._database, ref.id)
        pending = found.work
        if ref.options.redo is Redo.FORCE and (forced := await self._forced_already(record)):
            tree = await workspace.tree()
            as_they_stand = await asyncio.to_thread(survey, tree, config, Redo.REFRESH)
            forced &= {_bare(item) for item in as_they_stand.current}
            pending = [work for work in pending if _bare(work.item) not in forced]

        current = len(found.current) + len(found.work) - len(pending)
        warnings = [each for each in record.warnings if each == UNREADABLE_PROGRESS]
        warnings += config.warnings + found.findings
        await sessions.set_survey(self._database, ref.id, current, warnings)
        donors = [work.donor for work in pending if work.donor]
        files = {path: content for donor in donors for path, content in donor.files.items()}
        await keep_files(self._database, ref.id, files)
        stale = [plain_report(work.item, ItemStatus.STALE) for work in pending]
        await record_items(self._database, ref.id, stale)
        await self._log(ref, SessionAction.ITEMS_SURVEYED, stale=len(stale), current=current)
        return Worklist(
            pending=[_for_history(work) for work in sorted(pending, key=lambda work: work.size)],
            orphans=found.orphans,
            saves_in_batches=workspace.saves_in_batches,
            budget=await self._budget(ref, await workspace.allowance()),
            usage=record.usage,
            total=len(pending),
        )

    async def _inherit(self, ref: SessionRef, record: Session) -> Progress:
        timing = self._timing
        earlier = await sessions.earlier_sessions(self._database, record, timing.progress_lifetime)
        # The lock on a working tree shows that whoever ran its earlier sessions is gone.
        grace = 0.0 if record.working_tree else timing.handover_timeout
        for session in earlier:
            if session.status.is_active and session.workflow_id != record.workflow_id:
                await self._context.workflows.supersede(session.workflow_id, grace)
                if (await sessions.read_session(self._database, session.id)).status.is_active:
                    await end_from_outside(self._context, session, Status.SUPERSEDED)
        last_run = next((session for session in earlier if session.run_ids), None)
        if last_run and last_run.status is Status.CANCELLED:
            # Its workflow may still be waiting for replies.
            await self._context.workflows.supersede(last_run.workflow_id, grace)

        sources = [replace(record, run_ids=record.run_ids[:-1]), *earlier]
        runs = [(each.workflow_id, run) for each in sources for run in reversed(each.run_ids)]
        inherited = await self._context.workflows.read_progress(runs)
        if inherited.has_gaps:
            await sessions.set_survey(self._database, ref.id, 0, [UNREADABLE_PROGRESS])
        progress = inherited.progress.without_expired(time.time() - timing.progress_lifetime)
        session_ids = [each.id for each in sources]
        if progress.version == 1:
            items = await items_of(self._database, session_ids)
            # The records do not say which of an item's several targets is the further one.
            counts = Counter(item.id for item in items)
            copies = [replace(item, is_copy=True) for item in items if counts[item.id] > 1]
            progress = progress.upgraded(items + copies)
        await self._add_features_progress(record, progress)
        if progress.items:
            # The survey meets the same fault, and reports it.
            with suppress(DragomanError):
                progress = await self._follow_renames(ref, progress, session_ids)
            await self._log(ref, SessionAction.PROGRESS_INHERITED, items=len(progress.items))
        return progress

    async def _add_features_progress(self, record: Session, progress: Progress) -> None:
        """What was paid for, and not yet saved, when a feature branch was merged."""
        by_feature = defaultdict(list)
        for session in await sessions.sessions_left_to(self._database, record):
            by_feature[session.branch].append(session)
        oldest = time.time() - self._timing.progress_lifetime
        for left in by_feature.values():
            if left[0].status is not Status.SUCCEEDED:
                runs = [(each.workflow_id, run) for each in left for run in reversed(each.run_ids)]
                inherited = await self._context.workflows.read_progress(runs)
                progress.add(inherited.progress.without_expired(oldest))

    async def _follow_renames(
        self, ref: SessionRef, progress: Progress, session_ids: list[str]
    ) -> Progress:
        workspace, redo = await self._open_workspace(ref), ref.options.redo
        tree, earlier = await workspace.tree(), await items_of(self._database, session_ids)
        if not (stranded := await asyncio.to_thread(stranded_items, tree, progress, earlier)):
            return progress
        found = await workspace.survey(await workspace.config(ref.options), redo)
        return await asyncio.to_thread(after_renames, tree, progress, stranded, found.work, redo)

    async def _forced_already(self, record: Session) -> set[Item]:
        """Files cannot show that they were forced by this session, or by one that it resumes."""

        def is_resumed(session: Session) -> bool:
            was_cut_short = session.error or session.status in (Status.CANCELLED, Status.SUPERSEDED)
            is_unfinished = was_cut_short or session.lineage == record.lineage
            return bool(is_unfinished) and session.options.redo is Redo.FORCE

        lifetime = self._timing.progress_lifetime
        earlier = await sessions.earlier_sessions(self._database, record, lifetime)
        resumed = [session.id for session in takewhile(is_resumed, earlier)]
        return set(await items_of(self._database, [record.id, *resumed], ItemStatus.TRANSLATED))


def _for_history(work: Work) -> Work:
    """Without guidance, glossary and files, which would fill the history."""
    item = replace(_bare(work.item), is_copy=work.item.is_copy)
    return replace(work, item=item, donor=work.donor and replace(work.donor, files={}))


def _bare(item: Item) -> Item:
    return Item(item.source, item.target, item.locale)

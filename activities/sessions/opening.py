"""The start of a session: its record, what it inherits, and what there is to do."""

import asyncio
import time
from dataclasses import replace
from itertools import takewhile

from temporalio import activity

from activities.guard import guarded_activity
from activities.session_hooks import session_changed
from activities.sessions.base import SessionActivities
from activities.sessions.data import Agenda, Opened, Opening, SessionRef
from activities.sessions.inheritance import read_progress, stop_workflow
from activities.sessions.records import end_from_outside
from dragoman.model.items import Item
from dragoman.model.plans import Redo, Work
from dragoman.model.progress import Progress
from dragoman.model.reports import ItemStatus, SessionReport, Status, plain_report
from dragoman.service.store import sessions
from dragoman.service.store.session_items import record_items, translated_targets
from dragoman.service.store.sessions import Session
from dragoman.service.types.actions import SessionAction
from dragoman.sessions.workspace import Workspace
from dragoman.state.survey import survey


class OpeningActivities(SessionActivities):
    @guarded_activity
    async def open_session(self, opening: Opening) -> Opened:
        """Every run begins here: a session's first, one that continues it, or one that is reset."""
        ref = opening.session
        record = await sessions.read_session(self._database, ref.id)
        if await sessions.has_successor(self._database, record):
            return Opened(ended=Status.SUPERSEDED)
        run_id = activity.info().workflow_run_id or ""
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

    @guarded_activity
    async def survey_items(self, ref: SessionRef) -> Agenda:
        if ref.project_id is not None:
            await session_changed(self._context, ref.project_id, ref.id)
        workspace = await self._open_workspace(ref)
        await workspace.announce(SessionReport(ref.id, Status.RUNNING))
        config = await workspace.config(ref.options)
        tree = await workspace.tree()
        found = await asyncio.to_thread(survey, tree, config, ref.options.redo)
        record = await sessions.read_session(self._database, ref.id)
        pending = found.work
        if ref.options.redo is Redo.FORCE and (forced := await self._forced_already(ref, record)):
            as_they_stand = await asyncio.to_thread(survey, tree, config, Redo.REFRESH)
            forced &= {item.target for item in as_they_stand.current}
            pending = [work for work in pending if work.item.target not in forced]

        current = len(config.items) - len(pending)
        await sessions.set_survey(self._database, ref.id, current, config.warnings + found.findings)
        stale = [plain_report(work.item, ItemStatus.STALE) for work in pending]
        await record_items(self._database, ref.id, stale)
        await self._log(ref, SessionAction.ITEMS_SURVEYED, stale=len(stale), current=current)
        return Agenda(
            pending=[_by_name(work) for work in sorted(pending, key=lambda work: work.size)],
            orphans=found.orphans,
            saves_in_batches=workspace.saves_in_batches,
            budget=await self._budget(record, workspace),
            usage=record.usage,
            total=len(pending),
        )

    async def _inherit(self, ref: SessionRef, record: Session) -> Progress:
        timing = ref.timing
        earlier = await sessions.earlier_sessions(self._database, record, timing.progress_lifetime)
        # The lock on a working tree shows that whoever ran its earlier sessions is gone.
        grace = 0.0 if record.working_tree else timing.handover_timeout
        for session in earlier:
            if session.status.is_active and session.workflow_id != record.workflow_id:
                await stop_workflow(self._context.temporal, session.workflow_id, grace)
                if (await sessions.read_session(self._database, session.id)).status.is_active:
                    await end_from_outside(self._context, session, Status.SUPERSEDED)

        sources = [replace(record, run_ids=record.run_ids[:-1]), *earlier]
        runs = [(each.workflow_id, run) for each in sources for run in reversed(each.run_ids)]
        progress = await read_progress(self._context.temporal, runs)
        progress = progress.without_expired(time.time() - timing.progress_lifetime)
        if progress.items:
            await self._log(ref, SessionAction.PROGRESS_INHERITED, items=len(progress.items))
        return progress

    async def _forced_already(self, ref: SessionRef, record: Session) -> set[str]:
        """Files cannot show that they were forced by this session, or by one that it resumes."""

        def is_resumed(session: Session) -> bool:
            was_cut_short = session.error or session.status in (Status.CANCELLED, Status.SUPERSEDED)
            is_unfinished = was_cut_short or session.lineage == record.lineage
            return bool(is_unfinished) and session.options.redo is Redo.FORCE

        lifetime = ref.timing.progress_lifetime
        earlier = await sessions.earlier_sessions(self._database, record, lifetime)
        resumed = [session.id for session in takewhile(is_resumed, earlier)]
        return await translated_targets(self._database, [record.id, *resumed])

    async def _budget(self, record: Session, workspace: Workspace) -> float | None:
        """The most that this session's own cost may come to."""
        limits = []
        if record.options.budget is not None:
            spent = await sessions.spent_by_earlier_attempts(self._database, record)
            limits.append(record.options.budget - spent)
        if (allowance := await workspace.allowance()) is not None:
            limits.append(allowance + record.usage.cost)
        return min(limits, default=None)


def _by_name(work: Work) -> Work:
    """Without guidance and glossary, which would fill the history."""
    return replace(work, item=Item(work.item.source, work.item.target, work.item.locale))

"""The end of a session: its announcement, its record, and its continuation."""

from dataclasses import replace

from dragoman.model.backoff import continuation_delay
from dragoman.model.reports import Status
from dragoman.model.steps import Closed, Closing
from dragoman.service.sessions.base import SessionSteps
from dragoman.service.sessions.records import end_session_record
from dragoman.service.store import branches, releases, replies, sessions
from dragoman.service.store.database import transaction
from dragoman.service.store.session_items import read_report
from dragoman.service.store.sessions import Session
from dragoman.service.types.actions import SessionAction


class ClosingSteps(SessionSteps):
    async def announce_outcome(self, closing: Closing) -> None:
        record = await sessions.read_session(self._database, closing.session.id)
        report = await read_report(self._database, record)
        workspace = await self._open_workspace(closing.session)
        await workspace.announce(replace(report, status=closing.status, error=closing.error))

    async def close_session(self, closing: Closing) -> Closed:
        await sessions.raise_usage_to(self._database, closing.session.id, closing.usage)
        await replies.forget_replies(self._database, closing.session.id)
        record = await sessions.read_session(self._database, closing.session.id)
        if closing.status is Status.FAILED and await self._has_lost_branch(record):
            closing = replace(closing, status=Status.SUPERSEDED, error=None)
        # Queued first, so that whoever waits for the lineage never sees it without an active one.
        delay = await self._queue_continuation(closing, record)
        status = await end_session_record(self._context, record, closing.status, closing.error)
        return Closed(status, delay)

    async def _has_lost_branch(self, record: Session) -> bool:
        """A feature that is merged and deleted under its session has not failed."""
        if not (record.branch and record.project_id):
            return False
        seen = await branches.read_snapshot(self._database, record.project_id)
        return seen is not None and record.branch not in seen.others

    async def _queue_continuation(self, closing: Closing, record: Session) -> float | None:
        ref, next_id = closing.session, closing.continuation_id
        if next_id is None or closing.error is None:
            return None
        number, limit = record.continuations + 1, self._timing.continuations
        if number > limit:
            return None
        delay = continuation_delay(number, self._timing)
        async with transaction(self._database) as connection:
            lineage = await sessions.read_lineage(connection, record.lineage)
            if any(session.id == next_id for session in lineage):
                return delay
            if not record.status.is_active or not await sessions.stays_latest(connection, record):
                return None
            await sessions.create_session(
                connection,
                next_id,
                ref.name,
                record.options,
                project_id=record.project_id,
                working_tree=record.working_tree,
                commit=record.commit,
                continues=record,
                continuations=number,
                workflow_id=record.workflow_id,
            )
            await releases.set_runner(connection, next_id, record.runner, record.engine)
            reason = f"continuation {number} of {limit}: {closing.error.message}"
            await sessions.set_waiting(connection, next_id, reason, delay)
        await self._log(ref, SessionAction.CONTINUATION_SCHEDULED, session=next_id, seconds=delay)
        return delay

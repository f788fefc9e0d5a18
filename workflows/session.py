"""A session translates the stale items of one commit or working tree."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

from temporalio import workflow
from temporalio.common import VersioningBehavior
from temporalio.exceptions import ApplicationError

from activities.converter import Readable, Summary
from activities.interfaces import (
    SESSION_WORKFLOW,
    SUPERSEDE_SIGNAL,
    SessionActivities,
    SessionInput,
)
from activities.search_attributes import COMMIT, LINEAGE, OUTCOME, PROJECT
from dragoman.model.failures import Failure, FailureKind
from dragoman.model.reports import Status
from dragoman.model.steps import Closed, Closing, Opening
from dragoman.model.usage import Usage
from workflows.session_items import Items
from workflows.session_saves import Saves
from workflows.session_state import SessionState, StepError

# Seconds. A request has a shorter limit, but one that no worker takes would never end.
_LONGEST_WAIT_FOR_REPLIES = 900


@dataclass(frozen=True)
class SessionProgress(Readable):
    session: str
    items: int
    finished: int
    failed: int
    under_way: list[str]
    requests_in_flight: int
    waiting_seconds: float
    usage: Usage


# A pinned workflow never gets a later release's fix, so a bug must fail it, not suspend it.
@workflow.defn(
    name=SESSION_WORKFLOW,
    versioning_behavior=VersioningBehavior.PINNED,
    failure_exception_types=[Exception],
)
class SessionWorkflow:
    @workflow.init
    def __init__(self, start: SessionInput) -> None:
        self._start = start
        self._state = SessionState(start)
        self._items = Items(self._state)
        self._saves = Saves(self._state)
        self._is_open = False

    @workflow.run
    async def run(self, start: SessionInput) -> Status:
        state = self._state
        await self._unless_cancelled(asyncio.create_task(self._work()))
        if state.worklist.pending and not state.is_stopping:
            workflow.continue_as_new(
                replace(start, worklist=state.worklist, progress=state.progress)
            )

        closing = self._outcome()
        concluding = asyncio.create_task(self._conclude(closing))
        await self._unless_cancelled(concluding)
        closing, closed = await concluding
        workflow.upsert_search_attributes([OUTCOME.value_set(closed.status.value)])
        if closing.continuation_id and closed.continuation_delay is not None:
            await self._continue_later(closing.continuation_id, closed.continuation_delay)
        if state.stopped_as is Status.CANCELLED and workflow.cancellation_reason() is not None:
            await self._await_replies()
            raise asyncio.CancelledError
        if closing.status is Status.FAILED:
            raise _as_error(closing.error, state.worklist.failed)
        return closed.status

    @workflow.signal(name=SUPERSEDE_SIGNAL)
    def supersede(self) -> None:
        """Requests in flight finish, so that the newer session inherits them."""
        self._state.stopped_as = self._state.stopped_as or Status.SUPERSEDED

    @workflow.query
    def progress(self) -> SessionProgress:
        state, worklist = self._state, self._state.worklist
        return SessionProgress(
            state.session.id,
            worklist.total,
            worklist.finished,
            worklist.failed,
            list(self._items.under_way),
            self._items.requests.in_flight,
            max(0.0, (state.waiting_until or 0.0) - workflow.time()),
            worklist.usage,
        )

    async def _work(self) -> None:
        state = self._state
        try:
            await self._open()
        except StepError as error:
            state.stop(error.failure)
        if state.is_stopping:
            return
        saving = asyncio.create_task(self._saves.save_when_due())
        await self._items.translate_pending()
        self._saves.expects_more = False
        await saving
        if not state.stopped_as and (state.error or not state.worklist.pending):
            await self._saves.save_the_rest()

    async def _open(self) -> None:
        state, start, info = self._state, self._start, workflow.info()
        session = state.session
        attributes = [PROJECT.value_set(session.name), OUTCOME.value_set(Status.RUNNING.value)]
        if session.commit:
            attributes.append(COMMIT.value_set(session.commit))
        workflow.upsert_search_attributes(attributes)
        if start.not_before > workflow.time():
            await state.wait(start.not_before - workflow.time(), "delay before this continuation")
        if state.is_stopping:
            return

        version = info.get_current_deployment_version()
        opening = Opening(
            session,
            continued_run=info.continued_run_id if start.worklist else None,
            has_progress=start.progress is not None,
            engine=version.build_id if version else None,
        )
        opened = await state.step(SessionActivities.open_session, opening, session.name)
        if opened.ended:
            state.stopped_as = opened.ended
            return
        self._is_open = True
        workflow.upsert_search_attributes([LINEAGE.value_set(opened.lineage)])
        state.progress = opened.progress or state.progress
        if opened.needs_survey and not state.is_stopping:
            state.worklist = await state.step(SessionActivities.survey_items, session, session.name)

    async def _unless_cancelled(self, task: asyncio.Task[object]) -> None:
        """On cancellation the task keeps running, but starts no further step."""
        try:
            await asyncio.shield(task)
        except asyncio.CancelledError:
            self._state.stopped_as = Status.CANCELLED

    async def _await_replies(self) -> None:
        """They are paid for, and a later session reads them from this history."""
        with suppress(TimeoutError):
            await workflow.wait_condition(
                lambda: not self._items.requests.in_flight,
                timeout=_LONGEST_WAIT_FOR_REPLIES,
                timeout_summary=Summary("replies in flight"),
            )

    def _outcome(self) -> Closing:
        state, worklist = self._state, self._state.worklist
        if state.stopped_as:
            return Closing(state.session, state.stopped_as, None, worklist.usage)
        status = Status.FAILED if state.error or worklist.failed else Status.SUCCEEDED
        continuation_id = workflow.uuid4().hex[:12] if state.is_provider_unavailable else None
        return Closing(state.session, status, state.error, worklist.usage, continuation_id)

    async def _conclude(self, closing: Closing) -> tuple[Closing, Closed]:
        state, step = self._state, self._state.step
        if self._is_open and state.stopped_as:
            # Nobody should have to wait for a forge that is down in order to stop a session.
            with suppress(StepError):
                await step(SessionActivities.announce_outcome, closing, closing.status, retry=False)
        elif self._is_open:
            try:
                await step(SessionActivities.announce_outcome, closing, closing.status)
            except StepError as error:
                failure = closing.error or Failure(FailureKind.PUBLICATION, error.failure.message)
                closing = replace(closing, status=Status.FAILED, error=failure)
        return closing, await self._close(closing)

    async def _close(self, closing: Closing) -> Closed:
        try:
            return await self._state.step(SessionActivities.close_session, closing, closing.status)
        except StepError as error:
            # Maintenance closes the record of a workflow that has ended.
            raise _as_error(error.failure, 0) from None

    async def _continue_later(self, session_id: str, delay: float) -> None:
        state = self._state
        session = replace(state.session, id=session_id)
        if state.stopped_as:
            await self._close(Closing(session, state.stopped_as, None, Usage()))
            return
        not_before = workflow.time() + delay
        start = replace(self._start, session=session, not_before=not_before, worklist=None)
        workflow.continue_as_new(replace(start, progress=state.progress))


def _as_error(failure: Failure | None, failed_items: int) -> ApplicationError:
    if failure is None:
        return ApplicationError(f"{failed_items} of the session's items failed", type="items")
    return ApplicationError(failure.message, type=failure.kind)

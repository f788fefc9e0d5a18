"""A session translates the stale items of one commit or working tree."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

from temporalio import workflow
from temporalio.common import RetryPolicy, VersioningBehavior
from temporalio.exceptions import ApplicationError

from activities.converter import Readable
from activities.search_attributes import COMMIT, LINEAGE, OUTCOME, PROJECT
from activities.sessions.closing import ClosingActivities
from activities.sessions.data import SUPERSEDE_SIGNAL, Closed, Closing, Opening, SessionInput
from activities.sessions.opening import OpeningActivities
from dragoman.model.batch import Usage
from dragoman.model.failures import Failure, FailureKind
from dragoman.model.reports import Status
from workflows.session_items import Items
from workflows.session_saves import Saves
from workflows.session_state import SessionState, StepError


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


# No later release can mend a pinned workflow, so a fault in it must fail it and not suspend it.
@workflow.defn(
    name="Session",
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
        if state.agenda.pending and not state.is_stopping:
            workflow.continue_as_new(replace(start, agenda=state.agenda, progress=state.progress))

        closing = self._outcome()
        concluding = asyncio.create_task(self._conclude(closing))
        await self._unless_cancelled(concluding)
        closing, closed = await concluding
        workflow.upsert_search_attributes([OUTCOME.value_set(closed.status.value)])
        if closing.continuation_id and closed.continuation_delay is not None:
            await self._continue_later(closing.continuation_id, closed.continuation_delay)
        if state.dismissal is Status.CANCELLED and workflow.cancellation_reason() is not None:
            raise asyncio.CancelledError
        if closing.status is Status.FAILED:
            raise _as_error(closing.error, state.agenda.failed)
        return closed.status

    @workflow.signal(name=SUPERSEDE_SIGNAL)
    def supersede(self) -> None:
        """Requests in flight finish, so that the newer session inherits them."""
        self._state.dismissal = self._state.dismissal or Status.SUPERSEDED

    @workflow.query
    def progress(self) -> SessionProgress:
        state, agenda = self._state, self._state.agenda
        return SessionProgress(
            state.session.id,
            agenda.total,
            agenda.finished,
            agenda.failed,
            list(self._items.under_way),
            self._items.requests.in_flight,
            max(0.0, (state.waiting_until or 0.0) - workflow.time()),
            agenda.usage,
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
        if not state.dismissal and (state.error or not state.agenda.pending):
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
            continued_run=info.continued_run_id if start.agenda else None,
            has_progress=start.progress is not None,
            engine=version.build_id if version else None,
        )
        opened = await state.step(OpeningActivities.open_session, opening, session.name)
        if opened.ended:
            state.dismissal = opened.ended
            return
        self._is_open = True
        workflow.upsert_search_attributes([LINEAGE.value_set(opened.lineage)])
        state.progress = opened.progress or state.progress
        if opened.needs_survey and not state.is_stopping:
            state.agenda = await state.step(OpeningActivities.survey_items, session, session.name)

    async def _unless_cancelled(self, task: asyncio.Task[object]) -> None:
        """On cancellation the task is left behind. It starts nothing new once it sees why."""
        try:
            await asyncio.shield(task)
        except asyncio.CancelledError:
            self._state.dismissal = Status.CANCELLED

    def _outcome(self) -> Closing:
        state, agenda = self._state, self._state.agenda
        if state.dismissal:
            return Closing(state.session, state.dismissal, None, agenda.usage)
        status = Status.FAILED if state.error or agenda.failed else Status.SUCCEEDED
        continuation_id = workflow.uuid4().hex[:12] if state.is_hindered else None
        return Closing(state.session, status, state.error, agenda.usage, continuation_id)

    async def _conclude(self, closing: Closing) -> tuple[Closing, Closed]:
        state, step = self._state, self._state.step
        if self._is_open and state.dismissal:
            # Nobody should have to wait for a forge that is down in order to stop a session.
            with suppress(StepError):
                once = RetryPolicy(maximum_attempts=1)
                await step(ClosingActivities.announce_outcome, closing, closing.status, once)
        elif self._is_open:
            try:
                await step(ClosingActivities.announce_outcome, closing, closing.status)
            except StepError as error:
                failure = closing.error or Failure(FailureKind.PUBLICATION, error.failure.message)
                closing = replace(closing, status=Status.FAILED, error=failure)
        return closing, await self._close(closing)

    async def _close(self, closing: Closing) -> Closed:
        try:
            return await self._state.step(ClosingActivities.close_session, closing, closing.status)
        except StepError as error:
            # Maintenance closes the record of a workflow that has ended.
            raise _as_error(error.failure, 0) from None

    async def _continue_later(self, session_id: str, delay: float) -> None:
        state = self._state
        session = replace(state.session, id=session_id)
        if state.dismissal:
            await self._close(Closing(session, state.dismissal, None, Usage()))
            return
        not_before = workflow.time() + delay
        queue = self._start.activity_queue
        workflow.continue_as_new(SessionInput(session, queue, not_before, progress=state.progress))


def _as_error(failure: Failure | None, failed_items: int) -> ApplicationError:
    if failure is None:
        return ApplicationError(f"{failed_items} of the session's items failed", type="items")
    return ApplicationError(failure.message, type=failure.kind)

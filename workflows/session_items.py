"""A session's items: a bounded window of them is under way, the largest first."""

import asyncio

from temporalio import workflow

from activities.interfaces import SessionActivities
from dragoman.model.failures import CHANGED_MEANWHILE, ENGINE_FAULTS, STOPPING_KINDS, Failure
from dragoman.model.plans import Work
from dragoman.model.steps import Finished, ItemFailure, ItemTask, Prepared
from workflows.session_requests import ItemRequests, Requests
from workflows.session_state import SessionState, StepError

# Parsing is bound by the processor, so more of it at once would only delay the requests.
PREPARED_AT_ONCE = 2
FINISHED_AT_ONCE = 3
# How often an item is taken up again because its files changed, repairs aside.
EXTRA_ROUNDS = 3


class Items:
    def __init__(self, state: SessionState) -> None:
        self._state = state
        # Separate slots, so that finishing items never keeps new requests from being prepared.
        self._prepare_slots = asyncio.Semaphore(PREPARED_AT_ONCE)
        self._finish_slots = asyncio.Semaphore(FINISHED_AT_ONCE)
        self._preparing = 0
        self.requests = Requests(state)
        self.under_way: dict[str, asyncio.Task[None]] = {}

    async def translate_pending(self) -> None:
        """Returns once none is under way and no further one may start in this run."""
        while self.under_way or self._may_start_more():
            while self._may_start_more() and self._has_room():
                work = self._state.worklist.pending.pop()
                self._preparing += 1
                self.under_way[work.item.id] = asyncio.create_task(self._translate_or_fail(work))
            await workflow.wait_condition(
                lambda: (
                    not self.under_way
                    or (self._may_start_more() and self._has_room())
                    or any(task.done() for task in self.under_way.values())
                )
            )
            for item_id in [item_id for item_id, task in self.under_way.items() if task.done()]:
                self.under_way.pop(item_id).result()

    def _may_start_more(self) -> bool:
        state = self._state
        return (
            bool(state.worklist.pending)
            and not state.is_stopping
            and not state.must_continue_as_new
        )

    def _has_room(self) -> bool:
        concurrency = self._state.session.options.concurrency
        has_enough_requests = self.requests.queued + self._preparing >= concurrency
        return not has_enough_requests and len(self.under_way) < 3 * concurrency

    async def _translate_or_fail(self, work: Work) -> None:
        state = self._state
        try:
            await self._translate(work)
        except StepError as error:
            if error.failure.kind in STOPPING_KINDS:
                state.stop(error.failure)
            await self._fail(work, error.failure)

    async def _translate(self, work: Work) -> None:
        state = self._state
        rounds_left = 1 + state.timing.repair_attempts + EXTRA_ROUNDS
        while True:
            prepared = await self._prepare(work)
            sent = await self._send(work, prepared)
            if sent and sent.failures:
                raise StepError(_combined(work, sent.failures))
            if state.stopped_as or (sent and sent.is_cut_short):
                state.worklist.pending.append(work)
                return
            if prepared.is_complete:
                if not (await self._finish(work)).needs_more:
                    return
                rounds_left -= 1
                if not rounds_left:
                    raise StepError(CHANGED_MEANWHILE)
            self._preparing += 1

    async def _prepare(self, work: Work) -> Prepared:
        try:
            async with self._prepare_slots:
                prepared = await self._state.step(
                    SessionActivities.prepare_item, self._task(work), work.item.id
                )
        finally:
            self._preparing -= 1
        self._state.progress.apply(prepared.progress)
        return prepared

    async def _send(self, work: Work, prepared: Prepared) -> ItemRequests | None:
        patch = prepared.progress.items[work.item.id] if prepared.progress else None
        if patch is None:
            return None
        sent = ItemRequests(work.item.id, prepared.brief, patch.patch({}))
        await self.requests.send_all(sent, prepared.batches)
        return sent

    async def _finish(self, work: Work) -> Finished:
        state, worklist = self._state, self._state.worklist
        async with self._finish_slots:
            finished = await state.step(
                SessionActivities.finish_item, self._task(work), work.item.id
            )
        state.progress.apply(finished.progress)
        state.has_advanced = True
        if finished.validated:
            worklist.validated.append(finished.validated)
            worklist.save_by = worklist.save_by or workflow.time() + state.timing.commit_interval
        elif not finished.needs_more:
            worklist.finished += 1
            worklist.failed += finished.failed
        return finished

    async def _fail(self, work: Work, failure: Failure) -> None:
        state = self._state
        state.has_advanced = True
        state.worklist.finished += 1
        state.worklist.failed += 1
        try:
            failed = ItemFailure(state.session, work, failure)
            await state.step(SessionActivities.fail_item, failed, work.item.id)
        except StepError as error:
            state.stop(error.failure)

    def _task(self, work: Work) -> ItemTask:
        state = self._state
        known = state.progress.items.get(work.item.id)
        return ItemTask(state.session, work, known, has_budget=bool(state.worklist.budget.limit))


def _combined(work: Work, failures: list[Failure]) -> Failure:
    messages = dict.fromkeys(f"{work.item.source}: {failure.message}" for failure in failures)
    # A new release may retry an item that only the engine failed, so any other cause comes first.
    kinds = sorted((each.kind for each in failures), key=lambda kind: kind in ENGINE_FAULTS)
    return Failure(kinds[0], "\n".join(messages))

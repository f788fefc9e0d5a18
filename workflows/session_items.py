"""A session's items: a bounded window of them is under way, the largest first."""

import asyncio

from temporalio import workflow

from activities.sessions.data import ItemFailure, ItemTask, Prepared, Verdict
from activities.sessions.items import ItemActivities
from dragoman.model.failures import ENGINE_FAULTS, STOPPING_KINDS, Failure
from dragoman.model.plans import Work
from dragoman.sessions.finishing import CHANGED_MEANWHILE
from workflows.session_requests import Requests, Round
from workflows.session_state import SessionState, StepError

# Parsing is bound by the processor, so more of it at once would only delay the requests.
PREPARED_AT_ONCE = 2
FINISHED_AT_ONCE = 3
# How often an item is taken up again because its files changed, repairs aside.
EXTRA_ROUNDS = 3


class Items:
    def __init__(self, state: SessionState) -> None:
        self._state = state
        # Apart, so that the model never waits for files whose requests are over.
        self._prepare_slots = asyncio.Semaphore(PREPARED_AT_ONCE)
        self._finish_slots = asyncio.Semaphore(FINISHED_AT_ONCE)
        self._preparing = 0
        self.requests = Requests(state)
        self.under_way: dict[str, asyncio.Task[None]] = {}

    async def translate_pending(self) -> None:
        """Returns once none is under way and no further one may start in this run."""
        while self.under_way or self._may_start_more():
            while self._may_start_more() and self._has_room():
                work = self._state.agenda.pending.pop()
                self._preparing += 1
                self.under_way[work.item.target] = asyncio.create_task(self._see_through(work))
            await workflow.wait_condition(
                lambda: (
                    not self.under_way
                    or (self._may_start_more() and self._has_room())
                    or any(task.done() for task in self.under_way.values())
                )
            )
            for target in [target for target, task in self.under_way.items() if task.done()]:
                self.under_way.pop(target).result()

    def _may_start_more(self) -> bool:
        state = self._state
        return bool(state.agenda.pending) and not state.is_stopping and not state.must_hand_over

    def _has_room(self) -> bool:
        concurrency = self._state.session.options.concurrency
        is_fed = self.requests.queued + self._preparing >= concurrency
        return not is_fed and len(self.under_way) < 3 * concurrency

    async def _see_through(self, work: Work) -> None:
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
            round_ = await self._send(work, prepared)
            if round_ and round_.failures:
                raise StepError(_combined(work, round_.failures))
            if state.dismissal or (round_ and round_.is_cut_short):
                state.agenda.pending.append(work)
                return
            if prepared.is_complete:
                if not (await self._finish(work)).goes_again:
                    return
                rounds_left -= 1
                if not rounds_left:
                    raise StepError(CHANGED_MEANWHILE)
            self._preparing += 1

    async def _prepare(self, work: Work) -> Prepared:
        try:
            async with self._prepare_slots:
                prepared = await self._state.step(
                    ItemActivities.prepare_item, self._task(work), _name(work)
                )
        finally:
            self._preparing -= 1
        self._state.progress.apply(prepared.progress)
        return prepared

    async def _send(self, work: Work, prepared: Prepared) -> Round | None:
        stamp = prepared.progress.items[work.item.target]
        if stamp is None:
            return None
        round_ = Round(work.item.target, prepared.brief, stamp)
        await self.requests.send_all(round_, prepared.batches)
        return round_

    async def _finish(self, work: Work) -> Verdict:
        state, agenda = self._state, self._state.agenda
        async with self._finish_slots:
            verdict = await state.step(ItemActivities.finish_item, self._task(work), _name(work))
        state.progress.apply(verdict.progress)
        state.has_advanced = True
        if verdict.checked:
            agenda.checked.append(verdict.checked)
            agenda.save_by = agenda.save_by or workflow.time() + state.timing.commit_interval
        elif not verdict.goes_again:
            agenda.finished += 1
            agenda.failed += verdict.failed
        return verdict

    async def _fail(self, work: Work, failure: Failure) -> None:
        state = self._state
        state.has_advanced = True
        state.agenda.finished += 1
        state.agenda.failed += 1
        try:
            failed = ItemFailure(state.session, work, failure)
            await state.step(ItemActivities.fail_item, failed, _name(work))
        except StepError as error:
            state.stop(error.failure)

    def _task(self, work: Work) -> ItemTask:
        state = self._state
        known = state.progress.items.get(work.item.target)
        return ItemTask(state.session, work, known, has_budget=bool(state.agenda.budget))


def _name(work: Work) -> str:
    return f"{work.item.source} → {work.item.locale}"


def _combined(work: Work, failures: list[Failure]) -> Failure:
    messages = dict.fromkeys(f"{work.item.source}: {failure.message}" for failure in failures)
    # A new release may retry an item that only the engine failed, so any other cause comes first.
    kinds = sorted((each.kind for each in failures), key=lambda kind: kind in ENGINE_FAULTS)
    return Failure(kinds[0], "\n".join(messages))

"""A session's requests: how many at once, within which budget, and what follows each reply."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from temporalio import workflow

from activities.interfaces import SessionActivities
from dragoman.model.batch import Batch, Brief, Outcome
from dragoman.model.failures import STOPPING_KINDS, TRANSIENT_KINDS, Failure, FailureKind
from dragoman.model.progress import ItemProgress
from dragoman.model.steps import BatchRequest
from dragoman.translation.resending import follow_up, with_recent
from workflows.session_state import SessionState, StepError

# A file with this many bad units is not worth further requests.
FAILURES_PER_ITEM = 10
_RECENT_PAIRS = 20


@dataclass
class ItemRequests:
    """One item's requests between preparing and assembling it."""

    id: str
    brief: Brief
    empty_patch: ItemProgress
    failures: list[Failure] = field(default_factory=list)
    # Whether some phrases were never sent, or never answered.
    is_cut_short: bool = False
    recent: list[tuple[str, str]] = field(default_factory=list)

    @property
    def is_not_worth_more(self) -> bool:
        about_units = (self.brief.unit_failure, FailureKind.PROVIDER_REPLY)
        is_not_about_units = any(failure.kind not in about_units for failure in self.failures)
        return is_not_about_units or len(self.failures) >= FAILURES_PER_ITEM


class Requests:
    def __init__(self, state: SessionState) -> None:
        self._state = state
        session, options = state.session, state.session.options
        # A working tree's worker keeps to the concurrency itself, so as many again can wait there.
        # Not where each request should know the cost or the words of the one before it.
        self._sends_ahead = not (session.project_id or options.budget or options.concurrency == 1)
        self._handed_out = asyncio.Semaphore(options.concurrency * (1 + self._sends_ahead))
        self._slots = asyncio.Semaphore(options.concurrency)
        self._highest_cost: float | None = None
        self.queued = 0
        self.in_flight = 0

    async def send_all(self, item: ItemRequests, batches: list[Batch]) -> None:
        self.queued += len(batches)
        await asyncio.gather(
            *(
                self._send(item, batch, f"{item.id} ({number}/{len(batches)})", is_first=True)
                for number, batch in enumerate(batches, 1)
            )
        )

    async def _send(
        self, item: ItemRequests, batch: Batch, summary: str, *, is_first: bool
    ) -> None:
        async with self._handed_out, AsyncExitStack() as held:
            self.queued -= 1
            # A resend is never left to the next run, which would count its attempts from zero.
            is_deferred = is_first and self._state.must_continue_as_new
            outcome = None if is_deferred else await self._ask(item, batch, summary, held)
        if outcome is None:
            item.is_cut_short = True
            return
        self._state.has_advanced = True
        resends, failures = follow_up(batch, outcome, item.brief.unit_failure)
        item.failures += failures
        self.queued += len(resends)
        await asyncio.gather(*(self._send(item, each, summary, is_first=False) for each in resends))

    async def _ask(
        self, item: ItemRequests, batch: Batch, summary: str, held: AsyncExitStack
    ) -> Outcome | None:
        """Waits out throttling and outages. None where the request is given up."""
        state = self._state
        failed_attempts = 0
        has_slot = not self._sends_ahead
        if has_slot:
            await held.enter_async_context(self._slots)
        while await self._may_send(item):
            outcome, delay = await self._request(item, batch, summary, failed_attempts)
            failure = outcome.failure if outcome else None
            if failure and failure.kind in TRANSIENT_KINDS:
                failed_attempts += 1
                if (
                    failed_attempts >= state.timing.request_attempts
                    or state.is_provider_unavailable
                ):
                    return self._give_up(item, failure, f"after {failed_attempts} attempts, ")
            elif failure and failure.kind in STOPPING_KINDS:
                return self._give_up(item, failure)
            elif outcome:
                return outcome
            # A slot is held through a backoff, so a provider in trouble gets no further requests.
            self._sends_ahead = False
            if not has_slot:
                has_slot = True
                await held.enter_async_context(self._slots)
            await state.wait(delay, f"cooldown: {summary}"[-90:])
            if state.is_stopping:
                break
        return None

    def _give_up(self, item: ItemRequests, failure: Failure, lead: str = "") -> Outcome | None:
        failure = Failure(failure.kind, lead + failure.message)
        self._state.stop(failure)
        item.failures.insert(0, failure)
        return None

    async def _may_send(self, item: ItemRequests) -> bool:
        state, worklist = self._state, self._state.worklist
        while not self._is_surely_affordable() and self.in_flight:
            await workflow.wait_condition(
                lambda: self._is_surely_affordable() or not self.in_flight
            )
        if item.is_not_worth_more or (
            state.is_stopping and (state.stopped_as or not state.is_provider_unavailable)
        ):
            return False
        if worklist.budget.limit is not None and worklist.usage.cost >= worklist.budget.limit:
            state.stop(Failure(FailureKind.BUDGET_REACHED, worklist.budget.refusal))
            return False
        return True

    def _is_surely_affordable(self) -> bool:
        """Near the budget requests go one by one, so that it is passed by one at most."""
        worklist = self._state.worklist
        if worklist.budget.limit is None:
            return True
        if self._highest_cost is None:
            return False
        return worklist.usage.cost + self.in_flight * self._highest_cost < worklist.budget.limit

    async def _request(
        self, item: ItemRequests, batch: Batch, summary: str, failed_attempts: int
    ) -> tuple[Outcome | None, float]:
        state = self._state
        if item.brief.needs_context and item.recent:
            batch = with_recent(batch, item.recent)
        request = BatchRequest(
            state.session, item.id, item.brief, batch, item.empty_patch, failed_attempts
        )
        self.in_flight += 1
        try:
            result = await state.step(SessionActivities.translate_batch, request, summary)
        except StepError as error:
            return Outcome(failure=error.failure), 0.0
        finally:
            self.in_flight -= 1
        state.worklist.budget = result.budget or state.worklist.budget
        if result.outcome is not None:
            state.worklist.usage += result.outcome.usage
            if result.outcome.failure is None:
                self._highest_cost = max(self._highest_cost or 0.0, result.outcome.usage.cost)
        if patch := result.progress and result.progress.items.get(item.id):
            texts = patch.validated
            pairs = [(need.phrase.text, texts[need.id]) for need in batch.needs if need.id in texts]
            item.recent = (item.recent + pairs)[-_RECENT_PAIRS:]
        state.progress.apply(result.progress)
        return result.outcome, result.delay

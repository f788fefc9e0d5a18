"""A session's requests: how many at once, within which budget, and what follows each reply."""

import asyncio
from dataclasses import dataclass, field

from temporalio import workflow

from activities.sessions.data import Request
from activities.sessions.requests import RequestActivities
from dragoman.model.batch import Batch, Brief, Outcome
from dragoman.model.failures import PASSING_KINDS, STOPPING_KINDS, Failure, FailureKind
from dragoman.model.progress import ItemProgress
from dragoman.translation.resending import follow_up, with_recent
from workflows.session_state import SessionState, StepError

# A file with this many bad units is not worth further requests.
FAILURES_PER_ITEM = 10
_RECENT_PAIRS = 20


@dataclass
class Round:
    """One item's requests between preparing and assembling it."""

    target: str
    brief: Brief
    stamp: ItemProgress
    failures: list[Failure] = field(default_factory=list)
    # Whether some phrases were never sent, or never answered.
    is_cut_short: bool = False
    recent: list[tuple[str, str]] = field(default_factory=list)

    @property
    def is_hopeless(self) -> bool:
        about_units = (self.brief.unit_failure, FailureKind.PROVIDER_REPLY)
        is_not_about_units = any(failure.kind not in about_units for failure in self.failures)
        return is_not_about_units or len(self.failures) >= FAILURES_PER_ITEM


class Requests:
    def __init__(self, state: SessionState) -> None:
        self._state = state
        self._slots = asyncio.Semaphore(state.session.options.concurrency)
        self._dearest: float | None = None
        self.queued = 0
        self.in_flight = 0

    async def send_all(self, round_: Round, batches: list[Batch]) -> None:
        name = f"{round_.brief.path} → {round_.brief.locale}"
        self.queued += len(batches)
        await asyncio.gather(
            *(
                self._send(round_, batch, f"{name} ({number}/{len(batches)})", is_first=True)
                for number, batch in enumerate(batches, 1)
            )
        )

    async def _send(self, round_: Round, batch: Batch, summary: str, *, is_first: bool) -> None:
        # The slot is held through a backoff, so a provider in trouble gets no further requests.
        async with self._slots:
            self.queued -= 1
            # Resends are not put off to the next run, or it would begin their count anew.
            is_put_off = is_first and self._state.must_hand_over
            outcome = None if is_put_off else await self._ask(round_, batch, summary)
        if outcome is None:
            round_.is_cut_short = True
            return
        self._state.has_advanced = True
        resends, failures = follow_up(batch, outcome, round_.brief.unit_failure)
        round_.failures += failures
        self.queued += len(resends)
        await asyncio.gather(
            *(self._send(round_, each, summary, is_first=False) for each in resends)
        )

    async def _ask(self, round_: Round, batch: Batch, summary: str) -> Outcome | None:
        """Waits out throttling and outages. None where the request is given up."""
        state = self._state
        setbacks = 0
        while await self._may_send(round_):
            outcome, delay = await self._request(round_, batch, summary, setbacks)
            failure = outcome.failure if outcome else None
            if failure and failure.kind in PASSING_KINDS:
                setbacks += 1
                if setbacks >= state.timing.request_attempts or state.is_hindered:
                    return self._give_up(round_, failure, f"after {setbacks} attempts, ")
            elif failure and failure.kind in STOPPING_KINDS:
                return self._give_up(round_, failure)
            elif outcome:
                return outcome
            await state.wait(delay, f"cooldown: {summary}"[-90:])
            if state.is_stopping:
                break
        return None

    def _give_up(self, round_: Round, failure: Failure, lead: str = "") -> Outcome | None:
        failure = Failure(failure.kind, lead + failure.message)
        self._state.stop(failure)
        round_.failures.insert(0, failure)
        return None

    async def _may_send(self, round_: Round) -> bool:
        state, agenda = self._state, self._state.agenda
        while not self._is_surely_affordable() and self.in_flight:
            await workflow.wait_condition(
                lambda: self._is_surely_affordable() or not self.in_flight
            )
        if round_.is_hopeless or (state.is_stopping and (state.dismissal or not state.is_hindered)):
            return False
        if agenda.budget is not None and agenda.usage.cost >= agenda.budget:
            message = f"the budget is used up: this session has spent ${agenda.usage.cost:.4f}"
            state.stop(Failure(FailureKind.BUDGET_REACHED, message))
            return False
        return True

    def _is_surely_affordable(self) -> bool:
        """Near the budget requests go one by one, so that it is passed by one at most."""
        agenda = self._state.agenda
        if agenda.budget is None:
            return True
        if self._dearest is None:
            return False
        return agenda.usage.cost + self.in_flight * self._dearest < agenda.budget

    async def _request(
        self, round_: Round, batch: Batch, summary: str, setbacks: int
    ) -> tuple[Outcome | None, float]:
        state = self._state
        if round_.brief.needs_context and round_.recent:
            batch = with_recent(batch, round_.recent)
        request = Request(state.session, round_.target, round_.brief, batch, round_.stamp, setbacks)
        self.in_flight += 1
        try:
            answer = await state.step(RequestActivities.translate_batch, request, summary)
        except StepError as error:
            return Outcome(failure=error.failure), 0.0
        finally:
            self.in_flight -= 1
        if answer.outcome is not None:
            state.agenda.usage += answer.outcome.usage
            if answer.outcome.failure is None:
                self._dearest = max(self._dearest or 0.0, answer.outcome.usage.cost)
        if patch := answer.progress.items.get(round_.target):
            texts = patch.validated
            pairs = [(need.phrase.text, texts[need.id]) for need in batch.needs if need.id in texts]
            round_.recent = (round_.recent + pairs)[-_RECENT_PAIRS:]
        state.progress.apply(answer.progress)
        return answer.outcome, answer.delay

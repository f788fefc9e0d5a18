"""One paced request to a provider."""

import asyncio
import logging
from dataclasses import replace

from dragoman.model.backoff import backoff, hinted_delay
from dragoman.model.batch import Batch, Outcome
from dragoman.model.failures import STOPPING_KINDS, TRANSIENT_KINDS
from dragoman.model.progress import Progress
from dragoman.model.steps import BatchRequest, BatchResult, Budget, SessionRef
from dragoman.model.timing import RequestTiming
from dragoman.service.context import ServiceContext
from dragoman.service.pacing import await_turn, note_outcome
from dragoman.service.sessions.base import OpenWorkspace, SessionSteps
from dragoman.service.sessions.memories import session_memory
from dragoman.service.store import sessions
from dragoman.service.store.locale_usage import add_locale_usage
from dragoman.service.store.session_items import add_phrases_done
from dragoman.sessions.preparing import require_price
from dragoman.sessions.slots import RequestSlots
from dragoman.sessions.workspace import Workspace
from dragoman.translation.doubting import check_on_another_core
from dragoman.translation.memory.examples import reads_examples, with_examples
from dragoman.translation.sending import send_batch

logger = logging.getLogger(__name__)


class RequestSteps(SessionSteps):
    def __init__(
        self, context: ServiceContext, open_workspace: OpenWorkspace, slots: RequestSlots
    ) -> None:
        super().__init__(context, open_workspace)
        self._slots = slots

    async def translate_batch(self, request: BatchRequest) -> BatchResult:
        timing = self._timing
        workspace = await self._open_workspace(request.session)
        credential = await workspace.credential(request.brief.model)
        fingerprint = credential.fingerprint(request.brief.model)
        batch = await self._with_examples(workspace, request)
        # The service gets more cores by more workers, each of which would pay for it in memory.
        if request.brief.checks_meaning and request.session.project_id is None:
            check_on_another_core()
        async with self._slots.taken() as free_slot:
            if free_slot is None:
                return BatchResult(None, timing.backoff_start)
            if refusal := await self._held_back(request, fingerprint):
                return refusal
            outcome = await send_batch(request.brief, batch, credential, timing, free_slot)
            if outcome.failure and outcome.failure.kind not in (*TRANSIENT_KINDS, *STOPPING_KINDS):
                free_slot()
        delay, budget = _own_delay(request, outcome, timing), None
        try:
            delay = await self._note(request, outcome, fingerprint, delay)
            budget = await self._budget(request.session, await self._allowance(request.session))
        except Exception as error:
            # The reply is paid for. Failing now, over bookkeeping, would buy it again.
            logger.info("Cannot record a request of %s: %s", request.session.id, error)
        patch = request.empty_patch.patch(dict(outcome.accepted))
        progress = Progress({request.item_id: patch})
        return BatchResult(replace(outcome, accepted={}), delay, budget, progress=progress)

    async def _held_back(self, request: BatchRequest, fingerprint: str) -> BatchResult | None:
        if wait := await await_turn(self._database, fingerprint, self._timing):
            reason = f"the shared rate limit of {request.brief.model}"
            await sessions.set_waiting(self._database, request.session.id, reason, wait)
            return BatchResult(None, wait)
        allowance = await self._allowance(request.session)
        if allowance.limit == 0:
            return BatchResult(None, budget=allowance)
        if allowance.limit is not None:
            await asyncio.to_thread(require_price, request.brief.model)
        return None

    async def _allowance(self, session: SessionRef) -> Budget:
        """A workspace holds the settings that it was opened with, so this opens another."""
        return await (await self._open_workspace(session)).allowance()

    async def _with_examples(self, workspace: Workspace, request: BatchRequest) -> Batch:
        brief = request.brief
        if not reads_examples(brief.model):
            return request.batch
        memory = await session_memory(
            self._database, workspace, request.session, brief.source_locale, brief.locale
        )
        return await asyncio.to_thread(with_examples, brief, request.batch, memory)

    async def _note(
        self, request: BatchRequest, outcome: Outcome, fingerprint: str, delay: float
    ) -> float:
        session, brief, failure = request.session, request.brief, outcome.failure
        delay = max(delay, await note_outcome(self._database, fingerprint, outcome, self._timing))
        if failure and failure.kind in TRANSIENT_KINDS:
            await sessions.set_waiting(self._database, session.id, failure.message, delay)
        else:
            await sessions.end_waiting(self._database, session.id)
        await sessions.add_usage(self._database, session.id, outcome.usage)
        if session.project_id:
            await add_locale_usage(self._database, session.id, brief.locale, outcome.usage)
        await add_phrases_done(
            self._database, session.id, brief.path, brief.locale, len(outcome.accepted)
        )
        return delay


def _own_delay(request: BatchRequest, outcome: Outcome, timing: RequestTiming) -> float:
    if outcome.failure is None or outcome.failure.kind not in TRANSIENT_KINDS:
        return 0.0
    hint = hinted_delay(outcome.retry_after, timing)
    return max(hint, backoff(request.failed_attempts + 1, timing))

"""One paced request to a provider."""

from contextlib import suppress
from dataclasses import replace

from activities.guard import OUTAGES, guarded_activity
from activities.sessions.base import SessionActivities
from activities.sessions.data import Answer, Request
from dragoman.model.backoff import backoff, hinted_delay
from dragoman.model.batch import Outcome
from dragoman.model.failures import PASSING_KINDS
from dragoman.model.progress import Progress
from dragoman.service.pacing import await_turn, note_outcome
from dragoman.service.store import sessions
from dragoman.service.store.session_items import add_phrases_done
from dragoman.translation.sending import send_batch


class RequestActivities(SessionActivities):
    @guarded_activity
    async def translate_batch(self, request: Request) -> Answer:
        timing = request.session.timing
        workspace = await self._open_workspace(request.session)
        credential = await workspace.credential(request.brief.model)
        fingerprint = credential.fingerprint(request.brief.model)
        if wait := await await_turn(self._database, fingerprint, timing):
            reason = f"the shared rate limit of {request.brief.model}"
            await sessions.set_waiting(self._database, request.session.id, reason, wait)
            return Answer(None, wait)

        outcome = await send_batch(request.brief, request.batch, credential, timing)
        delay = _own_delay(request, outcome)
        # The reply is paid for. Failing now, over bookkeeping, would buy it again.
        with suppress(*OUTAGES):
            delay = await self._note(request, outcome, fingerprint, delay)
        patch = request.stamp.patch(dict(outcome.accepted))
        return Answer(replace(outcome, accepted={}), delay, Progress({request.target: patch}))

    async def _note(
        self, request: Request, outcome: Outcome, fingerprint: str, delay: float
    ) -> float:
        session, failure = request.session, outcome.failure
        delay = max(delay, await note_outcome(self._database, fingerprint, outcome, session.timing))
        if failure and failure.kind in PASSING_KINDS:
            await sessions.set_waiting(self._database, session.id, failure.message, delay)
        else:
            await sessions.end_waiting(self._database, session.id)
        await sessions.add_usage(self._database, session.id, outcome.usage)
        await add_phrases_done(self._database, session.id, request.target, len(outcome.accepted))
        return delay


def _own_delay(request: Request, outcome: Outcome) -> float:
    if outcome.failure is None or outcome.failure.kind not in PASSING_KINDS:
        return 0.0
    timing = request.session.timing
    hint = hinted_delay(outcome.retry_after, timing)
    return max(hint, backoff(request.setbacks + 1, timing))

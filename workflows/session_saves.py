"""Saves validated items in batches, because each push starts the repository's checks."""

from contextlib import suppress

from temporalio import workflow

from activities.converter import Summary
from activities.interfaces import SessionActivities
from dragoman.model.failures import Failure, FailureKind
from dragoman.model.progress import Progress
from dragoman.model.steps import Saving
from workflows.session_items import EXTRA_ROUNDS
from workflows.session_state import SessionState, StepError


class Saves:
    def __init__(self, state: SessionState) -> None:
        self._state = state
        self._is_refused = False
        self.expects_more = True

    async def save_when_due(self) -> None:
        """Returns when no more items are expected and no full batch is left."""
        state, worklist = self._state, self._state.worklist

        def is_full() -> bool:
            return len(worklist.validated) >= state.timing.commit_files

        while not self._is_refused:
            await workflow.wait_condition(lambda: bool(worklist.validated) or not self.expects_more)
            remaining = (worklist.save_by or 0.0) - workflow.time()
            if remaining > 0 and self.expects_more:
                with suppress(TimeoutError):
                    await workflow.wait_condition(
                        lambda: is_full() or not self.expects_more,
                        timeout=remaining,
                        timeout_summary=Summary("next commit"),
                    )
            if state.stopped_as or not (self.expects_more or is_full()):
                return
            await self._save(is_last=False)

    async def save_the_rest(self) -> None:
        """Also with no item left, since a branch may have to catch up with the default branch."""
        worklist = self._state.worklist
        if not self._is_refused and (worklist.saves_in_batches or worklist.orphans):
            await self._save(is_last=True)

    async def _save(self, *, is_last: bool) -> None:
        state, worklist = self._state, self._state.worklist
        batch = worklist.validated[: state.timing.commit_files]
        ids = [each.work.item.id for each in batch]
        known = Progress({item_id: state.progress.items.get(item_id) for item_id in ids})
        may_reopen = [each for each in ids if worklist.reopened.get(each, 0) < EXTRA_ROUNDS]
        saving = Saving(state.session, batch, known, worklist.orphans, is_last, may_reopen)
        try:
            saved = await state.step(SessionActivities.save_items, saving, f"{len(batch)} files")
        except StepError as error:
            self._is_refused = True
            state.stop(Failure(FailureKind.PUBLICATION, error.failure.message))
            return
        # More items may have been validated during the save; they were added at the end.
        del worklist.validated[: len(batch)]
        worklist.save_by = (
            workflow.time() + state.timing.commit_interval if worklist.validated else None
        )
        worklist.orphans = []
        for item_id in saved.reopened:
            worklist.reopened[item_id] = worklist.reopened.get(item_id, 0) + 1
            worklist.pending.append(batch[ids.index(item_id)].work)
        worklist.finished += len(batch) - len(saved.reopened)
        worklist.failed += saved.failed
        state.progress.apply(saved.progress)

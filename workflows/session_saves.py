"""Saves checked items in batches, because each push starts the repository's checks."""

from contextlib import suppress

from temporalio import workflow

from activities.converter import Summary
from activities.sessions.data import Saving
from activities.sessions.saving import SavingActivities
from dragoman.model.failures import Failure, FailureKind
from dragoman.model.progress import Progress
from workflows.session_state import SessionState, StepError


class Saves:
    def __init__(self, state: SessionState) -> None:
        self._state = state
        self._is_refused = False
        self.expects_more = True

    async def save_when_due(self) -> None:
        """Returns when no more items are expected and no full batch is left."""
        state, agenda = self._state, self._state.agenda

        def is_full() -> bool:
            return len(agenda.checked) >= state.timing.commit_files

        while not self._is_refused:
            await workflow.wait_condition(lambda: bool(agenda.checked) or not self.expects_more)
            remaining = (agenda.save_by or 0.0) - workflow.time()
            if remaining > 0 and self.expects_more:
                with suppress(TimeoutError):
                    await workflow.wait_condition(
                        lambda: is_full() or not self.expects_more,
                        timeout=remaining,
                        timeout_summary=Summary("next commit"),
                    )
            if state.dismissal or not (self.expects_more or is_full()):
                return
            await self._save(is_last=False)

    async def save_the_rest(self) -> None:
        """Also with no item left, since a branch may have to catch up with the default branch."""
        agenda = self._state.agenda
        if not self._is_refused and (agenda.saves_in_batches or agenda.orphans):
            await self._save(is_last=True)

    async def _save(self, *, is_last: bool) -> None:
        state, agenda = self._state, self._state.agenda
        batch = agenda.checked[: state.timing.commit_files]
        targets = [checked.work.item.target for checked in batch]
        known = Progress({target: state.progress.items.get(target) for target in targets})
        saving = Saving(state.session, batch, known, agenda.orphans, is_last)
        try:
            saved = await state.step(SavingActivities.save_items, saving, f"{len(batch)} files")
        except StepError as error:
            self._is_refused = True
            state.stop(Failure(FailureKind.PUBLICATION, error.failure.message))
            return
        # More items may have been checked during the save; they were added at the end.
        del agenda.checked[: len(batch)]
        agenda.save_by = workflow.time() + state.timing.commit_interval if agenda.checked else None
        agenda.orphans = []
        agenda.finished += len(batch)
        agenda.failed += saved.failed
        state.progress.apply(saved.progress)

"""Requests that a project makes outside its sessions: paced with them, and paid from its budget."""

from dataclasses import dataclass

from dragoman.model.batch import Outcome
from dragoman.model.failures import DragomanError, FailureKind, UnavailableError
from dragoman.providers.credentials import Credential
from dragoman.service.pacing import await_turn, note_outcome
from dragoman.service.store.database import Database
from dragoman.service.store.projects import record_spending, remaining_allowance
from dragoman.service.types.projects import Project
from dragoman.sessions.preparing import require_price
from dragoman.settings import Settings


class BudgetError(DragomanError):
    kind = FailureKind.BUDGET_REACHED


@dataclass(frozen=True)
class MeteredModel:
    database: Database
    settings: Settings
    project: Project
    name: str
    credential: Credential

    async def require_budget(self) -> None:
        allowance = await remaining_allowance(self.database, self.project)
        if allowance == 0:
            raise BudgetError(f"the monthly budget of {self.project.slug} is spent")
        if allowance is not None:
            require_price(self.name)

    async def before_request(self) -> None:
        await self.require_budget()
        if wait := await await_turn(self.database, self._fingerprint, self.settings.timing):
            raise UnavailableError(f"{self.name} is rate limited for {wait:.0f} s more", wait)

    async def after_request(self, outcome: Outcome) -> float:
        """Returns the seconds of shared cooldown that this outcome leaves."""
        await record_spending(self.database, self.project.id, outcome.usage.cost)
        return await note_outcome(self.database, self._fingerprint, outcome, self.settings.timing)

    @property
    def _fingerprint(self) -> str:
        return self.credential.fingerprint(self.name)

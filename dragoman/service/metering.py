"""Requests that a project makes outside its sessions: paced with them, and paid from its budget."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from dragoman.model.batch import Outcome
from dragoman.model.failures import DragomanError, FailureKind, UnavailableError
from dragoman.model.steps import Budget
from dragoman.providers.credentials import Credential
from dragoman.service.pacing import await_turn, note_outcome
from dragoman.service.store.database import Database
from dragoman.service.store.projects import record_spending, spent_this_month
from dragoman.service.types.projects import Project
from dragoman.sessions.preparing import require_price
from dragoman.settings import Settings


class BudgetError(DragomanError):
    kind = FailureKind.BUDGET_REACHED


async def monthly_allowance(database: Database, project: Project) -> Budget:
    """What is left of this month's budget."""
    if project.monthly_budget is None:
        return Budget()
    left = max(0.0, project.monthly_budget - await spent_this_month(database, project.id))
    next_month = datetime.now(UTC).replace(day=1) + timedelta(days=31)
    return Budget(
        left,
        f"the monthly budget of {project.slug}, ${project.monthly_budget:,.2f}, is used up. It "
        f"starts again on 1 {next_month:%B %Y} (UTC). An administrator can raise it in Settings",
    )


@dataclass(frozen=True)
class MeteredModel:
    database: Database
    settings: Settings
    project: Project
    name: str
    credential: Credential

    async def require_budget(self) -> None:
        allowance = await monthly_allowance(self.database, self.project)
        if allowance.limit == 0:
            raise BudgetError(allowance.refusal)
        if allowance.limit is not None:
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

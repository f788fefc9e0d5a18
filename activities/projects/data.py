"""What a project's workflows and their activities hand each other.

Histories hold these, so a field is only ever added, with a default. None holds a secret.
"""

from dataclasses import dataclass, field
from enum import StrEnum

from activities import queues
from dragoman.model.options import Timing
from dragoman.service.types.jobs import Lane, MessageType

PROJECT_WORKFLOW = "Project"
POLL_WORKFLOW = "Poll"
REMOVAL_WORKFLOW = "ProjectRemoval"
SWEEP_WORKFLOW = "Sweep"
WORK_SIGNAL = "work"

LANE_QUEUES = {
    Lane.SYNC: queues.SYNC,
    Lane.PUBLICATION: queues.PUBLICATION,
    Lane.ANALYSIS: queues.ANALYSIS,
    Lane.GLOSSARY: queues.GLOSSARY,
}


class Chore(StrEnum):
    """Asking for one of these many times is the same as asking once."""

    START_REQUESTED_SESSION = "start requested session"
    FOLLOW_DEFAULT_BRANCH = "follow default branch"
    CHECK_PULL_REQUEST = "check pull request"


@dataclass(frozen=True)
class QueuedMessage:
    id: str
    number: int
    job_id: str
    type: MessageType
    locale: str | None


@dataclass(frozen=True)
class Backlog:
    messages: list[QueuedMessage] = field(default_factory=list)
    chores: list[Chore] = field(default_factory=list)


@dataclass(frozen=True)
class ProjectInput:
    project_id: int
    timing: Timing
    # Passes through continue-as-new.
    backlog: Backlog = field(default_factory=Backlog)


@dataclass(frozen=True)
class Delivery:
    project_id: int
    message: QueuedMessage


@dataclass(frozen=True)
class Errand:
    project_id: int
    chores: list[Chore]
    # How many attempts in a row have met an outage.
    setbacks: int = 0


@dataclass(frozen=True)
class Attempt:
    # Seconds to wait before the next attempt, or None if there is no need for one.
    retry_after: float | None = None
    following: list[QueuedMessage] = field(default_factory=list)

"""What a session tells its users."""

from dataclasses import dataclass, field
from enum import StrEnum

from dragoman.model.failures import Failure, Finding
from dragoman.model.items import Item
from dragoman.model.plans import Orphan, Replacement
from dragoman.model.usage import Usage


class Status(StrEnum):
    """Of a session, a job or a message."""

    QUEUED = "queued"
    RUNNING = "running"
    WAITING = "waiting"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"
    SUPERSEDED = "superseded"

    @property
    def is_active(self) -> bool:
        return self in (Status.QUEUED, Status.RUNNING, Status.WAITING)


class ItemStatus(StrEnum):
    TRANSLATED = "translated"
    CURRENT = "current"
    STALE = "stale"
    FAILED = "failed"
    SKIPPED = "skipped"
    REMOVED = "removed"


@dataclass(frozen=True)
class ItemReport:
    source: str
    target: str
    locale: str
    status: ItemStatus
    error: Failure | None = None
    findings: list[Finding] = field(default_factory=list)
    replacements: list[Replacement] = field(default_factory=list)
    # Strings that the translation memory answered, with no request.
    reused: int = 0


def plain_report(item: Item | Orphan, status: ItemStatus) -> ItemReport:
    return ItemReport(item.source, item.target, item.locale, status)


@dataclass(frozen=True)
class SessionReport:
    # None where there was nothing to do, so that no session was started.
    session: str | None
    status: Status
    items: list[ItemReport] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    # What stopped the session as a whole. Failed items have their own errors.
    error: Failure | None = None
    warnings: list[Finding] = field(default_factory=list)

    @property
    def reused(self) -> int:
        return sum(item.reused for item in self.items)

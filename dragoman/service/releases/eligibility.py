"""Whether a new release should continue a session that an older one failed, and why."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from datetime import datetime, timedelta

from dragoman.model.failures import ENGINE_FAULTS, FailureKind
from dragoman.model.images import is_digest
from dragoman.model.reports import ItemReport, ItemStatus, Status
from dragoman.service.store.sessions import Session

RECOVERIES_PER_LINEAGE = 3


@dataclass(frozen=True)
class Release:
    """An image that is fully rolled out."""

    digest: str
    rolled_out_at: datetime
    # The builds that ran before this one first did.
    predecessors: Set[str]


@dataclass(frozen=True)
class Candidate:
    session: Session
    items: Sequence[ItemReport]
    lineage: Sequence[Session]
    has_successor: bool


@dataclass(frozen=True)
class Eligibility:
    is_eligible: bool
    reason: str


def assess(candidate: Candidate, release: Release | None, window: timedelta) -> Eligibility:
    """`release` is None where the deployment is not pinned to an image digest."""
    if objection := next(_objections(candidate, release, window), None):
        return Eligibility(False, f"Not continued on a new release: {objection}.")
    return Eligibility(
        True, "Continued on a new release: it failed on Markdown that the new one may get right."
    )


def has_tried(lineage: Sequence[Session], digest: str) -> bool:
    return any(session.engine == digest for session in lineage)


def _objections(candidate: Candidate, release: Release | None, window: timedelta) -> Iterator[str]:
    if candidate.has_successor:
        yield "a newer session takes precedence"
    yield from _to_outcome(candidate.session, candidate.items)
    if release is None:
        yield "that needs a Kubernetes Deployment pinned to an image digest"
        return
    yield from _to_engine(candidate.session.engine, candidate.lineage, release)
    yield from _to_timing(candidate.session, candidate.lineage, release, window)


def _to_outcome(session: Session, items: Sequence[ItemReport]) -> Iterator[str]:
    if session.status is not Status.FAILED:
        yield f"its status is {session.status}"
    if session.error:
        yield f"it was stopped by an error ({session.error.kind.replace('_', ' ')})"
    if any(item.status is ItemStatus.STALE for item in items):
        yield "it ended before it had tried every item"
    failed = [item for item in items if item.status is ItemStatus.FAILED]
    if not failed:
        yield "no item failed validation"
    for item in failed:
        kind = item.error.kind if item.error else FailureKind.UNKNOWN
        if kind not in ENGINE_FAULTS:
            yield f"{item.target} failed with an error ({kind.replace('_', ' ')})"


def _to_engine(engine: str | None, lineage: Sequence[Session], release: Release) -> Iterator[str]:
    if engine is None or not is_digest(engine):
        yield "no image digest was recorded for its engine"
    if engine == release.digest:
        yield "it ran on the current release"
    if has_tried(lineage, release.digest):
        yield "its lineage has already tried the current release"
    if engine not in release.predecessors:
        yield "the current release is not newer than its engine"
    if sum(session.is_recovery for session in lineage) >= RECOVERIES_PER_LINEAGE:
        yield f"its lineage has been continued on {RECOVERIES_PER_LINEAGE} releases already"


def _to_timing(
    session: Session, lineage: Sequence[Session], release: Release, window: timedelta
) -> Iterator[str]:
    # A continuation after an outage keeps the workflow and the engine of the session before it.
    attempts = [other for other in lineage if other.workflow_id == session.workflow_id]
    if min(other.queued_at for other in attempts) >= release.rolled_out_at:
        yield "it was queued after the rollout completed"
    if session.finished_at is None or session.finished_at < release.rolled_out_at:
        yield "it failed before the rollout completed"
    elif session.finished_at > release.rolled_out_at + window:
        yield f"it failed more than {window / timedelta(hours=1):g} hours after the rollout"

"""What a session's workflow and its activities hand each other.

Histories hold these, so a field is only ever added, with a default. None holds a secret.
"""

from dataclasses import dataclass, field

from activities import queues
from dragoman.model.batch import Batch, Brief, Outcome, Usage
from dragoman.model.failures import Failure
from dragoman.model.options import SessionOptions, Timing
from dragoman.model.plans import Orphan, Work
from dragoman.model.progress import ItemProgress, Progress
from dragoman.model.reports import ItemReport, Status

SUPERSEDE_SIGNAL = "supersede"


@dataclass(frozen=True)
class SessionRef:
    id: str
    # A project's slug, or the name of a working tree's folder.
    name: str
    options: SessionOptions
    timing: Timing
    # Neither is given for a working tree.
    project_id: int | None = None
    commit: str | None = None


@dataclass(frozen=True)
class Checked:
    """An item that was assembled and found valid, and waits to be saved with others."""

    work: Work
    # Digest of the target that passed.
    digest: str
    report: ItemReport


@dataclass
class Agenda:
    """What a session has still to do, and what it has spent."""

    # Largest last. An item is named by its paths; activities look its settings up.
    pending: list[Work] = field(default_factory=list)
    orphans: list[Orphan] = field(default_factory=list)
    checked: list[Checked] = field(default_factory=list)
    # When the oldest checked item must be saved, in seconds since the epoch.
    save_by: float | None = None
    saves_in_batches: bool = False
    # US dollars that this session may spend.
    budget: float | None = None
    usage: Usage = field(default_factory=Usage)
    total: int = 0
    finished: int = 0
    failed: int = 0


@dataclass(frozen=True)
class SessionInput:
    session: SessionRef
    activity_queue: str = queues.SESSIONS
    # A continuation starts no earlier than this, in seconds since the epoch.
    not_before: float = 0.0
    # These two pass through continue-as-new.
    agenda: Agenda | None = None
    progress: Progress | None = None


@dataclass(frozen=True)
class Opening:
    session: SessionRef
    # The run that this one continues, if it was handed an agenda.
    continued_run: str | None
    has_progress: bool
    engine: str | None


@dataclass(frozen=True)
class Opened:
    """`ended` says why the session may not run. `progress` replaces the run's own."""

    ended: Status | None = None
    lineage: str = ""
    needs_survey: bool = False
    progress: Progress | None = None


@dataclass(frozen=True)
class ItemTask:
    session: SessionRef
    work: Work
    known: ItemProgress | None
    has_budget: bool = False


@dataclass(frozen=True)
class Prepared:
    brief: Brief
    batches: list[Batch]
    # Whether these are all the batches: a very large item is prepared in parts.
    is_complete: bool
    progress: Progress


@dataclass(frozen=True)
class Request:
    session: SessionRef
    target: str
    brief: Brief
    batch: Batch
    # The item's progress without its translations, for the reply to be a patch of.
    stamp: ItemProgress
    # How often this request has met throttling or an outage.
    setbacks: int = 0


@dataclass(frozen=True)
class Answer:
    # None where pacing held the request back. What was accepted is in `progress`, not here.
    outcome: Outcome | None
    # Seconds to wait before asking again.
    delay: float = 0.0
    progress: Progress = field(default_factory=Progress)


@dataclass(frozen=True)
class Saving:
    session: SessionRef
    checked: list[Checked]
    known: Progress
    orphans: list[Orphan] = field(default_factory=list)
    # The last save is announced together with the session's outcome.
    is_last: bool = False


@dataclass(frozen=True)
class Verdict:
    """What came of assembling one item. With none of these set, it is saved and done."""

    checked: Checked | None = None
    # It needs more from the model: a repair, or phrases that are new since it was prepared.
    goes_again: bool = False
    failed: bool = False
    progress: Progress = field(default_factory=Progress)


@dataclass(frozen=True)
class Saved:
    # Items that changed after they were checked, so that they could not be saved.
    failed: int
    progress: Progress


@dataclass(frozen=True)
class ItemFailure:
    session: SessionRef
    work: Work
    failure: Failure


@dataclass(frozen=True)
class Closing:
    session: SessionRef
    status: Status
    error: Failure | None
    usage: Usage
    # The ID to give a continuation, where the session ended in a way that calls for one.
    continuation_id: str | None = None


@dataclass(frozen=True)
class Closed:
    status: Status
    # Seconds until the continuation starts, if one was queued.
    continuation_delay: float | None = None

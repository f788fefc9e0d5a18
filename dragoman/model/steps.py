"""What each step of a session is given, and what it gives back.

Histories hold these, so none holds a secret or a whole file. Later releases read the `progress`
of a result, and nothing else.
"""

from dataclasses import dataclass, field

from dragoman.model.batch import Batch, Brief, Outcome
from dragoman.model.failures import Failure
from dragoman.model.options import SessionOptions
from dragoman.model.plans import Orphan, Work
from dragoman.model.progress import ItemProgress, Progress
from dragoman.model.reports import ItemReport, Status
from dragoman.model.usage import Usage


@dataclass(frozen=True)
class SessionRef:
    id: str
    # A project's slug, or the name of a working tree's folder.
    name: str
    options: SessionOptions
    # Neither is given for a working tree.
    project_id: int | None = None
    commit: str | None = None
    # The project's feature branch that has the commit. Empty for the default branch.
    branch: str = ""


@dataclass(frozen=True, kw_only=True)
class WithProgress:
    """None where there is nothing to say about progress."""

    progress: Progress | None = None


@dataclass(frozen=True)
class ValidatedItem:
    """An item that was assembled and found valid, and waits to be saved with others."""

    work: Work
    # Digest of the target that passed.
    digest: str
    report: ItemReport


@dataclass(frozen=True)
class Budget:
    # US dollars, or None without a limit.
    limit: float | None = None
    # Which budget it is and what to do, for when it is used up.
    refusal: str = ""


@dataclass
class Worklist:
    """What a session has still to do, and what it has spent."""

    # Largest last. The items are without their settings, which each step looks up.
    pending: list[Work] = field(default_factory=list)
    orphans: list[Orphan] = field(default_factory=list)
    validated: list[ValidatedItem] = field(default_factory=list)
    # When the oldest validated item must be saved, in seconds since the epoch.
    save_by: float | None = None
    saves_in_batches: bool = False
    # What this session may spend, as of the latest request.
    budget: Budget = field(default_factory=Budget)
    usage: Usage = field(default_factory=Usage)
    total: int = 0
    finished: int = 0
    failed: int = 0
    # By item id, how often a save found it in need of more translations.
    reopened: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Opening:
    session: SessionRef
    # The run that this one continues, if it was handed a worklist.
    continued_run: str | None
    has_progress: bool
    engine: str | None


@dataclass(frozen=True)
class Opened(WithProgress):
    """Its progress replaces the run's own. That of every other result is a patch."""

    # Why the session may not run.
    ended: Status | None = None
    lineage: str = ""
    needs_survey: bool = False


@dataclass(frozen=True)
class ItemTask:
    session: SessionRef
    work: Work
    known: ItemProgress | None
    has_budget: bool = False


@dataclass(frozen=True)
class Prepared(WithProgress):
    brief: Brief
    batches: list[Batch]
    # Whether these are all the batches: a very large item is prepared in parts.
    is_complete: bool


@dataclass(frozen=True)
class BatchRequest:
    session: SessionRef
    item_id: str
    brief: Brief
    batch: Batch
    # The item's progress without its translations, for the reply to fill.
    empty_patch: ItemProgress
    # How often this request has met throttling or an outage.
    failed_attempts: int = 0


@dataclass(frozen=True)
class BatchResult(WithProgress):
    # None where the request was held back. What was accepted is in `progress`, not here.
    outcome: Outcome | None
    # Seconds to wait before asking again.
    delay: float = 0.0
    # As it stands now, since an administrator may change it at any time.
    budget: Budget | None = None


@dataclass(frozen=True)
class Finished(WithProgress):
    """What came of assembling one item. With none of these set, it is saved and done."""

    validated: ValidatedItem | None = None
    # From the model: a repair, or phrases that are new since it was prepared.
    needs_more: bool = False
    failed: bool = False


@dataclass(frozen=True)
class Saving:
    session: SessionRef
    validated: list[ValidatedItem]
    known: Progress
    orphans: list[Orphan] = field(default_factory=list)
    # The last save is announced together with the session's outcome.
    is_last: bool = False
    # The ids of the items that may be taken up again if someone changed them meanwhile.
    may_reopen: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Saved(WithProgress):
    # Items that changed after they were validated, so that they could not be saved.
    failed: int
    # The ids of those that are to be taken up again instead.
    reopened: list[str] = field(default_factory=list)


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

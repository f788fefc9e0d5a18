"""What the incremental steps hand to a session: survey, then plan, then assembly."""

from dataclasses import dataclass, field
from enum import StrEnum

from dragoman.model.digests import digest
from dragoman.model.failures import Failure, Finding
from dragoman.model.items import Item
from dragoman.model.records import Record
from dragoman.model.units import Phrase


class Redo(StrEnum):
    """Which finished translations are made again."""

    NOTHING = "nothing"
    REFRESH = "refresh"
    FORCE = "force"


@dataclass(frozen=True)
class Donor:
    """Another item's translation of the same source, to start from."""

    target: str
    # Its target and lockfile by path, where the session is about to change them.
    files: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class ReturningText:
    """A text that left a target when its source did, and whose source is back."""

    text: str
    record: Record
    # The digest of a person's outdated text that this one is the update of.
    replaces: str = ""


@dataclass(frozen=True)
class Work:
    """An item whose target or lockfile may have to change."""

    item: Item
    size: int
    # The target that held this translation before its source moved.
    moved_from: str | None = None
    # The target as the survey found it. Edits made since then survive even a forced run.
    target_digest: str = ""
    donor: Donor | None = None
    # By unit id.
    returning: dict[str, ReturningText] = field(default_factory=dict)
    # Its own files are as recorded, but not those that its links lead to.
    is_for_links: bool = False
    # The ids of the units that may go to the model. None means all. The others stay as they are.
    only: list[str] | None = None
    # By digest, what a page's texts were written for that seem to have markup of their own.
    earlier_sources: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Orphan:
    """A target that no item claims any more."""

    source: str
    target: str
    locale: str
    # Files to delete. There are none where the target holds human text: it is reported instead.
    removable: list[str]
    # Why it is kept, where it is.
    reason: str = ""
    # People's fixes of its blocks, which were merged into the page that those had come from.
    fixes: list[ReturningText] = field(default_factory=list)


@dataclass(frozen=True)
class Survey:
    """Found from digests alone, without parsing a file that did not change."""

    work: list[Work]
    current: list[Item]
    orphans: list[Orphan]
    # What remains to be said about current items, such as human text kept though outdated.
    findings: list[Finding] = field(default_factory=list)
    # The current items with text that a shallow clone adopted.
    undated: list[Item] = field(default_factory=list)


@dataclass(frozen=True)
class Need:
    """A phrase that has to go to the model."""

    # Derived from content alone, so the same need has the same id after edits elsewhere.
    id: str
    phrase: Phrase
    # The unit as a message to users names it: a key, or a paragraph's first words.
    label: str
    line: int
    # The unit's translation before its source changed, and whether a person wrote that.
    previous: str = ""
    previous_is_human: bool = False
    # The source that a person wrote `previous` for, where that is known.
    previous_source: str = ""
    # By category, the translations that the other forms of its plural have already.
    forms: dict[str, str] = field(default_factory=dict)
    # The files of the app that use it.
    references: str = ""


def need_id(phrase: Phrase, previous: str, previous_is_human: bool) -> str:
    """Stored progress is filed under it: a change to any phrase has its reply bought again."""
    return digest(repr(phrase), previous, str(previous_is_human))


@dataclass(frozen=True)
class Plan:
    needs: list[Need]
    # Translations that the target already has, as (line, source, translation), for reference.
    settled: list[tuple[int, str, str]] = field(default_factory=list)
    # By id, the `MemoryPair.context` of each need that the memory may answer.
    contexts: dict[str, str] = field(default_factory=dict)
    # By need id, the digest of a previous source that is yet to be found.
    written_for: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Replacement:
    """Human text that a model updated because its source changed."""

    line: int
    source: str
    human: str
    replacement: str


@dataclass(frozen=True)
class Assembly:
    """An item's files, whole and valid. `changes` leaves out what is already so."""

    changes: dict[str, bytes | None]
    findings: list[Finding] = field(default_factory=list)
    replacements: list[Replacement] = field(default_factory=list)


@dataclass(frozen=True)
class Rejection:
    """Translations that passed their own checks but do not make a valid file."""

    failure: Failure
    # The needs to blame; empty where no single one is.
    need_ids: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Incomplete:
    """The files changed since the plan was made, and now need phrases that it did not have."""

"""The one view of a translation, for pages and catalogs alike. `Files.open` makes it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from dragoman.model.failures import Finding
from dragoman.model.records import Author, Record
from dragoman.model.units import Unit
from dragoman.state.lockfile import Lockfile

_LABEL_LENGTH = 60


class UnitState(NamedTuple):
    """One unit of the source, with its translation. A tuple, since a sync makes very many."""

    # A catalog's key. In a page, the digest of the source, numbered where the page repeats it.
    id: str
    source: str
    digest: str
    line: int
    # What messages to users call it: its key, or in a page its source.
    name: str
    # None where the source is copied, not translated.
    prose: Unit | None
    # Both are None where the translation is missing. A block that a person deleted has a record.
    text: str | None = None
    record: Record | None = None
    # The text only guides a translation: it is marked fuzzy, or is that of a similar key.
    is_fuzzy: bool = False
    # The id that the lockfile knows it by, if it has since been renamed, moved or edited.
    previous_id: str | None = None
    # The target has this text in another place, and has yet to get it in this one.
    is_borrowed: bool = False
    # A person's edits of it are merged line by line, though it may have some prose.
    is_code: bool = False
    # What follows the text in the target, where a blank line cut its HTML short.
    rest: str = ""
    # What its text begins with, and is the marker of a block that was run into it.
    lead: str = ""

    @property
    def label(self) -> str:
        return first_words(self.name)

    @property
    def whole_text(self) -> str:
        """With its `rest`, and without its `lead`."""
        return (self.text or "").removeprefix(self.lead) + self.rest

    @property
    def author(self) -> Author | None:
        return self.record.author if self.record else None

    @property
    def written_for(self) -> str | None:
        """The digest of the source that the text was written for."""
        return self.record.written_for if self.record else None

    @property
    def doubt(self) -> str:
        """The kind of doubt about a model's text that no person has approved or edited, or ""."""
        return self.record.doubt if self.record and self.text is not None else ""

    @property
    def is_outdated(self) -> bool:
        return self.record is not None and self.record.is_outdated

    @property
    def is_settled(self) -> bool:
        """Whether the target has what it should for today's source."""
        if self.record is None or self.is_borrowed:
            return self.prose is None and not self.source
        is_untranslated = self.prose is not None and self.record.author is Author.COPY
        return not (self.record.is_outdated or is_untranslated)

    def borrowing(self, text: str, record: Record, previous_id: str | None) -> "UnitState":
        record = record.against(self.digest)
        return self._replace(
            text=text, record=record, previous_id=previous_id, is_borrowed=True, is_fuzzy=False
        )

    def emptied(self) -> "UnitState":
        return self._replace(text=None, record=None)


class NewText(NamedTuple):
    """What a unit is to hold. The record gets the text's digest once that is written."""

    text: str | None
    record: Record
    # The person's text that this one is an update of.
    updated: str | None = None


@dataclass(frozen=True)
class Written:
    target: bytes
    lockfile: Lockfile
    findings: list[Finding] = field(default_factory=list)


class ItemState(Protocol):
    """What an item's source, target and lockfile say together."""

    @property
    def units(self) -> Sequence[UnitState]:
        """In the source's order, each with its text from wherever the target has that."""

    def unsettled_and(self, ids: Collection[str]) -> Sequence[UnitState]:
        """Of `units`, at least these and all that are not settled. The others may cost time."""

    def compose(self, unit: Unit, translations: Sequence[str]) -> str:
        """A unit's text, given a checked translation of each of its phrases."""

    def observed(self) -> Lockfile:
        """The lockfile's entries for the target as it is."""

    def guesses(self) -> Iterable[Finding]:
        """The human text that is kept for want of a source, though it may once have had one."""

    def write(self, texts: Sequence[NewText]) -> Written:
        """The target in today's shape of the source, given a text for each of the units."""

    def edit(self, texts: Mapping[str, NewText]) -> tuple[bytes | None, Lockfile]:
        """Sets these units, by id, and leaves the others to a session. No target if it stays."""


def first_words(text: str) -> str:
    words = " ".join(text.split())
    return words if len(words) <= _LABEL_LENGTH else f"{words[:_LABEL_LENGTH]}…"


def has_words(text: str) -> bool:
    """The loss of anything less, such as the padding of a table's rule, is not worth a report."""
    return any(character.isalnum() for character in text)

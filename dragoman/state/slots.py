"""An item as a list of slots, one for each unit of its source, whatever the format."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.locales import language_of
from dragoman.model.records import Author, Record
from dragoman.model.units import Unit
from dragoman.state.lockfile import Lockfile

_LABEL_LENGTH = 60
# Less text than this may well read the same in two languages.
_TELLING_LENGTH = 20


@dataclass(frozen=True)
class Slot:
    source: str
    digest: str
    line: int
    # Its key, or in a page its content.
    name: str
    # None where the source is copied, not translated.
    unit: Unit | None
    # Both are None where the translation is missing. A block that a person deleted has a record.
    text: str | None = None
    record: Record | None = None
    # The text comes from another place in the file, and is not yet in this one.
    is_borrowed: bool = False

    @property
    def label(self) -> str:
        return first_words(self.name)

    @property
    def is_settled(self) -> bool:
        """Whether the target has what it should for today's source."""
        if self.record is None or self.is_borrowed:
            return self.unit is None and not self.source
        is_untranslated = self.unit is not None and self.record.author is Author.COPY
        return not (self.record.is_outdated or is_untranslated)

    @property
    def is_outdated(self) -> bool:
        return self.record is not None and self.record.is_outdated

    def borrowing(self, text: str, record: Record) -> "Slot":
        return replace(self, text=text, record=record.against(self.digest), is_borrowed=True)

    def emptied(self) -> "Slot":
        return replace(self, text=None, record=None)


@dataclass(frozen=True)
class Filling:
    """What a slot is to hold. The digest of the text is filled in once it is written."""

    text: str | None
    record: Record


@dataclass(frozen=True)
class Written:
    target: bytes
    lockfile: Lockfile
    findings: list[Finding] = field(default_factory=list)


def first_words(text: str) -> str:
    words = " ".join(text.split())
    return words if len(words) <= _LABEL_LENGTH else f"{words[:_LABEL_LENGTH]}…"


def has_words(text: str) -> bool:
    """The loss of anything less, such as the padding of a table's rule, is not worth a report."""
    return any(character.isalnum() for character in text)


def is_mostly_source(pairs: Iterable[tuple[str, str]], least: int = _TELLING_LENGTH) -> bool:
    """Whether most of the (source, translation) pairs, by length, are not translated at all."""
    total = same = 0
    for source, translation in pairs:
        total += len(source)
        same += len(source) if source == translation else 0
    return same >= least and 2 * same > total


def changes_language(item: Item) -> bool:
    """From en to en-GB, most text rightly stays as it is."""
    return language_of(item.source_locale) != language_of(item.locale)

"""What is remembered of one unit, and how that changes when its source or its text does."""

from enum import StrEnum
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from dragoman.model.digests import digest

# Stands for a source that is no longer known, such as that of a fuzzy translation.
UNKNOWN_SOURCE = "0" * 12
# Stands for today's source or an earlier one: a person edited the text after its source changed,
# and may or may not have seen that change.
UNCONFIRMED = "f" * 12
# In place of a recipe: a person's text was adopted where history was too short to show its source.
UNDATED = "e" * 8
# Also in its place: the translation went without this block when it was adopted, and on purpose.
OMITTED = "c" * 8
# In place of a recipe, on an unconfirmed text: its list lacks elements, and nothing shows which.
UNPAIRED = "d" * 8
_LARGE = 200_000


class Author(StrEnum):
    MACHINE = "machine"
    HUMAN = "human"
    # A model's update of human text. It holds a person's wording, so it is guarded like it.
    REVISED = "revised"
    # Not prose: the source's own content.
    COPY = "copy"


_PEOPLE = (Author.HUMAN, Author.REVISED)


class Record(NamedTuple):
    """Who wrote a text and for which source, as a lockfile says it."""

    author: Author
    # Digests. A block that a person added has no source; one that a person deleted, no target.
    source: str
    target: str
    # What a model's text was made from: `Item.recipe`, or for an update, a text's `origin`.
    recipe: str = ""
    # The digest of an earlier source, while the text is still the one written for that.
    made_for: str = ""
    # For what is not prose: a digest of each line of the source that the text started from.
    lines: str = ""
    # The kind of doubt that the checks of meaning have of a model's text, until a person acts.
    doubt: str = ""

    @property
    def is_human(self) -> bool:
        return self.author in _PEOPLE

    @property
    def is_outdated(self) -> bool:
        return bool(self.made_for)

    @property
    def has_known_past(self) -> bool:
        """Whether it is outdated, and `made_for` is a real source's digest."""
        return self.made_for not in ("", UNKNOWN_SOURCE, UNCONFIRMED)

    @property
    def is_unconfirmed(self) -> bool:
        return self.made_for == UNCONFIRMED

    @property
    def is_undated(self) -> bool:
        return self.recipe == UNDATED

    @property
    def is_omitted(self) -> bool:
        return self.recipe == OMITTED and not self.target

    @property
    def is_unpaired(self) -> bool:
        return self.recipe == UNPAIRED

    @property
    def origin(self) -> str:
        """A short digest of a person's text, which every update of it by a model inherits."""
        is_inherited = self.author is Author.REVISED and self.recipe and not self.is_undated
        return self.recipe if is_inherited else self.target[:8]

    @property
    def written_for(self) -> str:
        return self.made_for or self.source

    def as_written(self) -> "Record":
        """The same text beside the source that it was written for, as far as that is known."""
        return self if self.is_unconfirmed else self.against(self.written_for)

    def against(self, source: str) -> "Record":
        """The same text, now that the source has this digest."""
        if source == self.source:
            return self
        if self.is_unconfirmed:
            return self._replace(source=source, made_for=UNKNOWN_SOURCE)
        made_for = "" if self.written_for == source else self.written_for
        return self._replace(source=source, made_for=made_for)


def observe(known: Record | None, source: str, target: str) -> Record:
    """The record for a unit as it is now. New text is a person's, written for today's source."""
    if known and known.target == target:
        return known.against(source)
    # A search and replace over all languages makes no translation of a copy.
    if known and known.author is Author.COPY and source == target:
        return Record(Author.COPY, source, target)
    return Record(Author.HUMAN, source, target)


def observe_sourceless(known: Record, target: str) -> Record:
    """The same where the source is gone. Nothing shows that an edit was an update for it."""
    return observe(known, known.source, target)._replace(made_for=known.made_for)


def unit_digest(*parts: str) -> str:
    if len(parts) != 1:
        return digest(*parts, length=12)
    # The same, in half the time.
    data = parts[0].encode("utf-8", "surrogatepass")
    return sha256(len(data).to_bytes(8) + data).hexdigest()[:12]


def file_digest(data: bytes | None) -> str:
    """The same whichever line ends git checked the file out with."""
    if data is None:
        return ""
    return (_recent_digest if len(data) >= _LARGE else _content_digest)(data)


def _content_digest(data: bytes) -> str:
    return digest(data.replace(b"\r\n", b"\n") if b"\r" in data else data)


# Every step of a run asks about the same few files.
_recent_digest = lru_cache(maxsize=3)(_content_digest)

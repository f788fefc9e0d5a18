"""One key in one locale, as the database remembers it."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeAlias

# A string, or one string for each plural category.
Text: TypeAlias = str | dict[str, str]

# The authors of text that no user of the service wrote.
MODEL = "model"
REPOSITORY = "repository"

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class State(StrEnum):
    UNTRANSLATED = "untranslated"
    MACHINE = "machine"
    DRAFT = "draft"
    APPROVED = "approved"
    OUTDATED = "outdated"


class Conflict(NamedTuple):
    ancestor: Text | None
    repository: Text


class Translation(NamedTuple):
    """A tuple, because a sync makes and compares one for every key in every locale."""

    value: Text | None = None
    # The state, but for being outdated, which follows from the next two.
    stage: State = State.UNTRANSLATED
    # Digests of the source as it is, and of the source that the value translates.
    source_digest: str = ""
    made_for: str = ""
    author: str = ""
    # Whether the value is a person's work that the default branch has yet to take in.
    edited: bool = False
    # The default branch's value at the last sync.
    base: Text | None = None
    # The translation branch's value at the last sync, where it had one of its own.
    proposed: Text | None = None
    # Whether that is a model's, and not doubted, so that a project may choose to serve it.
    proposed_by_model: bool = False
    # People's values that went to the translation branch and may yet be merged, oldest first.
    in_flight: tuple[Text, ...] = ()
    # What the CDN serves.
    released: Text | None = None
    suggestion: Text | None = None
    # The kinds of doubt that the checks of meaning have of the value and of the suggestion.
    doubt: str = ""
    suggestion_doubt: str = ""
    conflict: Conflict | None = None

    @property
    def is_human(self) -> bool:
        return self.stage in (State.DRAFT, State.APPROVED)

    @property
    def is_outdated(self) -> bool:
        return self.value is not None and self.made_for != self.source_digest

    def is_lost(self, before: "Translation") -> bool:
        """Whether the value was published, and neither branch has it after a sync."""
        if self.value not in self.in_flight or self.value in (self.base, self.proposed):
            return False
        went_with_branch = bool(before.proposed and not self.proposed) and self.author != REPOSITORY
        return not self.conflict and (self.value == self.released or went_with_branch)

    def written(self, value: Text, stage: State, author: str) -> "Translation":
        """After a translator's edit or approval."""
        if (value, stage) == (self.value, self.stage) and not self.is_outdated:
            return self
        agreed = self.conflict is not None and self.conflict.repository == value
        answered = stage == State.APPROVED or self.suggestion == value
        # A publication whose branch is gone is sent again only while it is the approved value.
        is_coming = self.released in (None, self.base, self.proposed) or (
            (value, stage) == (self.released, State.APPROVED)
        )
        return self._replace(
            released=self.released if is_coming else None,
            value=value,
            stage=stage,
            made_for=self.source_digest,
            author=author,
            doubt="",
            edited=True,
            suggestion=None if answered else self.suggestion,
            conflict=None if agreed else self.conflict,
        )

    def resolved(self, value: Text, author: str) -> "Translation":
        return self.written(value, State.APPROVED, author)._replace(edited=True, conflict=None)

    def sending(self, value: Text) -> "Translation":
        """Before the value is pushed to the translation branch, which may be merged at once."""
        earlier = (sent for sent in self.in_flight if sent != value)
        return self._replace(edited=True, in_flight=(*earlier, value))

    def published(self, value: Text) -> "Translation":
        """After that push. Whatever has been published or merged since then is newer."""
        if self.in_flight[-1:] != (value,) or self.conflict or not self.edited:
            return self
        # A sync has brought a new source meanwhile, against which the value was never checked.
        released = self.released if self.is_outdated else value
        return self._replace(proposed=value, proposed_by_model=False, released=released)


# A value that the CDN serves, after its place in the bundle, and whether its plural forms lie
# below the key, as in Rails, or beside it, as in i18next.
ServedValue: TypeAlias = tuple[Sequence[str | int], bool, Text]


def forms_of(text: Text | None) -> Mapping[str, str]:
    """By plural category, or under "" for a text that has one form."""
    if text is None:
        return {}
    return {"": text} if isinstance(text, str) else text


def text_of(forms: Mapping[str, str]) -> Text:
    return forms[""] if "" in forms else dict(forms)


def is_storable(text: str) -> bool:
    """PostgreSQL holds neither a NUL nor half of a surrogate pair."""
    return _UNSTORABLE.search(text) is None

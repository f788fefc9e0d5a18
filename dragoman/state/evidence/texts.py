"""How a text that no record knows compares with those that its unit had before."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

from dragoman.state.lockfile import Lockfile
from dragoman.state.sketches import overlap

State = TypeVar("State")

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_MARKERS = bytes(code for code in range(128) if not chr(code).isalnum())
_DIGEST = re.compile(r":([0-9a-f]{12})")
# Searching for this many, one by one, is faster than listing all.
_FEW_DIGESTS = 10
# A text that shares less than this with an earlier one was not made from it.
_DERIVED = 0.5
# With nothing else to show it, a text needs this much in common with one that it is an edit of.
_EDITED = 0.8


@dataclass(frozen=True)
class Evidence(Generic[State]):
    """What is known when a commit, or an edit that is yet to be committed, brings new text."""

    # Earlier states of the item that may have such text, the nearest first.
    earlier: list[State]
    # The source before that commit. None where that cannot be seen.
    sources: list[bytes] | None
    # The lockfile that came with the text, though it describes another target.
    lockfile: Lockfile = field(default_factory=Lockfile)
    # The lockfiles of a merge's parents, or the one that a picked commit's author had.
    bases: list[Lockfile] = field(default_factory=list)
    # For a commit that was picked or rebased: the source that its author had before them.
    seen: bytes | None = None

    def was_untranslated(self, source: str) -> bool:
        """Whether a picked commit's author had no text for the source with this digest."""
        return self.seen is not None and bool(self.bases) and source not in self._translated

    @cached_property
    def _translated(self) -> set[str]:
        return {record.written_for for lockfile in self.bases for record in lockfile.records}


def letters(text: bytes) -> bytes:
    """Whatever markers and line breaks a file puts around a text, it keeps these in a row."""
    return text.translate(None, _MARKERS)


def letters_of(text: str) -> bytes:
    return letters(text.encode(errors="replace"))


def mentions(lock: bytes, digests: Collection[str]) -> Counter[str]:
    """How often a lockfile's records have each of these digests. No line is parsed."""
    if len(digests) <= _FEW_DIGESTS:
        return +Counter({digest: lock.count(f":{digest}".encode()) for digest in digests})
    return Counter({digest: n for digest, n in all_mentions(lock).items() if digest in digests})


def all_mentions(lock: bytes) -> Counter[str]:
    return Counter(_DIGEST.findall(lock.decode(errors="replace")))


def derives_from(text: str, earlier: Iterable[str], replaced: str) -> bool:
    """Whether the text was made from one of the earlier ones, not from the one that it replaced."""
    words = words_of(text)
    closest = max((overlap(words, words_of(old)) for old in earlier), default=0.0)
    return closest >= _DERIVED and closest > overlap(words, words_of(replaced))


def likeness(text: str, other: str) -> float:
    return overlap(words_of(text), words_of(other))


def is_edit_of(text: str, old: str) -> bool:
    return likeness(text, old) >= _EDITED


def is_unrelated(text: str, replaced: str) -> bool:
    return likeness(text, replaced) < _DERIVED


def words_of(text: str) -> frozenset[str]:
    return frozenset(all_words(text))


def all_words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())

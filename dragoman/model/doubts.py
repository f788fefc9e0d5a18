"""Why a translation with a sound structure may still not mean what its source does."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from dragoman.model.units import Phrase

# The code of findings about doubted text.
DOUBTED = "doubted"


class DoubtKind(StrEnum):
    """These values are stored in lockfiles and shown to users."""

    LANGUAGE = "language"
    UNTRANSLATED = "untranslated"
    OMISSION = "omission"
    ADDITION = "addition"
    REPETITION = "repetition"
    NUMBERS = "numbers"
    MISPLACED = "misplaced"


_DESCRIPTIONS: dict[str, str] = {
    DoubtKind.LANGUAGE: "it may be in the wrong language",
    DoubtKind.UNTRANSLATED: "it may have been left untranslated",
    DoubtKind.OMISSION: "it may leave out part of the source",
    DoubtKind.ADDITION: "it may say more than the source",
    DoubtKind.REPETITION: "it repeats itself",
    DoubtKind.NUMBERS: "its numbers differ from the source's",
    DoubtKind.MISPLACED: "it may belong to a neighbouring string",
}


@dataclass(frozen=True)
class Doubt:
    kind: DoubtKind
    # For the model that is asked again, and for users.
    reason: str
    # No right translation looks like this, so the text is never written.
    is_certain: bool = False


# Gives the doubt, if there is one, of a phrase's translation.
Judge: TypeAlias = Callable[[Phrase, str], Doubt | None]


def describe_doubt(kind: str) -> str:
    """For a stored kind, which a later release may have written."""
    return _DESCRIPTIONS.get(kind, "its meaning was doubted")

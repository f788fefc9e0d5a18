"""What the translation memory holds."""

import re
from typing import NamedTuple

# Neither PostgreSQL nor XML can hold these.
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Characters. Anything longer is a whole text and not a sentence or a paragraph.
MAX_PAIR_LENGTH = 10_000


class MemoryPair(NamedTuple):
    """A phrase and its translation, as a model would see and write them."""

    source: str
    target: str
    is_human: bool = True
    # The file that holds it, after the project's name where that is another project.
    origin: str = ""
    # Digest of whatever besides its words decides how the phrase is translated, or "".
    context: str = ""
    # The message syntaxes that it is written in, where they are known.
    syntax: str = ""
    # Of a machine's text, as `Item.recipe`.
    recipe: str = ""
    # Digest of the guidance that applied to it, or "" where there was none.
    guidance: str = ""
    # False where the target could not be taken apart with certainty. It is then only an example.
    is_exact: bool = True

    @property
    def is_storable(self) -> bool:
        return is_storable(self.source, self.target)


def is_storable(source: str, target: str) -> bool:
    fits = source.strip() and target.strip() and max(len(source), len(target)) <= MAX_PAIR_LENGTH
    return bool(fits) and _UNSTORABLE.search(source + target) is None


class MemoryMatch(NamedTuple):
    pair: MemoryPair
    # How alike the two sources are, from 0 to 1.
    similarity: float
    # From 0 to 1 as well, but a shared rare word counts for as much as shared characters.
    nearness: float

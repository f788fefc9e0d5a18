"""Tells that a source only went to or from Title Case, which leaves its translation right.

A lockfile has only the digest of the earlier source, so that source is guessed.
"""

import re
from collections.abc import Iterator
from itertools import combinations, islice

from dragoman.formats.text import Edit, splice
from dragoman.model.records import unit_digest
from dragoman.state.item_state import UnitState

# No title has more words, and past so many guesses the text goes to the model.
_MOST_WORDS, _MOST_GUESSES = 16, 140
_WORD = re.compile(r"(?<![\w`./#{%$@:<])[^\W\d_]++(?![`/}\w])")
# Also amid a script that has no spaces.
_NAME = re.compile(r"[A-Za-z]++|[^\W\d_A-Za-z]++")


def past_recasing(unit: UnitState) -> UnitState:
    """A person's value is current if its source only went to or from Title Case."""
    record = unit.record
    if not (record and record.has_known_past and record.is_human and unit.text):
        return unit
    if record.made_for in map(unit_digest, earlier_casings(unit.source, unit.text)):
        return unit._replace(record=record._replace(made_for=""), is_fuzzy=False)
    return unit


def earlier_casings(source: str, translation: str) -> Iterator[str]:
    """The first word stays as it is, since a translation may have to follow that."""
    words = list(islice(_WORD.finditer(source), _MOST_WORDS + 1))
    if len(words) > _MOST_WORDS:
        return iter(())
    # So may one that has a word too, as a name.
    names = {name.lower() for name in _NAME.findall(translation)}
    free = [one for one in words if one.start() and one[0].lower() not in names]
    swaps = [Edit(one.start(), one.start() + 1, one[0][0].swapcase()) for one in free]
    guesses = (each for size in range(len(swaps), 0, -1) for each in combinations(swaps, size))
    return (splice(source, guess) for guess in islice(guesses, _MOST_GUESSES))

"""Matches two sequences in different languages by their clues, and tells which matches are sure."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from dragoman.state.alignment import Pair, chain_margins, heaviest_chain
from dragoman.state.pages.clues import Clues

# Each element is compared with this many on either side of its place, and with those that share
# a clue which at most so many have. That keeps the cost linear.
_BAND, _RARE = 20, 3
# By how much a match must beat every other reading, in the units of `Scales.evidence`.
SURE = 0.75
_WARY_FORM = 0.9


class Weight(NamedTuple):
    # For being of one kind, or built alike.
    form: float = 0.0
    # For and against, from what the two say.
    content: float = 0.0


class Match(NamedTuple):
    ours: int
    theirs: int
    is_sure: bool


def match_in_order(
    ours: Sequence[Clues], theirs: Sequence[Clues], weigh: Callable[[int, int], Weight]
) -> list[Match]:
    """The ascending pairs of the greatest total weight. One that weighs 0 or less is no pair.

    Forms also line up where each side has lost another element. So a sure pair has to be found
    again when its form counts for little.
    """
    pairs = {*_near_diagonal(len(ours), len(theirs)), *_sharing_rare_clues(ours, theirs)}
    weights = [(i, j, weigh(i, j)) for i, j in sorted(pairs)]
    whole = [(i, j, sum(weight)) for i, j, weight in weights if sum(weight) > 0]
    wary = ((i, j, min(weight.form, _WARY_FORM) + weight.content) for i, j, weight in weights)
    borne_out = set(heaviest_chain(one for one in wary if one[2] > 0))
    margins = chain_margins(whole).items()
    return [Match(*pair, margin >= SURE and pair in borne_out) for pair, margin in margins]


def match_anywhere(
    ours: Sequence[Clues], theirs: Sequence[Clues], weigh: Callable[[int, int], float], least: float
) -> list[Pair]:
    """The pairs that weigh this much, and clearly more than any other of either element."""
    weights = {pair: weigh(*pair) for pair in _sharing_rare_clues(ours, theirs)}
    of_ours, of_theirs = defaultdict(list), defaultdict(list)
    for (i, j), weight in sorted(weights.items(), key=lambda entry: -entry[1]):
        of_ours[i].append(weight)
        of_theirs[j].append(weight)
    return sorted(
        (i, j)
        for (i, j), weight in weights.items()
        if weight >= max([least, *(other + SURE for other in of_ours[i][1:2] + of_theirs[j][1:2])])
    )


def _near_diagonal(ours: int, theirs: int) -> Iterator[Pair]:
    for i in range(ours):
        # Rows may be missing anywhere, so the places that are counted from either end are tried.
        for middle in {i, i * theirs // ours, i + theirs - ours}:
            yield from ((i, j) for j in range(max(0, middle - _BAND), min(theirs, middle + _BAND)))


def _sharing_rare_clues(ours: Sequence[Clues], theirs: Sequence[Clues]) -> set[Pair]:
    in_ours, in_theirs = _holders(ours), _holders(theirs)
    return {
        (i, j)
        for clue in in_ours.keys() & in_theirs.keys()
        if max(len(in_ours[clue]), len(in_theirs[clue])) <= _RARE
        for i in in_ours[clue]
        for j in in_theirs[clue]
    }


def _holders(elements: Sequence[Clues]) -> dict[str, list[int]]:
    holders = defaultdict(list)
    for index, clues in enumerate(elements):
        for clue in clues.kept | clues.words | {f"#{anchor}" for anchor in clues.anchors}:
            holders[clue].append(index)
    return holders

"""Matches two sequences in different languages by their clues, and tells which matches are sure."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, product
from operator import itemgetter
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
    ours: Sequence[Clues],
    theirs: Sequence[Clues],
    weigh: Callable[[int, int], Weight],
    proven: Sequence[Pair] = (),
) -> list[Match]:
    """The ascending pairs of the greatest total weight. One that weighs 0 or less is no pair.

    Forms also line up where each side has lost another element. So a sure pair has to be found
    again when its form counts for little. Those that are `proven` only guide the others, and are
    not in the result.
    """
    of_ours, of_theirs = dict(proven), {j: i for i, j in proven}
    if len(of_ours) == len(ours) or len(of_theirs) == len(theirs):
        return []
    pairs = set(_near_diagonal(len(ours), len(theirs)))
    if len(pairs) < len(ours) * len(theirs):
        pairs |= _sharing_rare_clues(ours, theirs)
    whole, wary = [], []
    for i, j in sorted(pairs):
        if of_ours.get(i, j) == j and of_theirs.get(j, i) == i:
            form, content = weigh(i, j)
            if form + content > 0:
                whole.append((i, j, form + content))
            if (weight := min(form, _WARY_FORM) + content) > 0:
                wary.append((i, j, weight))
    if all(one[0] < other[0] and one[1] < other[1] for one, other in pairwise(whole)):
        # No pair has a rival, as in most short sections.
        borne_out = {(i, j) for i, j, _ in wary}
        margins = {(i, j): weight for i, j, weight in whole}
    else:
        borne_out, margins = set(heaviest_chain(wary)), chain_margins(whole)
    return [
        Match(*pair, margin >= SURE and pair in borne_out)
        for pair, margin in margins.items()
        if pair[0] not in of_ours
    ]


def match_anywhere(
    ours: Sequence[Clues], theirs: Sequence[Clues], weigh: Callable[[int, int], float], least: float
) -> list[Pair]:
    """The pairs that weigh this much, and clearly more than any other of either element."""
    weights = {pair: weigh(*pair) for pair in _sharing_rare_clues(ours, theirs)}
    of_ours, of_theirs = defaultdict(list), defaultdict(list)
    for (i, j), weight in sorted(weights.items(), key=itemgetter(1), reverse=True):
        of_ours[i].append(weight)
        of_theirs[j].append(weight)
    return sorted(
        (i, j)
        for (i, j), weight in weights.items()
        if weight >= least
        and all(weight >= other + SURE for other in of_ours[i][1:2] + of_theirs[j][1:2])
    )


def _near_diagonal(ours: int, theirs: int) -> Iterable[Pair]:
    if theirs <= _BAND:
        return product(range(ours), range(theirs))
    return (
        (i, j)
        for i in range(ours)
        # Rows may be missing anywhere, so the places that are counted from either end are tried.
        for middle in {i, i * theirs // ours, i + theirs - ours}
        for j in range(max(0, middle - _BAND), min(theirs, middle + _BAND))
    )


def _sharing_rare_clues(ours: Sequence[Clues], theirs: Sequence[Clues]) -> set[Pair]:
    all_ours, all_theirs = list(map(_all_of, ours)), list(map(_all_of, theirs))
    common = frozenset().union(*all_ours) & frozenset().union(*all_theirs)
    in_ours, in_theirs = _holders(all_ours, common), _holders(all_theirs, common)
    pairs: set[Pair] = set()
    for clue, holders in in_ours.items():
        if len(holders) <= _RARE and len(in_theirs[clue]) <= _RARE:
            pairs.update(product(holders, in_theirs[clue]))
    return pairs


def _all_of(clues: Clues) -> frozenset[str]:
    return clues.words.union(clues.kept, [f"#{anchor}" for anchor in clues.anchors])


def _holders(elements: Sequence[frozenset[str]], wanted: frozenset[str]) -> dict[str, list[int]]:
    holders = defaultdict(list)
    for index, clues in enumerate(elements):
        for clue in clues & wanted:
            holders[clue].append(index)
    return holders

"""Finds what became of each element of a sequence that was edited, in one and the same language."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from dragoman.state.sketches import SIMILAR, Sketch, most_alike, similarity

Pair = tuple[int, int]
WeighedPair = tuple[int, int, float]

HEADING = "h"

# A run of edited elements is searched this far around its diagonal, and a short one whole.
_BAND, _SHORT_RUN = 6, 2000
_MOVED_AND_EDITED = 0.6
_OTHER_SECTION = 0.25


class Mark(NamedTuple):
    digest: str
    # Only elements of one family can be versions of each other.
    family: str = ""
    kind: str = ""
    sketch: Sketch = ""


def align(old: Sequence[Mark], new: Sequence[Mark]) -> dict[int, int]:
    """For each old element that lives on, moved or edited or neither, its index in `new`.

    The surest evidence goes first: content that occurs once, then neighbours, which tell equal
    elements apart, then likeness, and last the mere place.
    """
    matching = _Matching(old, new)
    matching.take(unique_pairs([mark.digest for mark in old], [mark.digest for mark in new]))
    matching.grow(-1, only=HEADING)  # A heading belongs with what follows it.
    matching.grow(1)
    matching.grow(-1)
    in_place = list(matching.in_place())
    matching.take(pair for pair in in_place if _likeness(old[pair[0]], new[pair[1]]) >= SIMILAR)
    matching.take(matching.equal_anywhere())
    matching.take(matching.alike_anywhere())
    matching.take(in_place)
    return {i: j for i, j in matching.new_of.items() if 0 <= i < len(old)}


def unique_pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """The places of the values that occur once on each side."""
    in_old, in_new = Counter(old), Counter(new)
    places = {value: j for j, value in enumerate(new) if in_new[value] == 1}
    return [
        (i, places[value]) for i, value in enumerate(old) if in_old[value] == 1 and value in places
    ]


def in_order(pairs: Iterable[Pair]) -> list[Pair]:
    """As many of the pairs as can be had with both sides ascending."""
    ordered = sorted(pairs)
    if all(one[0] < other[0] and one[1] < other[1] for one, other in pairwise(ordered)):
        return ordered
    return heaviest_chain((i, j, 1.0) for i, j in ordered)


def chain_margins(candidates: Sequence[WeighedPair]) -> dict[Pair, float]:
    """The heaviest chain of ascending pairs, and for each how much lighter it is without it."""
    end = max((max(i, j) for i, j, _ in candidates), default=0)
    forward = _chains(candidates)
    backward = _chains((end - i, end - j, weight) for i, j, weight in candidates)
    weights = {(i, j): weight for i, j, weight in candidates}
    chain = heaviest_chain(candidates)
    taken = set(chain)
    # The heaviest chain in which an element has another partner.
    old_rivals: defaultdict[int, float] = defaultdict(float)
    new_rivals: defaultdict[int, float] = defaultdict(float)
    for i, j, weight in candidates:
        if (i, j) not in taken:
            through = forward[i, j][0] + backward[end - i, end - j][0] - weight
            old_rivals[i], new_rivals[j] = max(old_rivals[i], through), max(new_rivals[j], through)
    total = sum(weights[pair] for pair in chain)
    return {
        (i, j): min(weights[i, j], total - old_rivals[i], total - new_rivals[j]) for i, j in chain
    }


class _Matching:
    def __init__(self, old: Sequence[Mark], new: Sequence[Mark]) -> None:
        self._old, self._new = old, new
        # The two ends count as matched, so that every element has neighbours.
        self.new_of = {-1: -1, len(old): len(new)}
        self._old_of = {-1: -1, len(new): len(old)}

    def take(self, pairs: Iterable[Pair]) -> None:
        for i, j in pairs:
            if i not in self.new_of and j not in self._old_of:
                self.new_of[i], self._old_of[j] = j, i

    def grow(self, step: int, only: str | None = None) -> None:
        """Match equal elements that come after, or before, matched ones."""
        for j in [j for j in range(len(self._new)) if j not in self._old_of][::step]:
            if j - step in self._old_of and only in (None, self._new[j].family):
                i = self._old_of[j - step] + step
                if 0 <= i < len(self._old) and self._old[i].digest == self._new[j].digest:
                    self.take([(i, j)])

    def in_place(self) -> Iterator[Pair]:
        """The likeliest pairs among the elements that lie beside the same matched neighbours."""
        for is_matched, indexes in groupby(range(len(self._new)), self._old_of.__contains__):
            if not is_matched:
                run = list(indexes)
                after = self._free_from(self._old_of[run[0] - 1], 1)
                before = self._free_from(self._old_of[run[-1] + 1], -1)[::-1]
                olds = after if after == before else after + before
                chain = heaviest_chain(
                    _candidates([self._old[i] for i in olds], [self._new[j] for j in run])
                )
                yield from ((olds[i], run[j]) for i, j in chain)

    def equal_anywhere(self) -> list[Pair]:
        olds, news = self._free()
        waiting: defaultdict[str, deque[int]] = defaultdict(deque)
        for i, mark in olds.items():
            waiting[mark.digest].append(i)
        return [(waiting[m.digest].popleft(), j) for j, m in news.items() if waiting[m.digest]]

    def alike_anywhere(self) -> list[Pair]:
        olds, news = ({i: mark.sketch for i, mark in free.items()} for free in self._free())
        pairs = most_alike(olds, news, _MOVED_AND_EDITED)
        pairs = [(i, j) for i, j in pairs if self._old[i].family == self._new[j].family]
        commonplace = self._commonplace(pairs) if pairs else ()
        return [pair for pair in pairs if pair not in commonplace]

    def _commonplace(self, pairs: Sequence[Pair]) -> set[Pair]:
        """Those that lead into another section, though one of the two is as like a third element.

        Pages repeat themselves, and then likeness does not show that anything has moved.
        """
        old_headings, new_headings = _headings_above(self._old), _headings_above(self._new)
        far = [(i, j) for i, j in pairs if self.new_of.get(old_headings[i]) != new_headings[j]]
        old, new = (dict(enumerate(m.sketch for m in marks)) for marks in (self._old, self._new))
        of_old, of_new = defaultdict(list), defaultdict(list)
        for i, j in most_alike({i: old[i] for i, _ in far}, new, _MOVED_AND_EDITED):
            of_old[i].append(similarity(old[i], new[j]))
        for i, j in most_alike(old, {j: new[j] for _, j in far}, _MOVED_AND_EDITED):
            of_new[j].append(similarity(old[i], new[j]))
        return {
            (i, j)
            for i, j in far
            if similarity(old[i], new[j]) <= max([0.0, *of_old[i][1:2], *of_new[j][1:2]])
        }

    def _free(self) -> tuple[dict[int, Mark], dict[int, Mark]]:
        return (
            {i: mark for i, mark in enumerate(self._old) if i not in self.new_of},
            {j: mark for j, mark in enumerate(self._new) if j not in self._old_of},
        )

    def _free_from(self, matched: int, step: int) -> list[int]:
        run = []
        while (matched := matched + step) not in self.new_of:
            run.append(matched)
        return run


def _headings_above(marks: Sequence[Mark]) -> list[int]:
    """For each element the index of the last heading before it, or -1."""
    own = (index if mark.family == HEADING else -1 for index, mark in enumerate(marks))
    return list(accumulate(own, max, initial=-1))


def _likeness(old: Mark, new: Mark) -> float:
    return 1.5 if old.digest == new.digest else similarity(old.sketch, new.sketch)


def _candidates(old: list[Mark], new: list[Mark]) -> Iterator[WeighedPair]:
    old_sections, new_sections = (
        list(accumulate(mark.family == HEADING for mark in marks)) for marks in (old, new)
    )
    for i, mark in enumerate(old):
        reach = max(_BAND, _SHORT_RUN // len(old))
        first, last = i * len(new) // len(old), (i + 1) * len(new) // len(old)
        for j in range(max(0, first - reach), min(len(new), last + reach)):
            if mark.family == new[j].family:
                tie_break = (mark.kind == new[j].kind) / 2 + 0.01 / (1 + abs(i - j))
                likeness = _likeness(mark, new[j])
                # A text that was written anew is most likely still under its heading.
                strays = likeness < SIMILAR and old_sections[i] != new_sections[j]
                yield i, j, (1 + 4 * likeness + tie_break) * (_OTHER_SECTION if strays else 1)


def heaviest_chain(candidates: Iterable[WeighedPair]) -> list[Pair]:
    """The ascending pairs of the greatest total weight."""
    chains = _chains(candidates)
    chain = []
    last = max(chains, key=lambda pair: (chains[pair][0], pair[0], -pair[1]), default=None)
    while last is not None:
        chain.append(last)
        last = chains[last][1]
    return chain[::-1]


def _chains(candidates: Iterable[WeighedPair]) -> dict[Pair, tuple[float, Pair | None]]:
    """Of the heaviest chain that ends in each pair, the weight and the pair before that one.

    Found by a Fenwick tree over the new side.
    """
    # Within one old element the new ones descend, so that a chain never takes two of them.
    ordered = sorted(candidates, key=lambda candidate: (candidate[0], -candidate[1]))
    size = max((j for _, j, _ in ordered), default=0) + 1
    best = [(0.0, -1)] * (size + 1)

    def best_below(j: int) -> tuple[float, int]:
        found = best[0]
        while j:
            found, j = max(found, best[j]), j & (j - 1)
        return found

    chains = {}
    for number, (i, j, weight) in enumerate(ordered):
        total, before = best_below(j)
        chains[i, j] = total + weight, ordered[before][:2] if before >= 0 else None
        node = j + 1
        while node <= size:
            best[node] = max(best[node], (total + weight, number))
            node += node & -node
    return chains

"""Pairs the entries of two menus by their marks, even where thousands have the same ones."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence, Set

_Marks = frozenset[Hashable]
# A mark that more entries have is common. Those who have it are looked up as one.
_FEW = 8


def sharing_most(ours: Sequence[Set[Hashable]], theirs: Sequence[Set[Hashable]]) -> dict[int, int]:
    """Pairs of indexes: first those that share the most marks, and among equals the earliest."""
    uses = Counter(mark for marks in theirs for mark in marks)
    common = {mark for mark, count in uses.items() if count > _FEW}
    # The last first. An entry waits under all its marks, and under its common ones alone.
    waiting: defaultdict[_Marks, list[int]] = defaultdict(list)
    queues_of: defaultdict[Hashable, set[_Marks]] = defaultdict(set)
    for place in reversed(range(len(theirs))):
        own = frozenset(theirs[place])
        shared = own & common
        for marks in {own, shared}:
            waiting[marks].append(place)
        for mark in own:
            queues_of[mark].add(shared if mark in common else own)

    choices: defaultdict[tuple[int, int], list[list[int]]] = defaultdict(list)
    for index, wanted in enumerate(ours):
        for marks in {queue for mark in wanted for queue in queues_of[mark]}:
            choices[-len(marks & wanted), index].append(waiting[marks])
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for (_, index), queues in sorted(choices.items()):
        for queue in queues:
            while queue and queue[-1] in taken:
                queue.pop()
        if index not in pairs and any(queues):
            pairs[index] = min(queue[-1] for queue in queues if queue)
            taken.add(pairs[index])
    return pairs

"""The quick pairing of a menu's entries is the one that comparing every two would give."""

from itertools import product
from random import Random

from dragoman.formats.navigation.pairing import sharing_most


def by_comparing_all(ours, theirs):
    pairs = {}
    everyone = product(enumerate(ours), enumerate(theirs))
    for shared, i, j in sorted((-len(a & b), i, j) for (i, a), (j, b) in everyone):
        if shared and i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs


def menu(random):
    """With some common marks, and many rare ones."""
    return [
        {int(random.paretovariate(0.5)) for _ in range(random.randint(1, 4))}
        for _ in range(random.randrange(40))
    ]


def test_entries_are_paired_by_the_most_marks_and_then_by_order():
    random = Random(1)
    for _ in range(100):
        ours, theirs = menu(random), menu(random)
        assert sharing_most(ours, theirs) == by_comparing_all(ours, theirs)

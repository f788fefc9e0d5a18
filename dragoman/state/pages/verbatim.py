"""Carries a person's edits of code or front matter over to a changed source, line by line.

A `base` is the `line_digests` of the source that the person started from.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

from dragoman.model.digests import digest
from dragoman.state.alignment import Mark, align, in_order

_WIDTH = 4
# The place before the first line.
_TOP = -1


def line_digests(content: str) -> str:
    return "".join(digest(line, length=_WIDTH) for line in content.split("\n"))


def merge_lines(base: str, edited: str, source: str) -> tuple[str, bool]:
    """The source with the edits applied, and whether all of them were.

    Where both changed a line, the source wins: wrong code is worse than an English comment.
    """
    if not base:
        return source, False
    human, new = _Changes.between(base, edited), _Changes.between(base, source)
    lines, is_whole = [*new.added[_TOP], *human.added[_TOP]], True
    for index in range(len(base) // _WIDTH):
        theirs, ours = human.kept.get(index), new.kept.get(index)
        if index in new.changed and index in human.changed and theirs not in (None, ours):
            is_whole = False
        line = ours if index in new.changed else theirs
        lines += [] if line is None else [line]
        added, also_added = human.added[index], new.added[index]
        lines += added if added == also_added else added + also_added
    return "\n".join(lines), is_whole


def rebase(base: str, edited: str, source: str) -> str:
    """For a block that changed on both sides at once: the base with those of the source's
    changes that the person made too, in their own words. The others are still to be merged."""
    human, new = _Changes.between(base, edited), _Changes.between(base, source)
    digests = []
    for index, old in enumerate(["", *_split(base)], start=_TOP):
        if index not in human.changed:
            digests.append(old)
        elif index in new.kept:
            digests.append(line_digests(new.kept[index]))
        if human.added[index]:
            digests += map(line_digests, new.added[index])
    return "".join(digests)


@dataclass(frozen=True)
class _Changes:
    """By the index of a line of the base."""

    kept: dict[int, str]
    # Edited or deleted.
    changed: set[int]
    # The lines that were inserted after it.
    added: defaultdict[int, list[str]]

    @classmethod
    def between(cls, base: str, content: str) -> "_Changes":
        old, new = ([Mark(one) for one in _split(d)] for d in (base, line_digests(content)))
        origins = {j: i for i, j in in_order(align(old, new).items())}
        changes, index = cls({}, set(range(len(old))), defaultdict(list)), _TOP
        for j, line in enumerate(content.split("\n")):
            if j not in origins:
                changes.added[index].append(line)
                continue
            index = origins[j]
            changes.kept[index] = line
            if old[index] == new[j]:
                changes.changed.remove(index)
        return changes


def _split(digests: str) -> list[str]:
    return re.findall("." * _WIDTH, digests)

"""Code as a lockfile knows it, by a digest of each line, and what became of those lines."""

import re
from collections import defaultdict
from dataclasses import dataclass

from dragoman.model.digests import digest
from dragoman.state.alignment import Mark, align, in_order

_WIDTH = 4
# The place before the first line.
TOP = -1
_CLOSING_FENCE = re.compile(r"\n[ \t]*+(?:`{3,}+|~{3,}+)\Z")


def line_digests(content: str) -> str:
    return "".join(digest(line, length=_WIDTH) for line in content.split("\n"))


def lacks_closing_fence(content: str) -> bool:
    return content.startswith(("```", "~~~")) and not _CLOSING_FENCE.search(content)


def split_digests(digests: str) -> list[str]:
    return re.findall("." * _WIDTH, digests)


@dataclass(frozen=True)
class LineChanges:
    """By the index of a line of the base, the indexes of lines of a later version."""

    kept: dict[int, int]
    # Edited or deleted.
    changed: set[int]
    # The lines that were inserted after it.
    added: defaultdict[int, list[int]]

    @classmethod
    def between(cls, base: str, content: str) -> "LineChanges":
        old, new = ([Mark(one) for one in split_digests(d)] for d in (base, line_digests(content)))
        # Code ends with its fence, however that is indented.
        is_fenced = len(old) > 1 and _CLOSING_FENCE.search(content)
        origins = {len(new) - 1: len(old) - 1} if is_fenced else {}
        inner = (each[:-1] if is_fenced else each for each in (old, new))
        origins |= {j: i for i, j in in_order(align(*inner).items())}
        changes, index = cls({}, set(range(len(old))), defaultdict(list)), TOP
        for j in range(len(new)):
            if j not in origins:
                changes.added[index].append(j)
                continue
            index = origins[j]
            changes.kept[index] = j
            if old[index] == new[j]:
                changes.changed.remove(index)
        return changes

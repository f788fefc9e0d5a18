"""Which heading of a translation stands for which of its source."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from dragoman.formats.document import Section


def paired_anchors(source: Sequence[Section], target: Sequence[Section]) -> dict[str, str]:
    """By the source's, the target's. Where the outlines differ, only those that leave no doubt."""
    if [one.kind for one in source] == [one.kind for one in target]:
        return {ours.anchor: theirs.anchor for ours, theirs in zip(source, target, strict=True)}
    return dict(set(_pairs(source, target)) & set(_pairs(source[::-1], target[::-1])))


def _pairs(source: Sequence[Section], target: Sequence[Section]) -> Iterator[tuple[str, str]]:
    anchors = {one.anchor for one in source} & {one.anchor for one in target}
    codes = {one.code for one in source} & {one.code for one in target}

    def sign(one: Section) -> tuple[str, str]:
        return one.kind, one.anchor if one.anchor in anchors else one.code * (one.code in codes)

    matcher = SequenceMatcher(None, [*map(sign, source)], [*map(sign, target)])
    for ours, theirs, size in matcher.get_matching_blocks():
        yield from ((source[ours + n].anchor, target[theirs + n].anchor) for n in range(size))

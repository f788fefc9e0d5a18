"""Rows that a translator has written in another form than their source has."""

import re
from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import product

from dragoman.state.alignment import HEADING
from dragoman.state.pages.clues import gist
from dragoman.state.pages.rows import CODE_SPAN, Row

_WRAPPED = re.compile(r"<(p|div|center)\b[^<>]*+>(?!.*<\1\b).*</\1>", re.DOTALL)
# Without a space after its marks, or only set in bold.
_ALMOST_HEADING = re.compile(r"#{1,6}+[^\s\d#].*+|\*\*[^*\n]++\*\*", re.DOTALL)
_FOREIGN_LETTER = re.compile(r"[^\W\x00-\x7f]")
# Each is searched for, so a block with more of them is passed over.
_MOST_SPANS = 50
# So many blocks of code that are built alike are compared with each other.
_MOST_ALIKE = 10


def is_wrapped_paragraph(row: Row) -> bool:
    """One text in a tag, as where it is to be centred or to run from right to left."""
    block = row.cells[0].block
    has_one_text = row.family == "html" and block.unit and len(block.unit.phrases) == 1
    return bool(has_one_text and _WRAPPED.fullmatch(block.content.strip()))


def restyled_spans(source: Row, target: Row, ours: Set[str], theirs: Set[str]) -> set[str]:
    """Of the unshared code spans, those that the other has as plain words, or has translated."""
    lost, gained = (
        [one for one in own if one[:1] == "`"] for own in (ours - theirs, theirs - ours)
    )
    is_translated = any(all(map(_FOREIGN_LETTER.search, spans)) for spans in (lost, gained))
    if is_translated and len(lost) == len(gained):
        return {*lost, *gained}
    return _plainly_in(target, lost) | _plainly_in(source, gained)


def _plainly_in(row: Row, spans: Sequence[str]) -> set[str]:
    if not 0 < len(spans) <= _MOST_SPANS:
        return set()
    text = CODE_SPAN.sub(" ", row.text)
    present = (span for span in spans if span.strip("` ") in text)
    return {s for s in present if re.search(rf"(?a)(?<!\w){re.escape(s.strip('` '))}(?!\w)", text)}


def translated_lines(sources: Sequence[Row], targets: Sequence[Row]) -> frozenset[str]:
    """The gists of lines in diagrams and examples that have been translated line by line.

    Other code tells by its absence that two blocks do not belong together.
    """
    ours, theirs = _code_by_shape(sources), _code_by_shape(targets)
    found: set[str] = set()
    for shape in ours.keys() & theirs.keys():
        for one, other in product(ours[shape][:_MOST_ALIKE], theirs[shape][:_MOST_ALIKE]):
            changed = [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
            if 2 * sum(bool(_FOREIGN_LETTER.search(a + b)) for a, b in changed) > len(changed):
                found.update(*changed)
    in_ours, in_theirs = (
        {line for blocks in side.values() for lines in blocks for line in lines}
        for side in (ours, theirs)
    )
    return frozenset(found - (in_ours & in_theirs))


def _code_by_shape(rows: Sequence[Row]) -> dict[tuple[str, int], list[list[str]]]:
    """By their opening line and their number of lines."""
    found = defaultdict(list)
    for row in (row for row in rows if row.family == "code"):
        lines = [gist(line) for line in row.cells[0].block.content.split("\n")]
        found[lines[0], len(lines)].append(lines)
    return found


def would_be_headings(sources: Sequence[Row], targets: Sequence[Row]) -> list[Row]:
    """The target's paragraphs that look like headings, if it lacks some and the source has none."""
    lacking = _count_headings(sources) - _count_headings(targets)
    if lacking <= 0 or any(map(_is_almost_heading, sources)):
        return []
    found = list(filter(_is_almost_heading, targets))
    return found if len(found) <= lacking else []


def _count_headings(rows: Sequence[Row]) -> int:
    return sum(row.family == HEADING for row in rows)


def _is_almost_heading(row: Row) -> bool:
    return row.kind == "paragraph" and bool(_ALMOST_HEADING.fullmatch(row.text))

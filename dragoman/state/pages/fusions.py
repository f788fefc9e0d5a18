"""Finds blocks in which a translator has run two of the source's together.

Such a one pairs with only one of the two, and the other would be translated beside it again.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import log
from statistics import median

from dragoman.state.pages.clues import Clues
from dragoman.state.pages.rows import Row

# With fewer pairs, nothing tells how much longer this translator's texts are than the source's.
_FEWEST_PAIRS = 3
# Translations vary in length, so only one this much longer than is usual can hold a second text.
_EXCESS = 1.4
# In Latin letters. A shorter paragraph vanishes in that variation.
_SHORTEST = 30
# Fewer letters after an alert's marker are a title.
_SHORTEST_START = 20


def find_fusions(sources: Sequence[Row], origins: Mapping[Row, Row]) -> set[Row]:
    """`origins` has the source of each paired target row."""
    partners = {source: target for target, source in origins.items() if _is_paragraph(source)}
    neighbours = [
        (paired, missing)
        for one, other in pairwise(sources)
        if _is_paragraph(one) and _is_paragraph(other) and one.index + 1 == other.index
        for paired, missing in ((one, other), (other, one))
        if paired in partners and missing not in partners
    ]
    if not neighbours:
        return set()
    lengths = [(Clues.of(one).length, Clues.of(other).length) for one, other in partners.items()]
    ratios = [theirs / ours for ours, theirs in lengths if ours >= _SHORTEST and theirs]
    usual = median(ratios) if len(ratios) >= _FEWEST_PAIRS else 1.0
    return {
        partners[paired]
        for paired, missing in neighbours
        if _holds_both(Clues.of(partners[paired]), Clues.of(paired), Clues.of(missing), usual)
    }


def joined_alerts(sources: Sequence[Row], targets: Sequence[Row]) -> list[Row]:
    """Tools that unwrap lines put an alert's paragraph on its marker's line, as if a title."""
    alerts = [row for row in sources if row.family == "alert"]
    if not alerts or any(map(_has_title, alerts)):
        return []
    # One that goes on in the next line has a paragraph all the same.
    continued = {one for one, other in pairwise(targets) if other.separator.count("\n") == 1}
    return [row for row in targets if _has_title(row) and row not in continued]


def split_alerts(origins: Mapping[Row, Row]) -> set[Row]:
    """Both rows of each alert whose paragraph starts on the marker's line, and goes on below."""
    found: set[Row] = set()
    for marker, rest in pairwise(sorted(origins, key=lambda row: row.index)):
        if _has_title(marker) and not _has_title(origins[marker]) and _is_paragraph(rest):
            start, end, whole = (Clues.of(row).length for row in (marker, rest, origins[rest]))
            if start >= _SHORTEST_START and abs(start + end - whole) < abs(end - whole):
                found |= {marker, rest}
    return found


def _has_title(row: Row) -> bool:
    return row.family == "alert" and row.cells[0].block.unit is not None


def _holds_both(target: Clues, paired: Clues, missing: Clues, usual: float) -> bool:
    if not (target.length and paired.length and missing.length):
        return False
    length, both = target.length / usual, paired.length + missing.length
    fits_both = abs(log(length / both)) < abs(log(length / paired.length))
    if kept := missing.kept - paired.kept:
        return kept <= target.kept and fits_both
    return fits_both and missing.length >= _SHORTEST and length >= _EXCESS * paired.length


def _is_paragraph(row: Row) -> bool:
    return row.family == "paragraph"

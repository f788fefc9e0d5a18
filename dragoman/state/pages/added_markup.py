"""Carries the inline markup that a translator added, such as a link, through a model's update.

A model writes no markup but the source's. So it is shown the words alone, and where it keeps
them, they get their markup back.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from dragoman.formats.document import ANCHOR, Inline
from dragoman.formats.text import Edit, splice
from dragoman.links.record import LinkRecord
from dragoman.state.alignment import HEADING
from dragoman.state.item_state import UnitState
from dragoman.state.pages.rows import Cell, family_of
from dragoman.state.pages.state import PageState

# Each is put back in a pass of its own, among so many others. No paragraph has more.
_MOST_RESTORED, _MOST_INLINES = 40, 300
# A footnote or an image goes with the end of the word before it.
_WORD_BEFORE, _LONGEST_WORD = re.compile(r"\S+\s*\Z"), 12
# Of a script that has spaces, in which a match has to be whole words.
_LETTER = r"[^\W_\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]"


class AddedMarkup:
    def __init__(
        self, state: PageState, unit: UnitState, cell: Cell, earlier: str | None, links: str
    ) -> None:
        """`earlier` is the source that the text is for, if known. `links` is the lockfile's."""
        self._page, self._text = state.target.document, unit.whole_text
        self._is_sure, self._links = earlier is not None, links
        self._is_heading = family_of(cell.block.kind) == HEADING
        theirs, source = self._page.inlines(self._text), state.source.document
        self._added = _surplus(theirs, source.inlines(earlier or unit.source))
        self._marks = _marks_of(self._added)
        self._unwanted = _surplus(theirs, source.inlines(unit.source))

    @property
    def bare_text(self) -> str:
        """Also without what the source has dropped. Copied by a model, it would show as text."""
        marks = _marks_of([*self._added, *self._unwanted])
        return splice(self._text, [Edit(start, end, "") for start, end in marks])

    def restored(self, update: str) -> str:
        """Markup whose words are gone, or which would not work beside the new ones, is left out."""
        if not self._added or len(self._page.inlines(update)) > _MOST_INLINES:
            return update
        for each in filter(self._may_return, islice(_outermost(self._added), _MOST_RESTORED)):
            update = self._with(each, update) or update
        return update

    def _may_return(self, added: Inline) -> bool:
        """Where an unknown source may have had it, only what can do no harm."""
        # A heading's anchors depend on its slug, and are settled when the page is written.
        if added.sort == ANCHOR and self._is_heading:
            return False
        if self._is_sure:
            return True
        return added.is_plain and not LinkRecord.read(self._links).had(added.identity)

    def _with(self, added: Inline, update: str) -> str | None:
        start = added.start
        if not added.has_words:
            lead, tail = self._text[:start], self._text[added.end :]
            if not lead:
                return self._text[: len(self._text) - len(tail.lstrip())] + update
            if not tail:
                return update + self._text[len(lead.rstrip()) :]
            earliest = max([start - _LONGEST_WORD, 0, *(b for _, b in self._marks if b <= start)])
            word = _WORD_BEFORE.search(self._text, earliest, start)
            start = word.start() if word else start
        before, words = self._bare(0, start), self._bare(start, added.end).rstrip()
        after = self._bare(added.end, len(self._text))
        if not words:
            return None
        pattern, held = _pattern(before, words, after), self._page.inlines(update)
        places = [found for found in pattern.finditer(update) if _is_prose(found, held)]
        if not places:
            return None
        place = places[min(len(pattern.findall(before)), len(places) - 1)]
        if any(one.sort == added.sort and one.start < place.start() < one.end for one in held):
            return None
        marked = self._text[start : added.end]
        result = splice(update, [Edit(*place.span(), marked)])
        wanted = self._sorts(update) + self._sorts(marked) - self._sorts(words)
        return result if self._sorts(result) == wanted else None

    def _sorts(self, text: str) -> Counter[str]:
        return Counter(one.sort for one in self._page.inlines(text))

    def _bare(self, start: int, end: int) -> str:
        cuts = [Edit(a - start, b - start, "") for a, b in self._marks if start <= a and b <= end]
        return splice(self._text[start:end], cuts)


def _surplus(theirs: Sequence[Inline], ours: Sequence[Inline]) -> list[Inline]:
    """One that only takes the place of the source's, as a localized link does, is no addition."""
    more = Counter(one.sort for one in theirs) - Counter(one.sort for one in ours)
    known = {one.identity for one in ours} - {""}
    return [one for one in theirs if one.sort and one.sort in more and one.identity not in known]


def _marks_of(inlines: Sequence[Inline]) -> list[tuple[int, int]]:
    """In order. An image's takes in those of its description."""
    found: list[tuple[int, int]] = []
    for start, end in sorted(mark for one in inlines for mark in one.marks):
        if not found or start >= found[-1][1]:
            found.append((start, end))
    return found


def _outermost(inlines: Sequence[Inline]) -> Iterator[Inline]:
    end = 0
    for each in inlines:
        if each.start >= end:
            end = each.end
            yield each


def _pattern(before: str, words: str, after: str) -> re.Pattern[str]:
    """However they are wrapped. Where the markup lay within a word, it may again."""
    left = f"(?<!{_LETTER})" if _is_edge(words[0], before[-1:]) else ""
    right = f"(?!{_LETTER})" if _is_edge(words[-1], after[:1]) else ""
    return re.compile(left + r"\s+".join(map(re.escape, re.split(r"\s+", words))) + right)


def _is_edge(inner: str, outer: str) -> bool:
    return bool(re.match(_LETTER, inner)) and not re.match(_LETTER, outer)


def _is_prose(found: re.Match[str], held: Sequence[Inline]) -> bool:
    """Whether neither of its ends lies within an address or a tag."""
    marks = (mark for one in held for mark in one.marks)
    return not any(a < edge < b for a, b in marks for edge in found.span())

"""Merges a person's lines of code with the source's, and keeps their words where lines changed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

from dragoman.state.pages.comments import (
    CodeLine,
    differs_in_words,
    is_prose,
    readings,
    sentences,
    spread,
)
from dragoman.state.pages.lines import TOP, LineChanges, line_digests, split_digests

# Of edited lines and changed ones, to be compared.
_MOST_PAIRS = 10_000

# Lines of the result, with the number of the source's line that they stand for.
_Part = tuple[int | None, list[str]]


@dataclass(frozen=True)
class MergedCode:
    lines: list[str]
    # Whether it has all of the edits.
    is_whole: bool
    # The source's comments that took the place of a person's, each with the lines that it is on.
    comments: Sequence[tuple[str, Sequence[int]]] = ()

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def translated(self, comments: Sequence[str]) -> str:
        lines = list(self.lines)
        for (_, places), comment in zip(self.comments, comments, strict=True):
            for place, part in zip(places, spread(comment, len(places)), strict=True):
                lines[place] = CodeLine.read(lines[place]).with_comment(part)
        return "\n".join(lines)


class LineMerger:
    """An `index` is that of a line of the base, and a `number` that of one of the source."""

    def __init__(self, base: str, edited: str, source: str) -> None:
        self._base, self._is_code = split_digests(base), not source.startswith(("---", "+++"))
        self._human, self._new = (
            LineChanges.between(base, edited),
            LineChanges.between(base, source),
        )
        self._theirs = [CodeLine.read(line) for line in edited.split("\n")]
        self._ours = [CodeLine.read(line) for line in source.split("\n")]
        unchanged = {n for i, n in self._new.kept.items() if i not in self._new.changed}
        self._fresh = set(range(len(self._ours))) - unchanged
        # What stands for a line of the source that has the same words as one that was edited.
        self._carried: dict[int, list[str]] = {}
        self._settled: set[int] = set()
        if len(self._human.changed) * len(self._fresh) <= _MOST_PAIRS:
            for indexes, lines in self._edits():
                self._carry(indexes, lines)

    def with_all_edits(self) -> MergedCode:
        human, new, is_whole = self._human, self._new, True
        parts = [*map(self._own, new.added[TOP]), (None, self._texts(human.added[TOP]))]
        for index in range(len(self._base)):
            number, also_added = new.kept.get(index), new.added[index]
            ours = [] if number is None else [self._own(number)]
            if index in self._settled:
                parts += [*ours, *map(self._own, also_added)]
                continue
            theirs = self._texts([human.kept[index]] if index in human.kept else [])
            if index in new.changed and index in human.changed and theirs:
                is_whole &= ours == [(number, theirs)]
            parts += ours if index in new.changed else [(number, theirs)]
            added = self._texts(human.added[index])
            parts.append((None, added))
            if added != [self._ours[each].text for each in also_added]:
                parts += map(self._own, also_added)
        return self._merge(parts, is_whole)

    def with_words_only(self) -> MergedCode:
        parts = dict(map(self._own, range(len(self._ours))))
        for index, number in self._new.kept.items():
            is_open = index not in self._new.changed and index not in self._settled
            if is_open and index in self._human.kept:
                theirs = self._theirs[self._human.kept[index]]
                if theirs.opening == self._ours[number].opening:
                    parts[number] = [theirs.text]
        if not self._base and len(self._theirs) == len(self._ours):
            pairs = enumerate(zip(self._theirs, self._ours, strict=True))
            parts |= {
                n: [theirs.text] for n, (theirs, ours) in pairs if differs_in_words(theirs, ours)
            }
        is_whole = [*chain(*parts.values())] == [line.text for line in self._theirs]
        return self._merge(parts.items(), is_whole)

    def _own(self, number: int) -> _Part:
        return number, self._carried.get(number, [self._ours[number].text])

    def _texts(self, places: Sequence[int]) -> list[str]:
        return [self._theirs[place].text for place in places]

    def _edits(self) -> Iterator[tuple[list[int], list[CodeLine]]]:
        """Line by line, but for a comment that a person has put on more lines or on fewer."""
        human = self._human
        for is_changed, group in groupby(range(len(self._base)), human.changed.__contains__):
            run = list(group) if is_changed else []
            kept = [human.kept[index] for index in run if index in human.kept]
            places = sorted([*kept, *(place for index in run for place in human.added[index])])
            lines = [self._theirs[place] for place in places]
            if lines and len(lines) != len(run) and all(line.is_comment for line in lines):
                yield run, lines
            else:
                yield from (([i], [self._theirs[human.kept[i]]]) for i in run if i in human.kept)

    def _carry(self, indexes: list[int], lines: list[CodeLine]) -> None:
        if self._new.changed.isdisjoint(indexes):
            return
        starts = {number - step for number in self._fresh for step in range(len(indexes))}
        place = self._new.kept.get(indexes[0], indexes[0])
        for start in sorted(starts, key=lambda start: (abs(start - place), start)):
            numbers = range(start, start + len(indexes))
            if start < 0 or numbers.stop > len(self._ours) or self._carried.keys() & numbers:
                continue
            merged = [self._merged(i, lines[0], n) for i, n in zip(indexes, numbers, strict=True)]
            if merged[0] is not None and None not in merged:
                indent = self._ours[start].indent
                more = [indent + line.text.lstrip() for line in lines[1:]]
                self._carried |= {number: [] for number in numbers} | {start: [merged[0], *more]}
                self._settled.update(indexes)
                self._fresh.difference_update(numbers)
                return

    def _merged(self, index: int, theirs: CodeLine, number: int) -> str | None:
        """None unless the source's line has the words that the person's took the place of."""
        for old, merged in readings(theirs, self._ours[number]):
            if self._base[index] in (line_digests(old), line_digests(f"{old} ")):
                return merged
        return None

    def _merge(self, parts: Iterable[_Part], is_whole: bool) -> MergedCode:
        lines: list[str] = []
        places = {}
        for number, texts in parts:
            places[number] = range(len(lines), len(lines) + len(texts))
            lines += texts
        if is_whole or not (self._is_code and self._loses_comment(lines)):
            return MergedCode(lines, is_whole)
        comments = []
        for numbers in sentences(self._ours):
            text = " ".join(self._ours[number].comment for number in numbers)
            # A sentence is translated whole, also where it goes on in lines that did not change.
            held = (place for number in numbers for place in places.get(number, ()))
            shown = [place for place in held if CodeLine.read(lines[place]).has_comment]
            if shown and not self._fresh.isdisjoint(numbers) and is_prose(text):
                comments.append((text, shown))
        return MergedCode(lines, is_whole, comments)

    def _loses_comment(self, lines: Sequence[str]) -> bool:
        kept = {"", *(CodeLine.read(line).comment for line in lines)}
        human = self._human
        unedited = {place for index, place in human.kept.items() if index not in human.changed}
        edited = (line for place, line in enumerate(self._theirs) if place not in unedited)
        return any(line.comment not in kept for line in edited)

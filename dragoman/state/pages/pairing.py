"""Pairs rows of a source with their translations where no lockfile says how they belong.

Sections are matched first, then the rows within each two, and last what has moved between them.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from dragoman.formats.document import Block
from dragoman.state.alignment import HEADING
from dragoman.state.pages.clues import Clues, Scales, length_penalty
from dragoman.state.pages.definitions import label_of
from dragoman.state.pages.enclosures import ends_box, first_tag, openers, parents, tags_in
from dragoman.state.pages.forms import (
    is_wrapped_paragraph,
    restyled_spans,
    translated_lines,
    would_be_headings,
)
from dragoman.state.pages.fragments import fragments_in, in_source_terms, without
from dragoman.state.pages.front_matter import is_front_matter, pair_settings
from dragoman.state.pages.fusions import joined_alerts
from dragoman.state.pages.matching import Match, Weight, match_anywhere, match_in_order
from dragoman.state.pages.rows import Row
from dragoman.state.pages.spreads import find_spreads, is_left_open

# Weights, in the units of `Scales.evidence`. That two rows are of one family, and of one kind:
_SAME_FAMILY, _SAME_KIND = 1.5, 0.75
# That only one of them stands in a box, or has one of `Clues.traits`:
_OTHER_BOX, _OTHER_TRAIT = 1.0, 0.4
# That only the translation of a box has a title, however long:
_OWN_TITLE = 0.2
# That two headings have an anchor in common, and that their sections are built alike:
_SAME_ANCHOR, _SAME_SHAPE = 8.0, 1.75
# The evidence that pairs two rows, or two sections, wherever they stand.
_PROOF, _SECTION_PROOF = 1.1, 1.5
# Enough to be paired, and too little to be sure.
_GUESS = 0.1
_NO_WEIGHT = Weight()
_PARAGRAPH = "paragraph", ""
# Rows that open a box, to which a translator may give a title.
_BOXES = ("alert", "admonition", "container")
_COMPONENTS = ("container", "html", "jsx", "template")
_PATH = re.compile(r"""(["']).*?\1""")


@dataclass
class Pairing:
    # By target row.
    sources: dict[Row, Row] = field(default_factory=dict)
    # Target rows that may translate another row than theirs, or an earlier wording of it.
    guessed: set[Row] = field(default_factory=set)
    # Target rows that stand under another heading, or in another box, than their source does.
    strayed: set[Row] = field(default_factory=set)

    def add(self, source: Row, target: Row, is_sure: bool) -> None:
        self.sources[target] = source
        if not is_sure:
            self.guessed.add(target)


def pair_rows(sources: Sequence[Row], targets: Sequence[Row]) -> Pairing:
    pairing = Pairing()
    if not sources or not targets:
        return pairing
    for source, target, is_sure in pair_settings(sources, targets):
        pairing.add(source, target, is_sure)
    ours = _Body(sources, {})
    theirs = _Body(targets, find_spreads(sources, targets), would_be_headings(sources, targets))
    theirs.set_notes_aside(ours)
    _Bodies(ours, theirs, pairing).pair()
    return pairing


class _Body:
    """The rows after the front matter. One that only completes another is paired along with it."""

    def __init__(
        self,
        rows: Sequence[Row],
        spreads: Mapping[Row, Sequence[Row]],
        headings: Collection[Row] = (),
    ) -> None:
        """`headings` count as such, though they are paragraphs."""
        rests = {row for rest in spreads.values() for row in rest}
        rows = [row for row in rows if not (is_front_matter(row) or row in rests)]
        self.openers = openers(rows)
        self.parents = parents(rows, self.openers)
        self.rows = [row for row in rows if row not in self.openers]
        self.clues = {row: Clues.of(row) for row in self.rows}
        for row in spreads.keys() & self.clues.keys():
            self.clues[row] = Clues.of_all([Clues.of(each) for each in (row, *spreads[row])])
        # A translator's own label does not serve the links that a model writes.
        self.roles = {row: (row.family, first_tag(row) or label_of(row)) for row in self.rows}
        # `<tr><td>` is known by the tag that its end has, since a translator may part the two.
        for end, row in self.openers.items():
            if (tag := first_tag(end)) and (tag, False) in tags_in(row.text):
                self.roles[row] = row.family, tag
        self.roles |= dict.fromkeys(filter(is_wrapped_paragraph, self.rows), _PARAGRAPH)
        self.roles |= dict.fromkeys(filter(ends_box, self.rows), ("container", "end"))
        self.roles |= dict.fromkeys(headings, (HEADING, ""))
        self.boxes = {
            row: parent.family if parent and parent.family != HEADING else ""
            for row, parent in self.parents.items()
        }
        starts = [index for index, row in enumerate(self.rows) if self.roles[row][0] == HEADING]
        # What stands before the first heading.
        self.lead = self.rows[: starts[0]] if starts else self.rows
        self.sections = [self.rows[a:b] for a, b in pairwise([*starts, len(self.rows)])]
        levels = [self.rows[start].kind for start in starts]
        self.has_title = levels[:1] == ["h1"] and levels.count("h1") == 1
        self._describe(self.sections)

    def set_notes_aside(self, source: "_Body") -> None:
        """A section is known by its rows outside any kind of box that the source does not use.

        Unless it is then like none of the source's, as where the box holds a translation.
        """
        used, notes = set(source.roles.values()), set()
        for row in self.rows:
            is_own = row.family in _COMPONENTS and self.roles[row] not in used
            if is_own or (self.parents[row] in notes and self.roles[row][0] != HEADING):
                notes.add(row)
        if notes:
            known = {frozenset(shape.items()) for shape in source.shapes}
            rests = ([row for row in rows if row not in notes] for rows in self.sections)
            self._describe(
                [
                    rest if frozenset(_shape(rest).items()) in known else rows
                    for rows, rest in zip(self.sections, rests, strict=True)
                ]
            )

    def _describe(self, sections: Sequence[Sequence[Row]]) -> None:
        self.section_clues = [Clues.of_all(self.clues_of(rows)) for rows in sections]
        self.shapes = list(map(_shape, sections))

    def clues_of(self, rows: Sequence[Row]) -> list[Clues]:
        return [self.clues[row] for row in rows]


class _Bodies:
    def __init__(self, ours: _Body, theirs: _Body, pairing: Pairing) -> None:
        self._ours, self._theirs, self._pairing = ours, theirs, pairing
        theirs.roles |= dict.fromkeys(joined_alerts(ours.rows, theirs.rows), _PARAGRAPH)
        if translated := translated_lines(ours.rows, theirs.rows):
            for body in (ours, theirs):
                body.clues = {row: without(each, translated) for row, each in body.clues.items()}
                body.section_clues = [without(each, translated) for each in body.section_clues]
        self._row_scales = Scales(ours.clues.values(), theirs.clues.values())
        # Until the headings are paired, nothing tells whether these lead to the same one.
        self._own_fragments = fragments_in(theirs.clues) - fragments_in(ours.clues)
        if self._own_fragments:
            unshared = fragments_in(theirs.clues) ^ fragments_in(ours.clues)
            for body in (ours, theirs):
                body.section_clues = [without(each, unshared) for each in body.section_clues]
        self._section_scales = Scales(ours.section_clues, theirs.section_clues)

    def pair(self) -> None:
        ours, theirs = self._ours, self._theirs
        sections = self._match_sections()
        if self._own_fragments:
            self._follow_fragments(sections)
        self._pair_within(ours.lead, theirs.lead, is_sure=True)
        for i, j, is_sure in sections:
            (heading, *sources), (translation, *targets) = ours.sections[i], theirs.sections[j]
            self._add(heading, translation, is_sure)
            self._pair_within(sources, targets, is_sure)
        self._pair_strays()
        self._pair_boxes()
        self._pair_completions()
        self._mark_strays()

    def _mark_strays(self) -> None:
        origins, parents = self._pairing.sources, self._theirs.parents
        for row, parent in parents.items():
            if source := origins.get(row):
                # What a translator put into a box of their own stays there.
                above = parents[parent] if parent and self._is_own_box(parent) else parent
                origin = origins.get(above, above) if above else None
                if origin is not self._ours.parents[source] or above in self._pairing.strayed:
                    self._pairing.strayed.add(row)

    def _is_own_box(self, row: Row) -> bool:
        return row.family != HEADING and row not in self._pairing.sources

    def _pair_boxes(self) -> None:
        """Two that hold a pair are one, wherever they stand. Else a row would leave its box."""
        taken = set(self._pairing.sources.values())
        for row in reversed(self._theirs.rows):
            source, theirs = self._pairing.sources.get(row), self._theirs.parents[row]
            ours = self._ours.parents[source] if source else None
            is_open = ours and theirs and self._is_own_box(theirs) and ours not in taken
            if ours and theirs and is_open and self._fit(ours, theirs):
                self._add(ours, theirs, is_sure=row not in self._pairing.guessed)
                taken.add(ours)

    def _follow_fragments(self, sections: list[Match]) -> None:
        """Two links to paired headings are one clue, as in a translated table of contents."""
        ours, theirs = self._ours, self._theirs
        headings = {theirs.sections[j][0]: ours.sections[i][0] for i, j, _ in sections}
        theirs.clues = in_source_terms(ours.clues, theirs.clues, headings)
        # One that leads to no known heading may stand for any of those that are left.
        if fragments_in(theirs.clues) & self._own_fragments:
            unshared = fragments_in(theirs.clues) ^ fragments_in(ours.clues)
            for body in (ours, theirs):
                body.clues = {row: without(each, unshared) for row, each in body.clues.items()}
        self._row_scales = Scales(ours.clues.values(), theirs.clues.values())

    def _pair_completions(self) -> None:
        completions = {opener: row for row, opener in self._ours.openers.items()}
        for row, opener in self._theirs.openers.items():
            origin = self._pairing.sources.get(opener)
            if origin and (source := completions.pop(origin, None)):
                self._pairing.add(source, row, opener not in self._pairing.guessed)

    def _match_sections(self) -> list[Match]:
        ours, theirs = self._ours.section_clues, self._theirs.section_clues
        proven = match_anywhere(ours, theirs, self._section_evidence, _SECTION_PROOF)
        in_order = match_in_order(ours, theirs, self._section_weight, proven)
        return [*(Match(i, j, is_sure=True) for i, j in proven), *in_order]

    def _section_evidence(self, i: int, j: int) -> float:
        one, other = self._ours.section_clues[i], self._theirs.section_clues[j]
        evidence = self._section_scales.evidence(one, other)
        evidence += self._evidence(self._ours.sections[i][0], self._theirs.sections[j][0])
        are_titles = i == j == 0 and self._ours.has_title and self._theirs.has_title
        return evidence + _SAME_ANCHOR * bool(one.anchors & other.anchors or are_titles)

    def _section_weight(self, i: int, j: int) -> Weight:
        one, other = self._ours.shapes[i], self._theirs.shapes[j]
        likeness = (2 * (one & other).total() + 1) / (one.total() + other.total() + 1)
        likeness = (2 * likeness + (one == other)) / 3
        has_same_level = self._ours.sections[i][0].kind == self._theirs.sections[j][0].kind
        penalty = length_penalty(self._ours.section_clues[i], self._theirs.section_clues[j]) / 2
        return Weight(
            _SAME_SHAPE * likeness + has_same_level, self._section_evidence(i, j) - penalty
        )

    def _pair_within(self, sources: list[Row], targets: list[Row], is_sure: bool) -> None:
        if not sources or not targets:
            return
        ours, theirs = self._ours.clues_of(sources), self._theirs.clues_of(targets)
        has_same_shape = [row.kind for row in sources] == [row.kind for row in targets]
        # A translator may sort a list anew, or put a sentence after the code that it introduces.
        proven = match_anywhere(
            ours, theirs, lambda i, j: self._evidence(sources[i], targets[j]), _PROOF
        )

        def weigh(i: int, j: int) -> Weight:
            weight = self._weight(sources[i], targets[j])
            # Two blocks of imports cannot stand side by side.
            is_needed = (has_same_shape and i == j) or sources[i].family == "esm"
            return Weight(_GUESS) if is_needed and weight.form and sum(weight) < _GUESS else weight

        for i, j in proven:
            self._add(sources[i], targets[j], is_sure=True)
        for i, j, is_row_sure in match_in_order(ours, theirs, weigh, proven):
            self._add(sources[i], targets[j], is_sure and is_row_sure)

    def _pair_strays(self) -> None:
        """Rows that a new heading, a lost one or a move has put into another section."""
        taken = {*self._pairing.sources, *self._pairing.sources.values()}
        sources, targets = (
            [row for row in body.rows if row not in taken and row.family != HEADING]
            for body in (self._ours, self._theirs)
        )
        for i, j in match_anywhere(
            self._ours.clues_of(sources),
            self._theirs.clues_of(targets),
            lambda i, j: self._evidence(sources[i], targets[j]),
            _PROOF,
        ):
            ours, theirs = self._ours.parents[sources[i]], self._theirs.parents[targets[j]]
            # It would leave its box behind, and take that box's end along.
            if not (theirs and self._is_own_box(theirs)) or (ours and self._fit(ours, theirs)):
                self._add(sources[i], targets[j], is_sure=True)

    def _fit(self, source: Row, target: Row) -> bool:
        return self._ours.roles[source] == self._theirs.roles[target]

    def _evidence(self, source: Row, target: Row) -> float:
        if not self._fit(source, target):
            return 0.0
        return self._row_scales.evidence(self._ours.clues[source], self._theirs.clues[target])

    def _weight(self, source: Row, target: Row) -> Weight:
        if not self._fit(source, target):
            return _NO_WEIGHT
        ours, theirs = self._ours.clues[source], self._theirs.clues[target]
        form = _SAME_FAMILY + _SAME_KIND * (source.kind == target.kind)
        penalty = length_penalty(ours, theirs) + _OTHER_TRAIT * len(ours.traits ^ theirs.traits)
        if source.family in _BOXES and not ours.length:
            penalty = min(penalty, _OWN_TITLE)
        penalty += _OTHER_BOX * (self._ours.boxes[source] != self._theirs.boxes[target])
        evidence = self._row_scales.evidence(ours, theirs)
        # Code is still the same block when all its comments and strings are translated.
        if evidence < 0 and not _is_prose(source):
            evidence /= 3
        elif evidence < 0 and (spans := restyled_spans(source, target, ours.kept, theirs.kept)):
            evidence = self._row_scales.evidence(without(ours, spans), without(theirs, spans))
        return Weight(form, evidence - penalty)

    def _add(self, source: Row, target: Row, is_sure: bool) -> None:
        is_outdated = self._ours.clues[source].contradicts(self._theirs.clues[target])
        lacks_columns = len(source.cells) > len(target.cells)
        lacks_imports = source.family == "esm" and not _imports(source) <= _imports(target)
        # The source's further blocks would land after its closing tag.
        ends_early = is_left_open(source.cells[0].block.content, target.cells[0].block.content)
        is_behind = is_outdated or lacks_columns or lacks_imports or ends_early
        is_alike = source.family == target.family
        self._pairing.add(source, target, is_sure and is_alike and not is_behind)


def _shape(section: Sequence[Row]) -> Counter[str]:
    return Counter(row.kind for row in section[1:])


def _is_prose(row: Row) -> bool:
    return any(not cell.block.is_code or _is_code_span(cell.block) for cell in row.cells)


def _is_code_span(block: Block) -> bool:
    return bool(block.protected) and block.content.startswith("`")


def _imports(row: Row) -> set[str]:
    return set(re.findall(r"\w+", _PATH.sub("", row.cells[0].block.content)))

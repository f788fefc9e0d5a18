"""Gives the texts of a page the destinations and anchors that its translation needs.

A text keeps its author and its source through this, so it is never taken for an edit.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dragoman.formats.document import Destination, Use
from dragoman.formats.text import Edit, splice
from dragoman.formats.wording import address_name
from dragoman.links.indexes import local_fragments_in
from dragoman.links.lookup import Lookups
from dragoman.links.page_links import PageLinks
from dragoman.links.record import LinkRecord, destination_hash
from dragoman.model.items import Item
from dragoman.model.locales import language_of
from dragoman.model.sites import AnchorStyle
from dragoman.model.units import Unit
from dragoman.repository.tree import Tree
from dragoman.state.alignment import HEADING
from dragoman.state.item_state import NewText, UnitState, Written
from dragoman.state.pages.cell_links import CellLink
from dragoman.state.pages.own_markup import anchor_name, split_anchor
from dragoman.state.pages.rows import Cell, family_of
from dragoman.state.pages.state import PageState


class Relinker:
    def __init__(self, tree: Tree, item: Item, state: PageState, record: str) -> None:
        self._item, self._state, self._document = item, state, state.source.document
        self._links = PageLinks(item, Lookups(tree).of(item))
        self._names_headings = bool(item.site and item.site.anchor_style is AnchorStyle.LINK)
        self._before = LinkRecord.read(record)
        self._written_before: dict[str, list[str]] = {}
        for source, written in self._before.adjusted:
            self._written_before.setdefault(source, []).append(written)
        # One for each of the state's units.
        self._cells = [
            (cell, cell.source)
            for link in state.links.by_source
            for cell in link.cells
            if cell.source
        ]
        self._adjusted = {
            (each.text, each.use): self._links.adjusted(each.text, each.use)
            for in_block in self._document.destinations
            for each in in_block
        }
        # What is asked later depends on the target, whose changes a survey sees anyway.
        questions = self._links.questions
        changed = {(old, new) for (old, _), new in self._adjusted.items() if old != new}
        known = "".join(sorted({destination_hash(text) for text, _ in self._adjusted}))
        linked = sorted(local_fragments_in(self._document.text.encode()))
        state_digest = self._links.state(questions)
        self._record = LinkRecord(state_digest, questions, sorted(changed), known, linked)
        self._unpinned: set[str] = set()
        # The anchors that the texts themselves link to.
        self._linked: set[str] = set()

    @property
    def record(self) -> str:
        """For the lockfile, once the texts are relinked."""
        return str(replace(self._record, unpinned=sorted(self._unpinned)))

    def relinked(self, texts: Sequence[NewText]) -> list[NewText]:
        """Given a text for each of the state's units."""
        self._linked = local_fragments_in("\n".join(new.text or "" for new in texts).encode())
        return [
            new
            if new.text is None or (text := self._text(unit, *cells, new, new.text)) == new.text
            else new._replace(text=text)
            for unit, cells, new in zip(self._state.units, self._cells, texts, strict=True)
        ]

    def amended(self, texts: Sequence[NewText]) -> Written:
        """The target with these texts in place of its own, and every other byte as it is."""
        contents = {
            cell.target.index: new.text
            for (cell, _), new in zip(self._cells, texts, strict=True)
            if cell.target and new.text is not None
        }
        return self._state.amended(contents)

    def _text(self, unit: UnitState, cell: CellLink, source: Cell, new: NewText, text: str) -> str:
        if wanted := self._document.destinations[source.index]:
            found = self._document.destinations_in(source.block.kind, text)
            is_kept = text == unit.text
            own = {} if is_kept else self._own_links(unit, source, new)
            origins = self._origins(unit, new, found, wanted)
            edits = [
                Edit(each.start, each.end, own.get(origin) or self._adjusted[origin, each.use])
                for each, origin in origins
                if not (is_kept and self._is_chosen(cell, each, new))
            ]
            # A name that a link's words imply is spelled out only if it changes.
            implied = {Edit(each.start, each.end, each.text) for each in found if each.implied}
            text = splice(text, [edit for edit in edits if edit not in implied])
        if source.block.unit is None:
            return text
        if text != unit.text and (former := self._linked_slug(cell, source.block.unit)):
            text = self._document.with_former_slug(source.block.unit, text, former)
        if not self._item.pin_anchors and not new.record.is_human:
            return self._document.unpinned(source.block.unit, text)
        # In Documenter, a model's link names the source's anchor, whatever the link had before.
        is_renamed = self._names_headings and not new.record.is_human
        is_linked = (lambda _: False) if is_renamed else self._links.is_linked
        pinned = self._document.pinned(source.block.unit, text, is_linked)
        slug = self._document.slug(source.block.unit)
        if not slug and (anchor := self._lacking_anchor(cell, source, text)):
            pinned, slug = text + anchor, anchor_name(anchor)
        # What a person wrote is changed only to mend a link.
        is_guarded = pinned != text and new.record.is_human and not self._item.pin_unlinked
        if is_guarded and slug not in self._linked and not self._links.is_needed(slug):
            self._unpinned.add(slug)
            return text
        return pinned

    def _lacking_anchor(self, cell: CellLink, source: Cell, text: str) -> str:
        """The source heading's own, in braces. It would replace the slug of a person's words."""
        if not self._item.pin_anchors or family_of(source.block.kind) != HEADING:
            return ""
        anchor, unit = split_anchor(source.block.content)[1], source.block.unit
        has_one = text.endswith(("}", "}%")) or split_anchor(text)[1]
        if not (anchor and unit) or has_one or self._linked_slug(cell, unit):
            return ""
        return "" if anchor_name(anchor) in self._state.target.document.anchors else anchor

    def _linked_slug(self, cell: CellLink, source: Unit) -> str:
        """That of the heading as the target has it, if a translator has linked to it."""
        unit = cell.target.block.unit if cell.target else None
        slug = self._state.target.document.slug(unit) if unit else ""
        if not slug or slug == self._document.slug(source) or self._before.knows(f"#{slug}"):
            return ""
        return slug if self._links.is_linked(slug) else ""

    def _origins(
        self,
        unit: UnitState,
        new: NewText,
        found: Sequence[Destination],
        wanted: Sequence[Destination],
    ) -> Iterator[tuple[Destination, str]]:
        """Those that stand for one of the source's. Any other is a person's own."""
        as_in_source, as_written = (
            defaultdict[tuple[str, Use], deque[str]](deque) for _ in range(2)
        )
        by_name = defaultdict(set)
        for each in wanted:
            as_in_source[each.text, each.use].append(each.text)
            by_name[_name(each)].add(each.text)
            for written in self._written_before.get(each.text, [each.text]):
                as_written[written, each.use].append(each.text)
        # What was written for one destination may be the source's spelling of another.
        is_kept = new.text == unit.text
        first, second = (as_written, as_in_source) if is_kept else (as_in_source, as_written)
        for each in found:
            if origins := first.get((each.text, each.use)) or second.get((each.text, each.use)):
                yield each, origins[0]
                origins.rotate(-1)
            elif len(similar := by_name[_name(each)]) == 1 and self._is_astray(unit, new, each):
                yield each, min(similar)

    def _is_astray(self, unit: UnitState, new: NewText, destination: Destination) -> bool:
        """It was adjusted for another page, or on a branch whose record a merge has lost."""
        if not new.record.is_human:
            return True
        return unit.is_borrowed and not self._links.from_target(destination.text, destination.use)

    def _is_chosen(self, cell: CellLink, destination: Destination, new: NewText) -> bool:
        """A person has put the source's destination back, and it works."""
        text = destination.text
        return (
            new.record.is_human
            and cell.known is not None
            and text in self._written_before
            and self._links.from_target(text, destination.use) is not None
        )

    def _own_links(self, unit: UnitState, source: Cell, new: NewText) -> dict[str, str]:
        """By the source's destination, what a person had in its place in the text that is updated.

        A model's update is written with the source's markup, which would undo that choice.
        """
        if not (new.record.is_human and unit.text and source.block.unit):
            return {}
        old = self._document.destinations_in(source.block.kind, unit.text)
        wanted = self._document.destinations[source.index]
        return self._in_own_language(old, wanted) | self._exchanged(old, wanted)

    def _exchanged(
        self, old: Sequence[Destination], wanted: Sequence[Destination]
    ) -> dict[str, str]:
        """The same, as far as the record shows that the source had those before."""
        origin_of = {written: text for text, written in self._before.adjusted}
        own = [
            each
            for each in old
            if each.text not in origin_of
            and (each.text in self._written_before or not self._before.knows(each.text))
        ]
        present = Counter(origin_of.get(each.text, each.text) for each in old if each not in own)
        lacking = []
        for each in wanted:
            present[each.text] -= 1
            if present[each.text] < 0 and self._before.knows(each.text):
                lacking.append(each)
        if [each.use for each in own] != [each.use for each in lacking]:
            return {}
        return {
            replaced.text: chosen.text
            for replaced, chosen in zip(lacking, own, strict=True)
            if chosen.text != replaced.text or self._links.from_target(chosen.text, chosen.use)
        }

    def _in_own_language(
        self, old: Sequence[Destination], wanted: Sequence[Destination]
    ) -> dict[str, str]:
        """Those that differ only in their language, which takes no record to see."""
        theirs = {_without_language(each.text, self._item.locale): each.text for each in old}
        unadjusted = (one.text for one in wanted if self._adjusted[one.text, one.use] == one.text)
        pairs = ((text, _without_language(text, self._item.source_locale)) for text in unadjusted)
        return {text: theirs[bare] for text, bare in pairs if bare in theirs}


def _without_language(address: str, locale: str) -> str:
    return re.sub(
        rf"(?i)(?<=/){language_of(locale)}(?:[-_][A-Za-z]{{2,4}})?[/.]", "", address, count=1
    )


def _name(destination: Destination) -> tuple[str, str, Use]:
    return address_name(destination.text), destination.text.partition("#")[2], destination.use

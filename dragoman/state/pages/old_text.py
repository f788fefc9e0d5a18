"""An outdated text of a page, as the model is shown it and as it lives on in the update."""

from dataclasses import dataclass
from functools import cached_property

from dragoman.formats.wording import unescaped
from dragoman.model.items import Item
from dragoman.model.units import Unit
from dragoman.state.item_state import UnitState
from dragoman.state.pages.added_markup import AddedMarkup
from dragoman.state.pages.earlier_phrases import earlier_phrases, is_one_phrase
from dragoman.state.pages.rows import Cell, is_running_text
from dragoman.state.pages.state import PageState
from dragoman.state.source_sentences import translated_part


@dataclass
class OldText:
    item: Item
    state: PageState
    unit: UnitState
    source: Cell
    target: Cell | None
    # The source that it was written for, if that is known, and the lockfile's record of links.
    earlier_source: str | None
    links: str

    def by_phrase(self, prose: Unit) -> list[str]:
        text = self._added.bare_text if self._added else self.unit.whole_text
        text = translated_part(self.item, self.unit, text)
        if is_one_phrase(self.state.source.document, self.source):
            return [unescaped(text)]
        # A setting or the title of a box is read as one only in its place.
        old = self.target if self.target and self.target.block.content == text else text
        return earlier_phrases(self.item, self.state, prose, old)

    def in_update(self, update: str) -> str:
        return self._added.restored(update) if self._added else update

    @cached_property
    def _added(self) -> AddedMarkup | None:
        record = self.unit.record
        if not (record and record.is_human and is_running_text(self.source)):
            return None
        return AddedMarkup(self.state, self.unit, self.source, self.earlier_source, self.links)

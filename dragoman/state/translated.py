"""An item's current translations, taken apart into phrases: the inverse of composing them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from dragoman.formats.document import Document
from dragoman.formats.syntaxes.registry import branch_phrases
from dragoman.formats.tags import TAG, renumbered
from dragoman.model.digests import digest
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.locales import same_locale
from dragoman.model.memory import MemoryPair, is_storable
from dragoman.model.plans import Need
from dragoman.model.records import Author, Record
from dragoman.model.units import Phrase, Unit
from dragoman.state.catalogs import CatalogState
from dragoman.state.contexts import Contexts, is_trusted, twin_keys
from dragoman.state.copies import changes_language
from dragoman.state.files import Files
from dragoman.state.item_state import ItemState, UnitState
from dragoman.state.pages.rereading import was_misread
from dragoman.state.pages.state import PageState
from dragoman.state.sound_keys import PhraseMemo

# A translation for each phrase of a unit, and whether they are certain.
_Parts = tuple[Sequence[str], bool]
_HUMAN = Author.HUMAN


class TranslatedPhrase(NamedTuple):
    # What a model would be asked, were the translation missing.
    need: Need
    pair: MemoryPair


def translated_phrases(files: Files) -> Iterator[TranslatedPhrase]:
    """Raises `FileError` where the files cannot be read, or not be matched."""
    if not _is_in_its_locale(files):
        return
    item, state, guidance = files.item, files.open(), guidance_digest(files.item)
    reader = _UnitReader(item, state)
    for unit in state.units:
        for phrase, memo in reader.phrases(unit):
            assert unit.record
            pair = _pair(item, guidance, unit.record, memo)
            yield TranslatedPhrase(Need(unit.id, phrase, unit.name, unit.line), pair)


def translated_pairs(files: Files) -> list[MemoryPair]:
    """Those of `translated_phrases`, at less cost."""
    if not _is_in_its_locale(files):
        return []
    item, state, guidance = files.item, files.open_unsettled(), guidance_digest(files.item)
    # Each with its place among the units.
    found: list[tuple[float, Record | None, Iterable[PhraseMemo] | None]] = []
    if isinstance(state, CatalogState) and state.sound:
        places = (before - 0.5 for before in state.catalog.skipped.values())
        records, memos = (entry.record for entry in state.sound.entries), state.sound.phrases()
        if None in memos:
            state = files.open()
        else:
            found += zip(places, records, memos, strict=True)
    reader = _UnitReader(item, state)
    found += [
        (place, unit.record, [memo for _, memo in reader.phrases(unit)])
        for place, unit in enumerate(state.units)
    ]
    return [
        _pair(item, guidance, record, memo)
        for _, record, own in sorted(found, key=itemgetter(0))
        if record and own
        for memo in own
    ]


def remember_sound_keys(
    item: Item, state: CatalogState, faulty: Collection[str], *, for_memory: bool
) -> None:
    """Once all units of a state from `Files.open_unsettled` are checked."""
    if not state.sound:
        return
    twins = twin_keys({unit.id: unit.source for unit in state.units})
    units = [
        unit
        for unit in state.units
        if unit.prose and is_trusted(unit) and unit.id not in faulty and unit.id not in twins
    ]
    reader, phrases = _UnitReader(item, state), None
    if for_memory:
        phrases = {unit.id: [memo for _, memo in reader.phrases(unit)] for unit in units}
    state.sound.remember({unit.id: unit.record for unit in units if unit.record}, phrases)


def _is_in_its_locale(files: Files) -> bool:
    written_in = files.summary.locale or files.item.locale
    return files.target is not None and same_locale(written_in, files.item.locale)


def _pair(item: Item, guidance: str, record: Record, memo: PhraseMemo) -> MemoryPair:
    source, target, context, syntax, is_exact = memo
    # A model's update of human text has not been read by a person.
    is_human = record.author is _HUMAN
    return MemoryPair(
        source, target, is_human, item.target, context, syntax, record.recipe, guidance, is_exact
    )


def guidance_digest(item: Item) -> str:
    return digest(item.guidance, length=8) if item.guidance else ""


class _UnitReader:
    def __init__(self, item: Item, state: ItemState) -> None:
        self._contexts, self._is_other_language = Contexts(state), changes_language(item)
        self._parts = (
            _PageReader(state) if isinstance(state, PageState) else _CatalogReader(item, state)
        ).parts

    def phrases(self, unit: UnitState) -> Iterator[tuple[Phrase, PhraseMemo]]:
        prose, text = unit.prose, unit.text
        if not (prose and text and is_trusted(unit) and (parts := self._parts(prose, text))):
            return
        targets, is_exact = parts
        contexts = self._contexts.of(prose)
        for phrase, reply, context in zip(prose.phrases, targets, contexts, strict=True):
            source, target = phrase.text.strip(), reply.strip()
            # Many tools fill what nobody has translated with the source.
            if is_storable(source, target) and not (self._is_other_language and source == target):
                yield phrase, (source, target, context, phrase.syntax, is_exact)


class _CatalogReader:
    def __init__(self, item: Item, state: ItemState) -> None:
        self._state = state
        self._from_target = replace(item, source_locale=item.locale)

    def parts(self, unit: Unit, text: str) -> _Parts | None:
        first = unit.phrases[0]
        if len(unit.phrases) == 1 and first.text == unit.source:
            parts = [text]
        else:
            parts = [each.text for each in branch_phrases(self._from_target, text, first.syntax)]
        if len(parts) != len(unit.phrases):
            return None
        with suppress(FileError):
            if self._state.compose(unit, parts) == text:
                return parts, True
        # Branches in another order would be paired with the wrong sources.
        return (parts, False) if len(parts) == 1 else None


class _PageReader:
    def __init__(self, state: PageState) -> None:
        self._source: Document = state.source.document
        self._target: Document = state.target.document
        self._theirs = {block.content: block for block in self._target.blocks}
        self._ours = {block.content: block for block in self._source.blocks}

    def parts(self, unit: Unit, text: str) -> _Parts | None:
        block, origin = self._theirs.get(text), self._ours.get(unit.source)
        # Its words would bring a translated tag along, such as DocC's `Note:`.
        theirs = block.unit if block and not (origin and was_misread(origin, block)) else None
        if theirs is None or len(theirs.phrases) != len(unit.phrases):
            return None
        texts = [phrase.text for phrase in theirs.phrases]
        if not any(TAG.search(each.text) for each in (*unit.phrases, *theirs.phrases)):
            return texts, True
        markups = zip(self._target.markup(theirs), self._source.markup(unit), strict=True)
        numbers = [_same_markup(*each) for each in markups]
        if None in numbers:
            return texts, False
        return [renumbered(text, new or {}) for text, new in zip(texts, numbers, strict=True)], True


def _same_markup(theirs: Mapping[int, str], ours: Mapping[int, str]) -> dict[int, int] | None:
    """For each tag of a translation, the source's. None unless they have the same markup.

    One may differ, as does a link that leads to the translated page.
    """
    left = dict(ours)
    numbers, unmatched = {}, []
    for number, markup in theirs.items():
        same = [each for each in left if left[each] == markup]
        if same:
            numbers[number] = same[0]
            del left[same[0]]
        else:
            unmatched.append(number)
    if len(unmatched) != len(left) or len(left) > 1:
        return None
    return numbers | dict(zip(unmatched, left, strict=True))

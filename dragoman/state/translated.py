"""An item's current translations, taken apart into phrases: the inverse of composing them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from dragoman.formats.document import Document
from dragoman.formats.syntaxes.registry import branch_phrases
from dragoman.formats.tags import TAG, renumbered
from dragoman.model.digests import digest
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.locales import same_locale
from dragoman.model.memory import MemoryPair
from dragoman.model.plans import Need
from dragoman.model.records import Author
from dragoman.model.units import Unit
from dragoman.state.contexts import Contexts, is_trusted
from dragoman.state.files import Files
from dragoman.state.item_state import ItemState, changes_language
from dragoman.state.pages.state import PageState

# A translation for each phrase of a unit, and whether they are certain.
_Parts = tuple[Sequence[str], bool]


class TranslatedPhrase(NamedTuple):
    # What a model would be asked, were the translation missing.
    need: Need
    pair: MemoryPair


def translated_phrases(files: Files) -> Iterator[TranslatedPhrase]:
    """Raises `FileError` where the files cannot be read, or not be matched."""
    item, written_in = files.item, files.summary.locale
    if files.target is None or (written_in and not same_locale(written_in, item.locale)):
        return
    state = files.open()
    contexts, guidance = Contexts(state), guidance_digest(item)
    reader = _PageReader(state) if isinstance(state, PageState) else _CatalogReader(item, state)
    is_other_language = changes_language(item)
    for unit in state.units:
        prose, text, record = unit.prose, unit.text, unit.record
        if not (prose and text and record and is_trusted(unit)):
            continue
        if (parts := reader.parts(prose, text)) is None:
            continue
        targets, is_exact = parts
        for phrase, target, context in zip(prose.phrases, targets, contexts.of(prose), strict=True):
            pair = MemoryPair(
                phrase.text.strip(),
                target.strip(),
                # A model's update of human text has not been read by a person.
                record.author is Author.HUMAN,
                item.target,
                context,
                phrase.syntax,
                record.recipe,
                guidance,
                is_exact,
            )
            # Many tools fill what nobody has translated with the source.
            if pair.is_storable and not (is_other_language and pair.source == pair.target):
                yield TranslatedPhrase(Need(unit.id, phrase, unit.name, unit.line), pair)


def guidance_digest(item: Item) -> str:
    return digest(item.guidance, length=8) if item.guidance else ""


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
        self._units = {block.content: block.unit for block in self._target.blocks}

    def parts(self, unit: Unit, text: str) -> _Parts | None:
        theirs = self._units.get(text)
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

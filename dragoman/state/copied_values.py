"""Among a catalog's values that equal their source, tells the untranslated from the names."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from dragoman.model.items import Item
from dragoman.state import copies

# A word that a file translates so often, and never keeps, is hardly a name or a loanword.
_SURE_USES, _LIKELY_USES = 3, 2
# Even well-kept files have a few copies with such a word, as "Mine" is in German.
_HABIT = 5
# A loanword may change its ending, as "Tags" does in "Tag-Liste".
_STEM = 3


class CopiedValues:
    def __init__(self, item: Item, pairs: Sequence[tuple[str, str]]) -> None:
        """`pairs` has each source of the catalog that has a value, and that value."""
        self._item, self._pairs = item, pairs

    def is_stand_in(self, text: str, is_new: bool) -> bool:
        """It `is_new` if it was added to a file that Dragoman already keeps."""
        if copies.is_source_sentence(self._item, text):
            return True
        if not copies.changes_language(self._item):
            return False
        if self._is_filled_in:
            return copies.is_phrase(text) or self._uses(text) >= _LIKELY_USES
        return is_new and self._uses(text) >= _SURE_USES

    @cached_property
    def _is_filled_in(self) -> bool:
        same = [source for source, value in self._pairs if source == value]
        if copies.is_filled_in(self._item, same):
            return True
        return len(same) >= _HABIT and sum(self._uses(s) >= _SURE_USES for s in {*same}) >= _HABIT

    def _uses(self, text: str) -> int:
        """How often the file translates one of its words that it never keeps."""
        return max((self._translated[word] for word in copies.plain_words(text)), default=0)

    @cached_property
    def _translated(self) -> Counter[str]:
        uses, kept = Counter[str](), set[str]()
        for source, value in self._pairs:
            if source != value:
                words, text = copies.plain_words(source), value.lower()
                uses.update(words)
                kept.update(word for word in words if word[:_STEM] in text)
        return Counter({word: count for word, count in uses.items() if word not in kept})

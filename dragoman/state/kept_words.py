"""The words that a file's translators leave as the source has them, such as "Dashboard"."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from dragoman.model.units import Phrase
from dragoman.state.item_state import UnitState

# Latin letters, which every script borrows. The names of placeholders are no words.
_WORD = re.compile(r"\{[^{}]*+\}|<[^<>]*+>|%\(\w++\)|([A-Za-zÀ-ɏ]{2,}+)")
_LABEL_WORDS = 3
# In characters. Labels and short sentences tell enough, and are quick to read.
_LONGEST_READ = 120
_LEAST_USES = 2


class KeptWords:
    def __init__(self, units: Sequence[UnitState], others: Iterable[tuple[str, str]] = ()) -> None:
        """`others` are further sources, each with a person's text."""
        self._units, self._others = units, others

    def marked(self, phrase: Phrase) -> Phrase:
        """Only a label may consist of such words alone."""
        words = _words(phrase.text) if len(phrase.text) <= _LONGEST_READ else set()
        kept = words & self._kept if 0 < len(words) <= _LABEL_WORDS else ()
        return replace(phrase, kept_words=tuple(sorted(kept))) if kept else phrase

    @cached_property
    def _kept(self) -> set[str]:
        texts = (
            (unit.source, unit.text)
            for unit in self._units
            if unit.prose and unit.text and unit.record and unit.record.is_human
            if not unit.is_fuzzy
        )
        pairs = [
            (_words(source), _words(text), source == text)
            for source, text in chain(texts, self._others)
            if len(source) <= _LONGEST_READ
        ]
        # Some platforms fill in the source wherever nobody has translated yet.
        is_filled_in = 5 * sum(is_copy for *_, is_copy in pairs) > len(pairs)
        used, kept = Counter[str](), Counter[str]()
        for source, text, is_copy in pairs:
            if not is_copy or (len(source) <= _LABEL_WORDS and not is_filled_in):
                used.update(source)
                kept.update(source & text)
        return {
            word for word, times in kept.items() if times >= max(_LEAST_USES, used[word] * 2 / 3)
        }


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold())) - {""}

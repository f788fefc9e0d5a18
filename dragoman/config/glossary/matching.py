"""Finds glossary terms in text, at a cost that does not grow with the glossary."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from dragoman.formats.tags import TAG
from dragoman.model.items import Term

# Thai, Lao, Myanmar, Khmer, kana and Han have no spaces, and Korean attaches its particles.
# There, each character counts as a word.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
)
# Vowel signs and accents, which `\w` leaves out.
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"(?:[^\W{_UNSPACED}]|[{_MARKS}])+|\S")
_SHORTEST_STEM = 3

_Words = tuple[str, ...]


class TermMatcher:
    """Whole words only, and the longest term where several start at the same word."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self._terms: defaultdict[_Words, list[Term]] = defaultdict(list)
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        for term in terms:
            if words := _folded(_words(term.source)):
                self._terms[words].append(term)
                self._lengths[words[0]].add(len(words))

    def find(self, *texts: str) -> list[Term]:
        """The terms that occur in any of the texts, each once, in order of appearance."""
        if not self._terms:
            return []
        return list(dict.fromkeys(term for text in texts for term in self._scan(_words(text))))

    def violations(self, source: str, translation: str) -> list[Term]:
        """The source's terms that the translation does not render as the glossary says."""
        return [term for term in self.find(source) if not _is_rendered(term, translation)]

    def _scan(self, words: _Words) -> Iterator[Term]:
        folded = _folded(words)
        free_from = 0
        for index, word in enumerate(folded):
            if index < free_from:
                continue
            for length in sorted(self._lengths.get(word, ()), reverse=True):
                span = slice(index, index + length)
                if term := _best_case(self._terms.get(folded[span], ()), words[span]):
                    yield term
                    free_from = index + length
                    break


def _best_case(terms: Sequence[Term], written: _Words) -> Term | None:
    exact = (term for term in terms if _words(term.source) == written)
    loose = (term for term in terms if not is_name(term))
    return next(exact, None) or next(loose, None)


def is_name(term: Term) -> bool:
    """Names match only as written: "Go" is not "go", nor "IT" "it"."""
    if term.source == term.target:
        return term.source != term.source.lower()
    return any(word[1:] != word[1:].lower() for word in _words(term.source))


def _is_rendered(term: Term, translation: str) -> bool:
    text = _plain(translation)
    if term.source == term.target and is_name(term):
        return _plain(term.target) in text
    text, target = _unaccented(text), _unaccented(_plain(term.target))
    if re.search(f"[{_UNSPACED}]", term.target):
        return target.replace(" ", "") in text.replace(" ", "")
    # Endings and accents change with case and number, and words join into compounds.
    return all(word[: max(_SHORTEST_STEM, len(word) - 2)] in text for word in target.split())


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold()))


def _plain(text: str) -> str:
    text = TAG.sub(lambda tag: "\ufffc" if tag["empty"] else "", text)
    return " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split())


def _words(text: str) -> _Words:
    return tuple(_WORD.findall(_plain(text)))


def _folded(words: _Words) -> _Words:
    return tuple(word.casefold() for word in words)

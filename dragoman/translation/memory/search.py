"""Finds the pairs whose sources are nearest to a text.

An index of words picks a few candidates that share its rarest words, which are its terms. Their
edit distance then decides among them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from dragoman.formats.tags import TAG
from dragoman.model.memory import MemoryMatch, MemoryPair

_CANDIDATES = 24
# Of the cosine between two texts' weighted words. Below it they share nothing that matters.
_LEAST_OVERLAP = 0.15
# A machine's text has to be this much nearer than a person's to come first.
_HUMAN_LEAD = 0.15
# Enough to tell a word by, whatever its ending.
_STEM = 6
# Characters. Edit distance takes quadratic time.
_COMPARED = 500
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W\d_{_UNSPACED}]{{2,}})")
_ASCII_WORD = re.compile("[a-z]{2,}")


class Memory:
    """Earlier pairs win over later ones that are as good. The index is made on first use."""

    def __init__(self, pairs: Iterable[MemoryPair] = ()) -> None:
        self._by_source: dict[str, list[MemoryPair]] = {}
        for pair in sorted(pairs, key=lambda pair: not pair.is_human):
            self._by_source.setdefault(pair.source, []).append(pair)

    def __len__(self) -> int:
        return len(self._by_source)

    def equal(self, text: str) -> Sequence[MemoryPair]:
        """People's first."""
        return self._by_source.get(text.strip(), ())

    def nearest(self, text: str, limit: int) -> list[MemoryMatch]:
        """The best first. An equal source gives each of its translations, and any other one."""
        if not self._by_source:
            return []
        from rapidfuzz.fuzz import ratio

        text = text.strip()
        ranked = []
        for source, overlap in self._index.candidates(text):
            if source != text:
                pair = self._by_source[source][0]
                similarity = ratio(text[:_COMPARED].lower(), source[:_COMPARED].lower()) / 100
                ranked.append(MemoryMatch(pair, min(similarity, 0.99), (overlap + similarity) / 2))
        ranked.sort(key=lambda match: -match.nearness - _HUMAN_LEAD * match.pair.is_human)
        equal: dict[str, MemoryPair] = {}
        for pair in (same := self.equal(text)):
            if pair.is_human == same[0].is_human:
                equal.setdefault(pair.target, pair)
        matches = [MemoryMatch(pair, 1.0, 1.0) for pair in equal.values()]
        return (matches + ranked)[:limit]

    def indexed(self) -> "Memory":
        """Spares the first search the wait."""
        if self._by_source:
            self._index.candidates("")
        return self

    @cached_property
    def _index(self) -> "_WordIndex":
        return _WordIndex(list(self._by_source))


class _WordIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        import numpy

        self._texts = texts
        places = defaultdict(list)
        for place, text in enumerate(texts):
            for word in word_stems(text):
                places[word].append(place)
        self._places = {word: numpy.array(each, numpy.int32) for word, each in places.items()}
        counts = numpy.array([len(each) for each in places.values()], float)
        weights = numpy.log1p(len(texts) / counts) ** 2
        self._weights: dict[str, float] = dict(zip(places, weights.tolist(), strict=True))
        squares = numpy.full(len(texts), 1e-9, numpy.float32)
        for word, each in self._places.items():
            squares[each] += self._weights[word]
        self._lengths = numpy.sqrt(squares)

    def candidates(self, text: str) -> list[tuple[str, float]]:
        """Each with its overlap. Words that no text has are left out, since nothing shows them."""
        import numpy

        words = sorted(word_stems(text) & self._places.keys())
        if not words:
            return []
        overlaps = numpy.zeros(len(self._texts), numpy.float32)
        for word in words:
            overlaps[self._places[word]] += self._weights[word]
        overlaps /= self._lengths * sum(self._weights[word] for word in words) ** 0.5
        near = numpy.flatnonzero(overlaps >= _LEAST_OVERLAP)
        if len(near) > _CANDIDATES:
            near = numpy.sort(near[numpy.argpartition(-overlaps[near], _CANDIDATES)[:_CANDIDATES]])
        return [(self._texts[place], float(overlaps[place])) for place in near.tolist()]


def word_stems(text: str) -> set[str]:
    """Stems, or pairs of characters in a script that has no spaces."""
    text = (TAG.sub(" ", text) if "<" in text else text).lower()
    if text.isascii():
        return set(map(_stem, _ASCII_WORD.findall(text)))
    return {pair or _stem(word) for pair, word in _TOKEN.findall(text)}


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM]

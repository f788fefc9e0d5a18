"""Finds translations that slid by one place in a batch, as when a model skips a string.

Each translation is compared with its own source and with a neighbour's. One short label proves
nothing, but a run of translations that all fit the neighbour better does.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, combinations, takewhile

import regex

from dragoman.translation.meaning.amounts import deviation
from dragoman.translation.meaning.numbers import numbers_in
from dragoman.translation.meaning.prose import GAP, Pair, Prose

# Evidence is in natural logarithms of odds, roughly.
_THRESHOLD = 6.5
_THRESHOLD_WITHIN = 13.0
# One string's evidence is capped, so that a single odd translation does not accuse its neighbours.
_CAP = 5.0
_TWIN = 4.0
_HANGUL = regex.compile(r"\p{Hangul}")
_ACCENT = regex.compile(r"[\u0300-\u036f]")
_SOUNDS = str.maketrans("cqzywабвгдезиіклмнопрстуфхцыэ", "kksivabvgdesiiklmnoprstufhkie")
_MARK = regex.compile(rf"[{GAP}(/%+&=\n]")


@dataclass(frozen=True)
class _Invariants:
    """What tends to survive translation."""

    prose: Prose
    marks: frozenset[str]
    stems: frozenset[str]


def find_slid(pairs: Sequence[Pair], source_locale: str, locale: str) -> set[int]:
    """The indexes of translations that seem to belong to the string before or after."""
    if len(pairs) < 2:
        return set()
    sources = [_traits(pair.source) for pair in pairs]
    translations = [_traits(pair.translation) for pair in pairs]

    def fit(source: int, translation: int) -> float:
        return _fit(sources[source], translations[translation], source_locale, locale)

    own = [fit(index, index) for index in range(len(pairs))]
    slid: set[int] = set()
    for step in (1, -1):
        gains = [
            max(-_CAP, min(_CAP, fit(index + step, index) - own[index]))
            if 0 <= index + step < len(pairs)
            else 0.0
            for index in range(len(pairs))
        ]
        _add_echoes(gains, sources, translations, step)
        for index in range(len(pairs)):
            if 0 <= index + step < len(pairs) and _is_twin(pairs[index], pairs[index + step]):
                gains[index] += _TWIN
        slid |= _best_run(gains)
    return slid


def _traits(prose: Prose) -> _Invariants:
    marks = {*numbers_in(prose.text), *_MARK.findall(prose.text)}
    if gaps := prose.text.count(GAP):
        marks.add(GAP * gaps)
    if prose.has_spaces:
        stems = set(map(_stem, prose.folded)) - {""}
    else:
        stems = {
            w[at : at + 2] for w in prose.folded if not w.isascii() for at in range(len(w) - 1)
        }
        stems |= {_stem(word) for word in prose.folded if word.isascii() and len(word) > 2}
    return _Invariants(prose, frozenset(marks), frozenset(stems))


@lru_cache(maxsize=8000)
def _stem(word: str) -> str:
    """Spelled so that "collection", "Kollektion" and "коллекция" agree."""
    if _HANGUL.match(word):
        # Two syllables are a word, and what follows them is mostly grammar.
        return word[:2] if len(word) > 1 else ""
    if len(word) < 3:
        return ""
    return _ACCENT.sub("", unicodedata.normalize("NFD", word[:6])).translate(_SOUNDS)[:4]


def _fit(source: _Invariants, translation: _Invariants, source_locale: str, locale: str) -> float:
    length = deviation(source.prose, translation.prose, source_locale, locale)
    return (
        -min(length * length / 2, 2 * abs(length))
        - 2.5 * (source.prose.ending != translation.prose.ending)
        - 1.5 * len(source.marks ^ translation.marks)
        + 2.5 * min(3, len(source.stems & translation.stems))
    )


def _add_echoes(
    gains: list[float], sources: list[_Invariants], translations: list[_Invariants], step: int
) -> None:
    """Sources that share a word have translations that share one, in any pair of languages."""
    count = len(gains)
    for one, other in combinations(range(count), 2):
        if other - one > 3 or not (0 <= one + step < count and 0 <= other + step < count):
            continue
        here = _likeness(translations[one], translations[other])
        own = _likeness(sources[one], sources[other])
        shifted = _likeness(sources[one + step], sources[other + step])
        gain = 2.0 * (abs(here - own) - abs(here - shifted))
        gains[one] += gain
        gains[other] += gain


def _likeness(one: _Invariants, other: _Invariants) -> float:
    return len(one.stems & other.stems) / max(1, min(len(one.stems), len(other.stems)))


def _is_twin(one: Pair, other: Pair) -> bool:
    """A model that lost its place makes up the count by giving one translation twice."""
    if one.translation.text != other.translation.text or one.source.size < 3:
        return False
    # Plural forms, and one word in two spellings, are often translated alike.
    return {w[:3] for w in one.source.folded} != {w[:3] for w in other.source.folded}


def _best_run(gains: Sequence[float]) -> set[int]:
    """The run with the most evidence, widened over neighbours that do not speak against it."""
    best, span = 0.0, (0, 0)
    total, start = 0.0, 0
    for index, gain in enumerate(gains):
        if total <= 0:
            total, start = 0.0, index
        total += gain
        if total > best:
            best, span = total, (start, index + 1)
    start, end = span
    # A model that lost its place seldom finds it again.
    if best < _THRESHOLD_WITHIN and sum(gains[start:]) < _THRESHOLD:
        return set()
    return set(range(start - _reach(gains[:start][::-1], 2.0), end + _reach(gains[end:], 4.0)))


def _reach(gains: Sequence[float], patience: float) -> int:
    """How many of them it takes until they speak against a slide."""
    return sum(1 for _ in takewhile(lambda total: total > -patience, accumulate(gains)))

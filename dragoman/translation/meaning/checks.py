"""All the checks of meaning, over the translations of one reply."""

from collections.abc import Sequence

from dragoman.config.glossary.matching import TermMatcher
from dragoman.model.doubts import Doubt, DoubtKind
from dragoman.model.items import Term
from dragoman.model.units import Phrase
from dragoman.translation.meaning.amounts import addition, omission, repetition
from dragoman.translation.meaning.copies import untranslated
from dragoman.translation.meaning.languages import wrong_language
from dragoman.translation.meaning.numbers import changed_numbers
from dragoman.translation.meaning.prose import Pair, pair_of
from dragoman.translation.meaning.scripts import wrong_script
from dragoman.translation.meaning.slides import find_slid

_SLID = Doubt(DoubtKind.MISPLACED, "it seems to be the translation of a neighbouring string")


def find_doubts(
    translated: Sequence[tuple[Phrase, str]],
    source_locale: str,
    locale: str,
    terms: Sequence[Term] = (),
) -> list[Doubt | None]:
    """For each phrase and its translation, in the order of the request, the gravest doubt."""
    matcher = TermMatcher(terms)
    pairs = [pair_of(phrase, text, matcher.find(phrase.text)) for phrase, text in translated]
    slid = find_slid(pairs, source_locale, locale)
    return [
        _doubt(pair, source_locale, locale) or (_SLID if index in slid else None)
        for index, pair in enumerate(pairs)
    ]


def _doubt(pair: Pair, source_locale: str, locale: str) -> Doubt | None:
    found = [
        repetition(pair),
        untranslated(pair, source_locale, locale),
        addition(pair, source_locale, locale),
        wrong_script(pair, locale),
        wrong_language(pair, source_locale, locale),
        omission(pair, source_locale, locale),
        changed_numbers(pair),
    ]
    return max(filter(None, found), key=lambda doubt: doubt.is_certain, default=None)

"""Where the checks of meaning apply, and what they say of a translation that is to be written.

The checks are loaded on first use, so that a run with nothing to translate loads none of them.
"""

from collections.abc import Sequence
from dataclasses import fields, replace
from operator import attrgetter

from dragoman.config.glossary.matching import TermMatcher
from dragoman.model.batch import Batch, Brief
from dragoman.model.cache import LruCache
from dragoman.model.digests import digest
from dragoman.model.doubts import Doubt, DoubtKind, Judge
from dragoman.model.items import Item, Term
from dragoman.model.units import Phrase
from dragoman.translation.meaning.process import Checker

# A text is judged when it arrives, and again when it is written.
_verdicts = LruCache[Doubt | None](8000)
_checker = Checker()
_all_fields = attrgetter(*(field.name for field in fields(Phrase)))


def check_on_another_core() -> None:
    _checker.start()


def doubts_of_reply(brief: Brief, batch: Batch, texts: Sequence[str]) -> list[Doubt | None]:
    """One for each need of the batch."""
    if not brief.checks_meaning:
        return [None] * len(texts)
    locales, matcher = (brief.source_locale, brief.locale), TermMatcher(batch.terms)
    phrases = [need.phrase for need in batch.needs]
    doubts = _checker.find_doubts(list(zip(phrases, texts, strict=True)), *locales, batch.terms)
    for index, (need, text, doubt) in enumerate(zip(batch.needs, texts, doubts, strict=True)):
        terms = tuple(matcher.find(need.phrase.text))
        # Only its neighbours in a reply can show a text to be misplaced.
        alone = None if doubt and doubt.kind is DoubtKind.MISPLACED else doubt
        _verdicts.put(_key(need.phrase, text, terms, locales), alone)
        if doubt and doubt.is_certain and need.previous_is_human:
            # What a person chose, such as to leave a passage as it is, is never refused.
            theirs = _verdict(need.phrase, need.previous, terms, locales)
            doubts[index] = replace(doubt, is_certain=not theirs or theirs.kind is not doubt.kind)
    return doubts


def judge_for(item: Item) -> Judge | None:
    """A doubt follows from the text alone, so it is found anew wherever a translation came from."""
    matcher, locales = TermMatcher(item.glossary), (item.source_locale, item.locale)

    def judge(phrase: Phrase, text: str) -> Doubt | None:
        return _verdict(phrase, text, tuple(matcher.find(phrase.text)), locales)

    return judge if item.checks_meaning else None


def _verdict(
    phrase: Phrase, text: str, terms: tuple[Term, ...], locales: tuple[str, str]
) -> Doubt | None:
    return _verdicts.get(
        _key(phrase, text, terms, locales),
        lambda: _checker.find_doubts([(phrase, text)], *locales, terms)[0],
    )


def _key(phrase: Phrase, text: str, terms: tuple[Term, ...], locales: tuple[str, str]) -> str:
    """The texts themselves would take several times the room."""
    return digest(repr((_all_fields(phrase), text, terms, locales)), length=32)

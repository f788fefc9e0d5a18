"""Where the checks of meaning apply, and what they say of a translation that is to be written.

The checks are imported on first use, so that a run with nothing to translate loads none of them.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from threading import Thread

from dragoman.config.glossary.matching import TermMatcher
from dragoman.model.batch import Batch, Brief
from dragoman.model.doubts import Doubt, Judge
from dragoman.model.items import Item
from dragoman.model.units import Phrase


def doubts_of_reply(brief: Brief, batch: Batch, texts: Sequence[str]) -> list[Doubt | None]:
    """One for each need of the batch."""
    if not brief.checks_meaning:
        return [None] * len(texts)
    from dragoman.translation.meaning.checks import find_doubts

    locales = brief.source_locale, brief.locale
    phrases = [need.phrase for need in batch.needs]
    doubts = find_doubts(list(zip(phrases, texts, strict=True)), *locales, batch.terms)
    for index, (need, doubt) in enumerate(zip(batch.needs, doubts, strict=True)):
        if doubt and doubt.is_certain and need.previous_is_human:
            # What a person chose, such as to leave a passage as it is, is never refused.
            [theirs] = find_doubts([(need.phrase, need.previous)], *locales, batch.terms)
            doubts[index] = replace(doubt, is_certain=not theirs or theirs.kind is not doubt.kind)
    return doubts


def judge_for(item: Item) -> Judge | None:
    """A doubt follows from the text alone, so it is found anew wherever a translation came from."""
    matcher = TermMatcher(item.glossary)

    def judge(phrase: Phrase, text: str) -> Doubt | None:
        from dragoman.translation.meaning.checks import find_doubts

        terms = matcher.find(phrase.text)
        return find_doubts([(phrase, text)], item.source_locale, item.locale, terms)[0]

    return judge if item.checks_meaning else None


@cache
def start_loading() -> None:
    """The wait for a first reply can hide the time that the checks take to load."""
    Thread(target=_load, name="checks of meaning").start()


def _load() -> None:
    import_module("dragoman.translation.meaning.checks")
    import_module("wordfreq")

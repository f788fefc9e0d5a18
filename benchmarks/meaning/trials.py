"""Puts people's translations, and spoiled copies of them, before the checks."""

import re
from collections import defaultdict
from dataclasses import dataclass
from random import Random

from benchmarks.meaning.spoiling import SPOILINGS, number_changed, slide
from dragoman.formats.checks import check_phrase
from dragoman.model.doubts import Doubt
from dragoman.model.locales import language_of
from dragoman.model.units import Phrase
from dragoman.translation.meaning.checks import find_doubts

UNSPOILED = "Unspoiled"
SLID = "Slid by one"
_LABEL_WORDS = 3
# In Chinese and Japanese, about three characters make a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,3}|[^\s\u3040-\u9fff]+")


@dataclass(frozen=True)
class Case:
    phrase: Phrase
    text: str
    source_locale: str
    locale: str
    project: str
    is_page: bool
    # The same phrase in the other languages, by locale, and other sentences of the same file.
    others: dict[str, str]
    sentences: list[str]

    @property
    def is_variant(self):
        """As en-GB is of en."""
        return language_of(self.locale) == language_of(self.source_locale)

    @property
    def is_label(self):
        return len(_WORD.findall(self.phrase.text)) <= _LABEL_WORDS


@dataclass(frozen=True)
class Trial:
    spoiling: str
    case: Case
    reply: str
    doubt: Doubt | None


def batches_of(translations):
    """Runs of neighbouring strings, as many as one request would hold."""
    known = defaultdict(dict)
    for each in translations:
        for phrase, text in each.pairs:
            if language_of(each.locale) != each.source_locale:
                known[each.folder, phrase.text][each.locale] = text
    for each in translations:
        sentences = [
            text
            for phrase, text in each.pairs
            if len(phrase.text.split()) > 5 and not re.search(r"[<{%]", text)
        ]
        project = each.folder.partition("/")[0]
        place = each.source_locale, each.locale, project, not each.has_keys
        cases = [
            Case(phrase, text, *place, known[each.folder, phrase.text], sentences)
            for phrase, text in each.pairs
        ]
        for start in range(0, len(cases), each.batch_size):
            yield cases[start : start + each.batch_size]


def unspoiled_trials(batch):
    for case, doubt in zip(batch, _doubts(batch, [case.text for case in batch]), strict=True):
        yield Trial(UNSPOILED, case, case.text, doubt)


def spoiled_trials(batch, share):
    """Only replies that pass the checks of structure count, since others are rejected anyway."""
    random = Random(f"{batch[0].locale} {batch[0].phrase.text}")
    for case in batch:
        for name, spoil in SPOILINGS.items():
            # Few strings have a number, so all of them are tried.
            is_chosen = spoil is number_changed or random.random() < share
            reply = spoil(case, random) if is_chosen else None
            if reply and not check_phrase(case.phrase, reply):
                yield Trial(name, case, reply, _doubts([case], [reply])[0])
    if len(batch) > 2 and random.random() < share * 2:
        replies = slide([case.text for case in batch], random)
        for case, reply, doubt in zip(batch, replies, _doubts(batch, replies), strict=True):
            if reply != case.text and not check_phrase(case.phrase, reply):
                yield Trial(SLID, case, reply, doubt)


def _doubts(batch, replies):
    translated = [(case.phrase, reply) for case, reply in zip(batch, replies, strict=True)]
    return find_doubts(translated, batch[0].source_locale, batch[0].locale)

"""Draws a glossary from catalogs: the terms that their translators have been consistent about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from dragoman.config.glossary.matching import TermMatcher
from dragoman.model.items import Term
from dragoman.service.store.proposals import Proposal, ProposalKind

MOST_TERMS = 100

# A term must occur in so many messages, and be rendered alike in this share of them.
_LEAST_USES = 3
_AGREEMENT = 0.75
# Longer messages cost time, and add little.
_LONGEST_MESSAGE = 1000
_SHORTEST_LABEL = 4
_LABEL = re.compile(r"[^\W\d_]{1,40}(?:[ -][^\W\d_]{1,40}){0,2}")
_PLAIN_TEXT = re.compile(r"[^\x00-\x1f\x7f-\x9f\ud800-\udfff{}<>%$]{1,80}")
_NOT_PROSE = re.compile(r"<[^<>]*>|[%$]?\{+[^{}]*\}+|%\([^()]*\)\w|\w+://\S+|[\w.-]+@\S+")
_WORD = re.compile(r"\b[^\W\d_]{3,40}\b")

# What people have translated, by locale and source text.
Translations = Mapping[str, Mapping[str, str]]


def mine_terms(sources: Sequence[str], translations: Translations) -> list[Proposal]:
    """The most used first. `translations` has every target locale, even one without any."""
    prose = {text: _NOT_PROSE.sub(" ", text) for text in sources if len(text) <= _LONGEST_MESSAGE}
    uses = _uses(_candidates(prose), prose)
    proposals: list[Proposal] = []
    for text in sorted(uses, key=lambda text: (-len(uses[text]), text)):
        messages = uses[text]
        if len(messages) < _LEAST_USES or len(proposals) == MOST_TERMS:
            break
        if rules := dict(_rules(text, messages, translations)):
            reason = f"in {len(messages)} messages of the catalogs"
            proposals.append(Proposal(ProposalKind.TERM, text, rules, reason))
    return proposals


def _candidates(prose: Mapping[str, str]) -> list[str]:
    """Labels, whose translation is the term's own, and words that may be names."""
    labels = [text for text in prose if _LABEL.fullmatch(text) and len(text) >= _SHORTEST_LABEL]
    words = Counter(word for text in prose.values() for word in _WORD.findall(text))
    names = [word for word in words if not word.islower() and word.lower() not in words]
    return sorted([*labels, *names])


def _uses(candidates: list[str], prose: Mapping[str, str]) -> dict[str, list[str]]:
    """The messages that each occurs in, also where it is part of a longer candidate."""
    by_words = {_words(text): text for text in candidates}
    uses = defaultdict(list)
    for source, text in prose.items():
        words = _words(text)
        runs = {words[start : start + n] for start in range(len(words)) for n in (1, 2, 3)}
        for run in filter(by_words.__contains__, runs):
            uses[by_words[run]].append(source)
    return uses


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.casefold()))


def _rules(text: str, messages: list[str], translations: Translations) -> Iterator[tuple[str, str]]:
    for locale, translated in translations.items():
        target = translated.get(text, text).strip()
        # A message that was only copied shows nothing about its words.
        examples = [translated[each] for each in messages if translated.get(each, each) != each]
        if not examples:
            if _looks_like_name(text, messages):
                yield locale, text
        elif len(examples) >= _LEAST_USES - 1 and _PLAIN_TEXT.fullmatch(target):
            term = Term(text, " ".join(target.split()))
            matcher = TermMatcher([term])
            agreeing = sum(not matcher.violations(text, example) for example in examples)
            if agreeing >= _AGREEMENT * len(examples):
                yield locale, term.target


def _looks_like_name(word: str, messages: list[str]) -> bool:
    """Such as GitHub or PNG, but not a word on a button that is written in capitals."""
    has_inner_capital = word.isalpha() and word[1:] != word[1:].lower()
    return has_inner_capital and not all(message.isupper() for message in messages)

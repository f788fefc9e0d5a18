"""Which phrases need no request, since the memory has their translation."""

import re
from collections.abc import Collection, Sequence

from dragoman.config.glossary.matching import TermMatcher
from dragoman.formats.checks import check_phrase, fit_phrase
from dragoman.formats.tags import TAG
from dragoman.model.items import Item
from dragoman.model.memory import MemoryPair
from dragoman.model.plans import Plan
from dragoman.model.units import Phrase
from dragoman.state.translated import guidance_digest
from dragoman.translation.doubting import judge_for
from dragoman.translation.memory.search import Memory

# With fewer words a text is a label, such as "Open" or "Book a room", which has several senses.
_SENTENCE_WORDS = 4
# In a script without spaces, about two characters make a word.
_WORD = re.compile(r"[\u0e00-\u0eff]{4}|[\u3040-\u30ff\u3400-\u9fff]{2}|[^\W\d_]\S*")
_SENTENCE_END = re.compile(r"(?<!\.)[.!?。！？]$")
# What one syntax has escaped, another would show as it is.
_ESCAPE = re.compile(r"''|%%|[{}\\]|&#?\w+;")


def reusable(memory: Memory, item: Item, plan: Plan, done: Collection[str]) -> dict[str, str]:
    """By need id, translations that pass every check that a model's reply must."""
    matcher, guidance, judge = TermMatcher(item.glossary), guidance_digest(item), judge_for(item)
    found = {}
    for need in plan.needs:
        phrase = need.phrase
        # A person's wording is to be updated, not replaced by somebody else's.
        if need.id in done or need.previous_is_human or not memory.equal(phrase.text):
            continue
        fitting = [
            pair
            for pair in memory.equal(phrase.text)
            if pair.context == plan.contexts.get(need.id)
            and (pair.is_human or pair.recipe == item.recipe)
            and (pair.guidance in ("", guidance) or not guidance)
        ]
        has_human = any(pair.is_human for pair in memory.equal(phrase.text))
        best = [pair for pair in fitting if pair.is_human == has_human]
        text = _agreed(phrase, best) if is_sentence(phrase) else None
        if not text or check_phrase(phrase, text) or matcher.violations(phrase.text, text):
            continue
        if not (judge and judge(phrase, text)):
            found[need.id] = text
    return found


def is_sentence(phrase: Phrase) -> bool:
    prose = _without_placeholders(phrase, phrase.text)
    is_closed = _SENTENCE_END.search(phrase.text.strip()) is not None
    return len(_WORD.findall(prose)) + is_closed >= _SENTENCE_WORDS


def _agreed(phrase: Phrase, pairs: Sequence[MemoryPair]) -> str | None:
    """Where people have translated a sentence in two ways, it may have two senses."""
    if not pairs or (pairs[0].is_human and len({pair.target for pair in pairs}) > 1):
        return None
    for pair in pairs:
        has_escapes = _ESCAPE.search(_without_placeholders(phrase, pair.target))
        if pair.is_exact and (pair.syntax == phrase.syntax or not has_escapes):
            return fit_phrase(phrase, pair.target)
    return None


def _without_placeholders(phrase: Phrase, text: str) -> str:
    for placeholder in sorted(phrase.placeholders, key=len, reverse=True):
        text = text.replace(placeholder, " ")
    return TAG.sub(" ", text)

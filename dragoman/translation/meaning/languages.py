"""Whether a translation is in its locale's language, and not in another."""

from itertools import islice

import regex

from dragoman.model.doubts import Doubt, DoubtKind
from dragoman.model.locales import language_name, language_of
from dragoman.translation.meaning.prose import Pair, Prose
from dragoman.translation.meaning.scripts import is_native, scripts_of
from dragoman.translation.meaning.statistics import (
    UNLISTED,
    are_kin,
    familiarity,
    has_word_list,
    identifier_name,
    kin_of,
    likelihoods,
)

# What a model may slip into, beside the languages that have a word list.
_UNLISTED_RIVALS = ("ja", "zh")
_WIDELY_WRITTEN = {
    "ar",
    "de",
    "en",
    "es",
    "fr",
    "hi",
    "it",
    "ja",
    "nl",
    "pl",
    "pt",
    "ru",
    "tr",
    "zh",
}
_NEIGHBOURS = {
    "be": ("ru",),
    "bg": ("ru",),
    "ca": ("es",),
    "cs": ("pl", "sk"),
    "da": ("sv",),
    "de": ("nl",),
    "es": ("pt", "it"),
    "fr": ("es", "it"),
    "gl": ("es", "pt"),
    "it": ("es", "pt"),
    "nl": ("de",),
    "no": ("sv",),
    "pl": ("cs",),
    "pt": ("es",),
    "ru": ("uk",),
    "sk": ("cs",),
    "sv": ("da", "no"),
    "uk": ("ru",),
}
# The start of a text tells its language as well as all of it does.
_SAMPLE = 400
# Letters that no other language of the identifier is written in.
_OWN_SCRIPTS = {
    "ja": regex.compile(r"\p{Hiragana}"),
    "ko": regex.compile(r"\p{Hangul}"),
    "th": regex.compile(r"\p{Thai}"),
}
_PLAIN_WORDS = 5
# The mean of a sentence's words on the Zipf scale, which another language does not reach.
_EVERYDAY = 4.7
# Leads over the locale's language, in the units of `_lead`.
_DOUBTFUL_LEAD = 2.7
_CERTAIN_LEAD = 25


def wrong_language(pair: Pair, source_locale: str, locale: str) -> Doubt | None:
    source, target = identifier_name(source_locale), identifier_name(locale)
    words = [word for word in pair.own_words if is_native(word, locale)]
    # A few words among names prove little.
    if len(words) * 4 < len(pair.translation.words):
        return None
    # The "E" of "E-mail" is a common word in other languages. So are abbreviations.
    words = [word for word in words[: _SAMPLE // 5] if word not in ("e", "E")]
    words = [word for word in words if len(word) > 4 or len(word) == 1 or not word.isupper()]
    # A few letters are an abbreviation, such as "Mo".
    if Prose("".join(words[:4])).size < 4 or _is_plainly_in(target, words):
        return None
    # "Backups" is "Back-ups" in Dutch.
    if _letters(pair.translation) == _letters(pair.source):
        return None
    # The statistics are of a language's usual script: they do not know Hindi in Latin letters.
    if not set(scripts_of(locale)) <= set(scripts_of(language_of(locale))):
        return None
    scores = likelihoods(f" {' '.join(words).lower()[:_SAMPLE]} ")
    if target not in scores:
        return None
    listed = (name for name in scores if has_word_list(name) or name in _UNLISTED_RIVALS)
    # A word list is loaded only for a rival that has a chance.
    rivals = [
        name
        for name in islice(listed, 3)
        if scores[name] - scores[target] > (-10 if name in _WIDELY_WRITTEN else 5)
    ]
    leads = {
        rival: _lead(words, rival, target, scores) + _head_start(rival, source, target, len(words))
        for rival in (*rivals, *_NEIGHBOURS.get(target, ()))
        if not are_kin(rival, target)
    }
    rival = max(leads, key=leads.__getitem__, default=None)
    if rival is None or leads[rival] < _DOUBTFUL_LEAD:
        return None
    reason = f"it reads as {language_name(rival)}, not {language_name(locale)}"
    is_certain = leads[rival] >= _CERTAIN_LEAD and has_word_list(target)
    return Doubt(DoubtKind.LANGUAGE, reason, is_certain)


def _is_plainly_in(target: str, words: list[str]) -> bool:
    """Spares most sentences the identifier, and the loading of other languages' lists."""
    if target in _OWN_SCRIPTS:
        return len(_OWN_SCRIPTS[target].findall("".join(words)[:_SAMPLE])) >= _PLAIN_WORDS
    words = words[: 4 * _PLAIN_WORDS]
    if len(words) < _PLAIN_WORDS or not has_word_list(target):
        return False
    here = [familiarity(word, target) for word in words]
    if here.count(UNLISTED) * 4 > len(words) or sum(here) < _EVERYDAY * len(words):
        return False
    return all(
        sum(here) - sum(familiarity(word, rival) for word in words) > len(words) / 2
        for rival in ("en", *_NEIGHBOURS.get(target, ()))
        if rival != target
    )


def _head_start(rival: str, source: str, target: str, count: int) -> float:
    """A model slips into a widely written language, and most easily into a neighbour."""
    if rival in _NEIGHBOURS.get(target, ()):
        return 0.7
    if rival not in _WIDELY_WRITTEN:
        return -1.7
    # Translators borrow words from the source's language, and from English.
    return -1.0 if rival == source or (rival == "en" and count < 3) else 0.0


def _lead(words: list[str], rival: str, target: str, scores: dict[str, float]) -> float:
    """How much better the rival explains the words. Letter sequences alone misjudge a label."""
    by_letters = scores[rival] - scores[target]
    if not (has_word_list(rival) and has_word_list(target)):
        # A language without a list is also one that the identifier has seen less of.
        return (scores[rival] - max(scores[name] for name in kin_of(target) & set(scores))) / 7
    here = [familiarity(word, target) for word in words]
    by_words = sum(familiarity(word, rival) for word in words) - sum(here)
    return by_words + by_letters / 10 + 1.2 * (UNLISTED in here)


def _letters(prose: Prose) -> str:
    return "".join(prose.folded).replace("'", "")

"""Whether a translation is in its locale's language, and not in another."""

from itertools import islice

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
    "de": ("nl",),
    "es": ("pt", "it"),
    "fr": ("es", "it"),
    "gl": ("es", "pt"),
    "it": ("es", "pt"),
    "nl": ("de",),
    "pl": ("cs",),
    "pt": ("es",),
    "ru": ("uk",),
    "sk": ("cs",),
    "uk": ("ru",),
}
# The start of a text tells its language as well as all of it does.
_SAMPLE = 400
# Leads over the locale's language, in the units of `_lead`.
_DOUBTFUL_LEAD = 2.7
_CERTAIN_LEAD = 25


def wrong_language(pair: Pair, source_locale: str, locale: str) -> Doubt | None:
    source, target = identifier_name(source_locale), identifier_name(locale)
    # The "E" of "E-mail" is a common word in other languages. So are abbreviations.
    words = [w for w in pair.own_words if is_native(w, locale) and w not in ("e", "E")]
    words = [word for word in words if len(word) > 4 or len(word) == 1 or not word.isupper()]
    words = words[: _SAMPLE // 5]
    # A few letters are an abbreviation, such as "Mo", and a few words among names prove as little.
    if Prose("".join(words)).size < 4 or len(words) * 4 < len(pair.translation.words):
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
    rivals = (name for name in scores if has_word_list(name) or name in _UNLISTED_RIVALS)
    leads = {
        rival: _lead(words, rival, target, scores) + _head_start(rival, source, target)
        for rival in (*islice(rivals, 3), *_NEIGHBOURS.get(target, ()))
        if not are_kin(rival, target)
    }
    rival = max(leads, key=leads.__getitem__, default=None)
    if rival is None or leads[rival] < _DOUBTFUL_LEAD:
        return None
    reason = f"it reads as {language_name(rival)}, not {language_name(locale)}"
    is_certain = leads[rival] >= _CERTAIN_LEAD and has_word_list(target)
    return Doubt(DoubtKind.LANGUAGE, reason, is_certain)


def _head_start(rival: str, source: str, target: str) -> float:
    """A model slips into a widely written language, and most easily into a neighbour."""
    if rival in _NEIGHBOURS.get(target, ()):
        return 0.7
    if rival not in _WIDELY_WRITTEN:
        return -1.7
    # Translators borrow words from the source's language.
    return -1.0 if rival == source != target else 0.0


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

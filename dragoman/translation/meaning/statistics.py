"""What two libraries know of languages. Each is loaded on first use, which takes a second."""

import threading
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache, lru_cache
from math import log10
from typing import Any

from dragoman.model.locales import language_of

# Lists hold words down to one in a million, which is 3 on the Zipf scale.
UNLISTED = 2.5
# Where the libraries' names for a language are not BCP 47's.
_IDENTIFIER_NAMES = {"nb": "no", "fil": "tl", "iw": "he", "in": "id"}
_LIST_NAMES = {"no": "nb", "tl": "fil", "hr": "sh", "bs": "sh", "sr": "sh"}
# Looking a word up in these lists takes a segmenter for the language.
_UNSEGMENTED = ("ja", "ko", "zh")
# Too alike for statistics to tell apart in a sentence.
_KIN = [{"no", "nn", "da"}, {"bs", "hr", "sr"}, {"id", "ms"}, {"zh", "yue", "wuu"}]
# Languages that write compounds as one word, which no list can hold.
_COMPOUNDING = ("da", "de", "fi", "hu", "is", "nl", "no", "sv")
_COMPOUND = 3.3
_LOADING = threading.Lock()


def identifier_name(locale: str) -> str:
    language = language_of(locale)
    return _IDENTIFIER_NAMES.get(language, language)


def kin_of(language: str) -> set[str]:
    return next((group for group in _KIN if language in group), {language})


def are_kin(one: str, other: str) -> bool:
    return other in kin_of(one)


def likelihoods(text: str) -> dict[str, float]:
    """By language, the logarithm of how well its letter sequences fit. The best comes first."""
    with _LOADING:
        identifier = _identifier()
    return dict(identifier.rank(text))


def has_word_list(language: str) -> bool:
    return _LIST_NAMES.get(language, language) in _listed()


@lru_cache(maxsize=50_000)
def commonness(word: str, language: str) -> float:
    """On the Zipf scale: 7 for "the", 5 for "save", 4 for "password"."""
    name = _LIST_NAMES.get(language, language)
    if name not in _listed():
        return UNLISTED
    frequencies = _frequencies(name)
    spelled = word.lower() if word.isascii() and name != "tr" else _as_listed(word, language)
    # French and Italian list "l'image" as two words.
    frequency = frequencies.get(spelled) or frequencies.get(spelled.rpartition("'")[2])
    return log10(frequency) + 9 if frequency else UNLISTED


@cache
def commonest_words(language: str) -> frozenset[str]:
    """Those above 6 on the Zipf scale."""
    return frozenset(word for word, share in _frequencies(language).items() if share > 1e-3)


@lru_cache(maxsize=50_000)
def familiarity(word: str, language: str) -> float:
    """Like `commonness`, but a compound of listed words is more than an unknown word."""
    listed = commonness(word, language)
    if listed > UNLISTED or language not in _COMPOUNDING or len(word) > 40:
        return listed
    known, word = _frequencies(_LIST_NAMES.get(language, language)), word.casefold()
    is_compound = any(
        word[at:] in known and (word[:at] in known or word[:at].removesuffix("s") in known)
        for at in range(3, len(word) - 3)
    )
    return _COMPOUND if is_compound else UNLISTED


def is_fragment(word: str, language: str) -> bool:
    """Whether it is no word, but the start of one."""
    if not has_word_list(language) or commonness(word, language) > UNLISTED:
        return False
    words, word = _sorted_words(_LIST_NAMES.get(language, language)), word.casefold()
    at = bisect_left(words, word)
    return at < len(words) and words[at].startswith(word)


def known_characters(text: str, language: str) -> int:
    """How many characters of Chinese or Japanese lie in listed words of two or more."""
    known = _frequencies(language)
    spans = ((at, at + size) for at in range(len(text)) for size in (2, 3, 4))
    words = (range(at, end) for at, end in spans if end <= len(text) and text[at:end] in known)
    return len({at for word in words for at in word})


def _as_listed(word: str, language: str) -> str:
    from wordfreq.preprocess import preprocess_text

    # Serbian is listed in Latin letters.
    rules: Any = "sr" if language == "sr" else _LIST_NAMES.get(language, language)
    return preprocess_text(word, rules).replace("’", "'")


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


@cache
def _listed() -> frozenset[str]:
    import wordfreq

    return frozenset(wordfreq.available_languages("small")).difference(_UNSEGMENTED)


@cache
def _sorted_words(name: str) -> list[str]:
    return sorted(_frequencies(name))


@cache
def _frequencies(name: str) -> Mapping[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict(name, "small")

"""What two libraries know of languages. Each is loaded on first use, which takes a second."""

import threading
from collections.abc import Mapping
from functools import cache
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
_LOADING = threading.Lock()


def identifier_name(locale: str) -> str:
    language = language_of(locale)
    return _IDENTIFIER_NAMES.get(language, language)


def likelihoods(text: str) -> dict[str, float]:
    """By language, the logarithm of how well its letter sequences fit. The best comes first."""
    return dict(identifier().rank(text))


def identifier() -> Any:
    with _LOADING:
        return _identifier()


def has_word_list(language: str) -> bool:
    return _LIST_NAMES.get(language, language) in _listed()


def commonness(word: str, language: str) -> float:
    """On the Zipf scale: 7 for "the", 5 for "save", 4 for "password"."""
    from wordfreq.preprocess import preprocess_text

    name = _LIST_NAMES.get(language, language)
    if name not in _listed():
        return UNLISTED
    frequencies = _frequencies(name)
    # Serbian is listed in Latin letters.
    rules: Any = "sr" if language == "sr" else name
    spelled = preprocess_text(word, rules).replace("’", "'")
    # French and Italian list "l'image" as two words.
    frequency = frequencies.get(spelled) or frequencies.get(spelled.rpartition("'")[2])
    return log10(frequency) + 9 if frequency else UNLISTED


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


@cache
def _listed() -> frozenset[str]:
    import wordfreq

    return frozenset(wordfreq.available_languages("small")).difference(_UNSEGMENTED)


@cache
def _frequencies(name: str) -> Mapping[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict(name, "small")

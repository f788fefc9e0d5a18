"""What two libraries know of languages. Each is loaded on first use, which takes a second."""

import threading
from array import array
from bisect import bisect_left
from functools import cache, lru_cache
from math import log10
from typing import Any

from dragoman.model.cache import LruCache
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
# The bits of a word list's entry that hold the word's rank.
_RANK = 1023
_LOADING = threading.Lock()


class _WordList:
    """It keeps only hashes of its words, since the rivals of a language add up to many lists."""

    def __init__(self, name: str) -> None:
        # Of UTF-8, since a string of wide characters hashes like a longer one of narrow ones.
        entries = [
            hash(word.encode()) & ~_RANK | rank
            for rank, words in enumerate(_by_rank(name))
            for word in words
        ]
        self._entries = array("q", sorted(entries))

    def __contains__(self, word: str) -> bool:
        return self.frequency(word) > 0

    def frequency(self, word: str) -> float:
        wanted = hash(word.encode(errors="replace")) & ~_RANK
        at = bisect_left(self._entries, wanted)
        rank = self._entries[at] - wanted if at < len(self._entries) else -1
        return 10 ** (-rank / 100) if 0 <= rank <= _RANK else 0


_word_lists = LruCache[_WordList](100)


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


@lru_cache(maxsize=2000)
def commonness(word: str, language: str) -> float:
    """On the Zipf scale: 7 for "the", 5 for "save", 4 for "password"."""
    name = _LIST_NAMES.get(language, language)
    if name not in _listed():
        return UNLISTED
    known = _word_list(name)
    spelled = word.lower() if word.isascii() and name != "tr" else _as_listed(word, language)
    # French and Italian list "l'image" as two words.
    frequency = known.frequency(spelled) or known.frequency(spelled.rpartition("'")[2])
    return log10(frequency) + 9 if frequency else UNLISTED


@cache
def commonest_words(language: str) -> frozenset[str]:
    """Those above 6 on the Zipf scale."""
    return frozenset(word for words in _by_rank(language)[:300] for word in words)


@lru_cache(maxsize=15_000)
def familiarity(word: str, language: str) -> float:
    """Like `commonness`, but a compound of listed words is more than an unknown word."""
    listed = commonness(word, language)
    if listed > UNLISTED or language not in _COMPOUNDING or len(word) > 40:
        return listed
    known, word = _word_list(_LIST_NAMES.get(language, language)), word.casefold()
    is_compound = any(
        word[at:] in known and (word[:at] in known or word[:at].removesuffix("s") in known)
        for at in range(3, len(word) - 3)
    )
    return _COMPOUND if is_compound else UNLISTED


def is_fragment(word: str, language: str) -> bool:
    """Whether it is no word, but the start of one."""
    if not has_word_list(language) or commonness(word, language) > UNLISTED:
        return False
    start = f"\n{word.casefold()}".encode(errors="replace")
    return start in _word_lines(_LIST_NAMES.get(language, language))


def known_characters(text: str, language: str) -> int:
    """How many characters of Chinese or Japanese lie in listed words of two or more."""
    known = _word_list(language)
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
    from dragoman.translation.meaning.identifier import load_identifier

    return load_identifier()


@cache
def _listed() -> frozenset[str]:
    import wordfreq

    return frozenset(wordfreq.available_languages("small")).difference(_UNSEGMENTED)


@cache
def _word_lines(name: str) -> bytes:
    return "".join(f"\n{word}" for words in _by_rank(name) for word in words).encode()


def _word_list(name: str) -> _WordList:
    """Replies that arrive together need the same list, which only one of them should load."""
    return _word_lists.find(name) or _word_lists.get(name, lambda: _WordList(name))


def _by_rank(name: str) -> list[list[str]]:
    """The words at each index have a frequency of 10 ** (-index / 100)."""
    import wordfreq

    return wordfreq.read_cBpack(wordfreq.available_languages("small")[name])

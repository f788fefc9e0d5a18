"""A stand-in model whose replies pass the checks of meaning, so that those are timed too."""

import re
import zlib
from functools import cache

import wordfreq

from tests.support.model import StandInModel, completion, in_prose

VOCABULARY = 20_000
_WORD = re.compile(r"[^\W\d_]+")


class WordForWordModel(StandInModel):
    """Replaces each word with one that is as common in the target language."""

    def __enter__(self):
        # Loaded now, so that no timed reply waits for them.
        for language in ("de", "fr"):
            _dictionary(language)
        return super().__enter__()

    def answer(self, request):
        locale = request.locale
        translations = [word_for_word(text, locale) for text in request.strings]
        return completion({"translations": translations}, request=request)


def word_for_word(text, locale="de"):
    by_english, words = _dictionary(locale.partition("-")[0])

    def replaced(found):
        word = found[0].lower()
        # A translator keeps names such as "HTML" and "GitHub".
        if found[0][1:] != word[1:]:
            return found[0]
        other = by_english.get(word) or words[zlib.crc32(word.encode()) % len(words)]
        return other.capitalize() if found[0][0].isupper() else other

    return in_prose(text, lambda prose: _WORD.sub(replaced, prose))


@cache
def _dictionary(language):
    english = wordfreq.top_n_list("en", VOCABULARY, "small")
    shared = set(english[:5000])
    listed = wordfreq.top_n_list(language, VOCABULARY, "small")
    words = [word for word in listed if word.isalpha() and word not in shared]
    return dict(zip(english, words, strict=False)), words

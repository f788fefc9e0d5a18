"""Tells what only stands in for a translation, such as the source's own words."""

import re
from collections.abc import Iterable, Sized

from dragoman.model.items import Item
from dragoman.model.locales import language_of
from dragoman.model.records import Record

# Less text than this may well read the same in two languages.
_TELLING_LENGTH = 20
_NO_PROSE = re.compile(r"\{[\w.:, $]*+\}|<[^<>]*+>|`[^`]*+`|%\w++|\[\w++\](?![(\[])|Lorem ipsum.*")
_WORD = re.compile(r"(?<![\w./@-])[A-Za-z][a-z’']*+(?![\w/@-]|\.\w)")
# They hold a sentence together, and a name or a list of terms seldom has one.
_LITTLE_WORDS = re.compile(
    r"(?i)an?|the|this|that|these|your?|we|it|is|are|was|be|been|has|have|will|can|cannot|not?"
    r"|to|of|for|from|with|in|on|at|by|and|or|if|when|all|any"
)
_EAST_ASIAN = ("zh", "yue", "ja", "ko")
_EAST_ASIAN_LETTER = re.compile("[ぁ-ヿ一-鿿가-힣]")
_LEAST_WORDS, _LEAST_LETTERS = 4, 8
# So many sentences show that a tool fills in the source wherever nobody has translated.
_HABIT = 3
# What tools that extract messages write for a new one.
_MARK = re.compile(r"_*+(?:STRING_)?NOT_TRANSLATED_*+|_*+(?:TRANSLATE_ME|MISSING_TRANSLATION)_*+")
_MARK_BEFORE_SOURCE = re.compile(r"\[?(?:TODO|FIXME|TRANSLATE|MISSING|UNTRANSLATED)\]?:? *+")


def changes_language(item: Item) -> bool:
    """From en to en-GB, most text rightly stays as it is."""
    return language_of(item.source_locale) != language_of(item.locale)


def is_mostly_source(pairs: Iterable[tuple[str, str]], least: int = _TELLING_LENGTH) -> bool:
    """Whether most of the (source, translation) pairs, by length, are not translated at all."""
    total = same = 0
    for source, translation in pairs:
        total += len(source)
        same += len(source) if source == translation else 0
    return same >= least and 2 * same > total


def is_source_sentence(item: Item, text: str) -> bool:
    """Whether no translation would read so. That is known of English and of East Asian letters."""
    language = language_of(item.source_locale)
    if language in _EAST_ASIAN:
        letters = _EAST_ASIAN_LETTER.findall(_NO_PROSE.sub(" ", text))
        return len(letters) >= _LEAST_LETTERS and language_of(item.locale) not in _EAST_ASIAN
    if language != "en" or not changes_language(item):
        return False
    words = _words(text)
    is_long = len(words) >= _LEAST_WORDS and sum(map(str.islower, words)) >= _LEAST_WORDS - 1
    return is_long and any(map(_LITTLE_WORDS.fullmatch, words))


def is_filled_in(item: Item, copies: Iterable[str]) -> bool:
    """Given a target's texts that are the same as their sources."""
    return sum(is_source_sentence(item, text) for text in copies) >= _HABIT


def is_phrase(text: str) -> bool:
    """Not a single word, nor a name."""
    words = _words(text)
    return len(words) > 1 and any(map(str.islower, words))


def plain_words(text: str) -> set[str]:
    return {word.lower() for word in _words(text) if len(word) > 2}


def is_mark(key: str, source: str, text: str) -> bool:
    if text == key != source:
        return " " not in key and ("." in key or "_" in key)
    if not text[:4].isupper() or text == source:
        return False
    lead = _MARK_BEFORE_SOURCE.match(text)
    return bool(_MARK.fullmatch(text) or (lead and text[lead.end() :] == source))


def is_chosen(known: Record | None, source: str) -> bool:
    """Whether a person put the source's words in place of a translation of them, or had before."""
    if known is None:
        return False
    return known.source == source or (known.is_human and known.source == known.target)


def are_put_back(copies: Sized) -> bool:
    """Whether untranslated texts return by a person's choice, and not from an old buffer."""
    return len(copies) < _HABIT


def _words(text: str) -> list[str]:
    return _WORD.findall(_NO_PROSE.sub(" ", text))

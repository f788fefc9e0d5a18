"""Whether a translation, or part of it, is still its source. Names, "OK" and "PDF" may be."""

from enum import Enum, auto
from itertools import groupby

import regex

from dragoman.model.doubts import Doubt, DoubtKind
from dragoman.model.locales import language_name
from dragoman.translation.meaning.languages import wrong_language
from dragoman.translation.meaning.prose import GAP, Pair, Prose
from dragoman.translation.meaning.scripts import is_native, wrong_script
from dragoman.translation.meaning.statistics import (
    UNLISTED,
    are_kin,
    commonness,
    familiarity,
    has_word_list,
    identifier_name,
    likelihoods,
)
from dragoman.translation.meaning.vocabulary import COMMANDS, is_borrowed, is_software_word

_QUOTED = regex.compile(
    r"""["“„«「][^"“”«»「」\n]{1,300}+["”“»」]|(?<!\w)['‘][^'’\n]{1,300}+['’](?!\w)"""
)
_MARKED_UP = regex.compile(f"{GAP}[^{GAP}]{{1,120}}+{GAP}")
# Paths, options and identifiers.
_CODE = regex.compile(r"(?<!\S)(?=\S{0,80}?(?:\w[_.=\\]\w|::|\(\)|(?<!\S)[-/$]+\w))[!-~]++")
# As in "GitHub Actions".
_BRAND = regex.compile(r"\p{Lu}\p{Ll}+\p{Lu}\p{Ll}+")
_DERIVED = regex.compile(r"\w{3,}(?:ing|tion|ity|ness|ment|ed|ly|able|ian|ize|ies|ure)s?|Un\w{4,}")
# Keyboards have these in English nearly everywhere.
_KEY_CAPS = {"Alt", "Ctrl", "Enter", "Esc", "Shift", "Tab"}
# The start of a text tells its language as well as all of it does.
_SAMPLE = 400
# On the Zipf scale. A rarer word with a capital may be a name, such as "Slack" or "Python".
_EVERYDAY = 3.9
_GRAMMATICAL = 5.8
# How much commoner a word must be in the source's language, to be no loanword such as "Status".
_FOREIGNNESS = 0.75
# A word of a famous name is known to other languages too, and not much rarer there.
_KNOWN = 3.4
_NAME_MARGIN = 1.1
_TOO_MANY_FOR_A_NAME = 3
_LONG_RUN = 6
_CERTAIN_RUN = 8


class _Kind(Enum):
    """What an English word is to a reader of the translation."""

    NAME = auto()
    # A loanword such as "Status", or a word too rare to tell.
    SHARED = auto()
    FOREIGN = auto()
    # Foreign, and no part of a name either.
    SOFTWARE = auto()


def untranslated(pair: Pair, source_locale: str, locale: str) -> Doubt | None:
    source, target = identifier_name(source_locale), identifier_name(locale)
    if are_kin(source, target):
        return None
    if not pair.own_words:
        # "Parental control" is "Control parental" in Spanish.
        given, words = pair.source.folded, pair.translation.folded
        is_reordered = given != words and sorted(given) == sorted(words) and len(words) <= 3
        # "Push URL" is "Push-URL" in German.
        is_joined = len(words) <= 3 and "-" in pair.translation.text and "-" not in pair.source.text
        # "Kafka Brokers" is "Kafka brokers" in Dutch.
        is_recased = (
            0 < len(words) <= 3
            and source == "en"
            and pair.source.words != pair.translation.words
            and is_native(words[0], locale)
            and not _starts_with_command(words, source)
        )
        return (
            None
            if is_reordered or is_joined or is_recased
            else _copied(pair, source_locale, locale)
        )
    if len(pair.translation.words) - len(pair.own_words) < _LONG_RUN:
        return None
    # Quotations, examples and titles in the source's language are a translator's choice.
    words = _plain(Prose(_MARKED_UP.sub(GAP, pair.translation.text))).words
    known = set(pair.source.folded) - pair.prescribed
    for is_given, group in groupby(words, lambda word: word.casefold() in known):
        run = list(group)
        lower = [word for word in run if _is_lower(word)]
        if is_given and len(lower) >= _LONG_RUN and _is_sentence(lower, source, target):
            return Doubt(DoubtKind.UNTRANSLATED, f'"{" ".join(run[:8])}" is not translated')
    return None


def _copied(pair: Pair, source_locale: str, locale: str) -> Doubt | None:
    """For a translation without a word of its own. Names, "OK" and "PDF" may be that."""
    source, target = identifier_name(source_locale), identifier_name(locale)
    plain = Prose(_CODE.sub(GAP, pair.translation.text))
    words = [
        word
        for word, folded in zip(plain.words, plain.folded, strict=True)
        if folded not in pair.prescribed and _is_no_abbreviation(word)
    ]
    if set(words) <= _KEY_CAPS:
        return None
    is_title = not any(map(_is_lower, words)) and not _starts_with_command(words, source)
    if source == "en" and is_title and any(map(_BRAND.fullmatch, plain.words)):
        return None
    if source == "en":
        is_doubtful = _is_ordinary(words, locale)
    else:
        is_doubtful = _is_of_source(words[: _SAMPLE // 5], source_locale, locale)
    if has_word_list(source):
        lower = [word for word in _plain(plain).words if _is_lower(word) and word in words]
        is_certain = len(lower) >= _CERTAIN_RUN and _is_sentence(lower, source, target)
    else:
        is_certain = Prose("".join(_in_other_script(words, source_locale, locale))).size >= 50
    if not is_doubtful:
        return None
    return Doubt(DoubtKind.UNTRANSLATED, f"it is still in {language_name(source)}", is_certain)


def _in_other_script(words: list[str], source_locale: str, locale: str) -> list[str]:
    """Every script borrows Latin names, and no other."""
    own = (word for word in words if is_native(word, source_locale) and not is_native(word, "en"))
    return [word for word in own if not is_native(word, locale)]


def _is_of_source(words: list[str], source_locale: str, locale: str) -> bool:
    """For a source that is not English. Its names and loanwords are mostly known to English too."""
    if _in_other_script(words, source_locale, locale):
        return True
    source, target = identifier_name(source_locale), identifier_name(locale)
    own = [word for word in words if is_native(word, source_locale)]
    if own and not is_native(own[0], "en"):
        # Russian in a Ukrainian file, or Japanese in a Chinese one.
        alone = Pair(Prose(""), Prose(" ".join(own)))
        return bool(wrong_script(alone, locale) or wrong_language(alone, "en", locale))
    for word in own:
        here = familiarity(word, source)
        elsewhere = max(familiarity(word, target), commonness(word, "en"))
        if here - elsewhere >= (_FOREIGNNESS if elsewhere == UNLISTED else _NAME_MARGIN):
            return True
    # Of words that no list has, only the letters tell.
    unlisted = " ".join(word for word in own if commonness(word, "en") == UNLISTED)[:_SAMPLE]
    scores = likelihoods(unlisted.lower()) if len(unlisted) > 14 else {}
    return scores.get(source, -1e9) - max(scores.get(name, -1e9) for name in (target, "en")) > 10


def _is_ordinary(words: list[str], locale: str) -> bool:
    """Whether these are English words, and neither names nor loanwords."""
    words = words[: _SAMPLE // 5]
    is_title = len(words) > 1 and not any(map(_is_lower, words))
    kinds = [_kind_of(word, locale, is_title) for word in words]
    foreign = sum(kind in (_Kind.FOREIGN, _Kind.SOFTWARE) for kind in kinds)
    if not is_title or _starts_with_command(words, "en"):
        return foreign > 0
    # With a capital on every word, one name makes it a name: "Google Drive".
    if _Kind.NAME in kinds and foreign < _TOO_MANY_FOR_A_NAME:
        return _Kind.SOFTWARE in kinds[: kinds.index(_Kind.NAME)] or kinds.count(_Kind.SOFTWARE) > 1
    if _Kind.SOFTWARE in kinds:
        return True
    return 2 * foreign > len(words)


def _kind_of(word: str, locale: str, is_in_title: bool) -> _Kind:
    here, there = commonness(word, "en"), commonness(word, identifier_name(locale))
    is_same_script = is_native(word, locale)
    if is_same_script and is_borrowed(word):
        return _Kind.SHARED
    if is_software_word(word):
        is_loan = is_same_script and there > UNLISTED and here - there < _FOREIGNNESS
        return _Kind.SHARED if is_loan else _Kind.SOFTWARE
    # Another script has no loanwords in these letters, but it has the same famous names.
    fame = commonness(word, "ru")
    if not is_same_script:
        there = fame = max(there, fame)
    if is_in_title and fame > _KNOWN and here - fame < _NAME_MARGIN:
        return _Kind.NAME
    is_common = here >= _EVERYDAY or (_is_lower(word) and here > UNLISTED)
    # No name is built so, and the other language does not know the word.
    is_derived = _DERIVED.fullmatch(word) and there == UNLISTED
    if is_derived or (is_common and here - there >= _FOREIGNNESS):
        return _Kind.FOREIGN
    return _Kind.NAME if here == UNLISTED else _Kind.SHARED


def _starts_with_command(words: list[str], source: str) -> bool:
    return source == "en" and words[0].lower() in COMMANDS


def _is_sentence(words: list[str], source: str, target: str) -> bool:
    """A list of names or keywords lacks the little words that hold a sentence together."""
    little = {
        word
        for word in words[: _SAMPLE // 5]
        if commonness(word, source) >= max(_GRAMMATICAL, commonness(word, target) + 1)
    }
    return len(little) >= 2


def _is_no_abbreviation(word: str) -> bool:
    """Nor a name with a capital inside. "ERROR" is a word."""
    if word.isupper():
        return len(word) > 4 and is_software_word(word)
    # One Han character is a word.
    return (len(word) > 1 or not word.isascii()) and _is_lower(word[1:])


def _is_lower(word: str) -> bool:
    """Also in a script without capitals."""
    return word == word.lower()


def _plain(prose: Prose) -> Prose:
    return Prose(_CODE.sub(GAP, _QUOTED.sub(GAP, prose.text)))

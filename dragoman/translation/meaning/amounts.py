"""Whether a translation says as much as its source: no less, no more, and nothing twice."""

from collections import Counter
from itertools import pairwise
from math import log, sqrt

import regex

from dragoman.model.doubts import Doubt, DoubtKind
from dragoman.model.locales import language_of
from dragoman.translation.meaning.prose import GAP, Pair, Prose
from dragoman.translation.meaning.scripts import is_native
from dragoman.translation.meaning.statistics import (
    commonest_words,
    commonness,
    has_word_list,
    identifier_name,
    is_fragment,
)

# The usual size of a text against the same in English, measured on software. See `Prose.size`.
_SIZES = {
    **dict.fromkeys(("ja", "vi"), 0.92),
    **dict.fromkeys(("he", "zh"), 0.97),
    **dict.fromkeys(("en", "hi", "ko", "th"), 1.0),
    **dict.fromkeys(("ar", "da", "is", "nb", "nn", "no", "sv"), 1.03),
    **dict.fromkeys(("it", "nl", "pl"), 1.16),
    "es": 1.2,
    "fr": 1.23,
    "de": 1.27,
}
_USUAL_SIZE = 1.1
# How a model talks about its work, in the language that it is instructed in.
_REMARK = regex.compile(
    r"\b(?:here(?: is|'s|’s| are) (?:the|your|a|my)|translat(?:ion|ed)(?: in| into| to)? ?\w*:"
    r"|as an ai|language model|i (?:cannot|can't|can’t|have|hope|chose|kept|used|am|will)"
    r"|i['’](?:m|ve)|let me know|(?:sure|certainly|of course)[!,]|note:|literally)",
    regex.IGNORECASE,
)
_REMARK_ON_TRANSLATING = regex.compile(
    r"\bhere(?: is|'s|’s) (?:\w+ ){1,2}translation|^(?:english )?translation:|\bas an ai\b"
    r"|\bnote: i\b|\blet me know if\b|\btext (?:that )?you provided\b",
    regex.IGNORECASE,
)
_ASIDE = regex.compile(r"[(（\[][^()（）\[\]]{8,}+[)）\]]|\n\s*+\S|[:：]\s*+\S")
_OPENING, _CLOSING = regex.compile("[(（「『«]"), regex.compile("[)）」』»]")
# "Up Arrow" may be an arrow.
_SYMBOL = regex.compile(rf"[\p{{Sm}}\p{{So}}--{GAP}]", regex.V1)
# English politeness, which many languages do without.
_FILLER = regex.compile(
    r"\b(?:are you sure(?: that)?(?: you (?:want|wish|would like) to)?|successfully|please"
    r"|(?:do|did|would) you (?:really )?(?:want|wish|like) to|it (?:looks like|seems)"
    r"|currently|ha(?:s|ve) been)\b",
    regex.IGNORECASE,
)
# Where the verb comes last, the commonest words end a sentence, and these do not.
_CONTINUING = {
    "hi": regex.compile(r" (?:का|के|की|को|में|से|और|या|पर|एक|कि)$"),
    "ja": regex.compile(r"[のがをにはとやもっッ]$|[\p{Han}\p{Hiragana}]\p{Katakana}{1,2}$"),
    "ko": regex.compile(r"(?:[을를은는의에와및]|에서|으로|하고|하려면|또는| 수)$"),
    "tr": regex.compile(r" (?:ve|veya|bir|bu|ile|için|olarak)$"),
    "zh": regex.compile(r"[的和或在从從将將与與把被一个個]$"),
}
_BRACKETED = regex.compile(r"[(（][^()（）]{1,80}+[)）]")
_CAPITALS = regex.compile(r"\b\d?[A-Z]{2,4}\b")
_ABBREVIATION = regex.compile(r"\b[A-Z]{3,}+\b")
_LOOP = regex.compile(r"(?!\d)(.{2,60}?)\1{3}")
_SHINGLE = 12
# Words that start with the same letters count as forms of one word.
_STEM = 5
# In standard deviations of people's translations.
_SHORT = -2.7
_SHORT_IF_TERSE = -3.0
_SHORT_AND_WHOLE = -3.6
_TERSE = ("ja", "ko", "zh")
_SHORT_BY_PARTS = -2.4
_SHORT_AND_CUT = -1.4
_TERSE_AND_CUT = -1.9
_LONG = 3.6
_LONG_WITH_MORE_PARTS = 2.6
_CERTAINLY_LONG = 5.0
# In letters. "Table of Contents" is two syllables in Korean.
_LABEL_SIZE = 18
_PARAGRAPH_SIZE = 100
_LONG_WORD = 8
# On the Zipf scale: articles, prepositions and conjunctions.
_GRAMMATICAL = 6.3
_WORDLIKE = 4.3
# In letters: what "FAQ" or "2FA" may grow by when it is spelled out.
_SPELLED_OUT = 30


def deviation(source: Prose, translation: Prose, source_locale: str, locale: str) -> float:
    """How unusual the translation's length is, in standard deviations. Labels vary the most."""
    wanted, given = (_SIZES.get(language_of(code), _USUAL_SIZE) for code in (locale, source_locale))
    expected = source.size * wanted / given
    spread = sqrt(0.017 + 0.75 / (source.size + 4))
    # Sizes were measured on translations from English, and are less sure for any other source.
    if language_of(source_locale) != "en":
        spread *= 1.15
    return log((translation.size + 3) / (expected + 3)) / spread


def omission(pair: Pair, source_locale: str, locale: str) -> Doubt | None:
    source, translation = pair.source, pair.translation
    if not translation.size:
        # "The <g1/>" and "%s of %s" may rightly lose their only word.
        is_symbol = _is_label(source) and _SYMBOL.search(translation.text)
        if source.size > (8 if GAP in source.text else 1) and not is_symbol:
            # "None" may become a dash, but nothing becomes three dots.
            is_certain = source.size > _LABEL_SIZE or translation.ending == "…"
            return Doubt(DoubtKind.OMISSION, "it has no words", is_certain)
        return None
    length = deviation(source, translation, source_locale, locale)
    if length >= _SHORT_AND_CUT:
        return None
    if _is_cut(pair, length, source_locale, locale):
        return Doubt(DoubtKind.OMISSION, "it stops before the end of the source")
    is_whole = bool(source.ending and translation.ending)
    # Chinese and Japanese are terse.
    is_terse = not translation.has_spaces and length >= _SHORT_AND_CUT - 0.3
    may_lack_part = length < _SHORT_BY_PARTS if is_whole else not is_terse
    if may_lack_part and (lost := _lost_landmark(pair)):
        return Doubt(DoubtKind.OMISSION, f'it leaves out "{lost[:40]}"')
    # The sentences of a paragraph are often joined.
    by_parts = _SHORT if source.size > _PARAGRAPH_SIZE else _SHORT_BY_PARTS
    if length < by_parts and _has_stops(locale) and translation.sentences < source.sentences:
        return Doubt(DoubtKind.OMISSION, "it leaves out a sentence")
    short = _SHORT_IF_TERSE if language_of(locale) in _TERSE else _SHORT
    gist = _gist(source) if language_of(source_locale) == "en" else source
    is_short = deviation(gist, translation, source_locale, locale) < (
        _SHORT_AND_WHOLE if is_whole else short
    )
    if is_short and source.size > _LABEL_SIZE and not _is_label(source):
        is_certain = source.size > _PARAGRAPH_SIZE and translation.size < source.size / 8
        return Doubt(DoubtKind.OMISSION, "it is much shorter than the source", is_certain)
    return None


def addition(pair: Pair, source_locale: str, locale: str) -> Doubt | None:
    source, translation = pair.source, _without_glosses(pair)
    length = deviation(source, translation, source_locale, locale)
    if remark := _remark(pair, source_locale, locale):
        reason = f'it has a remark that the source lacks: "{remark}"'
        return Doubt(DoubtKind.ADDITION, reason, is_certain=length > _CERTAINLY_LONG)
    # Chinese translators explain more, in characters that each count for much.
    if language_of(locale) == "zh" and source.size > _LABEL_SIZE:
        length -= 0.6
    if length <= _LONG_WITH_MORE_PARTS:
        return None
    if (
        _CAPITALS.search(source.text)
        and _is_label(source)
        and translation.size < source.size + _SPELLED_OUT
    ):
        return None
    has_other_end = translation.ending and translation.ending != source.ending
    has_more_parts = has_other_end or _has_more_parts(source, translation)
    if length > (_LONG_WITH_MORE_PARTS if has_more_parts else _LONG):
        return Doubt(DoubtKind.ADDITION, "it is much longer than the source")
    return None


def repetition(pair: Pair) -> Doubt | None:
    if pair.translation.size <= pair.source.size:
        return None
    source, translation = pair.source.letters.casefold(), pair.translation.letters.casefold()
    ends_in_loop = _LOOP.match(translation[::-1]) and not _LOOP.match(source[::-1])
    # Most text has hardly two words in a row twice, which is quicker to see.
    words = pair.translation.folded
    is_varied = pair.translation.has_spaces and len(set(pairwise(words))) > max(8, 0.9 * len(words))
    if is_varied and not ends_in_loop:
        return None
    times, repeated = _repeats(translation)
    source_times, source_repeated = _repeats(source)
    is_doubled = times == 2 and len(translation) >= 3 * _SHINGLE
    is_mostly_repeated = repeated >= source_repeated + 0.3 and (times > 3 or is_doubled)
    if not ends_in_loop and not (is_mostly_repeated and times > source_times):
        return None
    is_certain = times >= source_times + 3 and pair.translation.size > 2 * pair.source.size + 30
    return Doubt(DoubtKind.REPETITION, "it repeats itself", is_certain)


def _repeats(letters: str) -> tuple[int, float]:
    """How often its most repeated stretch comes, and the share of it that has been said before."""
    width = min(_SHINGLE, max(2, len(letters) // 4))
    stretches = Counter(letters[at : at + width] for at in range(len(letters) - width + 1))
    if not stretches:
        return 1, 0.0
    return max(stretches.values()), 1 - len(stretches) / stretches.total()


def _without_glosses(pair: Pair) -> Prose:
    """Translators give a term's original in brackets after it."""
    if not _OPENING.search(pair.translation.text):
        return pair.translation
    given = {word[:_STEM] for word in pair.source.folded}

    def unless_gloss(match: regex.Match[str]) -> str:
        words = Prose(match[0]).folded
        is_gloss = words and all(word[:_STEM] in given for word in words)
        return "" if is_gloss and match[0] not in pair.source.text else match[0]

    text = _BRACKETED.sub(unless_gloss, pair.translation.text)
    return pair.translation if text == pair.translation.text else Prose(text)


def _lost_landmark(pair: Pair) -> str:
    """An abbreviation or an aside, which a translation keeps in any language."""
    source, translation = pair.source, pair.translation
    aside = _BRACKETED.search(source.text)
    # "file(s)" has no aside.
    if aside and len(aside[0]) > 5 and not _OPENING.search(translation.text):
        return aside[0]
    kept = translation.text.casefold()
    # One that ends as its source does may have said the abbreviation in words.
    is_whole = source.ending and translation.ending and translation.sentences >= source.sentences
    names = () if source.text.isupper() or is_whole else _ABBREVIATION.findall(source.text)
    # "MUST" is a word in capitals.
    lost = (name for name in names if name.casefold() not in kept)
    return next((name for name in lost if commonness(name, "en") < _WORDLIKE), "")


def _is_label(prose: Prose) -> bool:
    return prose.has_spaces and len(prose.words) <= 2


def _gist(english: Prose) -> Prose:
    """For its size: without politeness, and with long words such as "responsibilities" cut."""
    return Prose(" ".join(word[:_LONG_WORD] for word in _FILLER.sub("", english.text).split()))


def _has_stops(locale: str) -> bool:
    """Thai and Lao end no sentence with a mark."""
    return language_of(locale) not in ("th", "lo")


def _is_cut(pair: Pair, length: float, source_locale: str, locale: str) -> bool:
    """For a translation that is on the short side."""
    source, translation = pair.source, pair.translation
    if _is_open(translation) and not _is_open(source):
        return True
    may_dangle = _is_label(source) or _ends_on_particle(source, source_locale)
    if not may_dangle and _ends_on_particle(translation, locale):
        return True
    if length < _SHORT_BY_PARTS and _ends_within_word(pair, locale):
        return True
    # Terse languages often do without a last full stop.
    if not _has_stops(locale) or (language_of(locale) in _TERSE and length >= _TERSE_AND_CUT):
        return False
    return bool(source.ending) and not translation.ending and not _end_alike(pair)


def _end_alike(pair: Pair) -> bool:
    """On a placeholder or a bracket, as "Created on: %s" and "Créé le %s" do."""
    ends = {
        prose.text.rstrip()[-1:].replace("）", ")") for prose in (pair.source, pair.translation)
    }
    return ends in ({GAP}, {")"})


def _ends_within_word(pair: Pair, locale: str) -> bool:
    last, language = "".join(pair.own_words[-1:]), identifier_name(locale)
    if len(last) < 3 or _is_label(pair.source) or not pair.translation.text.rstrip().endswith(last):
        return False
    return is_fragment(last, language)


def _is_open(prose: Prose) -> bool:
    """Whether it ends at a comma or inside brackets."""
    text = prose.text.rstrip()
    return text.endswith(tuple(",，、،-–/")) or len(_OPENING.findall(text)) > len(
        _CLOSING.findall(text)
    )


def _ends_on_particle(prose: Prose, locale: str) -> bool:
    """As on "the" or "of"."""
    if continuing := _CONTINUING.get(language_of(locale)):
        return continuing.search(prose.text.rstrip()[-8:]) is not None
    last = "".join(prose.words[-1:])
    is_last = prose.text.rstrip().endswith(last)
    return is_last and commonness(last, identifier_name(locale)) >= _GRAMMATICAL


def _remark_in_english(pair: Pair) -> str:
    """Any English may be a translation, so a remark must also be a part that the source lacks."""
    source, translation = pair.source, pair.translation
    match = _REMARK_ON_TRANSLATING.search(translation.text)
    return (
        translation.text[match.start() :][:40]
        if match and _has_more_parts(source, translation)
        else ""
    )


def _has_more_parts(source: Prose, translation: Prose) -> bool:
    asides = [len(_ASIDE.findall(prose.text)) for prose in (source, translation)]
    return translation.sentences > source.sentences or asides[1] > asides[0]


def _remark(pair: Pair, source_locale: str, locale: str) -> str:
    """English that is neither the source's nor a translation."""
    target = identifier_name(locale)
    if target == "en" and language_of(source_locale) != "en":
        return _remark_in_english(pair)
    source = pair.source.text.casefold()
    for match in _REMARK.finditer(pair.translation.text):
        # "Note:" is also French, German and Italian.
        is_ambiguous = match[0].casefold() == "note:" and is_native("a", locale) and target != "en"
        if match[0].casefold() not in source and not is_ambiguous:
            return pair.translation.text[match.start() :][:40]
    if target == "en" or (is_native("a", locale) and not has_word_list(target)):
        return ""
    little = commonest_words("en").intersection(pair.translation.folded)
    if not any(commonness(word, "en") > commonness(word, target) + 1.2 for word in little):
        return ""
    given = {word[:_STEM] for word in pair.source.folded}
    english = [
        word
        for word in pair.own_words[:200]
        if word.isascii()
        and word.islower()
        and word[:_STEM] not in given
        and commonness(word, "en") > max(3.4, commonness(word, target) + 1)
    ]
    return " ".join(english[:6]) if len(set(english)) >= 3 else ""

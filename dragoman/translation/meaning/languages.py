"""Whether a translation is in its locale's language, and not in the source's or a third one."""

from itertools import groupby, islice

import regex

from dragoman.model.doubts import Doubt, DoubtKind
from dragoman.model.locales import language_name, language_of
from dragoman.translation.meaning.prose import GAP, Pair, Prose
from dragoman.translation.meaning.scripts import is_native, scripts_of
from dragoman.translation.meaning.statistics import (
    UNLISTED,
    commonness,
    has_word_list,
    identifier_name,
    likelihoods,
)

# Too alike for statistics to tell apart in a sentence.
_KIN = [{"no", "nn", "da"}, {"bs", "hr", "sr"}, {"id", "ms"}, {"zh", "yue", "wuu"}]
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
_QUOTED = regex.compile(
    r"""["“„«「][^"“”«»「」\n]{1,300}+["”“»」]|(?<!\w)['‘][^'’\n]{1,300}+['’](?!\w)"""
)
_MARKED_UP = regex.compile(f"{GAP}[^{GAP}]{{1,120}}+{GAP}")
# Paths, options and identifiers.
_CODE = regex.compile(r"(?<!\S)(?=\S{0,80}?(?:\w[_.=\\]\w|::|\(\)|(?<!\S)[-/$]+\w))[!-~]++")
# As in "GitHub Actions".
_BRAND = regex.compile(r"\p{Lu}\p{Ll}+\p{Lu}\p{Ll}+")
# No name starts with one of these.
_COMMAND = regex.compile(
    "Add|Allow|Cancel|Change|Choose|Close|Confirm|Copy|Create|Delete|Disable|Edit|Enable|Hide|"
    "Manage|Remove|Rename|Reset|Save|Select|Send|Show|Upload|Use"
)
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
_LONG_RUN = 6
_CERTAIN_RUN = 8
# Leads over the locale's language, in the units of `_lead`.
_DOUBTFUL_LEAD = 2.5
_CERTAIN_LEAD = 25


def untranslated(pair: Pair, source_locale: str, locale: str) -> Doubt | None:
    source, target = identifier_name(source_locale), identifier_name(locale)
    if _are_kin(source, target):
        return None
    if not pair.own_words:
        # "Parental control" is "Control parental" in Spanish.
        given, words = pair.source.folded, pair.translation.folded
        is_reordered = given != words and sorted(given) == sorted(words) and len(words) <= 3
        # "Push URL" is "Push-URL" in German.
        is_joined = len(words) <= 3 and "-" in pair.translation.text and "-" not in pair.source.text
        return None if is_reordered or is_joined else _copied(pair, source_locale, locale)
    # Quotations, examples and titles in the source's language are a translator's choice.
    words = _plain(Prose(_MARKED_UP.sub(GAP, pair.translation.text))).words
    known = set(pair.source.folded) - pair.prescribed
    for is_given, group in groupby(words, lambda word: word.casefold() in known):
        run = list(group)
        lower = [word for word in run if _is_lower(word)]
        if is_given and len(lower) >= _LONG_RUN and _is_sentence(lower, source, target):
            return Doubt(DoubtKind.UNTRANSLATED, f'"{" ".join(run[:8])}" is not translated')
    return None


def wrong_language(pair: Pair, locale: str) -> Doubt | None:
    target = identifier_name(locale)
    # The "E" of "E-mail" is a common word in other languages.
    words = [w for w in pair.own_words if is_native(w, locale) and w not in ("e", "E")]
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
        rival: _lead(words, rival, target, scores) + _head_start(rival, target)
        for rival in (*islice(rivals, 3), *_NEIGHBOURS.get(target, ()))
        if not _are_kin(rival, target)
    }
    rival = max(leads, key=leads.__getitem__, default=None)
    if rival is None or leads[rival] < _DOUBTFUL_LEAD:
        return None
    reason = f"it reads as {language_name(rival)}, not {language_name(locale)}"
    is_certain = leads[rival] >= _CERTAIN_LEAD and has_word_list(target)
    return Doubt(DoubtKind.LANGUAGE, reason, is_certain)


def _head_start(rival: str, target: str) -> float:
    """A model slips into a widely written language, and most easily into a neighbour."""
    if rival in _NEIGHBOURS.get(target, ()):
        return 0.7
    return 0.0 if rival in _WIDELY_WRITTEN else -1.0


def _lead(words: list[str], rival: str, target: str, scores: dict[str, float]) -> float:
    """How much better the rival explains the words. Letter sequences alone misjudge a label."""
    by_letters = scores[rival] - scores[target]
    if not (has_word_list(rival) and has_word_list(target)):
        # A language without a list is also one that the identifier has seen less of.
        return (scores[rival] - max(scores[name] for name in _kin(target) & set(scores))) / 7
    here = [commonness(word, target) for word in words]
    by_words = sum(commonness(word, rival) for word in words) - sum(here)
    return by_words + by_letters / 10 + 1.2 * (UNLISTED in here)


def _copied(pair: Pair, source_locale: str, locale: str) -> Doubt | None:
    """For a translation without a word of its own. Names, "OK" and "PDF" may be that."""
    source, target = identifier_name(source_locale), identifier_name(locale)
    plain = Prose(_CODE.sub(GAP, pair.translation.text))
    words = [
        word
        for word, folded in zip(plain.words, plain.folded, strict=True)
        if folded not in pair.prescribed and len(word) > 1 and word[1:] == word[1:].lower()
    ]
    is_product = not any(map(_is_lower, words)) and any(map(_BRAND.fullmatch, plain.words))
    if is_product or set(words) <= _KEY_CAPS:
        return None
    if has_word_list(source):
        is_doubtful = _is_ordinary(words, source, locale)
        lower = [word for word in _plain(plain).words if _is_lower(word) and word in words]
        is_certain = len(lower) >= _CERTAIN_RUN and _is_sentence(lower, source, target)
    else:
        scores = likelihoods(" ".join(words)[:_SAMPLE])
        is_foreign = not is_native(words[0], locale) and not words[0].isascii()
        lead = scores.get(source, -1e9) - scores.get(target, 0)
        is_doubtful = is_foreign or (len(words) > 2 and lead > 10)
        is_certain = is_foreign and plain.size >= 50
    if not is_doubtful:
        return None
    return Doubt(DoubtKind.UNTRANSLATED, f"it is still in {language_name(source)}", is_certain)


def _is_ordinary(words: list[str], source: str, locale: str) -> bool:
    """Whether these are words of the source's language, and neither names nor loanwords."""
    target = identifier_name(locale)
    words = words[: _SAMPLE // 5]
    common = [commonness(word, source) for word in words]
    # Another script has no loanwords in these letters, but it has the same famous names.
    margins = [here - commonness(word, target) for word, here in zip(words, common, strict=True)]
    if not is_native(words[0], locale):
        other = "ru" if source != "ru" else "el"
        margins = [
            min(margin, here - commonness(word, other))
            for word, here, margin in zip(words, common, margins, strict=True)
        ]
    foreign = [
        (margin >= _FOREIGNNESS and (here >= _EVERYDAY or (_is_lower(word) and here > UNLISTED)))
        # No name is built so, and the other language does not know the word.
        or (source == "en" and bool(_DERIVED.fullmatch(word)) and margin >= here - UNLISTED)
        for word, here, margin in zip(words, common, margins, strict=True)
    ]
    if any(map(_is_lower, words)) or (source == "en" and _COMMAND.fullmatch(words[0])):
        return any(foreign)
    # With a capital on every word, one that both languages know makes it a name: "Google Drive".
    is_name = any(
        len(words) > 1 and here - margin > _KNOWN and margin < _NAME_MARGIN
        for here, margin in zip(common, margins, strict=True)
    )
    return not is_name and 2 * sum(foreign) > len(words)


def _is_sentence(words: list[str], source: str, target: str) -> bool:
    """A list of names or keywords lacks the little words that hold a sentence together."""
    little = {
        word
        for word in words[: _SAMPLE // 5]
        if commonness(word, source) >= max(_GRAMMATICAL, commonness(word, target) + 1)
    }
    return len(little) >= 2


def _is_lower(word: str) -> bool:
    """Also in a script without capitals."""
    return word == word.lower()


def _letters(prose: Prose) -> str:
    return "".join(prose.folded).replace("'", "")


def _plain(prose: Prose) -> Prose:
    return Prose(_CODE.sub(GAP, _QUOTED.sub(GAP, prose.text)))


def _kin(language: str) -> set[str]:
    return next((group for group in _KIN if language in group), {language})


def _are_kin(one: str, other: str) -> bool:
    return other in _kin(one)

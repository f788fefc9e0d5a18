"""Whether a translation is written in the letters of its locale."""

from functools import cache, lru_cache

import regex
from babel.core import get_global

from dragoman.model.doubts import Doubt, DoubtKind
from dragoman.model.locales import hyphenated, language_name, language_of
from dragoman.translation.meaning.prose import GAP, Pair, Prose
from dragoman.translation.meaning.statistics import known_characters

# ISO 15924 codes that stand for several of Unicode's scripts, or for part of one.
_COMPOUND = {
    "Hans": ["Han"],
    "Hant": ["Han"],
    "Jpan": ["Han", "Hiragana", "Katakana"],
    "Kore": ["Hangul"],
    "Aran": ["Arabic"],
}
# Languages in everyday use in more than one script, where a bare code does not tell which.
_SECOND_SCRIPTS = {
    **dict.fromkeys(("sr", "bs", "cnr", "uz", "kk", "az", "tt", "crh"), ("Latn", "Cyrl")),
    "ku": ("Latn", "Arab"),
    "zh": ("Hans", "Hant"),
}
# The letters beyond a to z of languages that are often taken for a neighbour.
_LATIN = {
    "ca": "àçèéíïòóúüŀ",
    "cs": "áčďéěíňóřšťúůýž",
    "da": "åæøé",
    "de": "äöüßé",
    "es": "áéíñóúü",
    "fi": "äöåšž",
    "fr": "àâæçèéêëîïôœùûüÿ",
    "hr": "čćđšž",
    "hu": "áéíóöőúüű",
    "id": "é",
    "it": "àèéìíîòóùú",
    "nb": "åæøàéèêóòô",
    "nl": "áéíóúàèëïöüê",
    "pl": "ąćęłńóśźż",
    "pt": "áàâãçéêíóôõúü",
    "ro": "ăâîșțşţ",
    "sk": "áäčďéíĺľňóôŕšťúýž",
    "sl": "čšžćđ",
    "sv": "åäöéà",
    "tr": "âçğıîöşûü",
}
_FOREIGN_LETTERS = {
    **{name: rf"[\p{{Latin}}--[a-zªº{letters}]]" for name, letters in _LATIN.items()},
    "be": r"[\p{Cyrillic}--[а-зй-шы-яёіў]]",
    "bg": r"[\p{Cyrillic}--[а-ъьюяѝ]]",
    "ru": r"[\p{Cyrillic}--[а-яё]]",
    "uk": r"[\p{Cyrillic}--[а-щьюяєіїґ]]",
    "ar": "[پچژگکیےٹڈڑں]",
    "fa": "[ةےٹڈڑں]",
}
# A national character set holds the Han characters of its own writing, and few of the others'.
_CHARACTER_SETS = {"Hans": "gb2312", "Hant": "cp950", "Jpan": "cp932"}
_VARIANTS = {"Hans": "Simplified Chinese", "Hant": "Traditional Chinese", "Jpan": "Japanese"}
_HAN = regex.compile(r"\p{Han}")
_LATIN_WORD = regex.compile(r"\p{Latin}")
# In Latin letters: more than a name or a symbol, such as "日本語" in a menu of languages.
_CERTAIN_SIZE = 20


@cache
def scripts_of(locale: str) -> tuple[str, ...]:
    """ISO 15924 codes. There are none for a language that CLDR does not know."""
    language, *details = hyphenated(locale).split("-")
    if named := [part for part in details if len(part) == 4 and part.isalpha()]:
        return (named[0],)
    if language in _SECOND_SCRIPTS and not (language == "zh" and details):
        return _SECOND_SCRIPTS[language]
    likely = get_global("likely_subtags")
    full = likely.get("_".join([language, *details[:1]])) or likely.get(language)
    return (full.split("_")[1],) if full else ()


def is_native(word: str, locale: str) -> bool:
    """Whether it starts with a letter of the locale's script, as far as that is known."""
    return _is_native_letter(word[:1], locale)


@lru_cache(maxsize=20_000)
def _is_native_letter(letter: str, locale: str) -> bool:
    letters = _letters(locale)
    return letters is None or letters.match(letter) is not None


def wrong_script(pair: Pair, locale: str) -> Doubt | None:
    own = [word for word in pair.own_words if is_native(word, locale)]
    is_mixed = len(own) < len(pair.own_words)
    foreign = [word for word in pair.new_words if not is_native(word, locale)] if is_mixed else []
    native = Prose(" ".join(own))
    # Every script borrows Latin names and abbreviations, and formulas borrow Greek letters.
    strays = [
        w for w in foreign if not _LATIN_WORD.match(w) and not regex.fullmatch(r"\p{Grek}", w)
    ]
    if strays and language_of(locale) == "ko":
        # A word's Han characters may follow it in brackets.
        strays = [word for word in strays if f"({word})" not in pair.translation.text]
    borrowed = [word for word in foreign if len(word) > 2 and not word.isupper()]
    if strays or (borrowed and not own):
        is_certain = not own and Prose(" ".join(strays or borrowed)).size >= _CERTAIN_SIZE
        word = (strays or borrowed)[0][:20]
        reason = f'"{word}" is not in the script of {language_name(locale)}'
        return Doubt(DoubtKind.LANGUAGE, reason, is_certain)
    if doubt := _wrong_han(native.text, locale) or _wrong_letter(native, pair, locale):
        return doubt
    # A counter such as "日前" is no word without its number.
    is_counted = GAP in pair.source.text or any(map(str.isdigit, pair.source.text))
    is_japanese = scripts_of(locale) == ("Jpan",)
    return _chinese_for_japanese(native.text) if is_japanese and not is_counted else None


@cache
def _letters(locale: str) -> regex.Pattern[str] | None:
    names = [name for script in scripts_of(locale) for name in _COMPOUND.get(script, [script])]
    classes = "".join(rf"\p{{Script_Extensions={name}}}" for name in names)
    try:
        return regex.compile(rf"[{classes}\p{{Script=Common}}]") if names else None
    except regex.error:
        # A script that Unicode lacks, or a private subtag of four letters.
        return None


def _wrong_han(text: str, locale: str) -> Doubt | None:
    scripts = scripts_of(locale)
    if len(scripts) != 1 or scripts[0] not in _CHARACTER_SETS:
        return None
    characters = _HAN.findall(text)
    # Hong Kong's extension of Big5 has the characters of Cantonese, but simplified ones too.
    is_cantonese = hyphenated(locale).endswith(("-HK", "-MO")) or language_of(locale) == "yue"
    own = "big5hkscs" if is_cantonese and scripts == ("Hant",) else _CHARACTER_SETS[scripts[0]]
    foreign = [
        character
        for character in characters
        if not character.encode(own, "ignore")
        and any(character.encode(other, "ignore") for other in ("gb2312", "big5"))
    ]
    if len(foreign) * 20 <= len(characters):
        return None
    return Doubt(DoubtKind.LANGUAGE, f'"{foreign[0]}" is not written so in {_VARIANTS[scripts[0]]}')


def _chinese_for_japanese(text: str) -> Doubt | None:
    """Without kana, only the words tell."""
    text = text[:40]
    if not text or _HAN.sub("", text).strip():
        return None
    japanese = known_characters(text, "ja")
    # The second level of JIS X 0208 has the old forms that Traditional Chinese still uses.
    has_old_forms = any(each.encode("euc_jp", "ignore") >= b"\xd0" for each in text)
    is_chinese = has_old_forms or known_characters(text, "zh") >= japanese + 2
    if is_chinese and 2 * japanese <= len(text):
        return Doubt(DoubtKind.LANGUAGE, "it reads as Chinese, not Japanese")
    return None


@cache
def _foreign_letters(language: str) -> regex.Pattern[str] | None:
    pattern = _FOREIGN_LETTERS.get(language)
    return regex.compile(pattern, regex.V1) if pattern else None


def _wrong_letter(native: Prose, pair: Pair, locale: str) -> Doubt | None:
    pattern = _foreign_letters(language_of(locale))
    if not pattern or not pattern.search(native.text.lower()):
        return None
    # A capital inside a sentence marks a name, which keeps its accents in any language.
    first = pair.translation.words[:1]
    words = [word for word in native.words if not word[0].isupper() or (word in first and word[1:])]
    odd = [word for word in words if pattern.search(word.lower())]
    if len(odd) * 12 <= len(native.words):
        return None
    return Doubt(
        DoubtKind.LANGUAGE, f'"{odd[0][:40]}" is not spelled as {language_name(locale)} is'
    )

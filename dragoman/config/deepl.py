"""What DeepL calls a locale, and what it can do for one, after its table of languages."""

import re
import textwrap
from collections.abc import Iterable
from itertools import starmap

from babel.core import get_global

from dragoman.config.layers import DOCUMENT_NAME
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.locales import hyphenated, language_of, locale_key, split_variant

_OTHER_CODES = {"no": "nb", "fil": "tl", "ku": "kmr", "kok": "gom", "iw": "he", "in": "id"}
_SPAIN_AND_AFRICA = {"es", "ea", "ic", "gq"}
_TAG_HANDLING = re.compile(
    "AR|BG|CS|DA|DE|EL|EN(-..)?|ES(-419)?|ET|FI|FR|HU|ID|IT|JA|KO|LT|LV|NB|NL|PL|PT(-..)?|RO|RU"
    "|SK|SL|SV|TR|UK|ZH(-HAN.)?"
)
_INSTRUCTED_LANGUAGES = {"de", "en", "es", "fr", "it", "ja", "ko", "zh"}
_MOST_INSTRUCTIONS = 10
_INSTRUCTION_LENGTH = 300
_FORMALITY = re.compile(r"^[-* \t]*formality:[ \t]*((?:in)?formal)\.?[ \t]*$", re.I | re.MULTILINE)
# Without `prefer_`, a language that has no such distinction is refused.
_FORMALITIES = {"formal": "prefer_more", "informal": "prefer_less"}
_SENTENCE_BREAK = re.compile(r"(?<=[.!?。])\s+|\n\s*\n|\n(?=[ \t]*[-*#])")


def root_code(locale: str) -> str:
    """How DeepL names a source language, or either side of a glossary."""
    language = language_of(locale)
    return _OTHER_CODES.get(language, language)


def target_code(locale: str) -> str:
    language = root_code(locale)
    subtags = set(locale_key(split_variant(locale)[0]).split("-")[1:])
    match language:
        case "en":
            return "EN-GB" if subtags - {"us", "ca", "latn"} else "EN-US"
        case "pt":
            # In CLDR, whose plural rules the catalogs follow, plain `pt` is Brazilian.
            return "PT-PT" if subtags - {"br", "latn"} else "PT-BR"
        case "zh":
            return "ZH-HANT" if script_of(locale) == "Hant" else "ZH-HANS"
        case "es" if subtags - _SPAIN_AND_AFRICA:
            return "ES-419"
        case "de" if subtags & {"ch", "li"}:
            return "DE-CH"
        case "fr" if "ca" in subtags:
            return "FR-CA"
        case "fa" if "af" in subtags:
            return "PRS"
        case _:
            return language.upper()


def script_of(locale: str) -> str:
    """Such as `Cyrl`: the one that the code names, or else the usual one in its region."""
    language, *details = hyphenated(locale).split("-")
    likely = get_global("likely_subtags")
    usual = likely.get("_".join([language, *details[:1]])) or likely.get(language, "")
    parts = [*details, *usual.split("_")]
    return next((part for part in parts if len(part) == 4 and part.isalpha()), "")


def why_unsupported(source_locale: str, locale: str) -> str | None:
    """For pairs that DeepL would accept, and answer with the wrong text."""
    language = language_of(locale)
    if root_code(source_locale) == root_code(locale):
        return f"DeepL gives {source_locale} text back unchanged when asked for {locale}"
    if language not in ("zh", "sr") and script_of(locale) != script_of(language):
        return f"DeepL has only one script for {language}, and {locale} is written in another"
    return None


def has_tag_handling(source_locale: str, locale: str) -> bool:
    codes = root_code(source_locale).upper(), target_code(locale)
    return all(map(_TAG_HANDLING.fullmatch, codes))


def formality(guidance: str, locale: str) -> str | None:
    """From a code such as `de_informal`, or else the last line such as `Formality: informal`."""
    stated = split_variant(locale)[1], *reversed(_FORMALITY.findall(guidance))
    return next(filter(None, (_FORMALITIES.get(each.lower()) for each in stated)), None)


def custom_instructions(guidance: str, locale: str) -> list[str]:
    """Of too much guidance the end is kept, since that is the most specific part."""
    if language_of(locale) not in _INSTRUCTED_LANGUAGES:
        return []
    return _as_instructions(guidance)[-_MOST_INSTRUCTIONS:]


def guidance_warnings(items: Iterable[Item]) -> list[Finding]:
    cases = {(item.guidance, item.locale) for item in items if item.model.startswith("deepl/")}
    causes = sorted(set(filter(None, starmap(_why_guidance_is_unused, cases))))
    return [Finding("config-guidance", cause, DOCUMENT_NAME, is_error=False) for cause in causes]


def _why_guidance_is_unused(guidance: str, locale: str) -> str | None:
    count = len(_as_instructions(guidance))
    if count and language_of(locale) not in _INSTRUCTED_LANGUAGES:
        return f"DeepL takes no guidance for {locale}, except a line such as `Formality: formal`"
    if count > _MOST_INSTRUCTIONS:
        most = _MOST_INSTRUCTIONS * _INSTRUCTION_LENGTH
        return f"DeepL gets only the end of the guidance for {locale}: at most {most:,} characters"
    return None


def _as_instructions(guidance: str) -> list[str]:
    """Whole sentences, as many to an instruction as fit."""
    instructions: list[str] = []
    for sentence in _SENTENCE_BREAK.split(_FORMALITY.sub("", guidance)):
        for part in textwrap.wrap(" ".join(sentence.split()), _INSTRUCTION_LENGTH):
            if instructions and len(instructions[-1]) + len(part) < _INSTRUCTION_LENGTH:
                instructions[-1] += f"\n{part}"
            else:
                instructions.append(part)
    return instructions

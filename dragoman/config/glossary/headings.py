"""Tells which locale a glossary's column is for."""

import re
from collections.abc import Mapping
from functools import cache

from babel import Locale
from babel.core import get_global

from dragoman.config.glossary.own_names import OWN_NAMES
from dragoman.model.locales import hyphenated, is_locale, language_of, locale_key

_CODE = re.compile(r"([a-z]{2,3})((?:-[a-z0-9]{2,8}){0,3})")


def locale_named(heading: str) -> str | None:
    """The locale in `pt_BR`, `German`, `Deutsch (de)` or `French (Canada)`. None for a note."""
    name, _, remark = (part.strip() for part in heading.removesuffix(")").partition("("))
    language = _languages().get(name.casefold())
    if language is None:
        code = "-".join(name.split())
        return code if _is_code(code) and (not remark or _is_language_name(remark)) else None
    if not remark:
        return language
    if _is_code(remark) and language_of(remark) == language:
        return remark
    if _languages().get(remark.casefold()) == language:
        return language
    variety = _varieties().get(remark.casefold()) or _own_regions(language).get(remark.casefold())
    return f"{language}-{variety}" if variety else None


def serves(column: str, locale: str) -> bool:
    """Whether the column is for this locale, or for its language at large in the same script."""
    column, locale = hyphenated(column), hyphenated(locale)
    language, *details = locale_key(column).split("-")
    wanted_language, *wanted = locale_key(locale).split("-")
    script = _script(locale)
    is_alike = language == wanted_language and _script(column) == script
    return is_alike and set(details) <= {*wanted, script}


def _script(locale: str) -> str:
    """The one that the code names, or else the usual one: `zh-TW` is written in `hant`."""
    language, *details = locale_key(locale).split("-")
    likely = get_global("likely_subtags")
    usual = likely.get("_".join([language, *map(str.upper, details)])) or likely.get(language, "")
    subtags = [*details, *locale_key(usual).split("-")]
    return next((subtag for subtag in subtags if len(subtag) == 4 and subtag.isalpha()), "")


def _is_code(text: str) -> bool:
    code = _CODE.fullmatch(locale_key(hyphenated(text) if is_locale(text) else text))
    if code is None or code[1] not in _languages().values():
        return False
    # `de_notes` is not a kind of German.
    return all(len(subtag) <= 3 or subtag in _varieties() for subtag in code[2].split("-"))


def _is_language_name(text: str) -> bool:
    return text.casefold() in _languages()


@cache
def _languages() -> dict[str, str]:
    return OWN_NAMES | _by_name(Locale("en").languages)


@cache
def _varieties() -> dict[str, str]:
    """Variants, scripts and regions, by name or by code."""
    english = Locale("en")
    names = {**english.variants, **english.scripts, **english.territories}
    return _by_name(names) | {code.casefold(): code for code in names} | {"uk": "GB"}


@cache
def _own_regions(language: str) -> dict[str, str]:
    """As in `Português (Brasil)`."""
    is_known = language.isalpha() and language in OWN_NAMES.values()
    return _by_name(Locale(language).territories) if is_known else {}


def _by_name(names: Mapping[str, str]) -> dict[str, str]:
    return {name.casefold(): code for code, name in names.items()}

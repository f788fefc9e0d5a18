"""How Android spells a locale in the name of a resource folder."""

import re

from dragoman.formats.format import LocaleSpelling
from dragoman.model.locales import hyphenated

# Every version of Android finds these languages under their withdrawn codes.
LEGACY_CODES = {"he": "iw", "id": "in", "yi": "ji"}
_MODERN = {old: new for new, old in LEGACY_CODES.items()}
_CHINESE = {"zh-Hans": "zh-rCN", "zh-Hant": "zh-rTW"}


def _qualifier(language: str, *details: str) -> str:
    if not details:
        return language
    if len(details) == 1 and re.fullmatch("[A-Z]{2}", details[0]):
        return f"{language}-r{details[0]}"
    return "+".join(["b", language, *details])


def _spell(code: str) -> str:
    # A user may have written it in Android's way already.
    language, *details = _read(code).split("-")
    return _qualifier(LEGACY_CODES.get(language, language), *details)


def _others(code: str) -> list[str]:
    tag = _read(code)
    subtags = tag.split("-")
    return [_qualifier(*subtags), "+".join(["b", *subtags]), *filter(None, [_CHINESE.get(tag)])]


def _read(name: str) -> str:
    tag = re.sub("-r(?=[A-Z]{2}$)", "-", name.removeprefix("b+").replace("+", "-"))
    language, *details = hyphenated(tag).split("-")
    return "-".join([_MODERN.get(language, language), *details])


ANDROID_FOLDERS = LocaleSpelling(
    _spell, _read, r"[a-z]{2,3}(?:-r[A-Z]{2})?|b\+[a-z]{2,3}(?:\+[A-Za-z0-9]{2,8}){0,3}", _others
)


def _spell_for_moko(code: str) -> str:
    """It reads no `b+`, and drops a script when it makes Android's folders."""
    name, tag = _spell(code), _read(code)
    return _CHINESE.get(tag, tag) if name.startswith("b+") else name


MOKO_FOLDERS = LocaleSpelling(
    _spell_for_moko,
    _read,
    r"[a-z]{2,3}(?:-[A-Z][a-z]{3})?(?:-r?[A-Z]{2}|-\d{3})?",
    lambda code: [name for name in (*_others(code), _read(code)) if "+" not in name],
)

"""Values that are set without a model: settings, and a catalog's own language or direction."""

import re

from dragoman.formats.syntaxes.plain import UncheckedPattern
from dragoman.formats.syntaxes.settings import is_setting
from dragoman.model.items import Item
from dragoman.model.locales import hyphenated, language_of, own_name, parse_locale

_CODE = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z]{2,4})?")
_LANGUAGE_KEY = re.compile(
    r"(?i)[_$]*(?:html)?[-_]?(?:locale|lang|language|culture)(?:[-_]?code)?_*"
)
_NAME_KEY = re.compile(r"(?i)[_$]*(?:general_)?(?:locale|lang|language|native)[-_]?name_*")
_DIRECTION_KEY = re.compile(r"(?i)[_$]*(?:text|html|lang|language)?[-_]?dir(?:ection)?_*")


class LocaleSetting(UncheckedPattern):
    fits_every_locale = False


def fixed_value(item: Item, name: str, field: str, text: str) -> UncheckedPattern | None:
    """`field` is the last step of the key with this name. None for what may be prose."""
    return UncheckedPattern(text) if is_setting(name, text) else _locale_setting(item, field, text)


def _locale_setting(item: Item, key: str, text: str) -> LocaleSetting | None:
    """For `"locale": "en"`, `"languageName": "English"` and `"dir": "ltr"`. None for others."""
    if "ame" in key and _NAME_KEY.fullmatch(key):
        is_own = text.partition(" (")[0] == own_name(language_of(item.source_locale))
        return LocaleSetting(own_name(item.locale)) if is_own else None
    if len(text) > 8 or not _CODE.fullmatch(text):
        return None
    if text in ("ltr", "rtl") and _DIRECTION_KEY.fullmatch(key):
        return LocaleSetting(parse_locale(item.locale).text_direction)
    if _LANGUAGE_KEY.fullmatch(key) and language_of(text) == language_of(item.source_locale):
        code = hyphenated(item.locale)
        return LocaleSetting(code.replace("-", "_") if "_" in text else code)
    return None

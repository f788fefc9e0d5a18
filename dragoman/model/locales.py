"""Locale codes: BCP 47, written with `-` or `_`, or with a modifier as in gettext's `sr@latin`."""

import re
from functools import cache, lru_cache

from babel import Locale, UnknownLocaleError

_CODE = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,8}(@[A-Za-z]{2,16})?")
# The subtags that modifiers stand for. Any other, such as `@euro`, says nothing of the language.
_MODIFIERS = {
    **dict.fromkeys(("latin", "latn", "ijekavianlatin", "iqtelif"), "latn"),
    **dict.fromkeys(("cyrillic", "cyrl"), "cyrl"),
    "devanagari": "deva",
}
_VARIANT = re.compile(r"[-_@](formal|informal|valencia|ijekavian)(?:latin)?$", re.IGNORECASE)


def is_locale(code: str) -> bool:
    return _CODE.fullmatch(code) is not None


def is_language(code: str) -> bool:
    """Whether CLDR knows its language, as it does not `jp` or `cn`."""
    return _nearest(code) is not None


def locale_key(code: str) -> str:
    """The one spelling by which locales are compared and stored, such as `pt-br`."""
    return code.lower().replace("_", "-")


def same_locale(one: str, other: str) -> bool:
    return locale_key(one) == locale_key(other)


@lru_cache(maxsize=1024)
def language_of(code: str) -> str:
    """The code without its script and region."""
    return _subtags(code)[0]


def split_variant(code: str) -> tuple[str, str]:
    """`de_informal` gives `de` and `informal`. CLDR's names tell nothing of such a variant."""
    found = _VARIANT.search(code)
    return (code[: found.start()], found[1].lower()) if found else (code, "")


def hyphenated(code: str) -> str:
    """As BCP 47 writes it: `pt-BR`, `zh-Hans`."""
    language, *details = _subtags(code)
    spelled = ({2: part.upper(), 4: part.title()}.get(len(part), part) for part in details)
    return "-".join([language, *spelled])


@cache
def parse_locale(code: str) -> Locale:
    """The nearest locale that CLDR knows. A language it lacks borrows the rules of English."""
    return _nearest(code) or Locale("en")


@cache
def native_name(code: str) -> str:
    """In the language itself, such as "Deutsch"."""
    locale = _nearest(code)
    is_plain = len(_subtags(code)) == 1
    return (locale and (locale.language_name if is_plain else locale.display_name)) or code


def language_name(code: str) -> str:
    """In English, such as "Portuguese (Brazil)"; the code itself where CLDR has no name."""
    locale = _nearest(code)
    if locale is None:
        return code
    # CLDR fills in a script or region that the user did not ask for.
    asked = _subtags(code)
    english = Locale("en")
    details = [
        names[subtag]
        for names, subtag in (
            (english.scripts, locale.script),
            (english.territories, locale.territory),
        )
        if subtag and subtag.lower() in asked and subtag in names
    ]
    name: str = english.languages.get(locale.language, code)
    if variant := split_variant(code)[1]:
        details.append(variant.title())
    return f"{name} ({', '.join(details)})" if details else name


def own_name(code: str) -> str:
    """In the language itself, such as "Deutsch"."""
    locale = _nearest(code)
    name = (locale and locale.display_name) or code
    return name[0].upper() + name[1:]


def _nearest(code: str) -> Locale | None:
    subtags = _subtags(code)
    for length in range(len(subtags), 0, -1):
        try:
            return Locale.parse("_".join(subtags[:length]))
        except (UnknownLocaleError, ValueError):
            continue
    return None


def _subtags(code: str) -> list[str]:
    name, _, modifier = locale_key(code).partition("@")
    language, *details = name.split("-")
    return [language, *filter(None, [_MODIFIERS.get(modifier)]), *details]

"""Locale codes in paths: telling them from other names, and spelling them as each tool does."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from babel import Locale, localedata

from dragoman.model.locales import hyphenated, language_of, same_locale, split_variant

_CODE = re.compile(r"([a-z]{2,3})(?:[-_]([A-Za-z]{4}))?(?:[-_](?:[A-Za-z]{2}|[A-Z]{3}|\d{3}))?")
_WIDESPREAD = re.compile(
    "ar|bg|bn|ca|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|id|it|ja|ko|lt|lv|ms|nb|nl|no|pl|pt|ro"
    "|ru|sk|sl|sr|sv|th|tr|uk|vi|zh"
)

# These languages share their code with a common name for a chapter.
_WORDS = ("ca", "cs", "hr", "id", "it", "ms", "no")
CATALOG_FOLDERS = (
    r"(?i:_?locales?|i18n|l10n|intl|langs?|languages?|messages|translations?|dictionaries|gettext)"
)

# By template, such as `locales/{locale}.json`, the path in each locale.
Families = dict[str, dict[str, str]]


@cache
def is_code(name: str) -> bool:
    found = _CODE.fullmatch(re.sub(r"@[A-Za-z]{2,16}$", "", split_variant(name)[0]))
    # CLDR files Tagalog under Filipino.
    if found is None or not (localedata.exists(found[1]) or found[1] == "tl"):
        return False
    return found[2] is None or found[2].title() in Locale("en").scripts


def is_widespread(code: str) -> bool:
    """A folder `de` is German, whereas `os`, `ts` and `ml` are seldom named after a language."""
    return _WIDESPREAD.fullmatch(language_of(code)) is not None


def is_surely_language(name: str) -> bool:
    return is_code(name) and is_widespread(name) and name not in _WORDS


def as_code(value: str | None) -> str | None:
    return value if value and is_code(value) else None


def code_named(name: str) -> str | None:
    """`fr` for `french`, and `pt-BR` for `brazilian-portuguese`."""
    return _codes_by_name().get(re.sub("[-_]", " ", name.lower()))


@cache
def _codes_by_name() -> dict[str, str]:
    """Short names, such as Ga and Vai, are more often something else."""
    names = ((str(code), name.lower()) for code, name in Locale("en").languages.items())
    return {
        name: hyphenated(code)
        for code, name in names
        if is_code(code) and (len(name) > 4 or is_widespread(code))
    }


def likely_source(codes: Iterable[str], declared: str | None) -> str | None:
    """The declared language if it is among them, or else the plainest English."""
    ordered = sorted(codes, key=lambda code: (len(code), code[-2:].upper() != "US", code))
    exact = (code for code in ordered if declared and same_locale(code, declared))
    akin = (code for code in ordered if declared and language_of(code) == language_of(declared))
    english = (code for code in ordered if language_of(code) == "en")
    return next(exact, None) or next(akin, None) or next(english, None)


def underscored(code: str) -> str:
    name, at, modifier = code.partition("@")
    return hyphenated(name).replace("-", "_") + at + modifier


def lowercase(code: str) -> str:
    return hyphenated(code).lower()


def families_of(paths: Iterable[str]) -> Families:
    """Groups files whose paths differ only in a locale code."""
    families: Families = {}
    for path in paths:
        for start, end in _places(path):
            if is_code(code := path[start:end]):
                families.setdefault(f"{path[:start]}{{locale}}{path[end:]}", {})[code] = path
                break
    return families


def _places(path: str) -> Iterator[tuple[int, int]]:
    """Where a path may have its code, the likeliest first: `de/id.json` is not Indonesian."""
    name, end = path.rfind("/") + 1, path.rindex(".")
    anchor = re.search(rf"(?:^|/){CATALOG_FOLDERS}/|(?=[^/]+/LC_MESSAGES/)", path)
    for folder in re.compile(r"[^/]+(?=/)").finditer(path, anchor.end() if anchor else name):
        yield folder.span()
    yield name, end
    for separator in re.compile(r"[._-]").finditer(path, name, end):
        yield separator.end(), end
    yield name, path.index(".", name)
    if not anchor and name:
        yield path.rfind("/", 0, name - 1) + 1, name - 1

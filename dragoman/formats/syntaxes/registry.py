"""The message syntaxes, and what those that a text uses say about it together."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import cache

from dragoman.formats import plurals
from dragoman.formats.syntaxes import braces, composite, laravel, platforms, printf, sigils, vue
from dragoman.formats.syntaxes.access_keys import ACCESS_KEYS
from dragoman.formats.syntaxes.angular import ANGULAR
from dragoman.formats.syntaxes.dates import DATE
from dragoman.formats.syntaxes.fluent import FLUENT
from dragoman.formats.syntaxes.icu.parser import Argument, parse_icu, shows_icu, walk
from dragoman.formats.syntaxes.icu.syntax import FORMATJS, ICU
from dragoman.formats.syntaxes.intervals import INTERVALS
from dragoman.formats.syntaxes.markup import MARKDOWN
from dragoman.formats.syntaxes.mediawiki import MEDIAWIKI
from dragoman.formats.syntaxes.qt import LINGUIST
from dragoman.formats.syntaxes.rst import RST
from dragoman.formats.syntaxes.styles import BBCODE, MINECRAFT
from dragoman.formats.syntaxes.symfony import SYMFONY_PLURALS
from dragoman.formats.syntaxes.syntax import MessageSyntaxError, Placeholder, Syntax
from dragoman.formats.syntaxes.typesafe import TYPESAFE
from dragoman.model.items import Item
from dragoman.model.units import Phrase

# Where two match at one place, the earlier one wins.
SYNTAXES = [
    MEDIAWIKI,
    TYPESAFE,
    braces.I18NEXT,
    braces.VUE_GETTEXT,
    printf.RUBY,
    printf.SYMFONY,
    printf.BOOST,
    printf.C,
    printf.GO,
    printf.PYTHON,
    sigils.DRUPAL,
    sigils.PERCENT_COUNT,
    printf.PRINTF,
    platforms.FORMATTER,
    platforms.FOUNDATION,
    platforms.VERBATIM,
    platforms.VARIABLE,
    printf.STRFTIME,
    printf.QT,
    sigils.LISP,
    composite.JAVA,
    composite.JAVA_TEXT,
    composite.DOTNET,
    composite.SMART_FORMAT,
    *composite.SMART_PLURALS.values(),
    LINGUIST,
    FLUENT,
    ANGULAR,
    sigils.EXPRESSION,
    sigils.UNDERSCORES,
    sigils.RICH,
    sigils.SHELL,
    sigils.TEMPLATE,
    sigils.CHROME,
    sigils.DOLLAR_NAME,
    sigils.DOLLAR,
    INTERVALS,
    BBCODE,
    MINECRAFT,
    vue.LINK,
    vue.VUE,
    vue.VUE_8,
    vue.ANY_VUE,
    laravel.LARAVEL,
    laravel.LARAVEL_PLURALS,
    SYMFONY_PLURALS,
    braces.BRACED_TAGS,
    braces.BRACE,
    braces.NAMED,
    braces.DOCUSAURUS,
    ICU,
    FORMATJS,
    MARKDOWN,
    RST,
    DATE,
    *ACCESS_KEYS,
    Syntax("plain"),
]
# What is looked for in any text that declares no syntax, whatever signs it shows.
COMMON_SYNTAX = f"{braces.I18NEXT.name} {braces.NAMED.name}"


@cache
def syntaxes_in(syntax: str) -> Mapping[str, Syntax]:
    """By name, those that a value of `Phrase.syntax` lists."""
    return {each.name: each for each in SYNTAXES if each.name in syntax.split()}


def guess_syntax(text: str) -> str:
    """The syntax of a text that does not declare one."""
    if not _any_mark().search(text):
        return COMMON_SYNTAX
    shown = (name for name, sign in _signs().items() if sign.search(text))
    return " ".join((COMMON_SYNTAX, *shown))


def is_guessed(syntax: str) -> bool:
    return syntax.startswith(COMMON_SYNTAX)


def find_placeholders(syntax: str, text: str) -> list[Placeholder]:
    if not _any_mark().search(text):
        return []
    syntaxes = syntaxes_in(syntax)
    unnumbered: Counter[str] = Counter()
    return [
        Placeholder(*m.span(), m[0], syntaxes[m.lastgroup or ""].identity(m[0], unnumbered))
        for m in _scanner(syntax).finditer(text)
    ]


def placeholder_texts(syntax: str, text: str) -> list[str]:
    """Those of `find_placeholders`, without working out what each stands for."""
    return [m[0] for m in _scanner(syntax).finditer(text)] if _any_mark().search(text) else []


def guess_placeholders(text: str) -> list[str]:
    """For showing a text without its catalog."""
    if not shows_icu(text):
        return [found.text for found in find_placeholders(guess_syntax(text), text)]
    # A branch of one word, such as `male {He}`, looks like a placeholder but is prose.
    try:
        parts = parse_icu(text, quoting=False)
    except MessageSyntaxError:
        return []
    return [part.raw for part in walk(parts) if isinstance(part, Argument)]


def needed_forms(syntax: str, locale: str, ordinal: bool = False) -> Mapping[str, plurals.Numbers]:
    """The plural forms that a key in this syntax must have, each with the numbers it serves."""
    own = (each.plural_forms(locale, ordinal) for each in syntaxes_in(syntax).values())
    return next(filter(None, own), None) or plurals.plural_forms(locale, ordinal)


def branch_phrases(item: Item, text: str, syntax: str) -> tuple[Phrase, ...]:
    """The phrases of a text whose syntax has branches. None of any other, or of an invalid one."""
    with suppress(MessageSyntaxError):
        for each in syntaxes_in(syntax).values():
            if pattern := each.parse(item, text, ""):
                return pattern.phrases
    return ()


def wraps_lines(syntax: str) -> bool:
    return any(each.wraps_lines for each in syntaxes_in(syntax).values())


@cache
def _signs() -> dict[str, re.Pattern[str]]:
    return {each.name: re.compile(each.sign) for each in SYNTAXES if each.sign}


@cache
def _any_mark() -> re.Pattern[str]:
    return re.compile(f"[{re.escape(''.join(each.marks for each in SYNTAXES))}]")


@cache
def _scanner(syntax: str) -> re.Pattern[str]:
    chosen = (each for each in syntaxes_in(syntax).values() if each.placeholder)
    return re.compile("|".join(f"(?P<{e.name}>{e.placeholder})" for e in chosen) or "(?!)")

"""Finding the parts of a message that a program fills in.

A syntax is a list of the names in `_PATTERNS`, joined by spaces. No pattern reads past the
next character that could start it again, or further than a fixed bound, so scanning is linear.
"""

import re
from functools import cache
from typing import NamedTuple

_SIZE = r"(?:\d{1,4}|\*(?:\d{1,2}\$)?)?(?:\.(?:\d{0,4}|\*(?:\d{1,2}\$)?))?"
_POSITION = r"(?:[1-9]\d?\$)?"
_BRACED = r"[\w.\[\]$-]{0,80}(?:![rsa])?(?:,\ ?-?\d{1,3})?(?::(?:[^{}\n]|\{\w*\}){0,40})?"

# Where two patterns match at one place, the earlier one wins.
_PATTERNS = {
    "i18next": r"\{\{\{?[^{}]+\}\}\}?|\$t\((?:[^()]|\([^()]*\))*+\)",
    "ruby": rf"%%|%\{{\w+\}}|%[-+0#]{{0,5}}{_SIZE}<\w+>[-+0#]{{0,5}}{_SIZE}[a-zA-Z]",
    "symfony": r"%[a-z_][a-z0-9_.]+%",
    "boost": r"%[1-9]\d?%",
    "c": rf"%%|%{_POSITION}[-+ 0#']{{0,5}}{_SIZE}(?:<PRI\w+>|(?:hh|ll|[hlLqjzt])?[a-zA-Z@])|%",
    "python": rf"%%|%(?:\([^()%]*\))?[-+ 0#]{{0,5}}{_SIZE}[hlL]?[diouxXeEfFgGcrsa]|%",
    # Without a flag to go by, only what prose is unlikely to hold: not "20% savings" or "a%2Fb".
    "printf": rf"%%|%\(\w+\)[-+0#]?{_SIZE}[a-z]|(?<!\d)%{_POSITION}[-+0]?{_SIZE}l{{0,2}}[sdifuxv@]",
    "strftime": r"%[-_0^#:]{0,3}[a-zA-Z%]",
    "qt": r"%L?(?:[1-9]\d?|n)",
    "lisp": r"~[\d,:@]{0,9}[a-zA-Z%&~]",
    "java": r"\{\d{1,3}(?:,[^{}]*)?\}",
    "shell": r"\$\{\w+\}|\$[A-Za-z_]\w*",
    "template": r"\$\{[\w.]+\}",
    "chrome": r"\$[A-Za-z_@][A-Za-z0-9_@]*\$",
    "dollar": r"\$[1-9](?![\d]|[.,]\d)",
    "link": r"@(?:\.[a-z]+)?:(?:\([\w.-]+\)|\{'[^{}']+'\}|[A-Za-z0-9_-]++(?:\.[A-Za-z0-9_-]++)*+)",
    "laravel": r"(?<![A-Za-z0-9:})\]]):[A-Za-z][A-Za-z0-9_]++",
    "brace": rf"\{{\{{|\}}\}}|\{{{_BRACED}\}}|[{{}}]",
    "named": rf"\{{(?:'[^']{{1,40}}'|\ ?{_BRACED}\ ?)\}}",
}
# What is looked for in any message, and what only where the source shows that it is in use.
_ALWAYS = ("i18next", "named")
_SIGNS = {
    "ruby": r"%\{\w+\}|%[-+0#.\d]{0,9}<\w+>",
    "symfony": r"%[a-z_][a-z0-9_.]{2,}%(?![sd(])",
    "printf": _PATTERNS["printf"],
    "qt": r"(?<![\w%])%L?1(?![\w$.])",
    "template": _PATTERNS["template"],
    "chrome": _PATTERNS["chrome"],
    "dollar": r"\$1(?![\d]|[.,]\d)",
    "link": _PATTERNS["link"],
    "laravel": r"(?<![\w:@{})\]]):[A-Za-z][A-Za-z0-9_]",
}
_COMPILED_SIGNS = {name: re.compile(sign) for name, sign in _SIGNS.items()}
_MAY_HOLD_ONE = re.compile(r"[%{}$@~:]")
_SEQUENTIAL = ("c", "python", "printf")
_NUMBERED = re.compile(r"%(\d+)\$")


class Placeholder(NamedTuple):
    start: int
    end: int
    text: str
    # Equal for placeholders that mean the same, such as a second "%d" and "%2$d".
    identity: str


def guess_syntax(text: str) -> str:
    """The syntax of a message that does not declare one."""
    if not _MAY_HOLD_ONE.search(text):
        return " ".join(_ALWAYS)
    signs = [name for name, sign in _COMPILED_SIGNS.items() if sign.search(text)]
    return " ".join((*_ALWAYS, *signs))


def is_guessed(syntax: str) -> bool:
    return syntax.startswith(" ".join(_ALWAYS))


def find_placeholders(syntax: str, text: str) -> list[Placeholder]:
    if not _MAY_HOLD_ONE.search(text):
        return []
    found = []
    arguments = anonymous = 0
    for match in _scanner(syntax).finditer(text):
        identity = match[0]
        if match.lastgroup in _SEQUENTIAL and is_sequential(identity):
            arguments += 1
            identity = f"%{arguments}${identity[1:]}"
        elif match.lastgroup in ("brace", "named") and identity[:2] in ("{}", "{:", "{!"):
            identity = f"{{{anonymous}{identity[1:]}"
            anonymous += 1
        elif match.lastgroup in ("i18next", "named"):
            identity = identity.replace(" ", "")
        elif match.lastgroup == "laravel":
            # ":Name" is ":name" with a capital.
            identity = identity.lower()
        found.append(Placeholder(match.start(), match.end(), match[0], identity))
    return found


def is_sequential(placeholder: str) -> bool:
    """Whether this printf conversion takes the next argument, whichever that is."""
    return placeholder[:2] not in ("%", "%%", "%(") and argument_number(placeholder) is None


def argument_number(placeholder: str) -> int | None:
    numbered = _NUMBERED.match(placeholder)
    return int(numbered[1]) if numbered else None


@cache
def _scanner(syntax: str) -> re.Pattern[str]:
    names = syntax.split()
    chosen = [f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items() if name in names]
    return re.compile("|".join(chosen) or "(?!)")

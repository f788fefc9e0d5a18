"""Placeholders that begin with a percent sign: printf and its relatives."""

import re
from collections import Counter

from dragoman.formats.syntaxes.syntax import Syntax

_SIZE = r"(?:\d{1,4}|\*(?:\d{1,2}\$)?)?(?:\.(?:\d{0,4}|\*(?:\d{1,2}\$)?))?"
_POSITION = r"(?:[1-9]\d?\$)?"
_NUMBERED = re.compile(r"%(\d+)\$")
# Only what prose is unlikely to hold: not "20% savings" or "a%2Fb".
_UNMISTAKABLE = (
    rf"%%|%\(\w+\)[-+0#]?{_SIZE}[a-z]|(?<!\d)%{_POSITION}[-+0]?{_SIZE}l{{0,2}}[sdifuxv@]"
)


class Printf(Syntax):
    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        if placeholder[:2] in ("%", "%%", "%(") or argument_number(placeholder):
            return placeholder
        unnumbered["%"] += 1
        return f"%{unnumbered['%']}${placeholder[1:]}"


def argument_number(placeholder: str) -> int | None:
    numbered = _NUMBERED.match(placeholder)
    return int(numbered[1]) if numbered else None


C = Printf(
    "c",
    rf"%%|%{_POSITION}[-+ 0#']{{0,5}}{_SIZE}(?:<PRI\w+>|(?:hh|ll|[hlLqjzt])?[a-zA-Z@])|%",
    "%",
)
PYTHON = Printf(
    "python", rf"%%|%(?:\([^()%]*\))?[-+ 0#]{{0,5}}{_SIZE}[hlL]?[diouxXeEfFgGcrsa]|%", "%"
)
# For a text that does not declare which printf it is for.
PRINTF = Printf("printf", _UNMISTAKABLE, "%", sign=_UNMISTAKABLE)
RUBY = Syntax(
    "ruby",
    rf"%%|%\{{\w+\}}|%[-+0#]{{0,5}}{_SIZE}<\w+>[-+0#]{{0,5}}{_SIZE}[a-zA-Z]",
    "%",
    sign=r"%\{\w+\}|%[-+0#.\d]{0,9}<\w+>",
)
SYMFONY = Syntax(
    "symfony",
    r"%[A-Za-z_][A-Za-z0-9_.]+%",
    "%",
    sign=r"%[A-Za-z_][A-Za-z0-9_.]{2,}%(?![sd(])",
)
BOOST = Syntax("boost", r"%[1-9]\d?%", "%")
STRFTIME = Syntax("strftime", r"%[-_0^#:]{0,3}[a-zA-Z%]", "%")
QT = Syntax("qt", r"%L?(?:[1-9]\d?|n)", "%", sign=r"(?<![\w%])%L?1(?![\w$.])")

"""Placeholders that begin with a percent sign: printf and its relatives."""

import re
from collections import Counter
from collections.abc import Iterator

from dragoman.formats.syntaxes.syntax import Syntax
from dragoman.model.failures import Finding
from dragoman.model.units import Phrase

_SIZE = r"(?:\d{1,4}|\*(?:\d{1,2}\$)?)?(?:\.(?:\d{0,4}|\*(?:\d{1,2}\$)?))?"
_POSITION = r"(?:[1-9]\d?\$)?"
_NUMBERED = re.compile(r"%(\d+)\$")
# Only what prose is unlikely to hold: not "20% savings" or "a%2Fb".
_UNMISTAKABLE = (
    rf"%%|%\(\w+\)[-+0#]?{_SIZE}[a-z]|(?<!\d)%{_POSITION}[-+0]?{_SIZE}l{{0,2}}[sdifuxv@]"
    r"|%q\b"
)
_INDEXED = re.compile(r"%([^\[]*)\[(\d+)\]")


class Printf(Syntax):
    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        if placeholder[:2] in ("%", "%%", "%(") or argument_number(placeholder):
            return placeholder
        unnumbered["%"] += 1
        return f"%{unnumbered['%']}${placeholder[1:]}"


class Go(Printf):
    """It numbers an argument as `%[2]s`, and goes on counting from there."""

    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        if found := _INDEXED.match(placeholder):
            unnumbered["%"] = int(found[2]) - 1
            placeholder = _INDEXED.sub(r"%\1", placeholder)
        return super().identity(placeholder, unnumbered)

    def escape(self, phrase: Phrase, translation: str) -> str:
        return re.sub(rf"%%|%(\d+)\$([-+0#]?{_SIZE})", _as_indexed, translation)

    def check(self, phrase: Phrase, value: str) -> Iterator[Finding]:
        if self.escape(phrase, value) != value:
            yield Finding("placeholder", "Go numbers an argument as %[1]s, not as %1$s")


def _as_indexed(found: re.Match[str]) -> str:
    return f"%{found[2]}[{found[1]}]" if found[1] else found[0]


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
GO = Go(
    "go",
    rf"%%|(?<!\d)%{_POSITION}[-+0#]?{_SIZE}(?:\[[1-9]\d?\])?[sdfqvwx]",
    "%",
    sign=rf"%[-+0#]?{_SIZE}\[[1-9]\d?\][sdfqvwx]",
    may_skip_arguments=True,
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

"""The format strings of Android and of Apple's platforms."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from dragoman.formats.syntaxes.printf import Printf
from dragoman.formats.syntaxes.syntax import Spaced, Syntax
from dragoman.model.failures import Finding
from dragoman.model.units import Phrase

_POSITION = r"(?:[1-9]\d?\$)?"
_SIZE = r"\d{0,4}(?:\.\d{1,4})?"
# In an address and in "20%off", the letters only look like conversions.
_LOOKALIKE = re.compile(r"%[2-7][0-9A-F]|(?<=\d)%(?=[a-zA-Z]{3})")


class Formatter(Printf):
    """Java's, which Android's `getString` uses. `%n` is a line break."""

    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        if placeholder == "%n":
            return ""
        return placeholder if "<" in placeholder else super().identity(placeholder, unnumbered)


class Foundation(Printf):
    """`%#@name@` stands for a plural, within which `%arg` is the number."""

    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        if placeholder == "%arg":
            return "%1$lld"
        # Xcode may name an argument, as in `%1$(count)lld`.
        return super().identity(re.sub(r"\(\w+\)", "", placeholder), unnumbered)


class Verbatim(Syntax):
    """For a text with parts that its file marks as not to be translated."""

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        # Tags and arguments have checks of their own.
        parts = (part for part in phrase.placeholders if part[0] not in "<%|")
        lost = [part for part in parts if part not in translation]
        return f"it lost {', '.join(lost)}" if lost else None

    def check(self, phrase: Phrase, value: str) -> Iterator[Finding]:
        if fault := self.fault(phrase, value):
            yield Finding("placeholder", f"{fault}, which is not to be translated", is_error=False)


FORMATTER = Formatter(
    "formatter",
    rf"%%|%n|%(?:{_POSITION}|<)[-#+0,(]{{0,5}}{_SIZE}(?:[tT][a-zA-Z]|[bBhHsScCdoxXeEfgGaA])|%",
    "%",
    may_skip_arguments=True,
)
FOUNDATION = Foundation(
    "foundation",
    rf"%%|%arg|%{_POSITION}#@\w{{1,99}}@|%{_POSITION}(?:\(\w{{1,99}}\))?[-+0#']{{0,5}}{_SIZE}"
    r"(?:hh|ll|[hlqLzjt])?[@dDiuUxXoOfFeEgGcCsSpaA]|%",
    "%",
    may_skip_arguments=True,
)
VERBATIM = Verbatim("verbatim")
# What an app or its build fills in by name: `{name}`, `{{#name}}`, `${name}` or `$(NAME)`.
VARIABLE = Spaced(
    "variable", r"\{\{ ?[#/^]?[\w.-]{1,99} ?\}\}|\$?\{\w{1,99}\}|\$\(\w{1,99}\)", "{$"
)


def syntax_for(formatter: Syntax, texts: Iterable[str], *, is_formatted: bool = False) -> str:
    """An app formats only a text that it has arguments for. In any other, `%` is just a sign."""
    text = _LOOKALIKE.sub("", "\n".join(texts))
    is_shown = any(found != "%" for found in re.findall(formatter.placeholder, text))
    return f"{formatter.name} {VARIABLE.name}" if is_shown or is_formatted else VARIABLE.name


def with_variables(syntax: str, text: str) -> str:
    """An app may fill in names of its own, after its library has done its part."""
    return f"{syntax} {VARIABLE.name}" if "{" in text else syntax

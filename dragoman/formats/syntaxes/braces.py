"""Placeholders in braces: i18next, Java's MessageFormat, Python's format and vue-i18n."""

import re
from collections import Counter

from dragoman.formats.syntaxes.icu.phrases import curl_apostrophes
from dragoman.formats.syntaxes.syntax import Syntax
from dragoman.model.units import Phrase

_FIELD = r"[\w.\[\]$-]{0,80}(?:![rsa])?(?:,\ ?-?\d{1,3})?(?::(?:[^{}\n]|\{\w*\}){0,40})?"


class I18next(Syntax):
    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        return placeholder.replace(" ", "")


class MessageFormat(Syntax):
    def escape(self, phrase: Phrase, translation: str) -> str:
        """A lone apostrophe would quote all that follows it."""
        return re.sub("(?<!')'(?!')", "’", translation)


class Brace(Syntax):
    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        if not _is_unnumbered(placeholder):
            return placeholder
        unnumbered["{"] += 1
        return f"{{{unnumbered['{'] - 1}{placeholder[1:]}"


class Named(Brace):
    """`{name}`, where the library that reads it is not known."""

    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        if _is_unnumbered(placeholder):
            return super().identity(placeholder, unnumbered)
        return placeholder.replace(" ", "")

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        """vue-i18n and Laravel pick a plural form by its place between bars."""
        bars = phrase.text.count("|")
        if "|" in phrase.placeholders and translation.count("|") != bars:
            return f"it must have {bars + 1} parts with | between them"
        return None

    def escape(self, phrase: Phrase, translation: str) -> str:
        """`{name}` may be read as ICU, where an apostrophe before it would hide the argument."""
        may_be_icu = any(re.match(r"\{ ?\w", text) for text in phrase.placeholders)
        if may_be_icu and "'{" not in phrase.text:
            return curl_apostrophes(translation)
        return translation


def _is_unnumbered(placeholder: str) -> bool:
    return placeholder[:2] in ("{}", "{:", "{!")


I18NEXT = I18next("i18next", r"\{\{\{?[^{}]+\}\}\}?|\$t\((?:[^()]|\([^()]*\))*+\)", "{$")
JAVA = MessageFormat("java", r"\{\d{1,3}(?:,[^{}]*)?\}", "{")
BRACE = Brace("brace", rf"\{{\{{|\}}\}}|\{{{_FIELD}\}}|[{{}}]", "{}")
NAMED = Named("named", rf"\{{(?:'[^']{{1,40}}'|\ ?{_FIELD}\ ?)\}}", "{", separator="|")

"""Placeholders in braces: i18next, Python's format and the like."""

import re
from collections import Counter

from dragoman.formats.syntaxes.bars import parts_fault
from dragoman.formats.syntaxes.form_rules import docusaurus_forms
from dragoman.formats.syntaxes.icu.phrases import curl_apostrophes
from dragoman.formats.syntaxes.syntax import Spaced, Syntax
from dragoman.model.units import Phrase

_FIELD = r"[\w.\[\]$-]{0,80}(?:![rsa])?(?:,\ ?-?\d{1,3})?(?::(?:[^{}\n]|\{\w*\}){0,40})?"


class I18next(Spaced):
    def is_reference(self, placeholder: str) -> bool:
        return placeholder.startswith("$t(")

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        """i18next reads from any `{{` to the next `}}`, and from `$t(` to the next bracket."""
        if "{{" not in translation and "$t(" not in translation:
            return None
        ours, theirs = (re.sub(self.placeholder, " ", text) for text in (phrase.text, translation))
        stray = next((sign for sign in ("{{", "$t(") if sign in theirs and sign not in ours), None)
        return f"it has a {stray} that starts no placeholder" if stray else None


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
        return parts_fault(phrase, translation)

    def escape(self, phrase: Phrase, translation: str) -> str:
        """`{name}` may be read as ICU, where an apostrophe hides the argument or tag after it."""
        may_be_icu = any(re.match(r"\{ ?\w|</?[A-Za-z]", text) for text in phrase.placeholders)
        if (
            may_be_icu
            and "laravel" not in phrase.syntax
            and "'{" not in phrase.text
            and "'<" not in phrase.text
        ):
            return curl_apostrophes(translation)
        return translation


def _is_unnumbered(placeholder: str) -> bool:
    return placeholder[:2] in ("{}", "{:", "{!")


I18NEXT = I18next("i18next", r"\{\{\{?[^{}]+\}\}\}?|\$t\((?:[^()]|\([^()]*\))*+\)", "{$")
# Without spaces or a path, as in `%{n}`, a text shows Ruby's syntax, which serves as well.
VUE_GETTEXT = Spaced("vue_gettext", r"%\{[^{}]++\}", "%", sign=r"%\{(?: |\w++[ .\[])")
BRACE = Brace("brace", rf"\{{\{{|\}}\}}|\{{{_FIELD}\}}|[{{}}]", "{}")
NAMED = Named("named", rf"\{{(?:'[^']{{1,40}}'|\ ?{_FIELD}\ ?)\}}", "{", separator="|")
# Paraglide's, as in `{#link to=|/help|}words{/link}`.
BRACED_TAGS = Syntax(
    "braced_tags", r"\{[#/][A-Za-z][^{}]{0,200}+\}", "{", sign=r"(?<!\{)\{(?:/\w++|#\w++/)\}"
)
DOCUSAURUS = Syntax("docusaurus", bar_forms=docusaurus_forms)

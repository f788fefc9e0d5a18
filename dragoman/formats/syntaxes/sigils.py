"""Placeholders that begin with `$`, `@`, `:` or `~`."""

from collections import Counter

from dragoman.formats.syntaxes.syntax import Syntax

_TEMPLATE = r"\$\{[\w.]+\}"
_CHROME = r"\$[A-Za-z_@][A-Za-z0-9_@]*\$"
_LINK = r"@(?:\.[a-z]+)?:(?:\([\w.-]+\)|\{'[^{}']+'\}|[A-Za-z0-9_-]++(?:\.[A-Za-z0-9_-]++)*+)"


class Laravel(Syntax):
    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        """`:Name` is `:name` with a capital."""
        return placeholder.lower()


SHELL = Syntax("shell", r"\$\{\w+\}|\$[A-Za-z_]\w*", "$")
TEMPLATE = Syntax("template", _TEMPLATE, "$", sign=_TEMPLATE)
CHROME = Syntax("chrome", _CHROME, "$", sign=_CHROME)
DOLLAR = Syntax("dollar", r"\$[1-9](?![\d]|[.,]\d)", "$", sign=r"\$1(?![\d]|[.,]\d)")
# vue-i18n's reference to another message.
LINK = Syntax("link", _LINK, "@", sign=_LINK)
LARAVEL = Laravel(
    "laravel",
    r"(?<![A-Za-z0-9:})\]]):[A-Za-z][A-Za-z0-9_]++",
    ":",
    sign=r"(?<![\w:@{})\]]):[A-Za-z][A-Za-z0-9_]",
)
LISP = Syntax("lisp", r"~[\d,:@]{0,9}[a-zA-Z%&~]", "~")

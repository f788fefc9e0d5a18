"""Placeholders that begin with `$` or `~`."""

from dragoman.formats.syntaxes.syntax import Syntax

_TEMPLATE = r"\$\{[\w.]+\}"
_CHROME = r"\$[A-Za-z_@][A-Za-z0-9_@]*\$"

SHELL = Syntax("shell", r"\$\{\w+\}|\$[A-Za-z_]\w*", "$")
TEMPLATE = Syntax("template", _TEMPLATE, "$", sign=_TEMPLATE)
CHROME = Syntax("chrome", _CHROME, "$", sign=_CHROME)
DOLLAR = Syntax("dollar", r"\$[1-9](?![\d]|[.,]\d)", "$", sign=r"\$1(?![\d]|[.,]\d)")
LISP = Syntax("lisp", r"~[\d,:@]{0,9}[a-zA-Z%&~]", "~")

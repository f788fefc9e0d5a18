"""Placeholders that a sign marks, such as `$name`, `~a` or `__name__`."""

from dragoman.formats.syntaxes.syntax import Spaced, Syntax

_TEMPLATE = r"\$\{[\w.]+\}"
_CHROME = r"\$[A-Za-z_@][A-Za-z0-9_@]*\$"
# Xcode's build settings and VS Code's icons, PHP's properties, lodash's templates,
# Home Assistant's references, and Liquid's tags.
_EXPRESSION = (
    r"\$\([A-Za-z][\w~-]*+\)|\{\$\w++(?:->\w++)++\}|<%[=-][^%<>\n]{1,100}+%>"
    r"|\[%key:[\w:]{1,200}+%\]|\{%-? [a-z][^%{}\n]{1,200}+%\}"
)

EXPRESSION = Spaced("expression", _EXPRESSION, "$%", sign=_EXPRESSION)
# i18next's first syntax. Only a whole file can tell it from Markdown's bold text.
UNDERSCORES = Syntax("underscores", r"(?<!_)__[a-z][A-Za-z0-9.]*+(?:_[A-Za-z0-9]++)*+__", "_")
# Only a whole file can tell it from a mention, or from printf before a word.
DRUPAL = Syntax("drupal", r"(?<![\w@%])[@%][a-z]\w++(?:-\w++)*+(?!%)", "@%")
# Nextcloud's number, in a plural.
PERCENT_COUNT = Syntax("percent_count", "%n", "%")
SHELL = Syntax("shell", r"\$\{\w+\}|\$[A-Za-z_]\w*", "$")
# slang's `${link(words)}`, whose words are prose.
RICH = Syntax("rich", r"\$\{\w++\(|\)\}", "$}")
TEMPLATE = Syntax("template", _TEMPLATE, "$", sign=_TEMPLATE)
CHROME = Syntax("chrome", _CHROME, "$", sign=_CHROME)
# What an app replaces by itself. One in capitals shows it, and otherwise only a whole file.
DOLLAR_NAME = Syntax(
    "dollar_name",
    r"\$[A-Za-z][A-Za-z0-9_]{2,}+(?!\$)",
    "$",
    sign=r"\$[A-Z][A-Z0-9_]{2,}+(?![a-z$])",
)
DOLLAR = Syntax("dollar", r"\$[1-9](?![\d]|[.,]\d)", "$", sign=r"\$1(?![\d]|[.,]\d)")
LISP = Syntax("lisp", r"~[\d,:@]{0,9}[a-zA-Z%&~]", "~")

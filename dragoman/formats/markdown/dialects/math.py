"""Formulas, told apart from prices and from escaped brackets."""

import re

from dragoman.formats.markdown.cursor import Cursor, InlineRule, span_rule
from dragoman.formats.markdown.pieces import Piece
from dragoman.formats.markdown.scan import enclosed_rule

# mdBook and Jekyll need the backslashes doubled.
_OPENER = re.compile(r"\\{1,2}[(\[]")
_CLOSERS = str.maketrans("([", ")]")
_OPERATOR = re.compile(r"[=^_{+<>]|\\[a-zA-Z]")
_WORD = re.compile(r"[^\W\d_]{3}|[^\x00-\x7f]")
# As in a quotation's "\[We\]". Nobody displays a product of two letters as a formula.
_SHORT_WORDS = re.compile(r"[A-Za-z]{2}(?: [A-Za-z]{2})*+")
# Pandoc's rule: no space inside either dollar, and no digit after the second.
_DOLLARS = re.compile(r"\$(?!\s)(?:[^$\\`]|\\[^$`]|\\\$(?=\d))++(?<!\s)\$(?!\d)")
_WORDS = re.compile(r"[^\W\d_]{2},?\s[^\W\d_]{2}")
_TAG_EDGE = re.compile(r"</[a-zA-Z]|/>")
_ENVIRONMENT = r"\\begin\{([a-zA-Z]++\*?)\}"
_ENVIRONMENT_END = r"\\end\{\1\}"


def _in_brackets(cursor: Cursor) -> Piece | None:
    opener = cursor.match(_OPENER)
    if not opener:
        return None
    closer = r"(?<!\\)" + re.escape(opener[0].translate(_CLOSERS))
    end = cursor.ahead.end_of(closer, opener.end(), cursor.posMax)
    if end is None or cursor.ahead.walks.is_spent:
        return None
    cursor.ahead.walks.charge(end - cursor.pos)
    formula = cursor.text[opener.end() : end - len(opener[0])]
    if "`" in formula or formula.count("]") > formula.count("["):
        return None
    if opener[0] == "\\[" and _SHORT_WORDS.fullmatch(formula):
        return None
    return cursor.verbatim(end) if _OPERATOR.search(formula) or not _WORD.search(formula) else None


def _in_dollars(cursor: Cursor) -> Piece | None:
    match = cursor.match(_DOLLARS)
    if not match or _TAG_EDGE.search(match[0]):
        return None
    is_prose = _WORDS.search(match[0]) and not _OPERATOR.search(match[0])
    return None if is_prose else cursor.verbatim(match.end())


BLOCKS = (
    # A label may follow the closing dollars.
    enclosed_rule(
        "math", "$", r"\$\$(?=[ \t]*+$|.*?[\\=^_{])", r"\$\$(?:[ \t]*+[({][^\n(){}]*+[)}])?"
    ),
    enclosed_rule("math", "\\", r"\\{1,2}\[[ \t]*+$", r"\\\]"),
    enclosed_rule("math", "\\", _ENVIRONMENT, _ENVIRONMENT_END),
)

INLINES = (
    span_rule("$", r"\$\$", r"\$\$"),
    span_rule("$", r"\$`", r"`\$"),
    InlineRule("$", _in_dollars),
    InlineRule("\\", _in_brackets),
    span_rule("\\", _ENVIRONMENT, _ENVIRONMENT_END),
)

"""Pandoc and Quarto: citations, cross-references, lettered lists, and captions of code cells."""

import re
from collections.abc import Iterator

from dragoman.formats.markdown.cursor import Cursor, InlineRule, pattern_rule
from dragoman.formats.markdown.pieces import (
    Escaping,
    Piece,
    PieceKind,
    PieceRole,
    Placement,
    Region,
)
from dragoman.formats.markdown.scan import group_regions

_KEY = r"\w*+(?:[:./-]\w++)*+"
_REFERENCE = r"(?i:fig|tbl|sec|eq|lst|thm|lem|cor|prp|cnj|def|exm|exr|tip|nte|wrn|imp|cau)[-:]\w"
_CELL_OPTION = re.compile(
    r"""^(?:\#|//|%%)\|[ ]*+(?:(?:fig|tbl|lst)-cap|fig-alt):[ ]++
    (?:(?P<mark>["'])|(?![|>\[!]))(?P<prose>[^\n"\\]+?)(?(mark)(?P=mark))[ ]*+$""",
    re.MULTILINE | re.VERBOSE,
)
_LETTERED = r"(?i)\A[ai][.)] (?:.*+\n)+?[ \t]*+(?:b|ii)[.)] "
_LETTER = re.compile(r"(?i)(?:\A|\n[ \t]*+)(?:[a-z]|[ivx]{2,5})[.)] ++")


def _letter(cursor: Cursor) -> Piece | None:
    """The marker of an item, in what CommonMark takes for one paragraph."""
    found = cursor.match(_LETTER)
    if not found or not cursor.ahead.find(_LETTERED, 0):
        return None
    return Piece(PieceRole.DIVIDER, PieceKind.MARKER, *found.span())


def cell_captions(content: str) -> Iterator[Region]:
    """As in `#| fig-cap: "Tides"`. They are YAML, in which a translation may need quotes."""
    for option in _CELL_OPTION.finditer(content):
        for region in group_regions(option, Placement(Escaping.NONE, is_markdown=False), "caption"):
            yield region._replace(encode=_ENCODINGS[option["mark"]])


def _in_double_quotes(text: str) -> str:
    return " ".join(text.replace("\\", "\\\\").replace('"', '\\"').split())


def _plain(text: str) -> str:
    is_safe = re.fullmatch(r"\w[^:#\n]*", text)
    return text if is_safe else f'"{_in_double_quotes(text)}"'


_ENCODINGS = {'"': _in_double_quotes, "'": lambda text: text.replace("'", "''"), None: _plain}

INLINES = (
    InlineRule("aAiI\n", _letter, trigger=r"\A[aAiI][.)] "),
    # Raw TeX, and bookdown's cross-references.
    pattern_rule("\\", r"\\(?:(?:new|clear|cleardouble)page|pagebreak)\b", PieceKind.MARKER),
    pattern_rule("\\", r"\\(?:index|label|ref|cite[pt]?)\{[^{}\n]++\}|\\@ref\([\w:-]++\)"),
    pattern_rule("@", rf"(?<![\w@])@{_REFERENCE}{_KEY}"),
    # A citation, or else somebody's handle or a package's scope.
    pattern_rule("@", rf"(?<![\w@;])@[a-zA-Z]{_KEY}", PieceKind.MARKER),
)

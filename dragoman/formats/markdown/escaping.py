"""Spelling a model's prose so that it shows as written, and is otherwise left clean."""

import re
import string
from collections import defaultdict
from collections.abc import Iterable

from dragoman.formats.markdown.pieces import Escaping, Placement, entity
from dragoman.formats.tags import TAG

# Shows nothing, yet parts what would be syntax together: a mail address, a line start and a tag.
ZERO_WIDTH_SPACE = "&#8203;"
# All renderers take a backslash before these. Before `(`, `)` or `]` it can also make a formula.
_BACKSLASHED = frozenset("\\`*_[#+-.!|>")
# Syntax to some renderer or template engine, wherever it stands.
_ALWAYS = re.compile(r"<(?!\s)|\{|&(?=#?\w+;)|\\(?!\w)")
# Two prices in a script without spaces are a formula to MkDocs.
_PRICES = re.compile(r"\$[^\s$]++\$")
# Renderers disagree on when these are syntax, so they are escaped even if our parser reads text.
_WHEN_NEW = re.compile(
    r"""
    [`|] | (?<![ ])\* | \*(?![ ]) | (?<![^\W_])_ | _(?![^\W_]) | (?<=>)~ | ~(?!\d)
    | \[(?![^\[\]<]*+\])  # An open bracket keeps addresses after it from becoming links.
    | \[(?=[xX]\]) | (?<=\[[xX])\]  # Anywhere on its line, this ticks a task's box on GitHub.
    | (?<=>)\^  # After a link's bracket, this would make a footnote.
    | \^(?=[^\s^]*+\^)  # MkDocs would raise what lies between them.
    | (?<!\S)\#(?=\#*+$)  # These would close a heading.
    """,
    re.VERBOSE,
)


def is_punctuation(text: str) -> bool:
    return len(text) == 1 and text in string.punctuation


def escape(character: str, placement: Placement) -> str:
    if character == "@":
        return ZERO_WIDTH_SPACE + character
    # To some renderers even an escaped pipe makes a table of a heading and its underline.
    could_make_table = character == "|" and placement.opens_line
    if (
        placement.escaping is Escaping.BACKSLASH
        and character in _BACKSLASHED
        and not could_make_table
    ):
        return "\\" + character
    return entity(character)


class Escaper:
    """Spells the characters of one translation, asked for in order.

    Where the translation has a character as often as its source, each is spelled as it was there.
    """

    def __init__(
        self, translation: str, source: Iterable[tuple[str, str]], placement: Placement
    ) -> None:
        """`source` pairs each character with how it is written."""
        self._translation = translation
        self._placement = placement
        spellings = defaultdict(list)
        for character, spelling in source:
            spellings[character].append(spelling)
        prose = TAG.sub("", translation)
        self._known = {
            character: iter(each)
            for character, each in spellings.items()
            if len(each) == prose.count(character)
        }

    def spell(self, position: int) -> str:
        character = self._translation[position]
        is_known = character in self._known
        spelling = next(self._known[character]) if is_known else character
        if spelling != character:
            return spelling
        if character in self._placement.reserved and not (is_known and character in "[]"):
            return self._placement.reserved[character]
        if self._is_hazard(position, is_known):
            return escape(character, self._placement)
        return character

    def _is_hazard(self, position: int, is_known: bool) -> bool:
        if self._placement.escaping is Escaping.NONE:
            return False
        if _ALWAYS.match(self._translation, position):
            return True
        if self._placement.is_markdown and _PRICES.match(self._translation, position):
            return True
        # Table cells and task boxes are found in a line before its attributes and titles are.
        may_be_syntax = self._placement.is_markdown or self._translation[position] in "|[]"
        return may_be_syntax and not is_known and bool(_WHEN_NEW.match(self._translation, position))

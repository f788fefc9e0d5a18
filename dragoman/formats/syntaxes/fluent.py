"""Fluent's placeables, as a model sees them in one variant of a message."""

import re
from collections import Counter

from dragoman.formats.syntaxes.syntax import MessagePattern, Syntax
from dragoman.model.items import Item

PLACEABLE = r'\{(?:[^{}"]|"(?:[^"\\\n]|\\.){0,200}+"){1,400}+\}'
_LITERAL = re.compile(r'\{ *"(?:[^"\\\n]|\\["\\]|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{6})*+" *\}')


class Fluent(Syntax):
    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        return "" if _LITERAL.fullmatch(placeholder) else "".join(placeholder.split())

    def parse(self, item: Item, text: str, note: str) -> MessagePattern:
        # The parser is loaded only for projects that have such files.
        from dragoman.formats.fluent.pattern import FluentPattern

        return FluentPattern(item, text, note)


FLUENT = Fluent("fluent", PLACEABLE, "{")

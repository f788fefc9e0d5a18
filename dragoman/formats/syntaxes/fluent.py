"""Fluent's placeables, as a model sees them in one variant of a message."""

import re
from collections import Counter
from pkgutil import resolve_name

from dragoman.formats.syntaxes.syntax import MessagePattern, Syntax
from dragoman.model.items import Item

# Named as a format's reader is, so that only projects with such files load the parser.
_PATTERN = "dragoman.formats.fluent.pattern:FluentPattern"
PLACEABLE = r'\{(?:[^{}"]|"(?:[^"\\\n]|\\.){0,200}+"){1,400}+\}'
_LITERAL = re.compile(r'\{ *"(?:[^"\\\n]|\\["\\]|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{6})*+" *\}')


class Fluent(Syntax):
    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        return "" if _LITERAL.fullmatch(placeholder) else "".join(placeholder.split())

    def parse(self, item: Item, text: str, note: str) -> MessagePattern:
        pattern: MessagePattern = resolve_name(_PATTERN)(item, text, note)
        return pattern


FLUENT = Fluent("fluent", PLACEABLE, "{")

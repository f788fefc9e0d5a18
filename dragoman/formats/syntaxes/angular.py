"""Angular's messages: inline elements for all that is filled in, and ICU without any quoting."""

from dragoman.formats.syntaxes.icu.checks import Dialect
from dragoman.formats.syntaxes.icu.parser import shows_icu
from dragoman.formats.syntaxes.icu.pattern import IcuPattern
from dragoman.formats.syntaxes.markup import markup_fault
from dragoman.formats.syntaxes.syntax import MessagePattern, Syntax
from dragoman.model.items import Item
from dragoman.model.units import Phrase

_DIALECT = Dialect(quoting=False, select_needs_other=False)


class Angular(Syntax):
    def fault(self, phrase: Phrase, translation: str) -> str | None:
        return markup_fault(phrase.text, translation)

    def parse(self, item: Item, text: str, note: str) -> MessagePattern | None:
        return IcuPattern(item, text, note, _DIALECT) if shows_icu(text) else None


ANGULAR = Angular("angular")

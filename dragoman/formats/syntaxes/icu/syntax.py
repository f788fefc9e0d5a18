"""ICU as a message syntax."""

from dataclasses import dataclass, field

from dragoman.formats.syntaxes.icu.checks import Dialect
from dragoman.formats.syntaxes.icu.pattern import IcuPattern
from dragoman.formats.syntaxes.icu.phrases import ICU_NAME, argument_fault
from dragoman.formats.syntaxes.markup import markup_fault
from dragoman.formats.syntaxes.syntax import MessagePattern, Syntax
from dragoman.model.items import Item
from dragoman.model.units import Phrase


@dataclass(frozen=True)
class Icu(Syntax):
    dialect: Dialect = field(default_factory=Dialect)

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        return argument_fault(phrase, translation) or markup_fault(phrase.text, translation)

    def parse(self, item: Item, text: str, note: str) -> MessagePattern:
        return IcuPattern(item, text, note, self.dialect)


ICU = Icu(ICU_NAME)
FORMATJS = Icu("formatjs", dialect=Dialect(parses_tags=True))

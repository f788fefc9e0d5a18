"""ICU as a message syntax."""

from dragoman.formats.syntaxes.icu.pattern import Dialect, IcuPattern
from dragoman.formats.syntaxes.icu.phrases import ICU_NAME, argument_fault
from dragoman.formats.syntaxes.markup import markup_fault
from dragoman.formats.syntaxes.syntax import MessagePattern, Syntax
from dragoman.model.items import Item
from dragoman.model.units import Phrase


class Icu(Syntax):
    def fault(self, phrase: Phrase, translation: str) -> str | None:
        return argument_fault(phrase, translation) or markup_fault(phrase.text, translation)

    def parse(self, item: Item, text: str, note: str) -> MessagePattern:
        return IcuPattern(item, text, note, Dialect())


ICU = Icu(ICU_NAME)

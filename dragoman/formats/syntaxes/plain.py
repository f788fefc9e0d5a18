"""Patterns for values without branches."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dragoman.formats.syntaxes.addresses import link_fault
from dragoman.formats.syntaxes.markup import (
    differs_only_in_breaks,
    markup_fault,
    without_local_attributes,
)
from dragoman.formats.syntaxes.placeholders import placeholder_fault
from dragoman.formats.syntaxes.printf import GO, PRINTF
from dragoman.formats.syntaxes.registry import COMMON_SYNTAX, syntaxes_in
from dragoman.formats.syntaxes.slips import typing_fault
from dragoman.model.failures import Finding
from dragoman.model.units import Phrase

# In the common syntax, only a text with one of these has a placeholder, tag or link to break.
_COMMON_SIGNS = re.compile(r"[{$<\]]")


@dataclass(frozen=True)
class UncheckedPattern:
    """A value that translators may set as they please, such as a date format."""

    text: str
    # Empty where it has no words to translate, and is copied.
    phrases: tuple[Phrase, ...] = ()
    fits_every_locale = True

    def compose(self, translations: Sequence[str]) -> str:
        return translations[0] if translations else self.text

    def check(self, value: str, locale: str, strict: bool) -> Iterator[Finding]:
        yield from ()


@dataclass(frozen=True, slots=True)
class PlainPattern:
    """A value that is one phrase."""

    phrase: Phrase
    # Set where the phrase has placeholders to check but no words to translate.
    is_copied: bool = False

    @property
    def fits_every_locale(self) -> bool:
        return not self.phrase.made_from

    @property
    def phrases(self) -> tuple[Phrase, ...]:
        return () if self.is_copied else (self.phrase,)

    def compose(self, translations: Sequence[str]) -> str:
        if self.is_copied or translations[0] == self.phrase.text:
            return self.phrase.text
        text = translations[0]
        for syntax in syntaxes_in(self.phrase.syntax).values():
            text = syntax.escape(self.phrase, text)
        return text

    def check(self, value: str, locale: str, strict: bool) -> Iterator[Finding]:
        phrase = self.phrase
        if value == phrase.text:
            return
        is_common = phrase.syntax == COMMON_SYNTAX
        if is_common and not (strict or _COMMON_SIGNS.search(phrase.text + value)):
            return
        if "[" in value and PRINTF.name in syntaxes_in(phrase.syntax) and re.search(GO.sign, value):
            # A translator who numbers arguments as Go does knows what reads the file.
            phrase = replace(phrase, syntax=f"{phrase.syntax} {GO.name}")
        syntaxes = syntaxes_in(phrase.syntax).values()
        has_tags = all(each.has_tags for each in syntaxes)
        may_repeat = bool(phrase.made_from) or any(each.has_choices for each in syntaxes)
        markup = markup_fault(phrase.text, value, may_repeat=may_repeat) if has_tags else None
        texts = (phrase.text, value)
        compared = texts if strict else tuple(map(without_local_attributes, texts))
        if fault := placeholder_fault(phrase, value, may_omit=True):
            yield Finding("placeholder", fault)
        elif markup and not differs_only_in_breaks(*compared):
            yield Finding("markup", markup)
        elif fault := link_fault(phrase.text, value):
            yield Finding("markup", fault, is_error=strict)
        elif strict and (fault := typing_fault(phrase, value)):
            yield Finding("placeholder", fault)
        else:
            yield from (finding for each in syntaxes for finding in each.check(phrase, value))

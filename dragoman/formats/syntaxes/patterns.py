"""Patterns for values without branches, and the choice of a pattern for a text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from dragoman.formats.plurals import Numbers, can_name_count, can_stand_for, describe_form
from dragoman.formats.syntaxes.icu.parser import shows_icu
from dragoman.formats.syntaxes.icu.syntax import ICU
from dragoman.formats.syntaxes.markup import find_tags, markup_fault
from dragoman.formats.syntaxes.placeholders import placeholder_fault
from dragoman.formats.syntaxes.registry import (
    find_placeholders,
    guess_syntax,
    needed_forms,
    syntaxes_in,
)
from dragoman.formats.syntaxes.syntax import LETTER, MessagePattern
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.units import Phrase

_COUNT = re.compile(r"%\d+\$[hlzjt]*[diu]|%L?n|\W++(?:count|counter|n|num|number|total|value)\b.*")


@dataclass(frozen=True)
class UncheckedPattern:
    """A value that translators may set as they please, such as a date format."""

    text: str
    # Empty where it has no words to translate, and is copied.
    phrases: tuple[Phrase, ...] = ()
    fits_every_locale = True

    def compose(self, translations: Sequence[str]) -> str:
        return translations[0] if translations else self.text

    def check(self, value: str, locale: str) -> Iterator[Finding]:
        yield from ()


@dataclass(frozen=True)
class PlainPattern:
    """A value that is one phrase."""

    phrase: Phrase
    # Set where the phrase has placeholders to check but no words to translate.
    is_copied: bool = False
    fits_every_locale = True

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

    def check(self, value: str, locale: str) -> Iterator[Finding]:
        if fault := placeholder_fault(self.phrase, value, may_omit=True):
            yield Finding("placeholder", fault)
        elif fault := markup_fault(self.phrase.text, value):
            yield Finding("markup", fault)


def make_pattern(item: Item, text: str, syntax: str, note: str) -> MessagePattern:
    """With "" for `syntax`, the text's looks decide. Raises `MessageSyntaxError`."""
    syntax = syntax or (ICU.name if shows_icu(text) else guess_syntax(text))
    parsed = (each.parse(item, text, note) for each in syntaxes_in(syntax).values())
    return next(filter(None, parsed), None) or plain_pattern(make_phrase(text, syntax, note))


def plain_pattern(phrase: Phrase) -> PlainPattern:
    return PlainPattern(phrase, is_copied=not has_prose(phrase))


def plural_pattern(
    item: Item,
    forms: Mapping[str, str],
    category: str,
    syntax: str,
    note: str,
    ordinal: bool = False,
) -> tuple[str, PlainPattern]:
    """One form of a plural, and the category of the source's form that it is made from."""
    # In a language without the category, `zero` is still used for 0, and by Rails `one` for 1.
    exact = (1,) if category == "one" else (0,)
    numbers = needed_forms(syntax, item.locale, ordinal).get(category, exact)
    own = needed_forms(syntax, item.source_locale, ordinal).get(category, exact)
    base = category if category in forms else "other"
    shows_all = identities(syntax, forms[base]) >= identities(syntax, forms["other"])
    if not can_stand_for(own, numbers, shows_all):
        base = "other"
    phrase = make_form(forms[base], syntax, note, numbers, forms["other"], ordinal)
    return base, plain_pattern(phrase)


def make_phrase(text: str, syntax: str, note: str) -> Phrase:
    spans = [*find_tags(text), *find_placeholders(syntax, text)]
    placeholders = []
    position = 0
    for span in sorted(spans):
        if span.start >= position:
            placeholders.append(span.text)
            position = span.end
    separators = (each.separator for each in syntaxes_in(syntax).values())
    placeholders += [separator for separator in separators if separator and separator in text]
    return Phrase(text, syntax, note, tuple(dict.fromkeys(placeholders)))


def make_form(
    text: str, syntax: str, note: str, numbers: Numbers, other: str, ordinal: bool = False
) -> Phrase:
    """The phrase for one plural form. It may use whatever the source's `other` form uses."""
    phrase = make_phrase(text, syntax, f"{note} {describe_form(numbers, ordinal)}".strip())
    available = identities(syntax, other)
    optional = available - identities(syntax, text)
    if can_name_count(numbers):
        optional |= {identity for identity in available if _COUNT.fullmatch(identity)}
    return replace(phrase, optional=tuple(sorted(optional)))


def identities(syntax: str, text: str) -> set[str]:
    return {placeholder.identity for placeholder in find_placeholders(syntax, text)}


def has_prose(phrase: Phrase) -> bool:
    position = 0
    for span in sorted([*find_tags(phrase.text), *find_placeholders(phrase.syntax, phrase.text)]):
        if LETTER.search(phrase.text, position, span.start):
            return True
        position = max(position, span.end)
    return LETTER.search(phrase.text, position) is not None

"""A catalog value as phrases for a model, and the way back from their translations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from dragoman.formats.checks import placeholder_fault
from dragoman.formats.icu.phrases import curl_apostrophes
from dragoman.formats.markup import find_tags, markup_fault
from dragoman.formats.placeholders import find_placeholders
from dragoman.formats.plurals import Numbers, can_name_count, describe_form
from dragoman.model.failures import Finding
from dragoman.model.units import Phrase

_COUNT = re.compile(r"%\d+\$[hlzjt]*[diu]|%L?n|\W++(?:count|counter|n|num|number|total|value)\b.*")
_LETTER = re.compile(r"[^\W\d_]")


class Pattern(Protocol):
    @property
    def phrases(self) -> tuple[Phrase, ...]: ...

    @property
    def fits_every_locale(self) -> bool:
        """Whether a value without plural keys has these same phrases in any locale."""

    def compose(self, translations: Sequence[str]) -> str: ...

    def check(self, value: str, locale: str) -> Iterator[Finding]:
        """Findings without a place; the catalog adds that."""


@dataclass(frozen=True)
class Unchecked:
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
class Plain:
    """A value that is one phrase."""

    phrase: Phrase
    # Set where the phrase has placeholders to check but no words to translate.
    is_copied: bool = False
    fits_every_locale = True

    @property
    def phrases(self) -> tuple[Phrase, ...]:
        return () if self.is_copied else (self.phrase,)

    def compose(self, translations: Sequence[str]) -> str:
        source, syntax = self.phrase.text, self.phrase.syntax.split()
        if self.is_copied or translations[0] == source:
            return source
        if "java" in syntax:
            # There a lone apostrophe quotes all that follows it.
            return re.sub("(?<!')'(?!')", "’", translations[0])
        # Nothing tells "{name}" from ICU, where an apostrophe before it would hide the argument.
        may_be_icu = any(re.match(r"\{ ?\w", text) for text in self.phrase.placeholders)
        if may_be_icu and "named" in syntax and "'{" not in source:
            return curl_apostrophes(translations[0])
        return translations[0]

    def check(self, value: str, locale: str) -> Iterator[Finding]:
        if fault := placeholder_fault(self.phrase, value, may_omit=True):
            yield Finding("placeholder", fault)
        elif fault := markup_fault(self.phrase.text, value):
            yield Finding("markup", fault)


def make_phrase(text: str, syntax: str, note: str) -> Phrase:
    spans = [*find_tags(text), *find_placeholders(syntax, text)]
    placeholders = []
    position = 0
    for span in sorted(spans):
        if span.start >= position:
            placeholders.append(span.text)
            position = span.end
    if "named" in syntax and "|" in text:
        placeholders.append("|")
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
        if _LETTER.search(phrase.text, position, span.start):
            return True
        position = max(position, span.end)
    return _LETTER.search(phrase.text, position) is not None

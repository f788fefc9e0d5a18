"""Compares the placeholders of a translation with those of its source."""

import re

from dragoman.formats.syntaxes.printf import PRINTF, argument_number
from dragoman.formats.syntaxes.registry import find_placeholders, placeholder_texts, syntaxes_in
from dragoman.formats.syntaxes.syntax import Placeholder
from dragoman.model.units import Phrase

# Not an argument but a way to write a character, which a translation may need or not.
_ESCAPES = frozenset({"", "%%", "{{", "}}"})
_NUMBERED = re.compile(r"%\d"), re.compile(r"\{\d")
_STRAYS = {"%": "%%", "{": "{{", "}": "}}"}


def placeholder_fault(phrase: Phrase, translation: str, *, may_omit: bool) -> str | None:
    """With `may_omit`, only what breaks a program counts: a person may write "one" for a count."""
    syntaxes = syntaxes_in(phrase.syntax).values()
    for syntax in syntaxes if phrase.placeholders else ():
        translation = syntax.isolate(phrase, translation)
    name = phrase.syntax
    if placeholder_texts(name, phrase.text) == placeholder_texts(name, translation):
        return None
    wanted, found = find_placeholders(name, phrase.text), find_placeholders(name, translation)
    wanted_identities = {placeholder.identity for placeholder in wanted}
    found_identities = {placeholder.identity for placeholder in found}
    optional = {*phrase.optional, *_ESCAPES}
    allowed_to_lack = optional | set(_STRAYS) if may_omit else {"", *_STRAYS}
    lost = _spelled(wanted, found_identities | allowed_to_lack)
    invented = _spelled(found, wanted_identities | optional)
    # A person may write a linked message out, or link to one. To do both is to translate its key.
    if may_omit and bool(lost) != bool(invented):
        lost, invented = (
            [text for text in texts if not any(each.is_reference(text) for each in syntaxes)]
            for texts in (lost, invented)
        )
    if lost and sorted(lost) == sorted(invented):
        return f"it changed the order of {', '.join(lost)}"
    if lost:
        return f"it lost {', '.join(lost)}"
    if strays := [text for text in invented if text in _STRAYS]:
        return f"it has a lone {strays[0]}, which must be written {_STRAYS[strays[0]]}"
    if invented:
        return f"it invented {', '.join(invented)}"
    if any(each.may_skip_arguments for each in syntaxes):
        return None
    return _numbering_fault(found) if not _numbering_fault(wanted) else None


def _spelled(placeholders: list[Placeholder], excepted: set[str]) -> list[str]:
    return list(dict.fromkeys(each.text for each in placeholders if each.identity not in excepted))


def _numbering_fault(placeholders: list[Placeholder]) -> str | None:
    """Arguments are taken all in order or all by number, and printf can skip none."""
    for numbered in _NUMBERED:
        arguments = [each for each in placeholders if numbered.match(each.identity)]
        if len({each.text == each.identity for each in arguments}) > 1:
            return "it mixes numbered and unnumbered placeholders"
    numbers = {number for each in placeholders if (number := argument_number(each.text))}
    if numbers and max(numbers) > len(numbers):
        return "it skips a numbered placeholder"
    return None


def stray_printf_fault(phrase: Phrase, translation: str) -> str | None:
    """Whatever its syntax, a source without a % has no argument for a %s in its translation."""
    found = [] if "%" in phrase.text else find_placeholders(PRINTF.name, translation)
    invented = _spelled(found, {*phrase.optional, *_ESCAPES})
    return f"it invented {', '.join(invented)}" if invented else None

"""Whether a translation of a phrase may be used. Each check gives its reason, or None."""

import re

from dragoman.formats.syntaxes.addresses import address_fault
from dragoman.formats.syntaxes.lengths import length_fault
from dragoman.formats.syntaxes.markup import MARKDOWN, markup_fault
from dragoman.formats.syntaxes.placeholders import placeholder_fault, stray_printf_fault
from dragoman.formats.syntaxes.registry import syntaxes_in
from dragoman.formats.syntaxes.slips import wordless_fault
from dragoman.model.units import Phrase

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


def fit_phrase(phrase: Phrase, translation: str) -> str:
    """The translation with the source's leading and trailing white space."""
    text, core = phrase.text, translation.strip()
    if not core:
        return translation
    return text[: len(text) - len(text.lstrip())] + core + text[len(text.rstrip()) :]


def check_phrase(phrase: Phrase, translation: str) -> str | None:
    """Why a model's translation is rejected."""
    if fault := wordless_fault(phrase, translation) or control_fault(phrase.text, translation):
        return fault
    syntaxes = syntaxes_in(phrase.syntax).values()
    own = next(filter(None, (each.fault(phrase, translation) for each in syntaxes)), None)
    if phrase.syntax == MARKDOWN.name:
        return own
    if any(each.placeholder for each in syntaxes):
        own = (
            placeholder_fault(phrase, translation, may_omit=False)
            or markup_fault(phrase.text, translation)
            or own
            or stray_printf_fault(phrase, translation)
        )
    return own or address_fault(phrase.text, translation) or length_fault(phrase, translation)


def control_fault(source: str, translation: str) -> str | None:
    controls = set(_CONTROL.findall(translation)) - set(_CONTROL.findall(source))
    return f"it holds the control character U+{ord(min(controls)):04X}" if controls else None

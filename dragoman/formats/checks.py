"""Whether a translation of a phrase may be used. Each check gives its reason, or None."""

import re
import unicodedata

from dragoman.formats.syntaxes.markup import markup_fault
from dragoman.formats.syntaxes.printf import argument_number
from dragoman.formats.syntaxes.registry import find_placeholders, syntaxes_in
from dragoman.formats.syntaxes.syntax import Placeholder
from dragoman.formats.tags import TAG
from dragoman.model.units import Phrase

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
_BLANK = re.compile(r"[\s\u200b-\u200f\u2060\ufeff]*")
# "The <g1/>" may rightly become "<g1/>", but four words in a row do not vanish.
_SENTENCE = re.compile(r"\b(?:[^\W\d_]++ ){3}[^\W\d_]")
# Not an argument but a way to write a character, which a translation may need or not.
_ESCAPES = frozenset({"%%", "{{", "}}"})
_STRAYS = {"%": "%%", "{": "{{", "}": "}}"}


def fit_phrase(phrase: Phrase, translation: str) -> str:
    """The translation with the source's leading and trailing white space."""
    text, core = phrase.text, translation.strip()
    if not core:
        return translation
    return text[: len(text) - len(text.lstrip())] + core + text[len(text.rstrip()) :]


def check_phrase(phrase: Phrase, translation: str) -> str | None:
    """Why a model's translation is rejected."""
    if _BLANK.fullmatch(translation):
        return "it is empty"
    if _is_wordless(translation) and _SENTENCE.search(TAG.sub("", phrase.text)):
        return "it has no words"
    if fault := control_fault(phrase.text, translation):
        return fault
    syntaxes = syntaxes_in(phrase.syntax).values()
    own = next(filter(None, (each.fault(phrase, translation) for each in syntaxes)), None)
    if not all(each.placeholder for each in syntaxes):
        return own
    return (
        placeholder_fault(phrase, translation, may_omit=False)
        or markup_fault(phrase.text, translation)
        or own
        or _stray_printf_fault(phrase, translation)
    )


def _is_wordless(text: str) -> bool:
    """Whether it is all tags, punctuation and white space."""
    return all(unicodedata.category(character)[0] in "PZC" for character in TAG.sub("", text))


def control_fault(source: str, translation: str) -> str | None:
    controls = set(_CONTROL.findall(translation)) - set(_CONTROL.findall(source))
    return f"it holds the control character U+{ord(min(controls)):04X}" if controls else None


def placeholder_fault(phrase: Phrase, translation: str, *, may_omit: bool) -> str | None:
    """With `may_omit`, only what breaks a program counts: a person may write "one" for a count."""
    wanted = find_placeholders(phrase.syntax, phrase.text)
    found = find_placeholders(phrase.syntax, translation)
    wanted_identities = {placeholder.identity for placeholder in wanted}
    found_identities = {placeholder.identity for placeholder in found}
    optional = {*phrase.optional, *_ESCAPES}
    allowed_to_lack = optional | set(_STRAYS) if may_omit else set(_STRAYS)
    lost = _spelled(wanted, found_identities | allowed_to_lack)
    invented = _spelled(found, wanted_identities | optional)
    if lost and sorted(lost) == sorted(invented):
        return f"it changed the order of {', '.join(lost)}"
    if lost:
        return f"it lost {', '.join(lost)}"
    if strays := [text for text in invented if text in _STRAYS]:
        return f"it has a lone {strays[0]}, which must be written {_STRAYS[strays[0]]}"
    if invented:
        return f"it invented {', '.join(invented)}"
    return _numbering_fault(found) if not _numbering_fault(wanted) else None


def _spelled(placeholders: list[Placeholder], excepted: set[str]) -> list[str]:
    return list(dict.fromkeys(each.text for each in placeholders if each.identity not in excepted))


def _numbering_fault(placeholders: list[Placeholder]) -> str | None:
    """Arguments are taken all in order or all by number, and printf can skip none."""
    for sign in "%{":
        arguments = [each for each in placeholders if re.match(rf"\{sign}\d", each.identity)]
        if len({each.text == each.identity for each in arguments}) > 1:
            return "it mixes numbered and unnumbered placeholders"
    numbers = {number for each in placeholders if (number := argument_number(each.text))}
    if numbers and max(numbers) > len(numbers):
        return "it skips a numbered placeholder"
    return None


def _stray_printf_fault(phrase: Phrase, translation: str) -> str | None:
    """A source without a % does not show its syntax, but has no use for a %s in any."""
    found = [] if "%" in phrase.text else find_placeholders("printf", translation)
    invented = _spelled(found, {*phrase.optional, *_ESCAPES})
    return f"it invented {', '.join(invented)}" if invented else None

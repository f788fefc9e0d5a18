"""How release 0.1.0, which knew no libraries, addresses or limits, may have described a phrase."""

import re
from collections.abc import Iterator
from itertools import product

from dragoman.formats.syntaxes.icu.phrases import ICU_NAME
from dragoman.formats.syntaxes.phrases import identities, marked_spans
from dragoman.formats.syntaxes.registry import COMMON_SYNTAX, guess_syntax, syntaxes_in
from dragoman.model.units import Phrase

_LIMIT = re.compile(r" ?At most \d+ characters\.$")
_PLACEHOLDER_NOTES = re.compile(
    r" Placeholder \w+: .*?(?= Translate only this part| \S+ stands for words| Plural form|$)", re.S
)
_KEY = re.compile(r"Key: .*?\.(?= |$)")


def former_phrases(phrase: Phrase) -> Iterator[Phrase]:
    text, notes = phrase.text, _notes(phrase)
    without_access_key = phrase.syntax.rpartition(" ")[0]
    for syntax in {phrase.syntax, without_access_key, guess_syntax(text), COMMON_SYNTAX, ICU_NAME}:
        marked = tuple(dict.fromkeys(span.text for span in marked_spans(syntax, text)))
        placeholders = {phrase.placeholders, marked, (*marked, "|")}
        counts = {*phrase.optional, *identities(syntax, text)}
        optional = {phrase.optional, (), *((count,) for count in counts)}
        for rest in product(notes, placeholders, optional):
            yield Phrase(text, syntax, *rest)


def _notes(phrase: Phrase) -> set[str]:
    note = _LIMIT.sub("", phrase.note)
    for syntax in syntaxes_in(phrase.syntax).values():
        note = note.replace(f" {syntax.advice}", "") if syntax.advice else note
    # A comment beside a key was not read then.
    key = _KEY.match(note)
    return {phrase.note, note, _PLACEHOLDER_NOTES.sub("", note), key[0] if key else ""}

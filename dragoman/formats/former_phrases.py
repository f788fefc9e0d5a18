"""How release 0.1.0, which knew no libraries, addresses or limits, may have described a phrase."""

import re
from collections.abc import Iterator
from itertools import product

from dragoman.formats.syntaxes.bars import split_parts
from dragoman.formats.syntaxes.icu.phrases import ICU_NAME
from dragoman.formats.syntaxes.phrases import identities, marked_spans
from dragoman.formats.syntaxes.registry import COMMON_SYNTAX, guess_syntax, syntaxes_in
from dragoman.model.units import Phrase

_LIMIT = re.compile(r" ?At most \d+ characters\.$")
_PLACEHOLDER_NOTES = re.compile(
    r" Placeholder \w+: .*?(?= Translate only this part| \S+ stands for words| Plural form|$)", re.S
)
_FORMS = re.compile(r" ?(?:Part 1: |The only form).*")
_KEY = re.compile(r"Key: .*?\.(?= |$)")


def former_phrases(phrase: Phrase) -> Iterator[Phrase]:
    text, notes = phrase.made_from or phrase.text, _notes(phrase)
    without_access_key = phrase.syntax.rpartition(" ")[0]
    for syntax in {phrase.syntax, without_access_key, guess_syntax(text), COMMON_SYNTAX, ICU_NAME}:
        marked = tuple(dict.fromkeys(span.text for span in marked_spans(syntax, text)))
        placeholders = {phrase.placeholders, marked, (*marked, "|")}
        counts = {*phrase.optional, *identities(syntax, text)}
        optional = {phrase.optional, (), *((count,) for count in counts)}
        for rest in product(notes, placeholders, optional):
            yield Phrase(text, syntax, *rest)


def former_reply(phrase: Phrase, reply: str) -> str | None:
    """A reply to one of those, as one to this. None if it lacks a plural form of the language."""
    if phrase.made_from in ("", phrase.text):
        return reply
    sources, replies = (
        [part.strip() for part in split_parts(t)] for t in (phrase.made_from, reply)
    )
    if phrase.text == "|".join(sources):
        return "|".join(replies)
    is_one_form = "|" not in phrase.text and len(sources) == len(replies)
    return dict(zip(sources, replies, strict=True)).get(phrase.text) if is_one_form else None


def _notes(phrase: Phrase) -> set[str]:
    note = _LIMIT.sub("", phrase.note)
    note = _FORMS.sub("", note) if phrase.made_from else note
    for syntax in syntaxes_in(phrase.syntax).values():
        note = note.replace(f" {syntax.advice}", "") if syntax.advice else note
    # A comment beside a key was not read then.
    key = _KEY.match(note)
    return {phrase.note, note, _PLACEHOLDER_NOTES.sub("", note), key[0] if key else ""}

"""Finds unsaved translations that release 0.1.0 filed under another id than a need has today.

An id is a digest of the whole phrase, and that release knew no libraries, addresses or limits.
So each phrase is tried as it may have been described then. A match proves the same key and text.
"""

import re
from collections.abc import Iterator
from itertools import product

from dragoman.formats.checks import check_phrase
from dragoman.formats.syntaxes.icu.phrases import ICU_NAME
from dragoman.formats.syntaxes.phrases import identities, marked_spans
from dragoman.formats.syntaxes.registry import COMMON_SYNTAX, guess_syntax, syntaxes_in
from dragoman.model.plans import Plan, need_id
from dragoman.model.progress import ItemProgress
from dragoman.model.units import Phrase

_LIMIT = re.compile(r" ?At most \d+ characters\.$")
_PLACEHOLDER_NOTES = re.compile(
    r" Placeholder \w+: .*?(?= Translate only this part| \S+ stands for words| Plural form|$)", re.S
)
_KEY = re.compile(r"Key: .*?\.(?= |$)")


def refiled(plan: Plan, progress: ItemProgress) -> dict[str, str | None]:
    """The patch that moves them. One that today's checks refuse is left to be asked for again."""
    done, wanted = progress.validated, {need.id for need in plan.needs}
    unclaimed = {name: text for name, text in done.items() if name not in wanted}
    patch: dict[str, str | None] = {}
    for need in plan.needs if unclaimed else ():
        for phrase in () if need.id in done else _as_described_then(need.phrase):
            name = need_id(phrase, need.previous, need.previous_is_human)
            if name in unclaimed and not check_phrase(need.phrase, unclaimed[name]):
                patch |= {name: None, need.id: unclaimed[name]}
                break
    return patch


def _as_described_then(phrase: Phrase) -> Iterator[Phrase]:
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

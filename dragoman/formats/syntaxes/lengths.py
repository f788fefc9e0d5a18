"""Limits on the length of a text. Placeholders and tags do not count, nor do other plural forms."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import replace

from dragoman.formats.syntaxes.bars import split_parts
from dragoman.formats.syntaxes.icu.parser import LiteralText, Parts, Selector, parse_icu
from dragoman.formats.syntaxes.icu.phrases import ICU_NAME
from dragoman.formats.syntaxes.phrases import prose_of
from dragoman.formats.syntaxes.syntax import MessageSyntaxError
from dragoman.model.units import Phrase

_LIMIT = re.compile(
    r"(?i)\b(?:max(?:imum)?[-_ ]?(?:length|chars)|char(?:acter)?[-_ ]limit) ?[:=] ?(\d{1,6})\b"
    r"|\bmax(?:imum|\.)? (\d{1,6}) char"
)


def limit_in(comment: str) -> int | None:
    """From "max-length:20", "[CHAR LIMIT=20]" or "max 20 characters"."""
    found = _LIMIT.search(comment) if comment else None
    return (int(found[1] or found[2]) or None) if found else None


def with_limit(phrase: Phrase, limit: int) -> Phrase:
    note = f"{phrase.note} At most {limit} characters.".strip()
    return replace(phrase, note=note, max_length=limit)


def length_fault(phrase: Phrase, text: str) -> str | None:
    if phrase.max_length is None or (length := _length(phrase, text)) <= phrase.max_length:
        return None
    return f"it has {length} characters, over the limit of {phrase.max_length}"


def _length(phrase: Phrase, text: str) -> int:
    text = unicodedata.normalize("NFC", text)
    if phrase.syntax == ICU_NAME:
        with suppress(MessageSyntaxError):
            return _longest(parse_icu(prose_of("", text), quoting=False))
    parts = [p.strip() for p in split_parts(text)] if "|" in phrase.placeholders else [text]
    return max(len(prose_of(phrase.syntax, part)) for part in parts)


def _longest(parts: Parts) -> int:
    choices = (part.branches.values() for part in parts if isinstance(part, Selector))
    words = sum(len(part.raw) for part in parts if isinstance(part, LiteralText))
    return words + sum(max(_longest(branch.parts) for branch in each) for each in choices)

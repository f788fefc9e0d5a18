"""A catalog's text as a model sees it: with its placeholders, and what else must not change."""

import re
from dataclasses import replace

from dragoman.formats.plurals import Numbers, can_name_count, describe_form
from dragoman.formats.syntaxes.addresses import find_addresses
from dragoman.formats.syntaxes.markup import find_tags
from dragoman.formats.syntaxes.registry import COMMON_SYNTAX, find_placeholders, syntaxes_in
from dragoman.formats.syntaxes.syntax import LETTER, Arranged, Placeholder
from dragoman.model.units import Phrase

_COUNT = re.compile(r"%\d+\$[hlzjt]*[diu]|%L?n|\W++(?:count|counter|n|num|number|total|value)\b.*")
_WHOLE_NUMBER = re.compile(r"%\(\w+\)\d*[diu]|\{\w*:,?[dn]\}")
_SIGNS = re.compile(r"[{$|<@`\]\x1b]|://|_[A-Z0-9]")
_WORD = re.compile(r"[^\W\d_]+")


def make_phrase(text: str, syntax: str, note: str) -> Phrase:
    # Most texts are nothing but words.
    if syntax == COMMON_SYNTAX and not _SIGNS.search(text):
        return Phrase(text, syntax, note)
    syntaxes = syntaxes_in(syntax).values()
    spans = marked_spans(syntax, text)
    placeholders, characters = [span.text for span in spans], {*_without(spans, text)}
    placeholders += [each.separator for each in syntaxes if each.separator in characters]
    placeholders += [part for each in syntaxes for part in each.kept(text)]
    known = "\0".join(set(placeholders))
    placeholders += [each for each in dict.fromkeys(find_addresses(text)) if each not in known]
    note = " ".join(filter(None, [note, *(each.advice for each in syntaxes)]))
    available = {name for each in syntaxes for name in each.available(text)}
    optional = sorted(available - identities(syntax, text)) if available else ()
    return Phrase(text, syntax, note, tuple(dict.fromkeys(placeholders)), tuple(optional))


def make_form(
    text: str, syntax: str, note: str, numbers: Numbers, other: str, ordinal: bool = False
) -> Phrase:
    """The phrase for one plural form. It may use whatever the source's `other` form uses."""
    phrase = make_phrase(text, syntax, f"{note} {describe_form(numbers, ordinal)}".strip())
    optional = identities(syntax, other) - identities(syntax, text)
    if can_name_count(numbers):
        optional |= _counts(syntax, other)
    return replace(phrase, optional=tuple(sorted(optional)))


def arranged_phrase(source: str, arranged: Arranged, syntax: str, note: str) -> Phrase:
    """It may use whatever the source does, also in parts that the locale has no use for."""
    phrase = make_phrase(arranged.text, syntax, f"{note} {arranged.advice}".strip())
    optional = {*phrase.optional, *identities(syntax, source)} - identities(syntax, phrase.text)
    return replace(phrase, optional=tuple(sorted(optional)), made_from=source)


def identities(syntax: str, text: str) -> set[str]:
    return {placeholder.identity for placeholder in find_placeholders(syntax, text)}


def marked_spans(syntax: str, text: str) -> list[Placeholder]:
    """Tags and placeholders in order, but for those that lie within another."""
    spans: list[Placeholder] = []
    for span in sorted([*find_tags(text), *find_placeholders(syntax, text)]):
        if not spans or span.start >= spans[-1].end:
            spans.append(span)
    return spans


def prose_of(syntax: str, text: str) -> str:
    """The text without its tags and placeholders."""
    return _without(marked_spans(syntax, text), text)


def _without(spans: list[Placeholder], text: str) -> str:
    pieces, position = [], 0
    for span in spans:
        pieces.append(text[position : span.start])
        position = span.end
    return "".join(pieces) + text[position:]


def has_prose(phrase: Phrase) -> bool:
    prose = prose_of(phrase.syntax, phrase.text) if phrase.placeholders else phrase.text
    return LETTER.search(prose) is not None


def _counts(syntax: str, other: str) -> set[str]:
    """The placeholders that may be a plural's count: by name, by type, or by place."""
    found = [each for each in find_placeholders(syntax, other) if each.identity]
    if named := {each.identity for each in found if _COUNT.fullmatch(each.identity)}:
        return named
    if typed := {each.identity for each in found if _WHOLE_NUMBER.fullmatch(each.identity)}:
        return typed
    if len({each.identity for each in found}) == 1:
        return {found[0].identity}
    # Of several, the one before the plural noun, as in "{user} sent {amount} new files".
    ends = [*(each.start for each in found[1:]), len(other)]
    runs = ((e, _WORD.findall(other[e.end : end])) for e, end in zip(found, ends, strict=False))
    counted = [each for each, words in runs if any(map(_looks_plural, words[:3]))]
    return {counted[-1].identity} if counted else set()


def _looks_plural(word: str) -> bool:
    return len(word) > 3 and word.endswith("s")

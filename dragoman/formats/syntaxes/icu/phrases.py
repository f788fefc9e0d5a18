"""A branch of an ICU message as a model sees it: plain text, unescaped, around placeholders."""

import re
from collections.abc import Iterator

from dragoman.formats.syntaxes.markup import find_tags
from dragoman.model.units import Phrase

ICU_NAME = "icu"
_BRACED = re.compile(r"\{[^{}]*\}")
_ARGUMENT = re.compile(r"\{\s*\w")
_IN_QUOTES = re.compile(r"(?<!\w)'(\{[^{}]*\}|#)'")
_BEFORE_SYNTAX = re.compile(r"(?<!')'++(?=[{}#<|])")


def split_translation(phrase: Phrase, translation: str) -> Iterator[tuple[str, bool]]:
    """Runs of the translation, each with whether it is one of the phrase's placeholders."""
    known = {*phrase.placeholders, *phrase.optional}
    quoted = sorted((text for text in known if text.startswith("'")), key=len, reverse=True)
    position = 0
    for match in re.finditer(
        "|".join([*map(re.escape, quoted), _BRACED.pattern, "#"]), translation
    ):
        if match[0] in known:
            yield translation[position : match.start()], False
            yield match[0], True
            position = match.end()
    yield translation[position:], False


def argument_fault(phrase: Phrase, translation: str) -> str | None:
    runs = list(split_translation(phrase, translation))
    found = {text for text, is_placeholder in runs if is_placeholder}
    if lost := [text for text in phrase.placeholders if text not in found and text[0] in "{#'"]:
        return f"it lost {', '.join(lost)}"
    if stray_brackets(translation) > stray_brackets(phrase.text):
        return "it has a < that would be read as the start of a tag"
    for text, is_placeholder in runs:
        if not is_placeholder:
            for braced in _BRACED.findall(text):
                if _ARGUMENT.match(braced):
                    return f"it invented {braced}"
    return None


def stray_brackets(text: str) -> int:
    """How many signs FormatJS would take for the start of a tag, where there is none."""
    if "<" not in text:
        return 0
    starts = {tag.start for tag in find_tags(text)}
    return sum(found.start() not in starts for found in re.finditer("<[A-Za-z/]", text))


def curl_apostrophes(text: str) -> str:
    """Typographic apostrophes where straight ones would quote. Every dialect reads them alike."""
    return _BEFORE_SYNTAX.sub("’", _IN_QUOTES.sub(r"‘\1’", text))

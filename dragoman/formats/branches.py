"""An ICU message as a reader would meet it: one whole sentence for each choice of branches."""

import re
from collections.abc import Iterator
from itertools import islice

from dragoman.formats.syntaxes.icu.parser import Parts, Selector, parse_icu
from dragoman.formats.syntaxes.icu.phrases import ICU_NAME
from dragoman.formats.syntaxes.syntax import MessageSyntaxError
from dragoman.model.units import Unit

# Selectors that follow one another multiply.
MOST_SENTENCES = 24

_CHOICE = re.compile(r"\{\s*+[\w.-]++\s*+,\s*+(?:plural|selectordinal|select)\s*+,")


def has_branches(unit: Unit) -> bool:
    is_icu = any(ICU_NAME in phrase.syntax.split() for phrase in unit.phrases)
    return is_icu and _CHOICE.search(unit.source) is not None


def branch_sentences(text: str) -> list[tuple[str, str]]:
    """Each with the selectors that lead to it. Empty for other text, and past the limit."""
    if not 0 < len(_CHOICE.findall(text)) <= MOST_SENTENCES:
        return []
    try:
        sentences = list(islice(_sentences(parse_icu(text)), MOST_SENTENCES + 1))
    except MessageSyntaxError:
        return []
    return sentences if len(sentences) <= MOST_SENTENCES else []


def _sentences(parts: Parts) -> Iterator[tuple[str, str]]:
    for index, part in enumerate(parts):
        if isinstance(part, Selector):
            for selector, branch in part.branches.items():
                chosen = (*parts[:index], *branch.parts, *parts[index + 1 :])
                for selectors, sentence in _sentences(chosen):
                    yield f"{selector} {selectors}".strip(), sentence
            return
    yield "", "".join(part.raw for part in parts)

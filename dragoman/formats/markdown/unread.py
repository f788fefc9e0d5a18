"""Strings in markup that read like prose, though nothing shows whether a reader sees them."""

import re
from collections.abc import Container, Iterator, Sequence

from dragoman.formats.markdown.dialects.wording import is_wording, script_strings
from dragoman.formats.markdown.passages import ParsedRegion
from dragoman.formats.markdown.pieces import PieceKind
from dragoman.formats.markdown.scan import Leaf

_SENTENCE = re.compile(r"\S++ (?:.* )?[a-z]{2,}+\b")
_LABELS = re.compile(r"\b(?:items|labels|tabs|titles)=\{\[")
# These lead somewhere, or show code.
_UNSHOWN = re.compile(r"\{\{[<%]\s*+(?:rel)?ref\s|<(?:Code|InlineCode)")
# What stands before a string that is a name or a choice, even if it reads like a word.
_NAMING = re.compile(
    r"""(?i)(?:id|key|name|value|icon|type|kind|variant|colou?r|theme|style|class|size|lang|language
    |tag|term|field|path|query|body|default|for|is|as|\bparam|\bif\b[^{}]*|[=!]=)["']?[\s=:{]*+\Z""",
    re.VERBOSE,
)
# HTML's own attributes are all known.
_COMPONENT = re.compile(r"<[A-Z]|\{\{[<%]|\{%")
_SETTING = re.compile(
    r"""^[ -]*+(?!author|categor|keyword|tag)\w[\w-]*+ ?[:=] ["']?(.*?)["']?$""", re.MULTILINE
)


def find_unread(leaf: Leaf, parsed_regions: Sequence[ParsedRegion]) -> Iterator[str]:
    if leaf.kind == "esm":
        yield from _in_script(leaf.content, 0, len(leaf.content), ())
    for parsed in parsed_regions:
        text = parsed.region.text
        for piece in parsed.pieces if parsed.region.placement.is_markdown else ():
            is_markup = piece.kind in (PieceKind.TAG, PieceKind.MARKER)
            if is_markup and not _UNSHOWN.match(text, piece.start):
                taken = {region.start for region in piece.regions}
                yield from _in_script(text, piece.start, piece.end, taken)


def unread_settings(content: str) -> Iterator[str]:
    """Of front matter."""
    return (
        each for each in _SETTING.findall(content) if is_wording(each) and _SENTENCE.match(each)
    )


def _in_script(text: str, start: int, end: int, taken: Container[int]) -> Iterator[str]:
    has_labels = _LABELS.search(text, start, end)
    for key, (first, last) in script_strings(text, start, end):
        words = text[first:last]
        is_label = has_labels and not key and first > has_labels.start() and text[first - 2] != "="
        if first in taken or not is_wording(words):
            continue
        is_argument = " " not in words and _COMPONENT.match(text, start)
        is_named = _NAMING.search(text, max(start, first - 40), first - 1)
        if is_label or _SENTENCE.match(words) or (is_argument and not is_named):
            yield words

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
        if first not in taken and is_wording(words) and (is_label or _SENTENCE.match(words)):
            yield words

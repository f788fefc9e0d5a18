"""Splicing new content into a page, and holding the result to the page's block structure."""

import re
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from itertools import pairwise, zip_longest

from dragoman.formats.markdown.dialects.commonmark import LINE_MARKER
from dragoman.formats.markdown.page_text import PageText
from dragoman.formats.markdown.scan import Leaf
from dragoman.formats.text import Edit
from dragoman.model.failures import FailureKind, FileError

_MARKER = re.compile(LINE_MARKER)


def replacement(source: PageText, leaf: Leaf, content: str) -> Edit:
    """Each line takes the line end and the prefix of the next old line of its shape, if any."""
    if "\n" not in content:
        return Edit(source.stored(leaf.start), source.stored(leaf.end), content)
    prefixes: defaultdict[tuple[str, bool], deque[str]] = defaultdict(deque)
    old_lines = leaf.content.split("\n")[1:]
    for ((_, start), (end, _)), line in zip(pairwise(leaf.spans), old_lines, strict=True):
        prefixes[_shape(line)].append(source.text[source.stored(start) : source.stored(end)])
    newline = source.newline_at(leaf.start)
    first, *lines = content.split("\n")
    texts = [first]
    for line in lines:
        if unused := prefixes[_shape(line)]:
            texts += [unused.popleft(), line]
        else:
            texts += [newline, leaf.margin if line else leaf.margin.rstrip(), line]
    return Edit(source.stored(leaf.start), source.stored(leaf.end), "".join(texts))


def check_structure(
    source: PageText, leaves: Sequence[Leaf], contents: Mapping[int, str], written: Sequence[Leaf]
) -> None:
    """Refuse a result unless it reads back as the source's blocks, each with its new content."""
    for index, (leaf, other) in enumerate(zip_longest(leaves, written)):
        if leaf is None:
            leaf, cause = leaves[-1], f"would be followed by a new {other.kind}"
        elif other is None:
            cause = "would be lost"
        elif other.kind != leaf.kind:
            cause = f"would turn into {other.kind}"
        elif other.content != contents.get(index, leaf.content):
            cause = "would not end where it should"
        else:
            continue
        line = source.line_at(leaf.start)
        raise FileError(
            FailureKind.MARKDOWN_STRUCTURE, source.path, line, f"this {leaf.kind} {cause}"
        )


def _shape(line: str) -> tuple[str, bool]:
    """A line's indentation and marker, and whether it has any text.

    Only its prefix keeps a lazy line that begins with a marker from opening a block.
    """
    text = line.lstrip(" \t")
    marker = _MARKER.match(text)
    return line[: len(line) - len(text)] + (marker[0] if marker else ""), bool(text)

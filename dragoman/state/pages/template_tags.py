"""Hugo's shortcodes and the tags of Liquid and its kin, where they come in pairs."""

import re
from collections.abc import Iterator, Sequence

from dragoman.state.pages.rows import CODE_SPAN, Row

# Zola's calls have no name here, since they all end with a bare `end`.
_TAG = re.compile(
    r"\{\{[<%]\s*+(/?)\s*+([\w-][\w./-]*+)(?![^{}]{0,2000}/\s*+[>%]\}\})"
    r"|\{%-?\s*+(end|/|)(?:\w++\(|(if(?=version)|\w*+))"
)


def template_tags(text: str) -> Iterator[tuple[str, bool]]:
    """The name of each, after a brace, and whether it is a closing one."""
    for tag in _TAG.finditer(text) if "{" in text else ():
        yield f"{{{tag[2] or tag[4] or ''}", bool(tag[1] or tag[3])


def tears_pairs(written: Sequence[Row], *originals: Sequence[Row]) -> bool:
    """Whether its tags do not nest, though those of the pages that it was made from do."""
    new, *old = ([*_tags_of(rows)] for rows in (written, *originals))
    paired = {name for tags in old for name, closes in tags if closes}
    return not _is_nested(new, paired) and all(_is_nested(tags, paired) for tags in old)


def _tags_of(rows: Sequence[Row]) -> Iterator[tuple[str, bool]]:
    for block in (cell.block for row in rows for cell in row.cells):
        if "{" in block.content and not block.kind.endswith("code"):
            yield from template_tags(CODE_SPAN.sub("", block.content))


def _is_nested(tags: Sequence[tuple[str, bool]], paired: set[str]) -> bool:
    unclosed = []
    for name, closes in (tag for tag in tags if tag[0] in paired):
        if not closes:
            unclosed.append(name)
        elif not unclosed or unclosed.pop() != name:
            return False
    return not unclosed

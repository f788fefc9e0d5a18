"""Hugo's shortcodes and the tags of Liquid and its kin, where they come in pairs."""

from collections.abc import Iterator, Sequence

from dragoman.formats.template_tags import template_tags
from dragoman.state.pages.rows import CODE_SPAN, Row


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

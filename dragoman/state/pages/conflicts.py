"""Git's conflict markers are valid Markdown, and would pass for a person's text."""

from dragoman.formats.text import CONFLICT_MARKER, conflict_in
from dragoman.model.failures import FailureKind
from dragoman.model.items import Item
from dragoman.state.pages.rows import Page


def refuse_conflicts(item: Item, source: Page, target: Page) -> None:
    """A page about git may show the markers in its code, and then so may its translation."""
    shows_markers = CONFLICT_MARKER.search(source.document.text) is not None
    for page, path, kind in (
        (source, item.source, FailureKind.SOURCE_READ),
        (target, item.target, FailureKind.TARGET_READ),
    ):
        for row in page.rows:
            conflict = conflict_in(kind, path, row.text, row.line)
            if conflict and not (shows_markers and row.cells[0].block.unit is None):
                raise conflict

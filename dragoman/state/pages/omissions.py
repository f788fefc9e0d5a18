"""Blocks without prose that a translation goes without, such as a script or a code sample.

They take no translating, so whoever translated all around one has left it out on purpose.
"""

import re
from collections.abc import Container, Sequence
from itertools import groupby

from dragoman.model.records import OMITTED, Author, Record
from dragoman.state.pages.enclosures import openers
from dragoman.state.pages.front_matter import is_front_matter
from dragoman.state.pages.links import Link
from dragoman.state.pages.rows import Row
from dragoman.state.sketches import SIMILAR, similarity

# No reader misses these, and they may do harm in a page that was not meant to have them.
_UNSHOWN = ("<script", "<style")
# What a site runs or fills in.
_MARKUP = ("html", "jsx", "template", "include")
# What a reader is shown. Any other kind, such as an import, may be needed by prose.
_CONTENT = ("code", "indented-code", "math", "paragraph")
# An anchor that links may lead to, or a script in which Vue or Svelte finds a page's components.
_NEEDED = re.compile(
    r"<(?:a|div|span)\s[^<>]*?(?<![\w-])(?:id|name)=|\A<script[^<>]*\ssetup\b|^ *+import\s",
    re.MULTILINE,
)


def keep_omissions(
    links: Sequence[Link], rows: Sequence[Row], seen: Container[str] | None = None
) -> bool:
    """In a page that is adopted, where `links` are those of the source's `rows`. Says if any is.

    `seen` has the digests of the rows that the translator had before them. Unless that is known,
    only scripts and styles stay out. What lies beside missing prose comes in with that.
    """

    def is_meant(row: Row) -> bool:
        if seen is None:
            return _is_bare(row, _MARKUP) and row.text.lstrip().lower().startswith(_UNSHOWN)
        return row.digest in seen and _is_bare(row, _MARKUP + _CONTENT)

    other_end, omitted = _other_ends(rows), list[Row]()
    body = (row for row in rows if not is_front_matter(row))
    for is_held, some in groupby(body, lambda row: bool(links[row.index].target)):
        run = set() if is_held else set(some)
        if all(is_meant(row) and other_end.get(row, row) in run for row in run):
            omitted += run
    for row in omitted:
        _leave_out(links[row.index])
    return bool(omitted)


def renew_omissions(links: Sequence[Link], rows: Sequence[Row]) -> None:
    """Markup that was left out stays out when the source only touches it up."""
    touched_up = [
        link
        for link in links
        if link.target is None and (row := link.source) and (entry := link.entry)
        if entry.source != row.digest and all(record.is_omitted for record in entry.records)
        if _is_bare(row, _MARKUP) and similarity(entry.source_sketch, row.sketch) >= SIMILAR
    ]
    in_pairs = _other_ends(rows) if touched_up else {}
    for link in (link for link in touched_up if link.source not in in_pairs):
        _leave_out(link)


def _other_ends(rows: Sequence[Row]) -> dict[Row, Row]:
    starts = openers(rows)
    return starts | {start: end for end, start in starts.items()}


def _is_bare(row: Row, kinds: Container[str]) -> bool:
    """Whether it is of such a kind, and has neither prose nor anything that prose may need."""
    is_copied = row.kind in kinds and all(cell.block.is_code for cell in row.cells)
    return is_copied and (row.kind.endswith("code") or not _NEEDED.search(row.text))


def _leave_out(link: Link) -> None:
    for cell in link.cells:
        if cell.source:
            cell.record = Record(Author.HUMAN, cell.source.digest, "", OMITTED)

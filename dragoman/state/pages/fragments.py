"""Links within a page, as clues. Translators give them the slugs of their own headings."""

from collections.abc import Collection, Mapping
from urllib.parse import unquote

from dragoman.state.pages.clues import Clues, anchors_of
from dragoman.state.pages.rows import Row


def fragments_in(clues: Mapping[Row, Clues]) -> set[str]:
    return {clue for each in clues.values() for clue in each.kept if clue.startswith("#")}


def without(clues: Clues, fragments: Collection[str]) -> Clues:
    return clues._replace(kept=clues.kept.difference(fragments))


def in_source_terms(
    ours: Mapping[Row, Clues], theirs: Mapping[Row, Clues], headings: Mapping[Row, Row]
) -> dict[Row, Clues]:
    """The target's clues, each link with the fragment that the source has for the same heading.

    `headings` gives the source of each translated heading.
    """
    known, by_anchor = fragments_in(ours), _headings_by_anchor(ours)
    for_heading = {_named(by_anchor, fragment): fragment for fragment in sorted(known)}
    for_heading.pop(None, None)
    own_headings = _headings_by_anchor(theirs)

    def converted(row: Row, clue: str) -> str:
        if not clue.startswith("#") or clue in known:
            return clue
        # A link that has gone dead may still have its heading's words.
        heading = _named(own_headings, clue) or _named(own_headings, row.cells[0].block.content)
        return for_heading.get(headings.get(heading), clue) if heading else clue

    return {
        row: clues._replace(kept=frozenset(converted(row, clue) for clue in clues.kept))
        for row, clues in theirs.items()
    }


def _headings_by_anchor(clues: Mapping[Row, Clues]) -> dict[str, Row]:
    """A slug leads to the first of the headings that read alike."""
    return {anchor: row for row in reversed(list(clues)) for anchor in clues[row].anchors}


def _named(headings: Mapping[str, Row], text: str) -> Row | None:
    return next((headings[name] for name in anchors_of(unquote(text)) if name in headings), None)

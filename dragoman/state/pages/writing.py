"""Builds a new target from the translated source and from what people made of the old target."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby, pairwise

from dragoman.formats.registry import format_of
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.state.pages.cell_links import CellLink
from dragoman.state.pages.definitions import defined_names, definitions, undefined_names
from dragoman.state.pages.enclosures import loose_ends
from dragoman.state.pages.joining import PagePart, first_misread, join
from dragoman.state.pages.links import Link, Links
from dragoman.state.pages.numbering import renumbered
from dragoman.state.pages.ordering import target_order
from dragoman.state.pages.own_boxes import first_parted, own_boxes
from dragoman.state.pages.own_markup import differ_in_padding
from dragoman.state.pages.rows import Page, Row, open_page
from dragoman.state.pages.spreads import does_without, is_whole, wrapped_tags
from dragoman.state.pages.template_tags import tears_pairs

# Each addition that has to be given up costs another parse.
_MOST_DISPLACED = 25
_BULLET = re.compile(r"[-+*](?=\s)")


class PageWriter:
    """A row is written into the source's markers, unless a person changed them in the target
    and the source has not changed them since."""

    def __init__(
        self, item: Item, source: Page, target: Page, links: Links, texts: Mapping[CellLink, str]
    ) -> None:
        self._item, self._source, self._target = item, source, target
        self._links, self._texts = links, texts
        self._boxes = list(own_boxes(links))

    def write(self) -> tuple[bytes, dict[Link, PagePart], set[str]]:
        """The new target, the row that each link has in it, and the names it leaves undefined."""
        restyled = [
            link
            for link in self._links.by_source
            if _keeps_target_markers(link) and not self._changes_family(link)
        ]
        gone = {
            each for link in self._links.by_target if self._loses_rest(link) for each in link.rest
        }
        additions = [one for one in self._links.by_target if one.is_addition and one not in gone]
        data, pieces = self._with_own_markers(restyled, additions)
        undefined = self._undefined(pieces)
        if undefined and (needed := self._definitions_of(undefined, pieces)):
            data, pieces = self._with_own_markers(restyled, [*additions, *needed])
            undefined = self._undefined(pieces)
        return data, pieces, undefined

    def _undefined(self, pieces: Mapping[Link, PagePart]) -> set[str]:
        rows = [piece.row for piece in pieces.values()]
        return undefined_names(self._source.rows, self._target.rows, rows)

    def _definitions_of(self, undefined: set[str], pieces: Mapping[Link, PagePart]) -> list[Link]:
        """They have left the source, and stay for as long as a person's text uses them."""
        present = defined_names(piece.row for piece in pieces.values())
        return [
            link
            for row, names in definitions(self._target.rows).items()
            if names & undefined and not names & present
            if (link := self._links.by_target[row.index]).source is None
        ]

    def _with_own_markers(
        self, restyled: list[Link], kept: list[Link]
    ) -> tuple[bytes, dict[Link, PagePart]]:
        """Where those of the `restyled` rows do not fit, they get the source's."""
        try:
            return self._attempt({*restyled, *kept})
        except FileError:
            if not restyled:
                raise
            return self._attempt(set(kept))

    def _changes_family(self, link: Link) -> bool:
        """Its new text is for another sort of block than the target has."""
        if not (link.source and link.target) or link.source.family == link.target.family:
            return False
        return self._texts.get(link.cells[0]) != link.target.cells[0].block.content

    def _loses_rest(self, link: Link) -> bool:
        """It is removed, or its new text needs none."""
        if not link.rest:
            return False
        text = self._texts.get(link.cells[0])
        if text is None:
            return True
        if link.target and (tags := wrapped_tags(self._target.rows, link.target.index)):
            old = link.target.cells[0].block.content
            return any(does_without(text, old, row) for row in tags)
        return is_whole(text)

    def _attempt(self, from_target: Collection[Link]) -> tuple[bytes, dict[Link, PagePart]]:
        translated, pieces = self._pieces(from_target)
        # A person's editor may have chosen other line ends than the source has.
        records = (cell.record for link in self._links.by_target for cell in link.cells)
        like = self._target if any(one and one.is_human for one in records) else translated
        for _ in range(_MOST_DISPLACED):
            order = self._order(pieces)
            laid = _with_bullets(order, _with_separators(order, [pieces[link] for link in order]))
            laid = renumbered(order, laid, self._links)
            data = join(laid, like)
            if data == translated.document.text.encode():
                # A person's text may lack a tag that its source has.
                if like is self._target:
                    self._refuse_open_boxes(translated)
                return data, pieces
            try:
                written = open_page(self._item, self._item.target, data)
            except FileError as error:
                # Its line is one of a text that nobody gets to see.
                raise misfit(self._item, f"it would be {error.cause}") from error
            if (misread := first_misread(laid, written)) is None:
                self._refuse_open_boxes(written)
                return data, pieces
            suspects = [link for link in order[: misread + 1][-2:] if link.is_addition]
            if not suspects:
                break
            del pieces[suspects[-1]]
        raise misfit(self._item, "blocks would run into each other")

    def _order(self, pieces: Collection[Link]) -> list[Link]:
        order = target_order(self._links, pieces, self._boxes)
        if (box := first_parted(self._boxes, order)) and (start := box.start.target):
            raise misfit(self._item, f"it parts the blocks in the box of line {start.line}")
        return order

    def _refuse_open_boxes(self, written: Page) -> None:
        loose = loose_ends(written.rows)
        originals = self._source.rows, self._target.rows
        is_looser = loose and all(loose > loose_ends(rows) for rows in originals)
        if is_looser or tears_pairs(written.rows, *originals):
            raise misfit(self._item, "a box would lack its start or its end")

    def _pieces(self, from_target: Collection[Link]) -> tuple[Page, dict[Link, PagePart]]:
        from_source = [
            link
            for link in self._links.by_source
            if link not in from_target and any(cell in self._texts for cell in link.cells)
        ]
        translated = rewrite(
            self._item,
            self._source,
            {
                cell.source.index: self._texts.get(cell, "")
                for link in from_source
                for cell in link.cells
                if cell.source
            },
        )
        updated = rewrite(
            self._item,
            self._target,
            {
                cell.target.index: self._texts[cell]
                for link in from_target
                for cell in link.cells
                if cell.target and cell in self._texts
            },
        )
        pieces = {
            link: PagePart(translated, translated.rows[link.source.index])
            for link in from_source
            if link.source
        }
        for link, piece in pieces.items():
            if link.target and _is_untouched(link, link.target, piece.row):
                pieces[link] = PagePart(self._target, link.target)
        for link in from_target:
            if link.target:
                pieces[link] = PagePart(
                    updated, updated.rows[link.target.index], is_from_target=True
                )
        return translated, pieces


def misfit(item: Item, detail: str) -> FileError:
    cause = f"its edits do not fit the changed source ({detail}); mend it, or use --force"
    return FileError(FailureKind.TARGET_UNALIGNED, item.target, None, cause)


def rewrite(item: Item, page: Page, contents: Mapping[int, str]) -> Page:
    """The page with new content in some blocks, and the same rows."""
    blocks = page.document.blocks
    changed = {index: text for index, text in contents.items() if text != blocks[index].content}
    if not changed:
        return page
    written = open_page(item, item.target, page.document.write(changed))
    if [len(row.cells) for row in written.rows] != [len(row.cells) for row in page.rows]:
        cause = "its blocks would not share their lines as they did"
        raise FileError(format_of(item.source).structure_failure, item.target, None, cause)
    return written


def _keeps_target_markers(link: Link) -> bool:
    if not link.source or not link.target:
        return False
    # Edited syntax, such as the rule of a table with a further column, may not fit the source.
    if link.source.frame == link.target.frame and not link.has_edited_code:
        return False
    if any(
        cell.record is None or (cell.known and cell.known.source and not cell.source)
        for cell in link.cells
    ):
        return False
    places = [cell.target.index for cell in link.cells if cell.source and cell.target]
    has_own_columns = len(link.source.cells) != len(link.target.cells)
    is_unchanged = link.entry is None or link.entry.frame == link.source.frame
    # The source's padding fits the source's words alone.
    is_unchanged = is_unchanged or differ_in_padding(link.source, link.target)
    return places == sorted(places) and (is_unchanged or has_own_columns)


def _is_untouched(link: Link, old: Row, new: Row) -> bool:
    """Whether a person's text would get nothing but the source's indentation of further lines."""
    return (
        old.text != new.text
        and old.frame == new.frame
        and all(cell.record and cell.record.is_human for cell in link.cells)
        and [cell.block.content for cell in old.cells] == [cell.block.content for cell in new.cells]
    )


def _with_separators(order: list[Link], pieces: list[PagePart]) -> list[PagePart]:
    separators = [None, *(_known_separator(before, link) for before, link in pairwise(order))]
    return [piece._replace(separator=one) for piece, one in zip(pieces, separators, strict=False)]


def _known_separator(before: Link, link: Link) -> str | None:
    in_source = link.source.separator_from(before.source) if link.source else None
    in_target = link.target.separator_from(before.target) if link.target else None
    has_changed = link.entry and link.source and link.entry.spacing != link.source.spacing
    return (in_source or in_target) if has_changed else (in_target or in_source)


def _with_bullets(order: list[Link], pieces: list[PagePart]) -> list[PagePart]:
    """A new item takes the bullet that its list has in the target; another would split the list."""
    if all(link.target for link in order):
        return pieces
    result = []
    for _, group in groupby(
        zip(order, pieces, strict=True), lambda pair: pair[1].row.containers[:1]
    ):
        run = list(group)
        styles = _bullet_styles(run)
        for link, piece in run:
            opening = None if link.target else styles.get(piece.row.markers[0])
            result.append(piece if opening is None else piece._replace(opening=opening))
    return result


def _bullet_styles(run: Sequence[tuple[Link, PagePart]]) -> dict[str, str]:
    openings = ((link.source.markers[0], p.row.markers[0]) for link, p in run if link.source)
    return {
        source: target
        for source, target in openings
        if source != target and _BULLET.sub("-", source) == _BULLET.sub("-", target)
    }

"""Boxes that a person put around blocks of a target, such as `<details>` or `::: tip`."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from dragoman.state.pages.enclosures import openers
from dragoman.state.pages.front_matter import is_front_matter
from dragoman.state.pages.links import Link, Links
from dragoman.state.pages.rows import Row


class OwnBox(NamedTuple):
    start: Link
    held: Sequence[Link]
    end: Link
    # As `<div dir="rtl">` does. It takes in any new block.
    holds_page: bool

    @property
    def opening(self) -> list[Link]:
        """Its start, and the person's own blocks after that, such as a `<summary>`."""
        return [self.start, *takewhile(lambda link: link.is_addition, self.held)]

    @property
    def edges(self) -> list[Link]:
        return [*self.opening, self.end]


def own_boxes(links: Links) -> Iterator[OwnBox]:
    targets = links.by_target
    if all(link.source for link in targets):
        return
    rows = [link.target for link in targets if link.target]
    body = next((row.index for row in rows if not is_lead(row)), 0)
    for end, start in openers(rows).items():
        if targets[start.index].is_addition and targets[end.index].is_addition:
            held = targets[start.index + 1 : end.index]
            holds_page = (start.index, end.index) == (body, len(rows) - 1)
            yield OwnBox(targets[start.index], held, targets[end.index], holds_page)


def is_lead(row: Row) -> bool:
    """Whether it may stand above a box around the whole page."""
    return is_front_matter(row) or row.family == "esm" or row.kind == "h1"


def first_parted(boxes: Sequence[OwnBox], order: Sequence[Link]) -> OwnBox | None:
    """One that would take in a block that stood outside it."""
    places = {link: place for place, link in enumerate(order if boxes else ())}
    for box in boxes:
        if box.start in places and box.end in places and not box.holds_page:
            inside = order[places[box.start] + 1 : places[box.end]]
            if not {link for link in inside if link.target}.issubset(box.held):
                return box
    return None

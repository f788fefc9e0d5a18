"""Keeps a list counting as the target had it, where its items come from the source and a person."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from dragoman.state.alignment import HEADING
from dragoman.state.pages.joining import PagePart
from dragoman.state.pages.links import Link, Links
from dragoman.state.pages.rows import Row

_ITEM = re.compile(r"(?P<margin>[ \t>]*+)(?:(?P<number>\d{1,9})(?P<mark>[.)])|[-+*])(?=[ \t])")


def renumbered(order: Sequence[Link], pieces: list[PagePart], links: Links) -> list[PagePart]:
    """A list that has its source's numbers, or still its old ones, stays as it is."""
    if list(order) == links.by_source and not any(piece.is_from_target for piece in pieces):
        return pieces
    old = _by_member([link.target for link in links.by_target if link.target])
    in_source = _by_member([link.source for link in links.by_source if link.source])
    pieces, rows = list(pieces), [piece.row for piece in pieces]
    for places in _lists(rows):
        now = [_label(rows[place]) for place in places]
        before = next((old[row] for p in places if (row := order[p].target) in old), [])
        wanted = next((in_source[row] for p in places if (row := order[p].source) in in_source), [])
        if now in (before, wanted) or not (labels := _continued(before, wanted, len(places))):
            continue
        for place, label in zip(places, labels, strict=True):
            _relabel(pieces, place, label)
    return pieces


def _continued(before: Sequence[str], wanted: Sequence[str], count: int) -> list[str]:
    """Empty if there is no rule to go on with. A lone item shows none, so the source's holds."""
    numbers = [int(label[:-1]) for label in (before if len(before) > 1 else wanted)]
    steps = {later - earlier for earlier, later in pairwise(numbers)} or {1}
    if not before or steps not in ({0}, {1}):
        return []
    first, mark, step = int(before[0][:-1]), before[0][-1], steps.pop()
    return [f"{first + step * index}{mark}" for index in range(count)]


def _relabel(pieces: list[PagePart], place: int, label: str) -> None:
    """What an item holds has to stay indented as far as its first word."""
    piece = pieces[place]
    opening = piece.opening or piece.row.markers[0]
    item, containers = _ITEM.match(opening), piece.row.containers
    assert item
    pieces[place] = piece._replace(opening=item["margin"] + label + opening[item.end() :])
    columns = (len(item["margin"]),) * (len(label) - len(_label(piece.row)))
    for inner in range(place, len(pieces)) if columns else ():
        row = pieces[inner].row
        is_sibling = inner > place and row.containers == containers and _ITEM.match(row.markers[0])
        if is_sibling or row.containers[: len(containers)] != containers:
            return
        pieces[inner] = pieces[inner]._replace(indents=pieces[inner].indents + columns)


def _label(row: Row) -> str:
    item = _ITEM.match(row.markers[0])
    return item["number"] + item["mark"] if item and item["number"] else ""


def _by_member(rows: Sequence[Row]) -> dict[Row | None, list[str]]:
    """For the first row of each numbered item, the labels of its whole list."""
    found: dict[Row | None, list[str]] = {}
    for places in _lists(rows):
        labels = [_label(rows[place]) for place in places]
        found |= {rows[place]: labels for place in places}
    return found


def _lists(rows: Sequence[Row]) -> Iterator[list[int]]:
    """The places of the items of each. One that code or a picture interrupts may count on."""
    lists: dict[tuple[str, ...], list[int]] = {}
    interrupted: set[tuple[str, ...]] = set()
    for place, row in enumerate(rows):
        is_item = _ITEM.match(row.markers[0]) is not None
        if not (lists or is_item):
            continue
        own, label = tuple(row.containers), _label(row)
        for depth in list(lists):
            if own[: len(depth)] != depth:
                interrupted.add(depth)
            starts_anew = depth in interrupted and label[:-1] in ("0", "1")
            is_outer = (is_item or row.family == HEADING) and len(own) < len(depth)
            if is_outer or (is_item and own == depth and (starts_anew or not label)):
                yield lists.pop(depth)
        if label:
            lists.setdefault(own, []).append(place)
            interrupted.discard(own)
    yield from lists.values()

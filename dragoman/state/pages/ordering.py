"""The order of a new target: the source's, but for what people added or moved."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise

from dragoman.state.alignment import HEADING, in_order
from dragoman.state.pages.enclosures import box_ends
from dragoman.state.pages.front_matter import is_front_matter, merged_order
from dragoman.state.pages.links import Link, Links
from dragoman.state.pages.own_boxes import OwnBox, is_lead
from dragoman.state.pages.rows import Row
from dragoman.state.pages.weaving import followers_in, hang, weave

# In HTML or MyST. It names the block after it.
_ANCHOR = re.compile(r"(?:<(?:a|span|div) (?:id|name)=[^<>]*+(?:(?<=/)>|></\w++>)\s*+)++|\(\S+\)=")


def recorded_order(links: Links) -> list[Link]:
    """That of the source which the target was written for. Any other is a person's choice."""
    recorded = (link for link in links.by_source if any(cell.record for cell in link.cells))
    order = links.known or [link for link in recorded if not link.has_strayed]
    return weave(order, links.by_target)


def target_order(links: Links, present: Collection[Link], boxes: Sequence[OwnBox]) -> list[Link]:
    """A person's block follows the one before it, but for an anchor and the ends of a box."""
    anchors = {
        link: anchor
        for anchor, link in pairwise(links.by_target)
        if anchor.source is None and link.source and link in present and anchor in present
        if anchor.target and _ANCHOR.fullmatch(anchor.target.text)
    }
    if not anchors:
        return _in_own_boxes(links, present, boxes)
    order = _in_own_boxes(links, set(present).difference(anchors.values()), boxes)
    return [one for link in order for one in (anchors.get(link), link) if one]


def _in_own_boxes(links: Links, present: Collection[Link], boxes: Sequence[OwnBox]) -> list[Link]:
    boxes = [box for box in boxes if any(link.source and link in present for link in box.held)]
    if not boxes:
        return _by_predecessors(links, present)
    order = _by_predecessors(links, set(present).difference(*(box.edges for box in boxes)))
    places = {link: place for place, link in enumerate(order)}
    before: defaultdict[int, list[Link]] = defaultdict(list)
    after: defaultdict[int, list[Link]] = defaultdict(list)
    # An inner box comes before the one around it.
    for box in boxes:
        held = [places[link] for link in box.held if link in places]
        first, last = min(held), max(held)
        while first and _joins(box, order[first - 1], order[first]):
            first -= 1
        while last + 1 < len(order) and _joins(box, order[last + 1], order[last]):
            last += 1
        before[first][:0] = box.opening
        after[last].append(box.end)
    boxed = (one for at, link in enumerate(order) for one in (*before[at], link, *after[at]))
    return [link for link in dict.fromkeys(boxed) if link in present]


def _joins(box: OwnBox, link: Link, neighbour: Link) -> bool:
    """Whether it is a new block that belongs in the box, as an item of a list there does."""
    if link.target or link.source is None:
        return False
    if box.holds_page:
        return not is_lead(link.source)
    return _shared_depth(link.source, neighbour.source) > 0


def _by_predecessors(links: Links, present: Collection[Link]) -> list[Link]:
    sources = [link for link in links.by_source if link in present]
    targets = [link for link in links.by_target if link in present]
    moved = _moved_by_hand(links)
    moved -= _in_new_boxes(links) if moved else set()
    floating = moved | {link for link in targets if link.source is None}
    fixed = [link for link in sources if link.target and link not in floating]
    if fixed == sources == targets and not floating:
        return fixed
    added = followers_in(targets, set(targets) - floating)
    new = followers_in(sources, set(targets))
    next_in_target = dict(pairwise(targets))
    next_kept = dict(pairwise([None, *(link for link in sources if link.target)]))
    new_ends = _ends_of_new_boxes(links) if floating else set()

    def arrange(anchor: Link | None, followers: list[Link]) -> list[Link]:
        if len(followers) == 2:
            before, addition, newcomer = _row(anchor), _row(followers[0]), _row(followers[1])
            after = _row(next_in_target.get(followers[0]))
            # Two blocks that a person moved together get what the source has put between them.
            is_between = next_kept.get(anchor) is followers[0]
            goes_first = is_between or followers[1] in new_ends
            if goes_first or _comes_between(before, newcomer, addition, after):
                return followers[::-1]
        return followers

    order = _under_own_headings(hang(fixed, [added, new], arrange), set(fixed), links)
    order = list(_without_splits(order, links.by_target))
    if any(link.target and is_front_matter(link.target) for link in floating):
        return _with_settings_nested(order, links)
    return order


def _ends_of_new_boxes(links: Links) -> set[Link]:
    """What a person wrote outside a box stays outside when the source puts one beside it."""
    ends = box_ends([link.source for link in links.by_source if link.source]).items()
    by_source = links.by_source
    return {by_source[end.index] for start, end in ends if not by_source[start.index].target}


def _in_new_boxes(links: Links) -> set[Link]:
    """These go where their box does, or its end would follow them and part from its start."""
    ends = box_ends([link.source for link in links.by_source if link.source])
    inside, last = set(), -1
    for place, link in enumerate(links.by_source):
        if place < last:
            inside.add(link)
        elif link.source in ends and link.source and not link.target:
            last = ends[link.source].index
    return inside


def _with_settings_nested(order: Sequence[Link], links: Links) -> list[Link]:
    """In front matter, a row that merely follows its neighbour could land under another key."""
    sources = [link.source for link in links.by_source if link.source]
    targets = [link.target for link in links.by_target if link.target]
    places = {row: place for place, row in enumerate(merged_order(sources, targets))}
    rows = {link: row for link in order if (row := link.source or link.target)}
    return sorted(order, key=lambda link: places.get(rows[link], len(places)))


def _under_own_headings(order: Sequence[Link], fixed: Collection[Link], links: Links) -> list[Link]:
    """Where both sides have put rows into one gap, the rest of the section above goes first."""
    headings = _headings_above(links.by_source) | _headings_above(links.by_target)
    result: list[Link] = []
    for is_fixed, group in groupby(order, fixed.__contains__):
        run = list(group)
        inside = set() if is_fixed else set(run)
        result += sorted(run, key=lambda link: headings[link] in inside)
    return result


def _headings_above(order: Sequence[Link]) -> dict[Link, Link | None]:
    found, heading = {}, None
    for link in order:
        if (row := _row(link)) and row.family == HEADING:
            heading = link
        found[link] = heading
    return found


def _without_splits(order: Sequence[Link], old_order: Sequence[Link]) -> Iterator[Link]:
    """Where an addition would now split a list, a table or a quote, it waits for the end of it."""
    old_gaps = {
        addition: (after, _shared_depth(_target(before), _target(after)))
        for before, additions, after in _gaps(old_order)
        for addition in additions
    }
    waiting: deque[Link] = deque()
    for before, additions, after in _gaps(order):
        waiting += additions
        above = before.source if before else None
        depth = _shared_depth(above, after.source if after else None) if waiting else 0
        while waiting and (
            old_gaps[waiting[0]] == (after, depth)
            or _shared_depth(above, waiting[0].target) >= depth
        ):
            yield waiting.popleft()
        if after:
            yield after


def _gaps(order: Sequence[Link]) -> Iterator[tuple[Link | None, list[Link], Link | None]]:
    """Each two neighbours among the source's rows, with the additions between them."""
    before, additions = None, []
    for link in order:
        if link.is_addition:
            additions.append(link)
        else:
            yield before, additions, link
            before, additions = link, []
    yield before, additions, None


def _moved_by_hand(links: Links) -> set[Link]:
    places = {
        (index, link.target.index): link
        for index, link in enumerate(recorded_order(links))
        if link.source and link.target and (link.entry or not links.known) and not link.has_strayed
    }
    moved = {places[place] for place in places.keys() - set(in_order(places))}
    rows = [link.target for link in links.by_target if link.target] if moved else []
    # All ends of boxes read alike, so only its start shows whether one has moved.
    for pair in box_ends(rows).items():
        start, end = (links.by_target[row.index] for row in pair)
        moved.discard(end)
        moved.update([end] if start in moved else [])
    return moved


def _target(link: Link | None) -> Row | None:
    return link.target if link else None


def _row(link: Link | None) -> Row | None:
    return (link.target or link.source) if link else None


def _comes_between(
    before: Row | None, new: Row | None, added: Row | None, after: Row | None
) -> bool:
    """Whether a new row goes ahead of a person's. A remark stays by the text it follows, but
    an item stays with its list, and no text lands under another's heading."""
    if new is None or added is None or "front" in added.family:
        return False
    return (
        "front" in new.family
        or (added.family == HEADING and new.family != HEADING)
        or _shared_depth(added, after) > _shared_depth(before, added)
    )


def _shared_depth(one: Row | None, other: Row | None) -> int:
    """How many containers around `other` also hold `one`, or are opened by it."""
    if one is None or other is None:
        return 0
    path = [*one.containers, one.family]
    same = [a == b for a, b in zip(path, other.containers, strict=False)]
    return [*same, False].index(False)

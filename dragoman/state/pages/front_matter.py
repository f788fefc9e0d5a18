"""Pairs the rows of two pages' front matter by their keys, in whatever order those stand."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from dragoman.formats.text import MAX_NESTING
from dragoman.state.pages.clues import Clues, Scales, length_penalty
from dragoman.state.pages.matching import Weight, match_in_order
from dragoman.state.pages.rows import Row
from dragoman.state.pages.weaving import weave

_START = re.compile(
    r"""(?P<indent> *+)(?P<dash>-[ \t]++|-$)?(?P<key>\[.*|[^\n:=]*+)""", re.MULTILINE
)
# The weight of two items for standing in the same list. Their links and icons may well differ.
_SAME_LIST = 2.5
_FENCES = ("---", "+++", "...", "{", "%{")


@dataclass(eq=False)
class _Setting:
    """A key with its value, or an item of a list. All its rows lie at or below it."""

    # None for an item.
    key: str | None
    depth: int
    row: Row | None = None
    children: list["_Setting"] = field(default_factory=list)

    def rows(self) -> list[Row]:
        below = [row for child in self.children for row in child.rows()]
        return [self.row, *below] if self.row else below


def is_front_matter(row: Row) -> bool:
    return row.family.startswith("front")


def pair_settings(
    sources: Sequence[Row], targets: Sequence[Row]
) -> Iterator[tuple[Row, Row, bool]]:
    """Each pair, and whether it is sure."""
    pairs = _pair(_tree(sources), _tree(targets), is_sure=True)
    return ((one.row, other.row, is_sure) for one, other, is_sure in pairs if one.row and other.row)


def translated_items(sources: Sequence[Row], targets: Sequence[Row]) -> Iterator[tuple[Row, Row]]:
    """Items of one row that stand in the same place but differ, as translated tags do."""
    for ours, theirs, is_sure in _pair(_tree(sources), _tree(targets), is_sure=True):
        match ours.children, theirs.children:
            case [one], [other] if is_sure and ours.key is None and one.key != other.key:
                if one.row and other.row and not (one.children or other.children):
                    yield one.row, other.row


def settings_in(rows: Sequence[Row]) -> Iterator[tuple[list[Row], bool]]:
    """The rows of each key and item at any depth, and whether it is a top key or a lone item."""
    waiting = [(child, True) for child in _tree(rows).children if child.key != "---"]
    while waiting:
        setting, is_top = waiting.pop()
        waiting += [(child, False) for child in setting.children]
        rows = setting.rows()
        yield rows, is_top or (setting.key is None and len(rows) == 1)


def margins(
    sources: Sequence[Row], targets: Sequence[Row], additions: Collection[Row | None]
) -> dict[Row, str]:
    """For source rows, the indentation and dash that they need among the target's rows."""
    found = {}
    pairs = {one: other for one, other, _ in _pair(_tree(sources), _tree(targets), is_sure=True)}
    # A setting comes after its parent, and overrules it.
    for ours, theirs in pairs.items():
        for child in ours.children if theirs.children and ours.depth >= 0 else ():
            shift = (theirs.children[0].depth - child.depth) // 2
            for row in child.rows():
                margin = _margin(row.cells[0].block.content)
                found[row] = " " * shift + margin[max(0, -shift) :]
        if ours.key is None:
            found |= _with_one_dash(ours, theirs, pairs, additions)
    return found


def merged_order(sources: Sequence[Row], targets: Sequence[Row]) -> list[Row]:
    """The rows of both, as the target orders its keys, and each within its own setting."""
    root = _tree(sources)
    pairs = {one: other for one, other, _ in _pair(root, _tree(targets), is_sure=True)}
    origins = {other: one for one, other in pairs.items()}

    def walk(setting: _Setting) -> Iterator[Row]:
        theirs = pairs.get(setting)
        if theirs is None:
            yield from setting.rows()
            return
        yield from filter(None, (setting.row, theirs.row))
        kept = [origins.get(child, child) for child in theirs.children]
        for child in weave(kept, setting.children):
            yield from walk(child)

    return list(walk(root))


def with_margin(content: str, margin: str) -> str:
    old = _margin(content)
    first, *rest = content[len(old) :].split("\n")
    shifted = (re.sub(f"^ {{{len(old)}}}(?=.)", " " * len(margin), line) for line in rest)
    return "\n".join([margin + first, *shifted])


def _margin(content: str) -> str:
    return content[: _start(content).start("key")]


def _start(content: str) -> re.Match[str]:
    start = _START.match(content)
    assert start
    return start


def _with_one_dash(
    ours: _Setting,
    theirs: _Setting,
    pairs: Mapping[_Setting, _Setting],
    additions: Collection[Row | None],
) -> dict[Row, str]:
    """Of an item's keys, only the one that will stand first has the dash."""
    first = theirs.children[0]
    dashed = _margin(first.rows()[0].cells[0].block.content)
    owner = ours.children[0]
    if owner in pairs:
        origins = {pairs[one]: one for one in ours.children if one in pairs}
        staying = (one for one in theirs.children if one in origins or one.row in additions)
        owner = origins.get(leader := next(staying), leader)
    return {
        one.row: dashed if one is owner else " " * len(dashed) for one in ours.children if one.row
    }


def _tree(rows: Sequence[Row]) -> _Setting:
    path = [_Setting("", -3)]

    def add(setting: _Setting) -> None:
        while path[-1].depth >= setting.depth or len(path) > 2 * MAX_NESTING:
            path.pop()
        path[-1].children.append(setting)
        path.append(setting)

    for row in takewhile(is_front_matter, rows):
        content = row.cells[0].block.content
        start = _start(content)
        # Depths are doubled, since a list's dashes may stand right under its key.
        depth, key = 2 * len(start["indent"]), start["key"].strip(" \t\"'")
        if start["dash"]:
            add(_Setting(None, depth + 1))
            depth += 2 * len(start["dash"])
        if content.startswith(_FENCES):
            depth, key = -2, "---"
            path[1:] = []
            path[0].children.append(_Setting(key, depth, row))
        elif content.startswith("[["):
            add(_Setting(None, -2))
            add(_Setting(key, -1, row))
        elif content.startswith("["):
            add(_Setting(key, -2, row))
        else:
            add(_Setting(key, depth, row))
    return path[0]


def _pair(
    ours: _Setting, theirs: _Setting, is_sure: bool
) -> Iterator[tuple[_Setting, _Setting, bool]]:
    yield ours, theirs, is_sure
    their_keys = _by_key(theirs)
    for key, setting in _by_key(ours).items():
        if key in their_keys:
            yield from _pair(setting, their_keys[key], is_sure)

    items = [[child for child in one.children if child.key is None] for one in (ours, theirs)]
    clues = [[Clues.of_all(list(map(Clues.of, item.rows()))) for item in some] for some in items]
    scales = Scales(*clues)

    def weigh(i: int, j: int) -> Weight:
        one, other = clues[0][i], clues[1][j]
        return Weight(_SAME_LIST, scales.evidence(one, other) / 2 - length_penalty(one, other))

    for i, j, is_match_sure in match_in_order(clues[0], clues[1], weigh):
        yield from _pair(items[0][i], items[1][j], is_sure and is_match_sure)


def _by_key(parent: _Setting) -> dict[tuple[str, int], _Setting]:
    """A repeated key, as the two fences are, is told apart by its number."""
    uses: Counter[str] = Counter()
    found = {}
    for child in parent.children:
        if child.key is not None:
            uses[child.key] += 1
            found[child.key, uses[child.key]] = child
    return found

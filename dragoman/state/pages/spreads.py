"""What is one block in a source, and several in its translation.

A translator's blank line ends a block of HTML. The rows up to the closing tag are then its *rest*,
as is the paragraph after a lone tag such as `<br>`. So are a shortcode's tags, where
wrapping a paragraph has left them on lines of their own.
"""

from collections.abc import Sequence

from dragoman.formats.template_tags import template_tags
from dragoman.state.alignment import HEADING
from dragoman.state.pages.enclosures import TAG, tags_in
from dragoman.state.pages.rows import NEWLINE, Row

# A longer run is more likely a translator's own box around the source's blocks.
_MOST_ROWS = 12
# The family of a row that is one tag of a template language.
_TEMPLATE_TAG = "template"
_VOID = ("br", "hr", "img")


def rest_of(rows: Sequence[Row], index: int) -> Sequence[Row]:
    """What would complete that row, if its source were whole."""
    if rows[index].family != "html" or not (tag := TAG.match(_content(rows[index]))):
        return ()
    if is_lone_tag(_content(rows[index])):
        return [row for row in rows[index + 1 : index + 2] if row.family == "paragraph"]
    depth = _depth(_content(rows[index]), tag[2])
    following = rows[index + 1 : index + 1 + _MOST_ROWS] if depth > 0 else ()
    for count, row in enumerate(following, 1):
        if row.family == HEADING:
            break
        if row.family == "html" and (depth := depth + _depth(_content(row), tag[2])) <= 0:
            return following[:count]
    return ()


def wrapped_tags(rows: Sequence[Row], index: int) -> list[Row]:
    """A template tag that opens right above this paragraph, and one that closes right below."""
    row = rows[index]
    if row.family != "paragraph":
        return []
    neighbours = [(each, row, False) for each in rows[max(index - 1, 0) : index]]
    neighbours += [(each, each, True) for each in rows[index + 1 : index + 2]]
    return [
        each
        for each, lower, closes in neighbours
        if each.family == _TEMPLATE_TAG and len(NEWLINE.findall(lower.separator)) == 1
        if [is_closing for _, is_closing in template_tags(_content(each))] == [closes]
    ]


def does_without(text: str, old: str, row: Row) -> bool:
    """Whether a paragraph's text needs no longer the one of `wrapped_tags` that its old one did.

    It may hold that tag itself, or have lost the other half.
    """
    [(name, closes)] = template_tags(_content(row))

    def surplus(paragraph: str) -> int:
        tags = template_tags(paragraph)
        return sum(1 if half == closes else -1 for tag, half in tags if tag == name)

    return takes_in(text, old, row) or surplus(text) > surplus(old)


def takes_in(text: str, other: str, row: Row) -> bool:
    """Whether it holds the tag of this row more often than the other text does."""
    [tag] = template_tags(_content(row))
    return [*template_tags(text)].count(tag) > [*template_tags(other)].count(tag)


def find_spreads(sources: Sequence[Row], targets: Sequence[Row]) -> dict[Row, Sequence[Row]]:
    """The rest of each target row that begins with a tag which the source never leaves open."""
    blocks = [_content(row) for row in sources if row.family == "html"]
    tags = {_opening(text) for text in blocks if is_whole(text)}
    tags -= {_opening(text) for text in blocks if not is_whole(text)}
    return {
        row: rest
        for index, row in enumerate(targets if tags else ())
        if _opening(_content(row)) in tags and (rest := rest_of(targets, index))
    }


def is_whole(text: str) -> bool:
    """Whether it begins with a tag, goes on, and does not leave that tag open."""
    tag = TAG.match(text)
    return tag is not None and not tag[1] and tag[0] != text and _depth(text, tag[2]) == 0


def is_lone_tag(text: str) -> bool:
    tag = TAG.fullmatch(text)
    return tag is not None and _depth(text, tag[2]) == 0


def is_left_open(text: str, whole: str) -> bool:
    """Whether it only begins the element that the other text holds."""
    return _opening(text) == _opening(whole) and is_whole(whole) and not is_whole(text)


def _opening(text: str) -> str:
    return tag[0] if (tag := TAG.match(text)) else ""


def _depth(text: str, name: str) -> int:
    if name in _VOID:
        return 0
    return sum(-1 if is_closing else 1 for tag, is_closing in tags_in(text) if tag == name)


def _content(row: Row) -> str:
    return row.cells[0].block.content

"""What a target has of its own around the words, which outlives new text for them."""

import re
from itertools import chain

from dragoman.model.units import Phrase
from dragoman.state.pages.clues import anchors_of
from dragoman.state.pages.rows import Page, Row

# Also `[#anchor]` and `:id=anchor`, which likewise take the place of a heading's slug.
_BRACED_ANCHOR = re.compile(
    r"(?: ?(?:\\|%(?=\{[^{}]*+\}%))?\{(?=[^{}]*+\})(?:/\*|:)?\s*+#"
    r"| \[#(?!\d++\])(?=[\w-]++\]\Z)| :id=(?=[\w%-]++\Z))([^\s{}*\]]++)(?:[^{}]*+\}%?|\])?\Z"
)
_HTML_ANCHOR = re.compile(r"""<a (?:id|name)=["']([^"']++)["']\s*+(?:/>|></a>)""")


def with_own_anchors(text: str, earlier: str, heading: str, source: Page, target: Page) -> str:
    """The new translation of a heading, with the anchors that a person gave the earlier one."""
    for found in (*_BRACED_ANCHOR.finditer(earlier), *_HTML_ANCHOR.finditer(earlier)):
        name, pattern = found[1], found.re
        is_taken = name in source.document.anchors and not (
            anchors_of(f"{{#{name}}}") & anchors_of(heading)
        )
        if pattern is _BRACED_ANCHOR and name not in _HTML_ANCHOR.findall(heading):
            # The same anchor as a pin gives way to the person's spelling.
            text = text.replace(f'<a id="{name}"></a>', "")
        has_it = any(name in one.findall(text) for one in (_BRACED_ANCHOR, _HTML_ANCHOR))
        if is_taken or has_it:
            continue
        if pattern.search(heading):
            # It may be a copy of the source's earlier anchor, which nothing needs but a link to it.
            if any(each.text == f"#{name}" for each in chain(*target.document.destinations)):
                text = f'<a id="{name}"></a>{text}'
        elif pattern is _BRACED_ANCHOR:
            text = _BRACED_ANCHOR.sub("", text) + found[0]
        else:
            text = text + found[0] if found.start() else found[0] + text
    return text


def split_anchor(heading: str) -> tuple[str, str]:
    """Its words, and the anchor in braces that follows them, if any."""
    found = _BRACED_ANCHOR.search(heading)
    return (heading[: found.start()], found[0]) if found else (heading, "")


def without_anchors(text: str) -> str:
    return split_anchor(_HTML_ANCHOR.sub("", text))[0]


def anchor_name(anchor: str) -> str:
    """Of one in braces."""
    return "".join(_BRACED_ANCHOR.findall(anchor))


def with_anchor(words: str, anchor: str) -> str:
    """An element of the same name gives way to the anchor in braces."""
    for name in _BRACED_ANCHOR.findall(anchor):
        words = words.replace(f'<a id="{name}"></a>', "")
    return words + anchor


def without_echoed_anchor(phrase: Phrase, reply: str) -> str:
    """A model that updates a person's heading may repeat its anchor, which would show as text."""
    return reply if "#" in phrase.text else _BRACED_ANCHOR.sub("", reply) or reply


def is_same_rule(one: str, other: str) -> bool:
    """Whether two tables' rules give the same columns, however wide they are drawn."""
    return re.sub(r"[ \t]|(?<=-)-", "", one).strip("|") == re.sub(
        r"[ \t]|(?<=-)-", "", other
    ).strip("|")


def differ_in_padding(one: Row, other: Row) -> bool:
    """Whether two rows of tables have the same markers, but for the spaces in their cells."""
    return one.kind == other.kind and one.family == "cell" and _unpadded(one) == _unpadded(other)


def _unpadded(row: Row) -> list[str]:
    return [row.markers[0].rstrip(" \t"), *(marker.strip(" \t") for marker in row.markers[1:])]

"""Shows a block of a page as it reads, with nothing that loads, runs or leads away."""

from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from dragoman.formats.document import Block
from dragoman.formats.wording import without_addresses
from dragoman.service.store.keys import KeyRow
from dragoman.state.item_state import has_words
from dragoman.state.pages.rows import family_of

# Parsing costs more than its share past this many characters, so a longer block shows as typed.
LONGEST_RENDERED = 5000

_NAMES = {
    "h": "Heading",
    "paragraph": "Paragraph",
    "cell": "Table cell",
    "front-value": "Front matter",
    "container": "Title of a box",
    "html": "HTML",
}
_CONTAINED = {"item": "List item", "quote": "Quotation", "footnote": "Footnote"}
_MARKS = {
    **{f"{name}_open": f"<{name}>" for name in ("em", "strong", "s")},
    **{f"{name}_close": f"</{name}>" for name in ("em", "strong", "s")},
    "link_open": '<span class="link">',
    "link_close": "</span>",
    "softbreak": " ",
    "hardbreak": "<br>",
}


def block_name(kind: str) -> str:
    container = kind.split("/")[-2] if "/" in kind else ""
    family = family_of(kind)
    if family == "paragraph" and container in _CONTAINED:
        return _CONTAINED[container]
    return _NAMES.get(family, "Text")


def block_style(kind: str) -> str:
    """Its classes in the style sheet."""
    styles = {*kind.split("/")} & {"h1", "h2", "h3", "h4", "h5", "h6", "item", "quote"}
    return " ".join(f"as-{style}" for style in sorted(styles))


def rendered(text: str, kind: str) -> Markup:
    """The only tags are those of `_MARKS`, and all of the text is escaped."""
    family = family_of(kind)
    if family not in ("h", "paragraph", "cell") or len(text) > LONGEST_RENDERED:
        return escape(text)
    [inline] = _parser().parseInline(without_addresses(text) if family == "h" else text)
    parts = []
    for token in inline.children or ():
        if token.type == "code_inline":
            parts.append(Markup('<code dir="ltr">{}</code>').format(token.content))
        elif token.type == "image":
            parts.append(Markup('<span class="tag">{}</span>').format(token.content or "image"))
        else:
            parts.append(Markup(_MARKS.get(token.type, "")) or escape(token.content))
    return Markup().join(parts)


def with_context(
    rows: Sequence[KeyRow], blocks: Sequence[Block], *, is_last: bool
) -> Iterator[KeyRow | str]:
    """The rows of one page, each after the code and other copied text that stands before it."""
    for row in rows:
        end = start = min(row.position or 0, len(blocks))
        while start and blocks[start - 1].unit is None:
            start -= 1
        yield from _copied(blocks[start:end])
        yield row
    if rows and is_last:
        yield from _copied(blocks[(rows[-1].position or 0) + 1 :])


def _copied(blocks: Sequence[Block]) -> Iterator[str]:
    if text := "\n".join(b.content for b in blocks if b.unit is None and has_words(b.content)):
        yield text


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("strikethrough")

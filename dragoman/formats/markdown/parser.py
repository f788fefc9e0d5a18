"""markdown-it, set up with every dialect's rules to find blocks and inline markup by offset."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import cast

from markdown_it import MarkdownIt, rules_inline
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.ruler import Ruler
from markdown_it.rules_inline import StateInline

from dragoman.formats.markdown.cursor import NO_REFERENCES, Cursor, References
from dragoman.formats.markdown.dialects import (
    attributes,
    commonmark,
    containers,
    docc,
    docsify,
    doxygen,
    fences,
    gfm,
    html,
    links,
    math,
    mdx,
    mkdocs,
    myst,
    nuxt,
    obsidian,
    pandoc,
    retype,
    slides,
    templates,
)
from dragoman.formats.markdown.dialects.front_matter import read_front_matter
from dragoman.formats.markdown.page_text import PageText
from dragoman.formats.markdown.pieces import Piece, PieceKind, PieceRole
from dragoman.formats.markdown.scan import Leaf, Scan
from dragoman.formats.text import MAX_NESTING
from dragoman.model.digests import digest

# Where two rules could match, the earlier one wins.
_BLOCK_RULES = (
    *templates.BLOCKS,
    *attributes.BLOCKS,
    *fences.BLOCKS,
    *docc.BLOCKS,
    *retype.BLOCKS,
    *doxygen.BLOCKS,
    *slides.BLOCKS,
    *myst.BLOCKS,
    *mkdocs.BLOCKS,
    *containers.BLOCKS,
    *nuxt.BLOCKS,
    *math.BLOCKS,
    *mdx.BLOCKS,
    *html.BLOCKS,
    *gfm.BLOCKS,
    *commonmark.BLOCKS,
)
_INLINE_RULES = (
    *templates.INLINES,
    *docc.INLINES,
    *retype.INLINES,
    *myst.INLINES,
    *mkdocs.INLINES,
    *attributes.INLINES,
    *mdx.INLINES,
    *math.INLINES,
    *obsidian.INLINES,
    *doxygen.INLINES,
    *pandoc.INLINES,
    *docsify.INLINES,
    *links.INLINES,
    *html.INLINES,
    *gfm.INLINES,
    *containers.INLINES,
    *nuxt.INLINES,
    *commonmark.INLINES,
)
_BLOCK_RULES_AT = {
    character: [rule for rule in _BLOCK_RULES if character in rule.starts]
    for rule in _BLOCK_RULES
    for character in rule.starts
}
_INLINE_RULES_AT = {
    character: [rule for rule in _INLINE_RULES if character in rule.starts]
    for rule in _INLINE_RULES
    for character in rule.starts
}
_EMPHASIS = {
    "*": rules_inline.emphasis.tokenize,
    "_": rules_inline.emphasis.tokenize,
    "~": rules_inline.strikethrough.tokenize,
}


def find_blocks(source: PageText, translate_front_matter: bool) -> tuple[list[Leaf], References]:
    """The leaves of a page in order, and its link definitions."""
    scan = Scan(source, _BLOCK_PARSER)
    read_front_matter(scan, translate_front_matter)
    _BLOCK_PARSER.block.tokenize(scan, scan.line, scan.lineMax)
    definitions = scan.env.get("references", {})
    destinations = {label: link["href"] for label, link in definitions.items()}
    if not destinations:
        return scan.leaves, NO_REFERENCES
    return scan.leaves, References(digest(*chain(*destinations.items())), destinations)


def is_plainly_paragraph(text: str) -> bool:
    """One line, with a first letter that opens no other block."""
    return text[:1].isalpha() and text[0] not in _BLOCK_RULES_AT and text.isprintable()


def find_markup(text: str, references: References) -> Sequence[Piece]:
    """The inline markup of a text in order. What lies between the pieces is plain text."""
    find = _recent_markup if len(text) <= _LONGEST_RECALLED else _read_markup
    return find(text, references if "]" in text else NO_REFERENCES)


def _read_markup(text: str, references: References) -> Sequence[Piece]:
    if not _INLINE_PARSER.inline.terminator_re.search(text):
        return ()
    cursor = Cursor(text, _INLINE_PARSER, references)
    _INLINE_PARSER.inline.tokenize(cursor)
    for pair_delimiters in _INLINE_PARSER.inline.ruler2.getRules(""):
        pair_delimiters(cursor)
    return sorted([*cursor.pieces, *_emphasis(cursor)], key=lambda piece: piece.start)


# A translation is read when it is composed, when its links are adjusted, and in its written page.
_recent_markup = lru_cache(maxsize=2048)(_read_markup)
_LONGEST_RECALLED = 4000


def _block(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    scan.look(line)
    if scan.is_code_block(line):
        return not only_ask and commonmark.indented_code(scan, line, limit)
    for rule in _BLOCK_RULES_AT.get(scan.text[scan.first(line)], ()):
        if (rule.interrupts or not only_ask) and rule.read(scan, line, limit, only_ask):
            return True
    return False


def _adapted(read: Callable[[Scan, int, int, bool], bool]) -> RuleFuncBlockType:
    return cast(RuleFuncBlockType, read)


def _markup(state: StateInline, only_skip: bool) -> bool:
    cursor = cast(Cursor, state)
    character = cursor.src[cursor.pos]
    if character in "[!" and links.read_link(cursor, only_skip):
        return True
    # While a link's text is being measured, markup in brackets would pass for a second link,
    # and a bare address would run past the closing bracket.
    if only_skip and (character == "[" or character.isalnum()):
        return False
    for rule in _INLINE_RULES_AT.get(character, ()):
        if piece := rule.read(cursor):
            if not only_skip:
                cursor.pieces.append(piece)
                cursor.append_pending(character)
            cursor.pos = piece.end
            return True
    return character in _EMPHASIS and _delimiters(cursor, only_skip)


def _delimiters(cursor: Cursor, only_skip: bool) -> bool:
    """Run the library's rule, and note where each delimiter that it found lies."""
    position = cursor.pos
    count = len(cursor.tokens) + bool(cursor.pending)
    if not _EMPHASIS[cursor.src[position]](cursor, only_skip):
        return False
    for token in cursor.tokens[count:]:
        token.meta["start"] = position
        position += len(token.content)
    return True


def _emphasis(cursor: Cursor) -> Iterator[Piece]:
    for token in cursor.tokens:
        if token.nesting and "start" in token.meta:
            # Of the two tokens that open strong emphasis, the library keeps the second.
            start = token.meta["start"] - (token.type == "strong_open")
            role = PieceRole.OPEN if token.nesting > 0 else PieceRole.CLOSE
            yield Piece(role, PieceKind.EMPHASIS, start, start + len(token.markup), token.markup)


class _LiteralLinks(MarkdownIt):
    """Nothing is rendered here, so every destination is taken, and left as it is written."""

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return True

    def normalizeLink(self, url: str) -> str:  # noqa: N802
        return url


def _block_parser() -> MarkdownIt:
    # A list takes two of the library's levels. Our own limit has to be met first.
    parser = _LiteralLinks(
        options_update={"maxNesting": 3 * MAX_NESTING, "inline_definitions": True}
    )
    ruler = parser.block.ruler = Ruler[RuleFuncBlockType]()
    ruler.push("block", _adapted(_block), {"alt": ["paragraph", "reference", "blockquote"]})
    ruler.push("table", _adapted(gfm.table), {"alt": ["paragraph", "reference"]})
    ruler.push("paragraph", _adapted(docc.paragraph))
    ruler.push("end of list", _adapted(commonmark.THEMATIC_BREAK.read), {"alt": ["list"]})
    return parser


def _inline_parser() -> MarkdownIt:
    parser = MarkdownIt(options_update={"strikethrough_single_tilde": True})
    parser.inline.ruler.push("markup", _markup)
    parser.inline.ruler.enableOnly(["text", "markup"])
    parser.inline.ruler2.enableOnly(["balance_pairs", "strikethrough", "emphasis"])
    characters = "".join(rule.starts for rule in _INLINE_RULES if not rule.trigger) + "[]!*_~"
    triggers = [rule.trigger for rule in _INLINE_RULES if rule.trigger]
    parser.inline.terminator_re = re.compile("|".join([f"[{re.escape(characters)}]", *triggers]))
    return parser


_BLOCK_PARSER = _block_parser()
_INLINE_PARSER = _inline_parser()

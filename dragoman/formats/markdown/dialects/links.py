"""Links and images, whose text is prose, and bare addresses, which are not."""

import re
import string

from markdown_it.common.utils import normalizeReference
from markdown_it.helpers import parseLinkDestination, parseLinkLabel, parseLinkTitle

from dragoman.formats.markdown.cursor import Cursor, InlineRule, pattern_rule
from dragoman.formats.markdown.dialects.docsify import before_options
from dragoman.formats.markdown.dialects.documenter import command_tail
from dragoman.formats.markdown.dialects.slides import IMAGE_OPTIONS, words_of_image
from dragoman.formats.markdown.pieces import Piece, PieceKind, PieceRole, Region, quoted

_SPACE = re.compile(r"[ \t\n]*+")
_LABEL = re.compile(r"\[((?:[^\[\]\\]|\\.){0,999}+)\]", re.DOTALL)
_LOOSE_TAIL = re.compile(
    r"\]\((?=[^\s()/]*+/|@[a-z]++ |[^()\n]{1,300}\.[a-z]{2,4}[)# ])(?P<address>[^()\[\]<>`*\n]++)\)"
)
_PELICAN_PREFIX = re.compile(r"\A\{(?:attach|filename|static)\}")
_SPAN_ATTRIBUTES = re.compile(r"\{(?:[#.]\w|[\w-]++=)[^{}\n]*+\}")
ADDRESS_START = r"(?<![a-zA-Z])(?:(?i:https?|ftp)://|(?<!\d)www\.)(?=[^\W_])"
_ADDRESS = re.compile(ADDRESS_START + r"(?:\{\{.{0,200}?\}\}|[^\s<])++")
_ENTITY = re.compile(r"&[a-zA-Z]+;\Z")
# GitHub finds a mail address after it has removed escapes, so those can lengthen one.
_MAILBOX = r"(?<![a-zA-Z0-9.+@-])(?<!\\_)[a-zA-Z0-9][a-zA-Z0-9._+-]{0,63}+@"


def read_link(cursor: Cursor, only_skip: bool) -> bool:
    """Read a link or an image, and the markup inside its text."""
    start, limit = cursor.pos, cursor.posMax
    is_image = cursor.src[start] == "!"
    text_start = start + 1 + is_image
    if cursor.src[text_start - 1 : text_start] != "[":
        return False
    text_end = parseLinkLabel(cursor, text_start - 1, disableNested=not is_image)
    if text_end < 0:
        return False
    closer = (
        command_tail(cursor, text_start, text_end)
        or _inline_tail(cursor, text_end)
        or _reference_tail(cursor, text_start, text_end)
    )
    if not closer and not only_skip:
        tails = (tail(cursor, text_end) for tail in (_loose_tail, _foreign_tail, _span_tail))
        closer = next(filter(None, tails), None)
    if not closer:
        return False
    if not only_skip:
        is_options = is_image and IMAGE_OPTIONS.fullmatch(cursor.src, text_start, text_end)
        if is_image and not is_options and cursor.src.startswith("](", text_end):
            # Options go with the brackets, since a model could run a word into them.
            text_start, text_end = words_of_image(cursor.src, text_start, text_end)
            closer = closer._replace(start=text_end)
        cursor.pieces += [Piece(PieceRole.OPEN, PieceKind.LINK, start, text_start), closer]
        cursor.pos, cursor.posMax = text_start, text_end
        cursor.push("link_open", "a", 1)
        if is_options:
            cursor.pieces.append(Piece(PieceRole.ATOM, PieceKind.MARKER, text_start, text_end))
        else:
            cursor.md.inline.tokenize(cursor)
        cursor.push("link_close", "a", -1)
    cursor.pos, cursor.posMax = closer.end, limit
    return True


def _inline_tail(cursor: Cursor, text_end: int) -> Piece | None:
    if not cursor.src.startswith("](", text_end, cursor.posMax):
        return None
    start = end = _past_space(cursor, text_end + 2)
    if (destination := parseLinkDestination(cursor.src, start, cursor.posMax)).ok:
        end = destination.pos
    position = _past_space(cursor, end)
    regions: tuple[Region, ...] = ()
    if position > end and (title := parseLinkTitle(cursor.src, position, cursor.posMax)).ok:
        first, last = position + 1, title.pos - 1
        words = before_options(cursor.text[first:last])
        regions = (
            Region(first, first + len(words), words, quoted(cursor.src[last]), "link title"),
        )
        position = _past_space(cursor, title.pos)
    if not cursor.src.startswith(")", position, cursor.posMax):
        return None
    address = cursor.text[start:end].removeprefix("<").removesuffix(">")
    return _closer(text_end, position + 1, address)._replace(regions=regions)


def _reference_tail(cursor: Cursor, text_start: int, text_end: int) -> Piece | None:
    written = _LABEL.match(cursor.src, text_end + 1, cursor.posMax)
    start, end = written.span(1) if written and written[1] else (text_start, text_end)
    if not cursor.references or end - start > 999:
        return None
    address = cursor.references.get(normalizeReference(cursor.src[start:end]))
    if address is None:
        return None
    closer = _closer(text_end, written.end() if written else text_end + 1, address)
    if start != text_start:
        return closer
    label = re.sub(r"\s*\n\s*", " ", cursor.text[start:end])
    return closer._replace(spelled_out=f"][{label}]")


def _loose_tail(cursor: Cursor, text_end: int) -> Piece | None:
    """A path with spaces, which Python-Markdown and kramdown take, or with an image's size."""
    match = _LOOSE_TAIL.match(cursor.text, text_end, cursor.posMax)
    return match and _closer(text_end, match.end(), match["address"])


def _foreign_tail(cursor: Cursor, text_end: int) -> Piece | None:
    """A reference that the site defines elsewhere, in an included file or an API index."""
    written = _LABEL.match(cursor.src, text_end + 1, cursor.posMax)
    if not written or not written[1] or written[1].startswith("^"):
        return None
    is_link_itself = cursor.src.startswith(("(", "["), written.end())
    if is_link_itself or normalizeReference(written[1]) in cursor.references:
        return None
    return Piece(PieceRole.CLOSE, PieceKind.LINK, text_end, written.end(), landmark=written[0])


def _span_tail(cursor: Cursor, text_end: int) -> Piece | None:
    """Pandoc's `[words]{.class}`, whose brackets have to stay around its words."""
    if not _SPAN_ATTRIBUTES.match(cursor.text, text_end + 1, cursor.posMax):
        return None
    return Piece(PieceRole.CLOSE, PieceKind.LINK, text_end, text_end + 1)


def _closer(start: int, end: int, address: str) -> Piece:
    # Pelican's `{static}/a.pdf` is an address like any other, which a translator may exchange.
    landmark = _PELICAN_PREFIX.sub("", address)
    return Piece(
        PieceRole.CLOSE, PieceKind.LINK, start, end, landmark=landmark, destination=address
    )


def _past_space(cursor: Cursor, position: int) -> int:
    space = _SPACE.match(cursor.src, position, cursor.posMax)
    return space.end() if space else position


def _bare_address(cursor: Cursor) -> Piece | None:
    match = cursor.match(_ADDRESS)
    if not match:
        return None
    end = match.end()
    unopened = match[0].count(")") - match[0].count("(")
    while (last := cursor.text[end - 1]) in "?!.,:;*_~'\"" or (last == ")" and unopened > 0):
        unopened -= last == ")"
        entity = _ENTITY.search(cursor.text, max(end - 10, cursor.pos), end)
        end = entity.start() if entity else end - 1
    return cursor.verbatim(end)


INLINES = (
    pattern_rule("<", r"<(?:[a-zA-Z][a-zA-Z0-9+.-]{1,31}:[^<>\s]*+|[^<>\s@]++@[\w.-]++)>"),
    InlineRule("hHfFw", _bare_address, trigger=ADDRESS_START),
    pattern_rule(
        string.ascii_letters + string.digits,
        _MAILBOX + r"[a-zA-Z0-9_-]++(?:\.[a-zA-Z0-9_-]*[a-zA-Z0-9])++(?!\\[_.-]|[@-])",
        trigger=_MAILBOX,
    ),
    # A wiki link or a reference defined elsewhere, whose text names its target.
    pattern_rule("[!", r"!?\[\[[^\[\]\n]++\]\](?![(\[])|\[[^\[\]\n]++\]\[\]"),
)

"""DocC's directives, tags and reserved headings. They count only in a `.docc` catalog."""

import re
from collections.abc import Callable, Iterator

from dragoman.formats.markdown.cursor import Cursor, InlineRule
from dragoman.formats.markdown.dialects import commonmark
from dragoman.formats.markdown.pieces import (
    ONE_LINE,
    Escaping,
    Piece,
    PieceKind,
    PieceRole,
    Placement,
    Region,
)
from dragoman.formats.markdown.scan import BlockRule, Scan

# Arguments may take several lines.
_DIRECTIVE = re.compile(
    r'@(?P<name>[A-Z]\w*+)[ \t]*+(?P<arguments>\((?:[^()"@]|"(?:[^"\\\n]|\\.)*+")*+\))?[ \t]*+'
    r"(?:(?P<opens>\{)|\{[ \t]*+(?P<prose>[^\n]*)\})?[ \t]*+$",
    re.MULTILINE,
)
_ARGUMENT = re.compile(r'(?:(?<!\w)(\w++):\s*+)?"((?:[^"\\\n]|\\.)*+)"')
_PROSE_ARGUMENTS = frozenset({"alt", "label", "reaction", "title"})
# Their `name`, or their argument without one, is shown as a heading.
_TITLED = frozenset({"Chapter", "Tab", "TitleHeading", "Volume"})
_STRING = Placement(Escaping.NONE, is_markdown=False, reserved={'"': '\\"', "\\": "\\\\"})
_SECTION = re.compile(r"##[ \t]++(?:Topics|See Also)")

_ASIDES = (
    "attention|authors?|bug|complexity|copyright|date|experiment|important|invariant|note"
    "|(?:non)?mutatingvariant|(?:post|pre)condition|remarks?|requires|seealso|since|throws|tip"
    "|todo|version|warning"
)
_MEMBERS = "dictionarykey|http(?:body)?parameter|httpresponse|parameter|possiblevalue"
_TAGS = {
    "quote/paragraph": re.compile(rf"(?i)(?:{_ASIDES}):\s*+"),
    "item/paragraph": re.compile(
        rf"(?i)(?:{_ASIDES}|returns|httpbody|(?:{_MEMBERS})(?:(?P<list>s)| [^:\n]++)):\s*+"
    ),
}
_MEMBER = re.compile(r"[^:\n]++:\s*+")
_TERM = re.compile(r"(?i)term ++([^:\n]++):\s*+")
_IN_TERM = Placement(reserved={":": "："})
# In `Scan.open_marks`, below a tag such as `- Parameters:`.
_LISTING = "-"
_LINK = re.compile(r"(<doc:[^<>\s#]*+)[^<>\s]*+>")


def _directive(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    found = _DIRECTIVE.match(scan.text, scan.first(line))
    if not found or (stop := scan.stop_after(line, found.end(), limit)) is None:
        return False
    if only_ask:
        return True
    if found["opens"] and found["name"] == "Comment":
        stop = _stop_of_braces(scan, line, limit)
    elif found["opens"]:
        scan.directives += 1
    scan.add_lines("container", line, stop, _prose)
    return True


def _stop_of_braces(scan: Scan, line: int, limit: int) -> int:
    depth = 0
    for each in range(line, limit):
        text = scan.line_text(each)
        depth += text.endswith("{") - (text == "}")
        if not depth:
            return each + 1
    return limit


def _prose(content: str) -> Iterator[Region]:
    found = _DIRECTIVE.match(content)
    if not found or found["name"] == "Comment":
        return
    for each in _ARGUMENT.finditer(content, 0, max(found.end("arguments"), 0)):
        is_title = found["name"] in _TITLED and each[1] in (None, "name")
        if is_title or each[1] in _PROSE_ARGUMENTS:
            yield Region(*each.span(2), each[2], _STRING, each[1] or "title")
    if words := (found["prose"] or "").rstrip():
        yield Region(found.start("prose"), found.start("prose") + len(words), words, ONE_LINE)


def _end(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    is_end = bool(scan.directives) and scan.line_text(line) == "}"
    if is_end and not only_ask:
        scan.directives -= 1
        scan.add_lines("container", line, line + 1)
    return is_end


def _section(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    """DocC knows these by their words, and builds its navigation from what they list."""
    found = _SECTION.fullmatch(scan.line_text(line))
    if found and not only_ask:
        scan.add_lines("section", line, line + 1)
    return bool(found)


def paragraph(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    """One that follows the marker of a list item or a quotation may begin with a tag."""
    commonmark.paragraph(scan, line, limit, only_ask)
    if not scan.source.is_docc:
        return True
    leaf = scan.leaves[-1]
    is_nested = leaf.kind == "item/item/paragraph"
    if not leaf.kind.startswith("item/item/"):
        scan.open_marks.discard(_LISTING)
    if not scan.text[scan.text.rfind("\n", 0, leaf.start) + 1 : leaf.start].strip():
        return True
    pattern = _MEMBER if is_nested and _LISTING in scan.open_marks else _TAGS.get(leaf.kind)
    regions: tuple[Region, ...] = ()
    if leaf.kind.endswith("item/paragraph") and (tag := _TERM.match(leaf.content)):
        regions = (Region(*tag.span(1), tag[1], _IN_TERM, "term"),)
    elif not (pattern and (tag := pattern.match(leaf.content))):
        return True
    if tag.groupdict().get("list"):
        scan.open_marks.add(_LISTING)
    rest = leaf.regions[0]._replace(start=tag.end(), text=leaf.content[tag.end() :])
    scan.leaves[-1] = leaf._replace(regions=(*regions, rest))
    return True


def _link(cursor: Cursor) -> Piece | None:
    """Its heading is no landmark, since a translation names the translated one."""
    found = cursor.match(_LINK)
    return found and Piece(
        PieceRole.ATOM, PieceKind.VERBATIM, *found.span(), landmark=f"{found[1]}>"
    )


def _in_catalog(starts: str, read: Callable[[Scan, int, int, bool], bool]) -> BlockRule:
    return BlockRule(starts, lambda scan, *place: scan.source.is_docc and read(scan, *place))


BLOCKS = (_in_catalog("@", _directive), _in_catalog("}", _end), _in_catalog("#", _section))
INLINES = (InlineRule("<", _link),)

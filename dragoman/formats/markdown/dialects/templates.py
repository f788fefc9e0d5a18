"""What a site fills in: Hugo's shortcodes, Liquid, Jinja and Markdoc tags, and mdBook's helpers."""

import re
from collections.abc import Iterator

from dragoman.formats.markdown.cursor import Cursor, InlineRule, pattern_rule, span_rule
from dragoman.formats.markdown.dialects.attributes import prose_attributes
from dragoman.formats.markdown.dialects.elements import PROSE_ATTRIBUTES
from dragoman.formats.markdown.dialects.wording import is_wording, late_region, names_text
from dragoman.formats.markdown.lookahead import Lookahead
from dragoman.formats.markdown.pieces import (
    ONE_LINE,
    Escaping,
    Piece,
    PieceKind,
    PieceRole,
    Placement,
    Region,
)
from dragoman.formats.markdown.scan import BlockRule, Scan, all_prose, enclosed_rule, group_regions
from dragoman.formats.template_tags import SHORTCODE, STATEMENT

_ARGUMENT = Placement(
    Escaping.NONE,
    is_markdown=False,
    reserved={'"': '\\"', "\\": "&#92;", "{": "&#123;", "}": "&#125;"},
)
# The strings of Zola's shortcodes have no escapes.
_CALL_ARGUMENTS = {
    mark: Placement(Escaping.NONE, is_markdown=False, reserved={mark: other, "{": "(", "}": ")"})
    for mark, other in {'"': "'", "'": "’", "`": "'"}.items()
}
_CALL_STRING = re.compile(r"""(?:(?<!\w)(\w++) *+= *+)?("[^"]*+"|'[^']*+'|`[^`]*+`)""")
_CALL = re.compile(r"\{[{%] *+\w++\( *+\w++ *+=")
_CALLED_VALUE = re.compile(r"\{\{ *+(?P<closes>/)?(?P<name>\w++)(?=\( *+\w++ *+=)")
_SHORTCODE_END = r"[>%]\}\}"
_STATEMENT_END = r"%\}"
_SHORTCODE_CLOSER = r"\{\{[<%]\s*+/\s*+"
_STATEMENT_CLOSER = r"\{%-?\s*+(?:end|/)"
_LINE_TAGS = (
    ("{{<", _SHORTCODE_END),
    ("{{%", _SHORTCODE_END),
    ("{{#", r"\}\}"),
    ("{%", _STATEMENT_END),
)
_PROSE_ARGUMENTS = PROSE_ATTRIBUTES | {"header", "text"}
# Any other argument without a name may as well be a path, an id or an icon.
_TITLE_ARGUMENT = re.compile(
    r"\{\{[<%]\s*+(?:tab\s++(?:name=)?|(?:details|expand|notice\s++\w++)\s++)"
    r'"(?P<prose>(?:[^"\\\n]|\\.)*+)"'
)
_WORDED_SHORTCODE = re.compile(
    r"\{\{[<%]\s*+(?:accordion|admonition|alert|badge|button|callout|card|caution|collapse|hint"
    r"|info|note|panel|spoiler|tip|tooltip|warning)\s"
)
# Unless a closing tag follows, there is nothing else that it could show.
_LONE_LABEL = re.compile(r'\{\{[<%]\s*+(?:badge|button)\s++"[^"\n]*+"\s*+/?[>%]')
_ARGUMENTS = re.compile(r'(?:(?<![\w:-])([\w-]++)[ ]?=[ ]?)?(?<!\\)"((?:[^"\\\n]|\\.)*+)"')
# Markdoc's, as in `{% #install .wide %}`.
_ANNOTATION = re.compile(r"\{%[ ]*+(?:[#.]\w|[\w-]++=)[^%\n]*+%\}")
_CONDITIONS = frozenset({"case", "for", "if", "unless"})
_BRANCHES = frozenset({"elif", "else", "elsif", "when"})

# Pairs whose content is code. Hugo lets sites name their own, so the name has to tell.
_CODE_SHORTCODE = (
    r"\{\{[<%]\s*+((?:highlight|code|prism|mermaid|plantuml|goat|chart|katex|math|comment)"
    r"(?:-?(?:toggle|block))?|[\w-]++\.inline|text(?= \w++[ >])"
    r"|(?:tab|tabpane)(?=[^{}\n]*lang\w{0,20}+=)(?=[^{}\n]*>\})(?![^{}\n]*text=\"?true)"
    r"|[\w-]++(?=[^{}\n]*\bcode=\"?true))"
    r"(?![\w-])(?![^{}\n]*/\s*[>%]\}\})"
)
_CODE_SHORTCODE_END = r"\{\{[<%]\s*+/\s*+\1\s*+[>%]\}\}"
_CODE_STATEMENT = (
    r"\{%-?\s*+(highlight|codeblock|comment|mermaid|katex|javascript|schema"
    r"|capture(?=\s++(?:\w*_)?(?:code|command|path|snippet|url)\b))\b"
)
_CODE_CALL = r"\{%-?\s*+(?:mermaid|katex|math|chart|code|plantuml|graphviz)\("
_CALL_END = r"\{%-?\s*+end\s*+-?%\}"
_CODE_STATEMENT_END = r"\{%-?\s*+end\1\s*+-?%\}"


def _tag_line(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    """A tag that has its line, or several lines, to itself."""
    start = scan.first(line)
    closer = next((end for opener, end in _LINE_TAGS if scan.text.startswith(opener, start)), None)
    end = scan.ahead.end_of(closer, start + 2, len(scan.text)) if closer else None
    stop = scan.stop_after(line, end, limit)
    if stop is None or scan.text[end : scan.eMarks[stop - 1]].strip():
        return False
    if only_ask:
        # A lone shortcode may be a word of a wrapped sentence.
        tag = SHORTCODE.match(scan.text, start)
        return not tag or bool(tag["closes"]) or _is_closed(tag, _SHORTCODE_CLOSER, scan.ahead)
    scan.add_lines("template", line, stop, all_prose(ONE_LINE))
    return True


def _is_closed(tag: re.Match[str], closer: str, ahead: Lookahead) -> bool:
    return ahead.find(closer + re.escape(tag["name"]) + r"(?![\w-])", tag.end()) is not None


def _tag_rule(opener: re.Pattern[str], closer: str, other_half: str) -> InlineRule:
    def read(cursor: Cursor) -> Piece | None:
        match = cursor.match(opener)
        end = match and cursor.ahead.end_of(closer, match.end(), cursor.posMax)
        if not match or not end:
            return None
        name = match["name"]
        if match["closes"]:
            role = PieceRole.CLOSE
        elif _is_closed(match, other_half, cursor.ahead):
            role = PieceRole.OPEN
        else:
            role = PieceRole.DIVIDER if name in _CONDITIONS else PieceRole.ATOM
        kind = PieceKind.BRANCH if name in _BRANCHES else PieceKind.MARKER
        if _CALL.match(cursor.text, cursor.pos):
            regions, likely = _call_arguments(cursor.text, cursor.pos, end)
        else:
            regions = prose_attributes(cursor.text, match.end(), end, _ARGUMENT, _PROSE_ARGUMENTS)
            if title := _TITLE_ARGUMENT.match(cursor.text, cursor.pos, end):
                regions = group_regions(title, _ARGUMENT, "title") + regions
            likely = list(_likely_prose(cursor.text, cursor.pos, end, role))
        landmark = f"{match[0]} …" if regions or likely else cursor.verbatim(end).landmark
        if worded := [region for region in likely if is_wording(region.text)]:
            regions = tuple(sorted([*regions, *worded], key=lambda region: region.start))
        return Piece(role, kind, cursor.pos, end, name, landmark, regions=regions)

    return InlineRule("{", read)


def _call_arguments(text: str, start: int, end: int) -> tuple[tuple[Region, ...], list[Region]]:
    """Of Zola's: those that are prose, and those that are if they read like it."""
    sure, likely = [], []
    for each in _CALL_STRING.finditer(text, start, end):
        name, mark, span = each[1] or "", each[2][0], (each.start(2) + 1, each.end(2) - 1)
        region = late_region(text, span, _CALL_ARGUMENTS[mark], f"{name} attribute")
        if "\n" in region.text or region.text in ("true", "false"):
            continue
        if name in _PROSE_ARGUMENTS or _is_alt(name, region.text):
            was_read = text.startswith("{%", start) and mark == '"' and name in _PROSE_ARGUMENTS
            sure.append(region._replace(since=int(not was_read)))
        elif names_text(name):
            likely.append(region)
    return tuple(sure), likely


def _is_alt(name: str, value: str) -> bool:
    """`dark_alt` may as well name a second image."""
    return name.endswith("_alt") and " " in value


def _likely_prose(text: str, start: int, end: int, role: PieceRole) -> Iterator[Region]:
    """The further arguments that are prose if they read like it. The others have no text."""
    takes_words = _WORDED_SHORTCODE.match(text, start, end)
    is_label = role is PieceRole.ATOM and _LONE_LABEL.match(text, start, end)
    for each in _ARGUMENTS.finditer(text, start, end):
        name, (first, last) = each[1], each.span(2)
        if name and name not in _PROSE_ARGUMENTS and names_text(name):
            yield late_region(text, (first, last), _ARGUMENT, f"{name} attribute")
        elif not name and takes_words:
            # One word may as well be the kind of the box.
            is_word = " " not in each[2] and each[2].isascii() and not is_label
            yield late_region(text, (first, first if is_word else last), _ARGUMENT, "title")


def _annotation(cursor: Cursor) -> Piece | None:
    match = cursor.match(_ANNOTATION)
    identity = match and re.search(r"(?<=[\s%])#([\w-]++)", match[0])
    anchor = identity[1] if identity else ""
    return match and Piece(PieceRole.ATOM, PieceKind.ANNOTATION, *match.span(), anchor=anchor)


BLOCKS = (
    enclosed_rule("code", "{", _CODE_SHORTCODE, _CODE_SHORTCODE_END),
    enclosed_rule("code", "{", _CODE_CALL, _CALL_END),
    enclosed_rule("code", "{", _CODE_STATEMENT, _CODE_STATEMENT_END),
    BlockRule("{", _tag_line),
    # ReadMe's widgets, which are JSON.
    enclosed_rule("code", "[", r"\[block:[a-z-]++\]", r"\[/block\]"),
)

INLINES = (
    InlineRule("{", _annotation),
    span_rule("{", _CODE_SHORTCODE, _CODE_SHORTCODE_END),
    span_rule("{", _CODE_CALL, _CALL_END),
    span_rule("{", _CODE_STATEMENT, _CODE_STATEMENT_END),
    span_rule("{", r"\{%-?\s*+(raw)\b", _CODE_STATEMENT_END),
    _tag_rule(SHORTCODE, _SHORTCODE_END, _SHORTCODE_CLOSER),
    _tag_rule(STATEMENT, _STATEMENT_END, _STATEMENT_CLOSER),
    _tag_rule(_CALLED_VALUE, r"\}\}", _SHORTCODE_CLOSER),
    # ERB and EJS.
    span_rule("<", r"<%[=\- ]", "%>"),
    # DocFX's includes, which are links in brackets.
    pattern_rule(
        "[", r"\[!(?i:include|code-[\w+#-]++) ?(?=\[)", PieceKind.MARKER, PieceRole.DIVIDER
    ),
    # GitHub's documentation fills in the title of the page that is linked.
    pattern_rule("A", r"(?<=\[)AUTOTITLE\Z", trigger="AUTOTITLE"),
    # mdBook shows a helper as it is when a backslash precedes it.
    span_rule("\\", r"\\\{\{#", r"\}\}"),
)

"""MyST: directives in backtick or colon fences, roles, targets and comments."""

import re
from collections.abc import Iterator

from markdown_it.rules_block import make_fence_rule

from dragoman.formats.markdown.cursor import Cursor, InlineRule, pattern_rule, span_rule
from dragoman.formats.markdown.dialects.fences import add_fenced
from dragoman.formats.markdown.dialects.pandoc import cell_captions
from dragoman.formats.markdown.pieces import Escaping, Piece, Placement, Region
from dragoman.formats.markdown.scan import BlockRule, Scan, group_regions, line_rule

# Directives whose argument is prose, as well as their body.
_TITLED = frozenset({
    "admonition", "attention", "card", "caution", "danger", "dropdown", "error", "exercise",
    "grid-item-card", "hint", "important", "list-table", "margin", "note", "rubric", "seealso",
    "sidebar", "tab", "tab-item", "tabbed", "table", "tip", "todo", "topic", "warning",
})  # fmt: skip
_WITH_PROSE = _TITLED | frozenset({
    "aside", "button-link", "button-ref", "card-carousel", "compound", "container", "deprecated",
    "div", "epigraph", "figure", "figure-md", "grid", "grid-item", "highlights", "hlist", "only",
    "pull-quote", "solution", "tab-set", "tabs", "toggle", "versionadded", "versionchanged",
    "versionremoved",
})  # fmt: skip

_OPENER = re.compile(r"(?:`{3,}+|~{3,}+|:{3,}+)[ \t]*+\{(?P<name>\w[\w:-]*+)\}[ \t]*+(?P<prose>.*)")
_OPTION = re.compile(r":[\w-]++:(?:\s|$)")
_PROSE_OPTION = re.compile(r"^:?(?:alt|caption|title):[ \t]++(?P<prose>[^\s\"'|>].*)", re.MULTILINE)
# A backtick, even an escaped one, would undo the fence.
_ARGUMENT = Placement(reserved={"`": "&#96;"})
_OPTION_VALUE = Placement(Escaping.NONE, is_markdown=False)
_TITLED_ROLE = re.compile(
    r"\{(?:[\w:+-]*:)?(?:ref|doc|term|download|any)\}`(?P<prose>[^`<]*[^`<\s])\s*+<[^`<>]++>`"
)
_ROLE_TITLE = Placement(Escaping.NONE, is_markdown=False, reserved={"`": "'", "<": "‹"})

_any_fence = make_fence_rule(markers=("`", "~", ":"))


def _directive(scan: Scan, line: int, limit: int, only_ask: bool) -> bool:
    opener = _OPENER.fullmatch(scan.line_text(line))
    if not opener or not _any_fence(scan, line, limit, only_ask):
        return False
    if only_ask:
        return True
    stop = scan.line
    body = _past_options(scan, line + 1, stop)
    head_length = len(scan.getLines(line, body, scan.sCount[line], False))

    def head_regions(content: str) -> Iterator[Region]:
        if opener["name"] in _TITLED:
            yield from group_regions(opener, _ARGUMENT, "title")
        for option in _PROSE_OPTION.finditer(content, 0, head_length):
            yield from group_regions(option, _OPTION_VALUE)
        yield from cell_captions(content)

    if opener["name"] in _WITH_PROSE or opener["name"].startswith("prf:"):
        add_fenced(scan, line, body, stop, head_regions)
    elif opener["name"] == "glossary":
        add_fenced(scan, line, body, stop, head_regions, _read_glossary)
    else:
        scan.add_lines("code", line, stop, head_regions)
    return True


def _read_glossary(scan: Scan, line: int, stop: int) -> None:
    """Definitions are prose. Terms stay, since the `{term}` roles of other pages name them."""
    while (line := scan.skipEmptyLines(line)) < stop:
        definition, end = scan.skipEmptyLines(line + 1), scan.stop_of_indented(line, stop)
        scan.add_lines("term", line, line + 1)
        if definition < end:
            scan.nest("description", definition, end, scan.sCount[definition])
        line = max(scan.line, line + 1)


def _past_options(scan: Scan, line: int, stop: int) -> int:
    if (end := scan.stop_of_settings(line, stop)) > line:
        return end
    indent = scan.sCount[line]
    while line < stop and not scan.isEmpty(line):
        if scan.sCount[line] <= indent and not _OPTION.match(scan.line_text(line)):
            break
        line += 1
    return line


def _titled_role(cursor: Cursor) -> Piece | None:
    match = cursor.match(_TITLED_ROLE)
    if not match:
        return None
    target = cursor.text[match.end("prose") : match.end() - 1].strip()
    regions = group_regions(match, _ROLE_TITLE, "link text")
    return cursor.verbatim(match.end())._replace(landmark=target, regions=regions)


BLOCKS = (
    BlockRule("`~:", _directive),
    # These part a card's header and footer from its body, and a notebook's cells.
    line_rule("rule", "^+", r"\^{3,}+|\+{3,}+(?:[ \t]*+\{.*)?"),
    line_rule("target", "(", r"\([^()]++\)="),
    line_rule("comment", "%", r"%(?:[ \t].*)?", interrupts=False),
)

INLINES = (
    InlineRule("{", _titled_role),
    # A citation.
    pattern_rule("[", r"\[-?@[^\[\]`\n]++\](?![(\[])"),
    span_rule("{", r"\{[\w:+-]++\}(`++)", r"(?<!`)\1(?!`)"),
)

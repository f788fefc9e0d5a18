"""Reading one tag, in HTML or in JSX."""

import re
from dataclasses import dataclass, field

from dragoman.formats.markdown.lookahead import Lookahead
from dragoman.formats.markdown.scan import Span

PROSE_ATTRIBUTES = frozenset({
    "alt", "alt-text", "aria-label", "caption", "description", "details", "fig-alt", "fig-cap",
    "label", "placeholder", "summary", "title",
})  # fmt: skip
VOID_ELEMENTS = frozenset({
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr",
})  # fmt: skip
# What these hold is never prose.
_VERBATIM_ELEMENTS = frozenset({
    "code", "kbd", "math", "pre", "samp", "script", "style", "svg", "textarea", "tt", "var",
    "BlockMath", "Code", "CodeBlock", "FileTree", "InlineCode", "InlineMath", "Kbd", "Math",
    "Mermaid", "Pre", "SyntaxHighlighter",
})  # fmt: skip

_NAME = re.compile(r"<(/?)([A-Za-z][\w.:-]*+|(?=>))")
_ATTRIBUTE = re.compile(
    r"""\s*+(?:
        (?P<end>/?>)
      | (?P<name>[A-Za-z_:@\#.][\w:.@\[\]-]*+)
        (?:\s*+=\s*+(?:
            "(?P<double>[^"]*+)" | '(?P<single>[^']*+)' | (?P<bare>[^\s"'=<>`{][^\s"'<>`]*+)
          | (?=\{(?:"(?P<double_script>[^"\\\n]*+)"\}|'(?P<single_script>[^'\\\n]*+)'\})?)
        ))?
      | (?P<brace>\{)
    )""",
    re.VERBOSE,
)


@dataclass
class Tag:
    name: str
    closes: bool
    end: int = 0
    # Whether it needs no other half: it closes itself, or `end` lies past its verbatim content.
    is_whole: bool = False
    is_verbatim: bool = False
    has_expression: bool = False
    expressions: list[Span] = field(default_factory=list)
    # Where the quoted values and all addresses lie, by name. `{"a plain string"}` counts as one.
    attributes: dict[str, Span] = field(default_factory=dict)

    @property
    def element(self) -> str:
        """`<LINK>` is HTML's `link`, but `<Link>` is a component."""
        return self.name.lower() if self.name.isupper() else self.name


def read_tag(masked: str, start: int, limit: int, ahead: Lookahead) -> Tag | None:
    opening = _NAME.match(masked, start, limit)
    if not opening or ahead.walks.is_spent:
        return None
    tag = Tag(opening[2], closes=bool(opening[1]))
    position: int | None = opening.end()
    while position and (part := _ATTRIBUTE.match(masked, position, limit)):
        ahead.walks.charge(part.end() - position)
        position = part.end()
        if part["end"]:
            tag.end, tag.is_whole = position, part["end"] == "/>"
            return _with_verbatim_content(tag, masked, limit, ahead)
        if part["brace"]:
            tag.has_expression = True
            position = ahead.end_of_braces(position - 1, limit)
            tag.expressions.append((part.end(), position or 0))
        elif part["bare"] and part["name"].lower() not in ("href", "src"):
            # Other words may need quotes, and there are none.
            continue
        elif part.lastgroup and part.lastgroup != "name":
            tag.attributes[part["name"].lower()] = part.span(part.lastgroup)
    return None


def closing_tag(name: str) -> str:
    return rf"</{re.escape(name)}\s*>"


def _with_verbatim_content(tag: Tag, masked: str, limit: int, ahead: Lookahead) -> Tag:
    values = {name: masked[start:end] for name, (start, end) in tag.attributes.items()}
    is_opted_out = values.get("translate") == "no" or "notranslate" in values.get("class", "")
    if tag.closes or tag.is_whole or not (is_opted_out or tag.element in _VERBATIM_ELEMENTS):
        return tag
    pattern = closing_tag(tag.name)
    if is_opted_out:
        pattern += rf"|<{re.escape(tag.name)}[\s>]"
    depth, position = 1, tag.end
    while (other := ahead.find(pattern, position)) and other.end() <= limit:
        depth += -1 if other[0].startswith("</") else 1
        position = other.end()
        if depth == 0:
            tag.end, tag.is_whole, tag.is_verbatim = position, True, True
            break
    return tag

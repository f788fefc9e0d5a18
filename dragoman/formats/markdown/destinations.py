"""Finds where a block names another file or page: links, images, imports and includes."""

import re
from collections.abc import Iterator

from dragoman.formats.document import Destination, Use
from dragoman.formats.markdown.cursor import References
from dragoman.formats.markdown.dialects.elements import read_tag
from dragoman.formats.markdown.lookahead import Lookahead, mask_templates
from dragoman.formats.markdown.passages import markup_of
from dragoman.formats.markdown.pieces import Piece, PieceKind, PieceRole
from dragoman.formats.wording import HEADING_REFERENCE
from dragoman.model.sites import Generator

# In each pattern, the one group that takes part in a match is the destination.
Patterns = list[tuple[Use, re.Pattern[str]]]


def _patterns(*pairs: tuple[Use, str]) -> Patterns:
    return [(use, re.compile(pattern, re.MULTILINE)) for use, pattern in pairs]


_MODULE = r"""["'](?:!{0,2}+[\w-]++!)?((?:\.\.?|@site)/[^"'\n]*+)["']"""
_REQUIRED = _patterns((Use.IMPORT, rf"\b(?:require|import)\(\s*+{_MODULE}"))
_SCRIPT = _REQUIRED + _patterns((Use.IMPORT, rf"\b(?:from|import)\s*+{_MODULE}"))
_STYLE = _patterns((Use.FILE, r"""\burl\(["']?(\.\.?/[^"'()\s]++)"""))
_COMMENT = _patterns((Use.INCLUDE, r"<!--\s*+@include:\s*+([^\s{]{1,500}?)(?=\s*+-->|\{)"))
_HELPER = _patterns((Use.FILE, r"(?<!\\)\{\{#(?:(?:rustdoc_)?include|playground)\s++([^\s:}]++)"))
_TEMPLATE = _HELPER + _patterns(
    (Use.REFERENCE, r'\{\{[<%]\s*+(?:rel)?ref\s++("[^"\n]++"|path="[^"\n]++" lang="[\w-]++")'),
    (Use.IMAGE, r'\A\{\{[<%]\s*+figure\s[^{}]*?\bsrc="([^"\n]++)"'),
    (Use.HREF, r'\A\{\{[<%]\s[^{}]*?\b(?:link|href|url)="([^"\n]++)"'),
    (Use.HREF, r'\A\{%[^{}]*?\bhref="([^"\n]++)"'),
    (Use.SNIPPET, r"\A\{%-?\s*+(?:link|post_url)\s++/?([\w./-]++)\s*+-?%\}"),
    (Use.INCLUDE, r"\A\{\{<\s*+include\s++([^\s\"'>]++)"),
    (Use.INCLUDE, r"""\A\{%-?\s*+include(?:-markdown)?\s++["'](\.\.?/[^"'\n]++)"""),
    (Use.INCLUDE, r'\A\{%\s*+partial\s++file="(\.\.?/[^"\n]++)'),
    (Use.FILE, r"\A\{download\}`(?:[^`<]*+<)?([^`<>]++)>?`"),
    (Use.LINK, r"\A\{doc\}`(?:[^`<]*+<)?([^`<>]++)>?`"),
)
_FENCE = r"\A[`~:]{3,}+[ \t]*+"
_CODE = _HELPER + _patterns(
    (Use.IMAGE, _FENCE + r"\{(?:image|figure)\}[ \t]++(\S++)"),
    (Use.INCLUDE, _FENCE + r"\{include\}[ \t]++(\S++)"),
    (Use.FILE, _FENCE + r"\{literalinclude\}[ \t]++(\S++)"),
    (Use.FILE, _FENCE + r"\{(?:csv-table|raw)\}.*+\n(?::.*+\n)*?:file:[ \t]++(\S++)"),
    (Use.FILE, _FENCE + r"\w++[ \t].*?\bfile=(\.\.?/\S++)"),
)
_INCLUDE = _patterns(
    (Use.FILE, r"\A<<<[ \t]*+([^\s{\[]++)"),
    (Use.FILE, r"\A@\[[^\[\]]++\]\(([^()]++)\)"),
    (Use.SNIPPET, r"""\A-++8<-++[ \t]++["']([^"':\n]++)"""),
    (Use.SNIPPET, r"(?<=\n)([\w./][^:\n]*+)"),
)
_DEFINITION = _patterns(
    (Use.LINK, r"\A\[(?:[^\]\\]|\\.)++\]:\s*+(?:\{filename\})?(?:<([^<>\n]++)>|(\S++))")
)
_VALUE = r"""["']?[ \t]*+[:=][ \t]*+["']?"""
_FRONT_MATTER = _patterns(
    (Use.HREF, rf"(?<![\w-])(?:link|href){_VALUE}([^\s\"',}}]++)"),
    (Use.ADDRESS, rf"^(?:slug|url){_VALUE}([^\s\"']++)"),
    (
        Use.LANGUAGE,
        rf"^(?:[Ll]ang|language|locale){_VALUE}([A-Za-z]{{2,3}}(?:[-_]\w++)*+)(?![^\s\"'])",
    ),
    (Use.FILE, rf"""(?:\w{_VALUE}|^[ \t]*+-[ \t]++["']?)(\.\.?/[^\s\"',}}\]]++)"""),
)
_ZOLA_ADDRESSES = re.compile(r"^(?:path *+=.*+|aliases *+= *+\[[^\[\]]*+)", re.MULTILINE)
_QUOTED_ADDRESS = _patterns((Use.ADDRESS, r"""["']([^\s"']++)["']"""))
# A component's properties, in its braces or in its YAML.
_PROPERTIES = _patterns((Use.HREF, rf"(?<![\w:-])(?:to|href|link){_VALUE}([/#][^\s\"',}}]*+)"))
# Of DocFX and Retype.
_SOURCE = _patterns(
    (Use.FILE, r'\A:::(?:code|image) (?:[\w-]++="[^"\n]*+" ++)*?source="([^"\n]++)"')
)
_BY_KIND = {
    "code": _CODE,
    "definition": _DEFINITION,
    "directive": _CODE,
    "esm": _SCRIPT,
    "front-matter": _FRONT_MATTER,
    "front-value": _FRONT_MATTER,
    "include": _INCLUDE,
    "indented-code": _HELPER,
}
_ATTRIBUTES = {"href": Use.HREF, "link": Use.HREF, "to": Use.HREF}
_ATTRIBUTES |= {"data": Use.SRC, "poster": Use.SRC, "src": Use.SRC, "srcset": Use.SRC}
_CANDIDATE = re.compile(r"(?:\A|,\s++)\s*+([^\s,]++)")
_DOCC_SCHEME = "doc:"
_PELICAN_FILE = "{filename}"
_MAY_HAVE_ONE = re.compile(r"\]\(|[<{]")
# Docsify shows the file in the link's place.
_EMBEDDED = re.compile(r"""["' ]:include\b""")
_IMAGE_FILE = re.compile(r"(?i)\.(?:avif|gif|jpe?g|png|svg|webp)(?:[?#]|\Z)")


def find_destinations(
    kind: str, content: str, references: References, generator: Generator
) -> list[Destination]:
    """In the order of the content. A reference's destination is found at its definition."""
    own_kind = kind.rpartition("/")[2]
    if generator is Generator.ZOLA and own_kind.startswith("front-"):
        found = list(_zola_addresses(content))
    elif generator is Generator.NUXT and own_kind == "container":
        found = [*_matches(_PROPERTIES, content), *_in_prose(content, references)]
    elif own_kind == "container" and (named := list(_matches(_SOURCE, content))):
        found = named
    elif own_kind in _BY_KIND:
        # VitePress includes a file even from within a code block.
        is_included = own_kind == "code" and generator is Generator.VITEPRESS
        found = list(_matches(_BY_KIND[own_kind] + (_COMMENT if is_included else []), content))
    elif _MAY_HAVE_ONE.search(content):
        found = list(_in_prose(content, references))
    else:
        return []
    if own_kind == "definition":
        found = [
            each._replace(use=Use.IMAGE) if _IMAGE_FILE.search(each.text) else each
            for each in found
        ]
    return sorted({each.start: each for each in reversed(found)}.values())


def _zola_addresses(front_matter: str) -> Iterator[Destination]:
    for setting in _ZOLA_ADDRESSES.finditer(front_matter):
        yield from _matches(_QUOTED_ADDRESS, front_matter, *setting.span())


def _matches(
    patterns: Patterns, content: str, start: int = 0, end: int | None = None
) -> Iterator[Destination]:
    text = content[start:end]
    for use, pattern in patterns:
        for match in pattern.finditer(text):
            group = match.lastindex or 0
            yield Destination(start + match.start(group), match[group], use)


def _in_prose(content: str, references: References) -> Iterator[Destination]:
    uses = []
    for piece in markup_of(content, references):
        if piece.kind is not PieceKind.LINK:
            yield from _in_markup(content, piece)
        elif piece.role is PieceRole.OPEN:
            uses.append(Use.IMAGE if content[piece.start] == "!" else Use.LINK)
        elif (use := uses.pop()) and piece.landmark.startswith(HEADING_REFERENCE):
            implied = len(piece.landmark) - len(content[piece.start + 2 : piece.end - 1])
            yield Destination(piece.start + 2, piece.landmark, Use.HEADING, implied)
        elif piece.destination and (tail := content.find("](", piece.start, piece.end)) >= 0:
            start = content.index(piece.destination, tail + 2)
            if piece.destination.startswith(("{{", "{%")):
                yield from _matches(_TEMPLATE, content, start, piece.end)
            else:
                is_included = _EMBEDDED.search(content, start, piece.end)
                text = piece.destination.removeprefix(_DOCC_SCHEME).removeprefix(_PELICAN_FILE)
                start += len(piece.destination) - len(text)
                yield Destination(start, text, Use.INCLUDE if is_included else use)


def _in_markup(content: str, piece: Piece) -> Iterator[Destination]:
    raw, span = content[piece.start : piece.end], (piece.start, piece.end)
    if raw.startswith("<!--"):
        yield from _matches(_COMMENT, content, *span)
    elif raw.startswith(opener := f"<{_DOCC_SCHEME}") and "#" in raw:
        yield Destination(piece.start + len(opener), raw[len(opener) : -1], Use.LINK)
    elif raw.startswith("{") and not raw.startswith("{/*"):
        is_role = raw.endswith("`")
        yield from _matches(_TEMPLATE if is_role else _TEMPLATE + _REQUIRED, content, *span)
    elif raw.startswith("<") and (
        tag := read_tag(mask_templates(raw), 0, len(raw), Lookahead(raw))
    ):
        for name, (start, end) in tag.attributes.items():
            if name == "srcset":
                for each in _CANDIDATE.finditer(raw[start:end]):
                    yield Destination(piece.start + start + each.start(1), each[1], Use.SRC)
            elif raw.startswith(("{{", "{%"), start):
                yield from _matches(_TEMPLATE, content, piece.start + start, piece.start + end)
            elif name in _ATTRIBUTES and start < end:
                yield Destination(piece.start + start, raw[start:end], _ATTRIBUTES[name])
        if tag.name in ("script", "style"):
            yield from _matches(_SCRIPT + _STYLE, content, *span)
        elif tag.has_expression:
            yield from _matches(_REQUIRED, content, *span)

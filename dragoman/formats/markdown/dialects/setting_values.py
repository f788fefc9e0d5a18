"""Among a page's settings, the values that readers see, and how a translation is spelled there."""

import re
import tomllib
from collections.abc import Callable, Iterator
from functools import partial

from dragoman.formats.markdown.pieces import Escaping, Placement, Region
from dragoman.formats.markdown.scan import Scan, Span
from dragoman.formats.text import TOO_DEEP
from dragoman.formats.toml_syntax import spell_string, start_of_deep_key
from dragoman.model.failures import FailureKind, FileError

_PROSE_KEYS = frozenset({
    "abstract", "alt", "caption", "description", "details", "excerpt", "intro", "label", "lead",
    "linktitle", "menutitle", "paginationlabel", "shorttitle", "sidebarlabel", "sidebartitle",
    "subtitle", "summary", "tagline", "text", "title",
})  # fmt: skip
_LATE_KEYS = frozenset({"badge", "heading", "headline", "linktext"})
# Marp shows these on every slide. Elsewhere they name a template or a style.
_MARGINS = (("header",), ("footer",))
_MARKUP = re.compile(r"[<\[]")
_FRONT_MATTER = "front matter"
_VALUE = Placement(Escaping.NONE, is_markdown=False)
_LINE = re.compile(r"^([\w-]++): ++(.*\S(?: *+\n {4}.*\S)*+)", re.MULTILINE)
# The start of a tag that a site replaces with further settings. It is read as a comment.
_TEMPLATE_LINE = re.compile(r"^\{(?=[{%].*[%}]\}$)", re.MULTILINE)
_FILE_NAME = re.compile(
    r"[\w./-]+\.(?:avif|gif|html|jpe?g|md|mp[34]|pdf|png|svg|txt|web[mp])", re.ASCII
)
_ELIXIR_STRING = re.compile(
    r'''(?<![\w-])(?P<key>\w++):[ ]++
    (?:"""\n(?P<margin>[ ]*+)(?P<lines>(?:\\.|(?!""")[^\\])*+)"""
    |"(?P<line>(?:[^"\\\n]|\\.)*+)")''',
    re.VERBOSE,
)
_ESCAPE = re.compile(r'\\([\\"#])')
_TOML_STRING = re.compile(
    r"""\#[^\n]*+|(?:(?<![\w-])(?P<key>[\w-]++)[ \t]*+=[ \t]*+)?
    (?P<string>"{3}(?:[^\\]|\\.)*?"{3,5}|'{3}.*?'{3,5}|"(?:[^"\\]|\\.)*+"|'[^']*+')""",
    re.VERBOSE | re.DOTALL,
)


def _is_prose(key: object) -> bool:
    return _plain(key) in _PROSE_KEYS or _plain(key) in _LATE_KEYS


def _plain(key: object) -> str:
    return re.sub("[_-]", "", str(key)).lower()


def _value(place: str, key: object, span: Span, text: str, encode: Callable[[str], str]) -> Region:
    if _FILE_NAME.fullmatch(text):
        return Region(span[0], span[0], "", _VALUE)
    since = int(_plain(key) not in _PROSE_KEYS)
    return Region(*span, text, _VALUE, f"{place}: {key}", encode, since)


def yaml_values(scan: Scan, body: str, offset: int) -> Iterator[Region]:
    try:
        yield from yaml_prose(
            _TEMPLATE_LINE.sub("#", body), offset, scan.source.path, _FRONT_MATTER
        )
    except FileError as error:
        line = scan.source.line_at(offset) + (error.line or 1) - 1
        raise FileError(error.kind, error.path, line, f"front matter: {error.cause}") from error


def yaml_prose(body: str, offset: int, path: str, place: str) -> Iterator[Region]:
    """The values that readers see, in YAML that begins at this offset. `place` tells the model."""
    # It brings all the code for catalogs along, which most pages do without.
    from dragoman.formats.trees.yaml_file import YamlFile

    file = YamlFile(FailureKind.SOURCE_READ, path, body.encode())
    is_deck = "marp" in file.root.members
    for keys, node in file.root.texts():
        is_margin = is_deck and keys in _MARGINS and not _MARKUP.search(node.value)
        if not keys or not (_is_prose(keys[-1]) or is_margin):
            continue
        if node.style in ("|", ">"):
            lines = re.compile(r".*+\s*\n( *+)").match(body, node.start, node.end)
            start, margin = (lines.end(), "\n" + lines[1]) if lines else (node.end, "\n")
            text = body[start : node.end].rstrip()
            value, encode = text.replace(margin, "\n"), partial(_indented, margin)
            span = offset + start, offset + start + len(text)
            yield _value(place, keys[-1], span, value, encode)
        else:
            in_brackets = body[file.line_start(node.key_start) : node.key_start].strip(" -") != ""
            in_brackets = in_brackets or body[node.end : node.end + 1] in (",", "}")
            encode = partial(file.spell_text, like=node, in_brackets=in_brackets)
            span = offset + node.start, offset + node.end
            yield _value(place, keys[-1], span, node.value, encode)


def _indented(margin: str, value: str) -> str:
    return re.sub(r"\n(?=.)", margin, value)


def unfenced_values(scan: Scan, body: str, offset: int) -> Iterator[Region]:
    if scan.text.startswith("---", offset + len(body)):
        yield from yaml_values(scan, body, offset)
        return
    for line in _LINE.finditer(body):
        if _is_prose(line[1]):
            span = offset + line.start(2), offset + line.end(2)
            yield _value(_FRONT_MATTER, line[1], span, _one_line(line[2]), _one_line)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def elixir_values(scan: Scan, body: str, offset: int) -> Iterator[Region]:
    for match in _ELIXIR_STRING.finditer(body):
        group = "line" if match["lines"] is None else "lines"
        # Other escapes and `#{…}` are code.
        if _is_prose(match["key"]) and not re.search(r"\\|#\{", _ESCAPE.sub("", match[group])):
            margin = "\n" + (match["margin"] or "")
            text, start = match[group].rstrip(), offset + match.start(group)
            value = _ESCAPE.sub(r"\1", text.replace(margin, "\n"))
            encode = partial(_elixir_string, '"' if group == "line" else '"""', margin)
            yield _value(_FRONT_MATTER, match["key"], (start, start + len(text)), value, encode)


def _elixir_string(quote: str, margin: str, value: str) -> str:
    """The map is run as code, so nothing in a value may end its string or compute."""
    return _indented(margin, re.sub(rf'\\|#(?=\{{)|"(?={quote[1:]})', r"\\\g<0>", value))


def toml_values(scan: Scan, body: str, offset: int) -> Iterator[Region]:
    if (deep := start_of_deep_key(body)) is not None:
        raise scan.source.error(offset + deep, f"front matter: {TOO_DEEP}")
    try:
        tomllib.loads(body)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        place = re.search(r" \(at (?:line (\d+))?.*\)$", str(error))
        line = scan.source.line_at(offset) + (int(place[1]) - 1 if place and place[1] else 0)
        cause = f"front matter: not valid TOML: {str(error)[: place.start() if place else None]}"
        raise FileError(FailureKind.SOURCE_READ, scan.source.path, line, cause) from error
    for match in _TOML_STRING.finditer(body):
        if _is_prose(match["key"]):
            start, end = match.span("string")
            value = tomllib.loads(f"value = {match['string']}")["value"]
            encode = partial(spell_string, match["string"][0])
            yield _value(_FRONT_MATTER, match["key"], (offset + start, offset + end), value, encode)

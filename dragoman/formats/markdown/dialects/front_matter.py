"""Front matter, and the values in it that readers see."""

import json
import re
import tomllib
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from dragoman.formats.markdown.pieces import Escaping, Placement, Region
from dragoman.formats.markdown.scan import Scan, Span
from dragoman.formats.text import TOO_DEEP
from dragoman.formats.toml_keys import start_of_deep_key
from dragoman.formats.trees.yaml_file import YamlFile
from dragoman.model.failures import FailureKind, FileError

_PROSE_KEYS = frozenset({
    "abstract", "alt", "caption", "description", "details", "excerpt", "intro", "label", "lead",
    "linktitle", "menutitle", "paginationlabel", "shorttitle", "sidebarlabel", "sidebartitle",
    "subtitle", "summary", "tagline", "text", "title",
})  # fmt: skip
_LATE_KEYS = frozenset({"badge", "heading", "headline", "linktext"})
_FRONT_MATTER = "front matter"
_VALUE = Placement(Escaping.NONE, is_markdown=False)

# A rule with a sentence under it is not front matter, so YAML has to begin with a key.
_YAML = re.compile(
    r"\s*+---[ \t]*+\n(?=(?:[ \t]*+(?:#.*+)?\n)*+(?:---|[ \t]*+(?:\{|[^\n:]++:\s)))"
    r"(?P<body>(?:.*+\n)*?)(?:---|\.\.\.)[ \t]*+$",
    re.MULTILINE,
)
_TOML = re.compile(r"\s*+\+\+\+[ \t]*+\n(?P<body>(?:.*+\n)*?)\+\+\+[ \t]*+$", re.MULTILINE)
_SETTING = re.compile(r"""[-+.]{3}$|-(?:\s|$)|\[.*\]$|["']?[\w.:-]+["']?\s*+(?::(?:\s|$)|=)""")
_JSON = re.compile(r'\{[ \t]*+\n\s*+"[^"\n]++"\s*+:(?:.*+\n)*?\}[ \t]*+$', re.MULTILINE)
# Hexo needs no first line of dashes, and Pelican has none at all. A sentence has no such keys.
_UNFENCED = re.compile(
    r"(?=(?:.++\n){0,50}?(?i:title): )"
    r"(?=(?:.++\n){0,50}?(?i:categor(?:y|ies)|date|layout|permalink|slug|tags|template):)"
    r"(?P<body>(?:[\w-]++:(?: .*+)?\n(?:(?:- |[ \t]++\S).*+\n)*+)++)(?:---[ \t]*+$|(?=\n))",
    re.MULTILINE,
)
_LINE = re.compile(r"^([\w-]++): ++(.*\S)", re.MULTILINE)
# A map, as NimblePublisher reads it.
_ELIXIR = re.compile(r"%\{(?P<body>(?:.*+\n)*?)---[ \t]*+$", re.MULTILINE)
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


def read_front_matter(scan: Scan, translate: bool) -> None:
    """Take the front matter, if any. Where its values are translated, each key begins a leaf,
    since a translation may have its keys in another order."""
    match = next(filter(None, (each.match(scan.text) for each in _READERS)), None)
    if not match:
        if settings := _JSON.match(scan.text):
            _add_settings(scan, 0, scan.source.line_at(settings.end()))
        return
    find_values = _READERS[match.re]
    end = scan.source.line_at(match.end() - 1)
    if not translate:
        _add_settings(scan, 0, end)
        return
    values = list(find_values(scan, match["body"], match.start("body")))
    line = 0
    for first, stop, regions in _by_lines(scan, values):
        _add_each_setting(scan, line, first)
        start = scan.bMarks[first]
        moved = [
            region._replace(start=region.start - start, end=region.end - start)
            for region in regions
        ]
        scan.add_lines("front-value", first, stop, partial(_given, moved), indent=0)
        line = stop
    _add_each_setting(scan, line, end)


def _given(regions: list[Region], content: str) -> list[Region]:
    return regions


def _add_each_setting(scan: Scan, line: int, stop: int) -> None:
    starts = [each for each in range(line + 1, stop) if _SETTING.match(scan.line_text(each))]
    for first, following in pairwise([line, *starts, stop]):
        _add_settings(scan, first, following)


def _add_settings(scan: Scan, line: int, stop: int) -> None:
    line = scan.skipEmptyLines(line)
    if line < stop:
        scan.add_lines("front-matter", line, stop, indent=0)


def _by_lines(scan: Scan, values: list[Region]) -> list[tuple[int, int, list[Region]]]:
    groups: list[tuple[int, int, list[Region]]] = []
    for value in values:
        first, stop = bisect_left(scan.eMarks, value.start), bisect_left(scan.eMarks, value.end) + 1
        # A value on lines of its own goes with its key, since a translation may have both on one.
        if value.start <= scan.first(first):
            first = next(line for line in range(first - 1, -1, -1) if not scan.isEmpty(line))
        regions: list[Region] = []
        if groups and first < groups[-1][1]:
            first, _, regions = groups.pop()
        regions.append(value)
        groups.append((first, stop, regions))
    return groups


def _is_prose(key: object) -> bool:
    return _plain(key) in _PROSE_KEYS or _plain(key) in _LATE_KEYS


def _plain(key: object) -> str:
    return re.sub("[_-]", "", str(key)).lower()


def _value(place: str, key: object, span: Span, text: str, encode: Callable[[str], str]) -> Region:
    since = int(_plain(key) in _LATE_KEYS)
    return Region(*span, text, _VALUE, f"{place}: {key}", encode, since)


def _yaml_values(scan: Scan, body: str, offset: int) -> Iterator[Region]:
    try:
        yield from yaml_prose(body, offset, scan.source.path, _FRONT_MATTER)
    except FileError as error:
        line = scan.source.line_at(offset) + (error.line or 1) - 1
        raise FileError(error.kind, error.path, line, f"front matter: {error.cause}") from error


def yaml_prose(body: str, offset: int, path: str, place: str) -> Iterator[Region]:
    """The values that readers see, in YAML that begins at this offset. `place` tells the model."""
    file = YamlFile(FailureKind.SOURCE_READ, path, body.encode())
    for keys, node in file.root.texts():
        if not keys or not _is_prose(keys[-1]):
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


def _unfenced_values(scan: Scan, body: str, offset: int) -> Iterator[Region]:
    if scan.text.startswith("---", offset + len(body)):
        yield from _yaml_values(scan, body, offset)
        return
    for line in _LINE.finditer(body):
        if _is_prose(line[1]):
            span = offset + line.start(2), offset + line.end(2)
            yield _value(_FRONT_MATTER, line[1], span, line[2], lambda text: " ".join(text.split()))


def _elixir_values(scan: Scan, body: str, offset: int) -> Iterator[Region]:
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


def _toml_values(scan: Scan, body: str, offset: int) -> Iterator[Region]:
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
            encode = partial(_toml_string, match["string"][0])
            yield _value(_FRONT_MATTER, match["key"], (offset + start, offset + end), value, encode)


def _toml_string(mark: str, value: str) -> str:
    if mark == "'" and "'" not in value and value.isprintable():
        return f"'{value}'"
    return json.dumps(value, ensure_ascii=False)


_READERS = {
    _YAML: _yaml_values,
    _TOML: _toml_values,
    _ELIXIR: _elixir_values,
    _UNFENCED: _unfenced_values,
}

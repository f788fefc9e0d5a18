"""Finds a page's front matter, and divides it into leaves."""

import re
from bisect import bisect_left
from functools import partial
from itertools import pairwise

from dragoman.formats.markdown.dialects import setting_values
from dragoman.formats.markdown.pieces import Region
from dragoman.formats.markdown.scan import Scan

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
    r"(?=(?:.++\n){0,50}?(?i:categor(?:y|ies)|date|lang|layout|permalink|slug|tags|template):)"
    r"(?P<body>(?:[\w-]++:(?: .*+)?(?:\n(?:- |[ \t]++\S).*+)*+(?:\n|\Z))++)"
    r"(?:---[ \t]*+$|(?=[ \t]*+$))",
    re.MULTILINE,
)
# A map, as NimblePublisher reads it.
_ELIXIR = re.compile(r"%\{(?P<body>(?:.*+\n)*?)---[ \t]*+$", re.MULTILINE)
_READERS = {
    _YAML: setting_values.yaml_values,
    _TOML: setting_values.toml_values,
    _ELIXIR: setting_values.elixir_values,
    _UNFENCED: setting_values.unfenced_values,
}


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

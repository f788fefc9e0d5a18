"""Edits one list of `[[tables]]` within a larger TOML file.

On the whole file, tomlkit would put new tables below the next one's comment, and garble a
list that other tables interrupt.
"""

import re
import tomllib
from contextlib import suppress
from typing import NamedTuple

import tomlkit

from dragoman.formats.navigation.data_files import Data, origins, replaced, with_line_ends
from dragoman.formats.navigation.toml_data import rewrite_toml
from dragoman.formats.text import Edit, splice
from dragoman.formats.toml import TomlFile, key_path
from dragoman.model.failures import FailureKind

_HEADER = re.compile(
    r"^[ \t]*+\[(?P<is_entry>\[)?(?P<key>[^][\n]++)\]\]?[ \t]*+(?:#.*+)?\r?$", re.M
)


class _Table(NamedTuple):
    path: tuple[str, ...]
    is_entry: bool
    # From the blank lines and the comments right above its header.
    start: int
    end: int


def with_entries(file: TomlFile, path: tuple[str, ...], old: list[Data], new: list[Data]) -> bytes:
    """The file with other entries at this path. `old` are those that it has."""
    text = file.text if file.text.endswith("\n") else file.text + file.newline
    tables = _tables(text)
    spans: list[tuple[int, int]] = []
    for table in tables:
        if table.path == path and table.is_entry:
            spans.append((table.start, table.end))
        elif spans and table.path[: len(path)] == path and spans[-1][1] == table.start:
            spans[-1] = spans[-1][0], table.end
    if len(spans) != len(old):
        # They are written in brackets.
        return rewrite_toml(file, replaced(file.data, path, new))

    alike = (t for t in reversed(tables) if t.is_entry and t.path[-2:] == path[-2:])
    sample = next((text[slice(*span)] for span in [*spans[-1:], *(t[2:] for t in alike)]), "\n")
    texts = []
    for origin, entry in zip(origins(old, new), new, strict=True):
        data = replaced({}, path, [entry])
        if origin is None:
            texts.append(with_line_ends(file, _indented(tomlkit.dumps(data), sample)))
        else:
            part = TomlFile(
                FailureKind.CATALOG_STRUCTURE, file.path, text[slice(*spans[origin])].encode()
            )
            texts.append(rewrite_toml(part, data).decode())
    if not spans:
        # Below the last of the tables that share most of the path.
        ends = [(sum(t.path[:n] == path[:n] for n in range(len(path))), t.end) for t in tables]
        spans = [(max(ends, default=(0, len(text)))[1],) * 2]
    last = len(spans) - 1
    edits = [
        Edit(*span, "".join(texts[at : None if at == last else at + 1]))
        for at, span in enumerate(spans)
    ]
    return file.encode(splice(text, edits))


def _tables(text: str) -> list[_Table]:
    heads = []
    for header in _HEADER.finditer(text):
        # A line of a list's value may look like a header.
        with suppress(tomllib.TOMLDecodeError):
            heads.append(
                (key_path(header["key"]), bool(header["is_entry"]), _top(text, header.start()))
            )
    ends = [*(start for *_, start in heads[1:]), len(text)]
    return [_Table(*head, end) for head, end in zip(heads, ends, strict=False)]


def _top(text: str, start: int) -> int:
    for mark in ("#", ""):
        while (
            start
            and text[(above := text.rfind("\n", 0, start - 1) + 1) : start].strip()[:1] == mark
        ):
            start = above
    return start


def _indented(entry: str, sample: str) -> str:
    header, key = (re.search(rf"(?m)^([ \t]*){start}", sample) for start in (r"\[", r"\w"))
    margins = [found[1] if found else "" for found in (key, header)]
    lines = [margins[line[0] == "["] + line for line in entry.split("\n") if line]
    return "\n" * sample.lstrip(" \t\r").startswith("\n") + "\n".join(lines) + "\n"

"""TOML catalogs, as Hugo and go-i18n read them.

The standard library judges a file; this finds where its strings lie.
"""

import re
import tomllib
from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from dragoman.formats.entries import Changes, FlatEntry, FlatValue, FormLayout, Span
from dragoman.formats.flat import FlatCatalog
from dragoman.formats.plurals import CATEGORIES
from dragoman.formats.text import TOO_DEEP, Edit, TextFile
from dragoman.formats.toml_syntax import KEY_PART, ONE_LINE_STRING, spell_string, start_of_deep_key
from dragoman.model.failures import FailureKind

_STRING = rf"""(?s:\"\"\"(?:[^\\]|\\.)*?\"{{3,5}}|'''.*?'{{3,5}})|{ONE_LINE_STRING}"""
_KEY = rf"{KEY_PART}(?:[ \t]*+\.[ \t]*+{KEY_PART})*+"
_STATEMENT = re.compile(
    r"(?P<above>(?:[ \t]*+(?:#.*+)?\r?\n)*+)[ \t]*+"
    rf"(?:\[[ \t]*+(?P<table>{_KEY})[ \t]*+\]"
    rf"|(?P<key>{_KEY})[ \t]*+=[ \t]*+(?:(?P<string>{_STRING})|[^\[{{\n].*+))"
    r"[ \t]*+(?:#.*+)?\r?(?:\n|\Z)"
)
_NOTHING = re.compile(r"(?:\s++|#.*+)*+")
_HEADER = re.compile(r"^(?:[ \t]*+(?:#.*+)?\r?\n)*+[ \t]*+\[", re.MULTILINE)
# Beside its plural forms, a message may have these.
_METADATA = ("id", "description", "hash", "leftdelim", "rightdelim")


class TomlFile(TextFile):
    def __init__(self, kind: FailureKind, path: str, data: bytes) -> None:
        super().__init__(kind, path, data)
        if (start := start_of_deep_key(self.text)) is not None:
            raise self.error(start, TOO_DEEP)
        try:
            self.data: dict[str, Any] = tomllib.loads(self.text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            cause, _, place = str(error).partition(" (at ")
            line = re.match(r"line (\d+)", place)
            lines = self.text.split("\n")[: int(line[1]) - 1] if line else [self.text]
            offset = min(len(self.text), sum(len(each) + 1 for each in lines))
            raise self.error(offset, f"not valid TOML: {cause}") from error


@dataclass
class _Table:
    # None for the keys above the first header.
    header: re.Match[str] | None
    strings: list[re.Match[str]] = field(default_factory=list)
    end: int = 0


class TomlCatalog(FlatCatalog[TomlFile]):
    file_type = TomlFile

    def parse(self, file: TomlFile, *, is_source: bool) -> Iterator[FlatEntry]:
        for table in _tables(file):
            plurals = [] if is_source else list(self._take_lone_plurals(table))
            if table.header is None:
                yield from (_entry(each, ()) for each in table.strings)
            elif table.strings or plurals:
                yield self._table_entry(table, table.header, is_source)
            yield from plurals

    def _take_lone_plurals(self, table: _Table) -> Iterator[FlatEntry]:
        """One string may stand for all forms of a source's plural. It is read as `other`."""
        above = key_path(table.header["table"]) if table.header else ()
        for found in list(table.strings):
            entry = _entry(found, above)
            if (source := self._wanted.get(entry.name)) and source.layouts:
                table.strings.remove(found)
                # A new table that follows it must not part the keys of this one.
                end, forms = (table.end, table.end), {"other": entry.forms[""]}
                yield replace(entry, span=end, forms=forms, omitted=(_line(found),))

    @cached_property
    def _leaves(self) -> dict[str, FlatEntry]:
        return {leaf.name: leaf for entry in self._wanted.values() for leaf in entry.leaves()}

    def spell_value(self, text: str, source: FlatEntry) -> str:
        return spell_string(source.style, text)

    def _table_entry(self, table: _Table, header: re.Match[str], is_source: bool) -> FlatEntry:
        path = key_path(header["table"])
        name, span = ".".join(path), (_start(header), table.end)
        fields = {".".join(key_path(each["key"])).lower(): each for each in table.strings}
        forms = {key: each for key, each in fields.items() if key in CATEGORIES}
        if not forms or fields.keys() - {*forms, *_METADATA}:
            members = tuple(_entry(each, path) for each in table.strings)
            return FlatEntry(name, span, (header.end(), table.end), members=members)
        values = {category: _value(each) for category, each in forms.items()}
        note = _value(fields["description"]).text if "description" in fields else _note(header)
        first, *_ = forms.values()
        style = first["string"][0]
        # `other` alone is a plain message. A target is read in the shape of its source.
        source = None if is_source else self._leaves.get(name)
        is_plain = "" in source.forms if source else len(forms) == 1
        if is_plain and (value := values.get("other")):
            body = value.start, value.end
            return FlatEntry(name, span, body, {"": value}, note, path=path, style=style)
        layouts = {c: FormLayout(_line(each), each.span("key")) for c, each in forms.items()}
        body = first.end("above"), max(each.end() for each in forms.values())
        return FlatEntry(name, span, body, values, note, path=path, style=style, layouts=layouts)

    def _edits(
        self,
        wanted: Iterable[FlatEntry],
        entries: Collection[FlatEntry],
        changes: Changes,
        *,
        in_group: bool = False,
    ) -> Iterator[Edit]:
        """A new table goes below all keys that are in none, or it would take them in."""
        top_end = 0 if in_group else _tables(self._target)[0].end
        if not in_group:
            wanted = _with_members_apart(wanted, {each.name for each in entries})
        # In a target, only a plural that is one string has a part to omit: its line.
        lone = (each for each in entries if each.omitted)
        outgrown = {each.name: each.omitted[0] for each in lone if self._needs_table(each, changes)}
        yield from (Edit(*line, "") for line in outgrown.values())
        entries = [each for each in entries if each.name not in outgrown]
        for edit in super()._edits(wanted, entries, changes, in_group=in_group):
            if edit.start == edit.end < top_end and (header := _HEADER.search(edit.text)):
                yield edit._replace(text=edit.text[: header.start()])
                text = self._line_break_at(top_end) + edit.text[header.start() :]
                yield Edit(top_end, top_end, text)
            else:
                yield edit

    def _needs_table(self, lone: FlatEntry, changes: Changes) -> bool:
        return self._texts(self._wanted[lone.name], changes).keys() != {"other"}


def _with_members_apart(wanted: Iterable[FlatEntry], tables: Set[str]) -> Iterator[FlatEntry]:
    """A translator may give a group's member a table of its own, for the forms of a plural."""
    for entry in wanted:
        apart = [member for member in entry.members if member.name in tables]
        rest = tuple(member for member in entry.members if member.name not in tables)
        if not apart:
            yield entry
        elif rest:
            yield replace(entry, members=rest, omitted=tuple(member.span for member in apart))
        yield from apart


def _tables(file: TomlFile) -> list[_Table]:
    tables, position = [_Table(None)], 0
    while found := _STATEMENT.match(file.text, position):
        if found["table"]:
            tables.append(_Table(found))
        elif found["string"]:
            tables[-1].strings.append(found)
        position = tables[-1].end = found.end()
    rest = _NOTHING.match(file.text, position)
    if rest and rest.end() < len(file.text):
        raise file.error(rest.end(), "a catalog holds strings and [tables], not lists or { }")
    return tables


def _entry(found: re.Match[str], table: tuple[str, ...]) -> FlatEntry:
    path = (*table, *key_path(found["key"]))
    return FlatEntry(
        ".".join(path),
        (_start(found), found.end()),
        found.span("string"),
        {"": _value(found)},
        _note(found),
        path=path,
        style=found["string"][0],
    )


def _start(found: re.Match[str]) -> int:
    """With the comments above, but for those at the head of the file."""
    return found.start() or found.end("above")


def _line(found: re.Match[str]) -> Span:
    return found.end("above"), found.end()


def _note(found: re.Match[str]) -> str:
    comments = re.split(r"\n\s*\n", found["above"])[-1]
    return " ".join(line.strip("# \t") for line in comments.strip().splitlines())


def _value(found: re.Match[str]) -> FlatValue:
    return FlatValue(tomllib.loads(f"v = {found['string']}")["v"], *found.span("string"))


def key_path(key: str) -> tuple[str, ...]:
    path, data = [], tomllib.loads(f"{key} = 0")
    while data:
        ((name, data),) = data.items()
        path.append(name)
    return tuple(path)

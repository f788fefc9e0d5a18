"""A Fluent file. A message is a group, whose members are its value and its attributes."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

from fluent.syntax import ast

from dragoman.formats.entries import Changes, FlatEntry, FlatValue, Span, forbids_translation
from dragoman.formats.flat import FlatCatalog
from dragoman.formats.fluent.parsing import (
    FluentError,
    parse_resource,
    pattern_text,
    span_of,
    spell_pattern,
)
from dragoman.formats.syntaxes.fluent import FLUENT, PLACEABLE
from dragoman.formats.text import Edit, TextFile

_ACCESS_KEY = re.compile(r"(?i)(.*?)[-_]?accesskey")
# Attributes that hold a shortcut or a style, and no words.
_SETTING = re.compile(r"(?i).*accesskey|(?:command)?key|keycode|style")
_LABELS = ("label", "value", "title", "placeholder", "aria-label")
_TERM_NOTE = "A term that other messages use, such as a product's name."
# Each locale reads the same source.
_parsed = lru_cache(maxsize=4)(parse_resource)


@dataclass(frozen=True, kw_only=True)
class _Message(FlatEntry):
    # By the name of the member whose label it belongs to. These follow their labels.
    access_keys: dict[str, FlatEntry]


class FluentCatalog(FlatCatalog[TextFile]):
    def parse(self, file: TextFile, *, is_source: bool) -> Iterator[FlatEntry]:
        if file.newline == "\r":
            raise file.error(0, "Fluent does not read lines that end in CR; save it with LF")
        try:
            resource = _parsed(file.text)
        except FluentError as error:
            raise file.error(error.offset, str(error)) from error
        group = ""
        for entry in resource.body:
            if isinstance(entry, ast.GroupComment):
                group = entry.content or ""
            elif isinstance(entry, ast.Message | ast.Term):
                yield _message(file, entry, group)

    def spell_value(self, text: str, source: FlatEntry) -> str:
        if text == source.forms[""].text:
            return self._copy(source.body, [])
        return spell_pattern(text, source.style).replace("\n", self._target.newline)

    def _syntax_of(self, entry: FlatEntry, text: str) -> str:
        return FLUENT.name

    def _body(self, source: FlatEntry, changes: Changes, kept: Changes | None = None) -> str:
        return "".join(self._new_member(source, member, changes) for member in source.members)

    def _update(self, held: FlatEntry, source: FlatEntry, changes: Changes) -> Iterator[Edit]:
        present = {member.name: member for member in held.members}
        keys = cast(_Message, held).access_keys
        # Attributes follow the value, also one that the source no longer has.
        place = present[held.name].span[1] if held.name in present else held.body[0]
        for member in source.members:
            old, text = present.pop(member.name, None), self._texts(member, changes).get("")
            if old is None:
                new = self._new_member(source, member, changes, has_key=member.name in keys)
                yield Edit(place, place, new)
                continue
            place = old.span[1]
            if text and text != old.forms[""].text:
                yield Edit(*old.body, self.spell_value(text, member))
                if key := keys.get(member.name):
                    yield Edit(*key.body, f" {_access_key(text, key.forms[''].text)}")
            elif not text:
                present[member.name] = old
        for name, old in present.items():
            if changes.get(self._unit_key(name, "")) == "":
                yield Edit(*old.span, "")
                yield from [Edit(*keys[name].span, "")] if name in keys else []

    def _new_member(
        self, source: FlatEntry, member: FlatEntry, changes: Changes, *, has_key: bool = False
    ) -> str:
        if not (text := self._texts(member, changes).get("")):
            return ""
        spelled = self._copy(member.span, [Edit(*member.body, self.spell_value(text, member))])
        key = cast(_Message, source).access_keys.get(member.name)
        if key and not has_key:
            letter = _access_key(text, key.forms[""].text)
            spelled += self._copy(key.span, [Edit(*key.body, f" {letter}")])
        return spelled


def _message(file: TextFile, entry: ast.Message | ast.Term, group: str) -> _Message:
    is_term = isinstance(entry, ast.Term)
    name = "-" * is_term + entry.id.name
    comment = (entry.comment and entry.comment.content) or ""
    note = " ".join(" ".join([comment or group, _TERM_NOTE * is_term]).split())
    # Other messages may refer to it, so a target gets a copy.
    is_copied = any(map(forbids_translation, comment.splitlines()))
    start = end = file.text.index("=", span_of(entry.id)[1]) + 1
    parts = [("", entry.id, entry.value), *((a.id.name, a.id, a.value) for a in entry.attributes)]
    members: dict[str, FlatEntry] = {}
    for attribute, identifier, pattern in parts:
        if pattern is None:
            continue
        after_sign = file.text.index("=", span_of(identifier)[1]) + 1
        previous, (text, end) = end, pattern_text(file.text, pattern)
        members[attribute] = FlatEntry(
            f"{name}.{attribute}" if attribute else name,
            (previous, end),
            (after_sign, end),
            {"": FlatValue(text, after_sign, end)},
            note=note,
            is_copied=is_copied or _SETTING.fullmatch(attribute) is not None,
            style=file.indent_at(span_of(identifier)[0]) + "    ",
        )
    # A term's attributes, such as its gender, are each language's own.
    members = {"": members[""]} if is_term else members
    labels = {each: label for each in members if (label := _label_of(each, members)) is not None}
    return _Message(
        name,
        _lines(file, span_of(entry)[0], end),
        (start, end),
        members=tuple(member for each, member in members.items() if each not in labels),
        access_keys={members[label].name: members[each] for each, label in labels.items()},
    )


def _lines(file: TextFile, start: int, end: int) -> Span:
    """With the blank lines above and the line's end, but not the blank line below a comment."""
    line = file.line_start(start)
    while line and not file.text[(above := file.line_start(line - 1)) : line].strip():
        line = above
    is_below_comment = line and file.text[file.line_start(line - 1)] == "#"
    line_end = file.text.find("\n", end)
    return start if is_below_comment else line, line_end + 1 or len(file.text)


def _label_of(attribute: str, members: dict[str, FlatEntry]) -> str | None:
    """For an access key, the member in whose text it is underlined."""
    found = _ACCESS_KEY.fullmatch(attribute)
    if not found or len(members[attribute].forms[""].text) > 1:
        return None
    names = [f"{found[1]}label", f"{found[1]}Label", f"{found[1]}-label", found[1]]
    return next((n for n in [*names, *([] if found[1] else _LABELS)] if n in members), None)


def _access_key(label: str, key: str) -> str:
    """The same key if the label has it. Chinese, Japanese and Korean keep it in any case."""
    letters = [
        c for c in re.sub(rf"{PLACEABLE}|\{{[^\n]*->|\[\w+\]|<[^<>]*>", "", label) if c.isalnum()
    ]
    if not letters or any(unicodedata.east_asian_width(letter) == "W" for letter in letters):
        return key
    return (
        key
        if key in letters
        else next((c for c in letters if c.lower() == key.lower()), letters[0])
    )

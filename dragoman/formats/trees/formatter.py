"""Spelling members that a file lacks, in the style of those that it has."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from textwrap import dedent

from dragoman.formats.trees.nodes import BLOCK_STYLES, Id, KeyPath, Node, NodeKind, TreeFile
from dragoman.formats.trees.outline import Outline

_COLON = re.compile(r"[ \t]*:[ \t]?")


class Formatter:
    def __init__(self, source: TreeFile, target: TreeFile, values: Mapping[KeyPath, str]) -> None:
        self._source = source
        self._target = target
        self._values = values
        # The anchors that the new text defines, and those that its aliases need.
        self.defined_anchors: set[str] = set()
        self.needed_anchors: set[str] = set()

    def has_values(self, path: KeyPath, outline: Outline) -> bool:
        return any(map(self._values.get, outline.value_paths(path)))

    def is_to_write(self, path: KeyPath, outline: Outline) -> bool:
        """A key without a value is left out, unless an index or an alias needs its place."""
        if isinstance(path[-1], int) or self.has_values(path, outline):
            return True
        return not outline.is_optional and (outline.is_copy or outline.source.has_anchor())

    def members(self, path: KeyPath, outline: Outline, indent: str, in_brackets: bool) -> list[str]:
        return [
            self.member((*path, key), member, indent, in_brackets)
            for key, member in outline.members.items()
            if self.is_to_write((*path, key), member)
        ]

    def member(self, path: KeyPath, outline: Outline, indent: str, in_brackets: bool) -> str:
        """A key or dash with its value, for a place with the given indentation."""
        key = path[-1]
        value = self.value(path, outline, indent, in_brackets)
        if isinstance(key, int | Id):
            return (value.lstrip(" ") or "null") if in_brackets else f"-{value}"
        name = self._source.text[outline.source.key_start : outline.source.key_end]
        if outline.is_renamed or (in_brackets and not name.startswith(('"', "'"))):
            name = self._target.spell_key(key, name)
        return name + self._colon + value.lstrip(" ") if in_brackets else f"{name}:{value}"

    def value(self, path: KeyPath, outline: Outline, indent: str, in_brackets: bool) -> str:
        """What follows a colon or dash, with the space or line break that leads to it."""
        source = outline.source
        lead = (f" &{source.anchor}" if source.anchor else "") + (
            f" {source.tag}" if source.tag else ""
        )
        self.defined_anchors.add(source.anchor)
        if source.original:
            self.needed_anchors.add(source.original.anchor)
        if source.is_collection and (in_brackets or source.style):
            return f"{lead} {self._bracketed(path, outline, indent)}"
        if source.is_collection:
            return lead + self._indented(path, outline, indent, is_bare=not lead)
        if source.kind is not NodeKind.TEXT and in_brackets and source.style in BLOCK_STYLES:
            return f"{lead} {json.dumps(source.value)}"
        if source.kind is not NodeKind.TEXT:
            return f"{lead} {self._literal(source, indent)}".rstrip()
        text = self._values.get(path, "") if outline.takes_value else source.value
        # A block that came last in a file with no final line break would lose its own.
        is_cut = text.endswith("\n") and not self._target.text.endswith(self._target.newline)
        can_be_block = not in_brackets and not is_cut
        block = can_be_block and self._target.spell_block(text, source, indent + self._step)
        lines = block or [self._target.spell_text(text, source, in_brackets)]
        return f"{lead} {self._target.newline.join(lines)}"

    def comma(self, node: Node) -> str:
        """What stands between two members of one of the target's collections in brackets."""
        file = self._target
        last = next(reversed(node.members.values()))
        if file.line_at(last.key_start) != file.line_at(node.start):
            return f",{file.newline}{file.indent_at(last.key_start)}"
        if len(node.members) == 1:
            return self._inline_comma
        one, two = islice(node.members.values(), 2)
        return "," if file.text[one.end : two.key_start] == "," else ", "

    def _literal(self, source: Node, indent: str) -> str:
        """As the source spells it. A block, such as one tagged `!!binary`, is indented anew."""
        text = self._source.text[source.start : source.end]
        if source.style not in BLOCK_STYLES:
            return text
        header, *lines = text.splitlines()
        body = dedent("\n".join(lines)).splitlines()
        return self._target.newline.join([header, *(indent + self._step + line for line in body)])

    def _indented(self, path: KeyPath, outline: Outline, indent: str, is_bare: bool) -> str:
        shares_dash = is_bare and isinstance(path[-1], int | Id)
        is_flush = outline.source.kind is NodeKind.LIST and self._has_flush_lists
        if shares_dash:
            indent += "  "
        elif not is_flush or isinstance(path[-1], int):
            indent += self._step
        line_break = self._target.newline + indent
        members = line_break.join(self.members(path, outline, indent, in_brackets=False))
        return (" " if shares_dash else line_break) + members if members else " {}"

    def _bracketed(self, path: KeyPath, outline: Outline, indent: str) -> str:
        source, newline = outline.source, self._target.newline
        opening, closing = self._target.map_brackets if source.kind is NodeKind.MAP else ("[", "]")
        is_inline = self._source.line_at(source.start) == self._source.line_at(source.end)
        if self._is_one_line or (is_inline and source.style and path):
            members = self._inline_comma.join(self.members(path, outline, indent, in_brackets=True))
            is_padded = (
                members and not self._is_one_line and self._source.text[source.inner_start] == " "
            )
            return f"{opening} {members} {closing}" if is_padded else opening + members + closing
        line_break = newline + indent + self._step
        lines = self.members(path, outline, indent + self._step, in_brackets=True)
        members = ",".join(line_break + line for line in lines)
        return opening + (members + newline + indent if members else "") + closing

    @property
    def _inline_comma(self) -> str:
        return "," if self._colon == ":" else ", "

    @cached_property
    def _is_one_line(self) -> bool:
        file = self._target if self._target.root.members else self._source
        return bool(file.root.style) and file.newline not in file.text.strip()

    @cached_property
    def _step(self) -> str:
        """One level of indentation."""
        for file, parent, member in self._samples():
            outer, inner = file.indent_at(parent.key_start), file.indent_at(member.key_start)
            if len(inner) > len(outer):
                return inner[len(outer) :]
        return "  "

    @cached_property
    def _colon(self) -> str:
        if self._target.key_separator:
            return self._target.key_separator
        for file, parent, member in self._samples():
            is_quoted = file.text.startswith('"', member.key_start)
            if parent is file.root and parent.style == "{" and is_quoted:
                colon = _COLON.match(file.text, member.key_end)
                return colon[0] if colon else ": "
        return ": "

    @cached_property
    def _has_flush_lists(self) -> bool:
        """Whether dashes stand right below their key, as Ruby writes them."""
        for file, parent, member in self._samples():
            if parent.kind is NodeKind.LIST and not parent.style and parent is not file.root:
                return file.indent_at(parent.key_start) == file.indent_at(member.key_start)
        return False

    def _samples(self) -> Iterator[tuple[TreeFile, Node, Node]]:
        """Collections with their first members: the target's, and failing those the source's."""
        for file in (self._target, self._source):
            for node in file.root.walk():
                if node.members:
                    yield file, node, next(iter(node.members.values()))

"""JSON, YAML and TOML as plain data, and the least edit that makes a file hold other data."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import yaml

from dragoman.formats.text import Edit, TextFile, splice
from dragoman.formats.trees.json_file import JsonFile
from dragoman.formats.trees.nodes import Node, NodeKind, Segment, TreeFile

# Maps, lists and scalars.
Data = Any

# Aliases can make a small file stand for endless data.
_MOST_VALUES = 200_000


def spelled(data: Data, *, sort_keys: bool = False) -> str:
    """For comparing data, in which the order of a map's keys may count."""
    return json.dumps(data, default=str, sort_keys=sort_keys)


def data_of(file: TreeFile, top: Node) -> Data:
    count = 0

    def read(node: Node) -> Data:
        nonlocal count
        if (count := count + 1) > _MOST_VALUES:
            raise file.error(top.start, f"a menu is over the limit of {_MOST_VALUES:,} values")
        node = node.original or node
        if node.kind is NodeKind.MAP:
            return {key: read(member) for key, member in node.members.items()}
        if node.kind is NodeKind.LIST:
            return [read(member) for member in node.members.values()]
        is_literal = node.kind is not NodeKind.TEXT and re.fullmatch(r"[-\w.~]*", node.value)
        return yaml.safe_load(node.value) if is_literal and node.value != "-" else node.value

    return read(top)


def replaced(data: Data, path: Sequence[str], value: Data) -> Data:
    """A copy with this value at the end of these keys."""
    if not path:
        return value
    fields = data if isinstance(data, dict) else {}
    return fields | {path[0]: replaced(fields.get(path[0]), path[1:], value)}


def origins(old: Sequence[Data], new: Sequence[Data]) -> list[int | None]:
    """For each new element, the old one that it is, or else the one in its place."""
    places = defaultdict(list)
    for index in reversed(range(len(old))):
        places[spelled(old[index])].append(index)
    found = [same.pop() if (same := places[spelled(each)]) else None for each in new]
    unused = set(range(len(old))) - set(found)
    last = -1
    for index, origin in enumerate(found):
        if origin is None and last + 1 in unused:
            found[index] = origin = last + 1
            unused.remove(origin)
        last = last if origin is None else origin
    return found


def rewrite(file: TreeFile, node: Node, new: Data) -> bytes:
    """The file with other data at this node, which is its root or has members."""
    if edits := _Rewriter(file).edits(node, new):
        return file.encode(splice(file.text, edits))
    if spelled(data_of(file, node)) == spelled(new):
        return file.encode(file.text)
    return file.encode(with_line_ends(file, new_text(type(file), new)))


def new_text(file_type: type[TreeFile], data: Data) -> str:
    if file_type is JsonFile:
        return json.dumps(data, ensure_ascii=False, indent=2, default=str) + "\n"
    return yaml.safe_dump(data, allow_unicode=True, sort_keys=False, width=10_000)


def with_line_ends(file: TextFile, text: str) -> str:
    return re.sub(r"\r?\n", file.newline, text)


class _Rewriter:
    def __init__(self, file: TreeFile) -> None:
        self._file = file

    def edits(self, node: Node, new: Data, in_brackets: bool = False) -> list[Edit] | None:
        """None where nothing of the node can stay."""
        old = data_of(self._file, node)
        if spelled(old) == spelled(new):
            return []
        if node.kind is NodeKind.TEXT and isinstance(new, str):
            return [Edit(node.start, node.end, self._file.spell_text(new, node, in_brackets))]
        if not (node.members and new and type(old) is type(new)):
            return None
        if isinstance(new, dict):
            members = [(key, node.members.get(key), value) for key, value in new.items()]
        else:
            found = (None if at is None else node.members[at] for at in origins(old, new))
            members = [(0, member, value) for member, value in zip(found, new, strict=True)]
        return [self._collection(node, members)]

    def _collection(self, node: Node, members: list[tuple[Segment, Node | None, Data]]) -> Edit:
        file, olds = self._file, list(node.members.values())
        start = olds[0].key_start
        # Without brackets, the comment at the end of a line goes with its member.
        ends = {each: each.end if node.style else file.line_end(each.end) for each in olds}
        gaps = {b: file.text[ends[a] : b.key_start] for a, b in pairwise(olds)}
        is_inline = bool(node.style) and file.line_at(start) == file.line_at(node.start)
        indent = file.indent_at(start) if node.style else " " * (start - file.line_start(start))
        usual_gap = ", " if is_inline else "," * bool(node.style) + file.newline + indent
        pieces = []
        for key, old, value in members:
            edits = None if old is None else self.edits(old, value, bool(node.style))
            if old is None or edits is None:
                text = self._member(node, key, value, is_inline)
                text = text.replace("\n", file.newline + indent)
            else:
                at = old.key_start
                shifted = (Edit(each.start - at, each.end - at, each.text) for each in edits)
                text = splice(file.text[at : ends[old]], shifted)
            pieces += [gaps.get(old, usual_gap) if old else usual_gap, text]
        return Edit(start, ends[olds[-1]], "".join(pieces[1:]))

    def _member(self, parent: Node, key: Segment, value: Data, is_inline: bool) -> str:
        file = self._file
        if not parent.style:
            data = {key: value} if parent.kind is NodeKind.MAP else [value]
            return new_text(type(file), data).removesuffix("\n")
        first = next(iter(parent.members.values()))
        step = file.indent_at(first.key_start).removeprefix(file.indent_at(parent.start))
        text = json.dumps(
            value, ensure_ascii=False, indent=None if is_inline else step, default=str
        )
        name = json.dumps(key, ensure_ascii=False)
        return f"{name}: {text}" if parent.kind is NodeKind.MAP else text

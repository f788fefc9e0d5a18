"""Adding and removing members of one collection, with the commas or lines that go with them."""

from collections.abc import Iterator, Mapping, Set
from functools import cached_property

from dragoman.formats.text import Edit
from dragoman.formats.trees.formatter import Formatter
from dragoman.formats.trees.nodes import Node, NodeKind, Segment, TreeFile


class MemberEditor:
    def __init__(self, file: TreeFile, node: Node, formatter: Formatter) -> None:
        self._file = file
        self._node = node
        self._formatter = formatter

    @cached_property
    def indent(self) -> str:
        last = next(reversed(self._node.members.values()), self._node)
        if self._node.style:
            return self._file.indent_at(last.key_start)
        return " " * (last.key_start - self._file.line_start(last.key_start))

    @cached_property
    def _is_spaced(self) -> bool:
        """Whether it is a list in block style with a blank line between all its elements."""
        _, *later = self._node.members.values()
        if self._node.style or self._node.kind is not NodeKind.LIST or not later:
            return False
        return all(self._follows_blank_line(self._start(member)) for member in later)

    def _follows_blank_line(self, offset: int) -> bool:
        start = self._file.line_start(offset)
        return not self._file.text[self._file.line_start(start - 1) : start].strip()

    def edits(
        self, removed: Set[Segment], added: Mapping[Segment | None, list[str]]
    ) -> Iterator[Edit]:
        """`added` has new members by the key of the one that they follow, or None to come first."""
        if not removed and not added:
            return
        node, file = self._node, self._file
        separator = self._formatter.comma(node) if node.style else file.newline + self.indent
        entries = node.entries()
        if self._is_spaced:
            separator = file.newline + separator
        first, last = entries[0][1], entries[-1][1]
        if len(removed) == len(node.members):
            yield self._replace_all(first, last, separator.join(added.get(None, ())))
            return
        for key, texts in added.items():
            if key is None:
                start = first.key_start if entries[0][0] in removed else self._start(first)
                yield Edit(start, start, separator.join([*texts, ""]))
            else:
                end = self._end(node.members[key])
                yield Edit(end, end, separator.join(["", *texts]))
        yield from self._removals(entries, removed)

    def _removals(
        self, entries: list[tuple[Segment, Node]], removed: Set[Segment]
    ) -> Iterator[Edit]:
        """Each takes the separator before it along; leading members take the one after."""
        file = self._file
        is_leading = True
        for index, (key, member) in enumerate(entries):
            is_leading = is_leading and key in removed
            if is_leading:
                yield Edit(member.key_start, self._start(entries[index + 1][1]), "")
            elif key in removed and self._node.style:
                yield Edit(entries[index - 1][1].end, member.end, "")
            elif key in removed:
                start = file.line_start(member.key_start)
                if self._is_spaced and self._follows_blank_line(start):
                    start = file.line_start(start - 1)
                above = file.line_end(file.line_start(start - 1))
                yield Edit(above, self._end(member), "")

    def _replace_all(self, first: Node, last: Node, text: str) -> Edit:
        if self._node.style and not text:
            return Edit(self._node.start + 1, self._node.end - 1, "")
        # Dashes may stand right below their key, and brackets may not.
        key_start = self._node.key_start
        is_flush = len(self.indent) == key_start - self._file.line_start(key_start)
        empty = "{}" if self._node.kind is NodeKind.MAP else "  []" if is_flush else "[]"
        return Edit(first.key_start, self._end(last), text or empty)

    def _start(self, member: Node) -> int:
        """Where a member begins, counting the comments right above it, but not a file's own."""
        file, start = self._file, member.key_start
        if self._node.style or file.indent_at(start) != self.indent:
            return start
        while file.line_at(start) > 1:
            above = file.line_start(file.line_start(start) - 1)
            if not file.text.startswith(f"{self.indent}#", above):
                return start
            start = above + len(self.indent)
        return member.key_start

    def _end(self, member: Node) -> int:
        return member.end if self._node.style else self._file.line_end(member.end)

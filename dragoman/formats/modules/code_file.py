"""What JavaScript's objects and PHP's arrays share: they are read as a tree, like JSON."""

import re
from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterator
from typing import ClassVar

import tree_sitter

from dragoman.formats.entries import forbids_translation
from dragoman.formats.modules.parsing import parse
from dragoman.formats.trees.catalog import TreeCatalog
from dragoman.formats.trees.nodes import Node, NodeKind, Segment, TreeFile
from dragoman.model.failures import Finding
from dragoman.model.units import Unit

SyntaxNode = tree_sitter.Node

_CONTINUATION_BYTE = re.compile(rb"[\x80-\xbf]")
_STRING = re.compile(r"""'[^'\n]*+'|"[^"\n]*+"|`[^`]*+`""")
_QUOTED_WORDS = re.compile(
    r"""["'`](?:[^"'`\n]{0,200}? )?[^\W\d_]{2,40}+[ ,.!?][^\n]|[}] [^\W\d_]{3}"""
)


class CodeFile(TreeFile):
    has_comments = True
    language: ClassVar[tree_sitter.Language]
    language_name: ClassVar[str]

    @abstractmethod
    def _exported(self, program: SyntaxNode) -> SyntaxNode:
        """The expression that holds the messages."""

    @abstractmethod
    def _value(self, expression: SyntaxNode, depth: int) -> Node: ...

    def note_for(self, node: Node) -> str:
        return self._notes.get(node, "")

    def _parse(self) -> Node:
        self._notes: dict[Node, str] = {}
        data = self.text.encode()
        self._continuations = [found.start() for found in _CONTINUATION_BYTE.finditer(data)]
        program, is_valid = parse(self.language, data)
        if not is_valid:
            while faulty := next((each for each in program.children if each.has_error), None):
                program = faulty
            raise self.error(self._span(program)[0], f"not valid {self.language_name}")
        exported = self._exported(program)
        root = self._value(exported, 1)
        if not root.is_collection:
            raise self.error(
                root.start, "expected the messages themselves, not code that makes them"
            )
        root.key_start = root.key_end = root.start
        return root

    def _span(self, node: SyntaxNode) -> tuple[int, int]:
        start, end = (at - bisect_left(self._continuations, at) for at in node.byte_range)
        return start, end

    def _raw(self, node: SyntaxNode) -> str:
        return self.text[slice(*self._span(node))]

    def _code(self, expression: SyntaxNode, *, is_constant: bool = False) -> Node:
        kind = NodeKind.LITERAL if is_constant else NodeKind.CODE
        return Node(kind, *self._span(expression), self._raw(expression).replace("\r\n", "\n"))

    def _operands(self, expression: SyntaxNode, operator: str) -> list[SyntaxNode]:
        """Of a chain such as `a + b + c`."""
        operands = []
        while expression.type == "binary_expression":
            left, sign, right = (each for each in expression.children if each.type != "comment")
            if sign.type != operator:
                break
            operands.append(right)
            expression = left
        return [expression, *reversed(operands)]

    def _members(self, collection: SyntaxNode) -> Iterator[tuple[SyntaxNode, str]]:
        """Each with the comments right above it and the one that ends its line."""
        member, comments, above, row = None, list[str](), list[str](), collection.start_point[0]
        for child in collection.named_children:
            first, last = child.start_point[0], child.end_point[0]
            if child.type != "comment":
                if member:
                    yield member, _note(comments)
                member, comments, above = child, above if first <= row + 1 else [], []
            elif first == row and not above:
                comments.append(self._raw(child))
            else:
                above = [*(above if first <= row + 1 else []), self._raw(child)]
            row = last
        if member:
            yield member, _note(comments)

    def _add(
        self, parent: Node, key: Segment, name: SyntaxNode | None, node: Node, note: str
    ) -> None:
        node.key_start, node.key_end = self._span(name) if name else (node.start, node.start)
        if note:
            self._notes[node] = note
            if forbids_translation(note):
                node.kind, node.members = NodeKind.LITERAL, {}
                node.value = self.text[node.start : node.end]
        self.add_member(parent, key, node)


class CodeCatalog(TreeCatalog):
    def check(self, unit: Unit, value: str, *, strict: bool = False) -> Iterator[Finding]:
        yield from super().check(unit, value, strict=strict)
        if unit is self.units[0]:
            yield from self._untranslated_code()

    def _untranslated_code(self) -> Iterator[Finding]:
        """No unit stands for code, so these findings go with the first."""
        for path, node in self._tree.body.leaves():
            if node.kind is NodeKind.CODE and _QUOTED_WORDS.search(node.value) and self._target:
                held = self._target.root.find((*self._target_root, *path))
                if held is None or _wordings(held.value) & _wordings(node.value):
                    message = (
                        f"{self._shape.name(path)} is code with words in it; translate it by hand"
                    )
                    line = self._target.line_at(held.start) if held else None
                    yield Finding("code", message, self.item.target, line, is_error=False)


def _wordings(code: str) -> set[str]:
    """The code itself, and its strings that hold words."""
    return {code, *filter(_QUOTED_WORDS.search, _STRING.findall(code))}


def _note(comments: list[str]) -> str:
    lines = (line.strip("/*# \t") for comment in comments for line in comment.splitlines())
    return " ".join(filter(None, lines))

"""PHP files that return an array of messages, as Laravel's do."""

import re
from textwrap import dedent

import tree_sitter
import tree_sitter_php

from dragoman.formats.modules.code_file import CodeCatalog, CodeFile, SyntaxNode
from dragoman.formats.trees.nodes import Node, NodeKind

_ARRAY = "array_creation_expression"
_CONSTANTS = ("integer", "float", "boolean")
_STRINGS = ("string", "encapsed_string", "heredoc", "nowdoc")
_PLAIN_PARTS = ("string_content", "escape_sequence", "nowdoc_string")
_ESCAPE = re.compile(
    rb'\\(?:([nrtvef\\$"])|([0-7]{1,3})|x([0-9a-fA-F]{1,2})|u\{([0-9a-fA-F]{1,5})\})'
)
_LETTERS = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"v": b"\v", b"e": b"\x1b", b"f": b"\f"}
_DOUBLE_QUOTED = str.maketrans(
    {"\\": "\\\\", '"': '\\"', "$": "\\$", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
)


class PhpFile(CodeFile):
    language = tree_sitter.Language(tree_sitter_php.language_php())
    language_name = "PHP"
    key_separator = " => "
    map_brackets = ("[", "]")

    def spell_text(self, value: str, like: Node, in_brackets: bool) -> str:
        if like.style == '"' or re.search("[\r\n]", value):
            return f'"{value.translate(_DOUBLE_QUOTED)}"'
        return "'" + re.sub(r"[\\']", r"\\\g<0>", value) + "'"

    def spell_key(self, key: str, like: str) -> str:
        if like == key:
            return key
        return self.spell_text(key, Node(NodeKind.TEXT, 0, 0, style=like[:1]), in_brackets=True)

    def _exported(self, program: SyntaxNode) -> SyntaxNode:
        """What the file returns, or else the one array that it assigns."""
        assigned: dict[str, list[SyntaxNode]] = {}
        for statement in program.named_children:
            parts = [each for each in statement.named_children if each.type != "comment"]
            if statement.type == "return_statement" and parts:
                values = assigned.get(self._raw(parts[0]), parts)
                return values[0] if len(values) == 1 else parts[0]
            if parts and parts[0].type == "assignment_expression":
                left, *_, right = parts[0].named_children
                assigned.setdefault(self._raw(left).partition("[")[0], []).append(right)
        arrays = [values for values in assigned.values() if values[0].type == _ARRAY]
        if len(arrays) != 1 or len(arrays[0]) != 1:
            raise self.error(0, "it returns no array of messages")
        return arrays[0][0]

    def _value(self, expression: SyntaxNode, depth: int) -> Node:
        if expression.type == _ARRAY:
            return self._array(expression, depth)
        if expression.type == "null":
            return Node(NodeKind.NULL, *self._span(expression), "null")
        start, end = self._span(expression)
        texts = [self._string(each) for each in self._operands(expression, ".")]
        if None in texts:
            return self._code(expression, is_constant=expression.type in _CONSTANTS)
        quote = '"' if self.text[start] == '"' else "'"
        return Node(NodeKind.TEXT, start, end, "".join(filter(None, texts)), quote)

    def _array(self, expression: SyntaxNode, depth: int) -> Node:
        start, end = self._span(expression)
        self._check_depth(depth, start)
        members = [
            (member, [each for each in member.named_children if each.type != "comment"], note)
            for member, note in self._members(expression)
        ]
        is_list = bool(members) and all(len(parts) == 1 for _, parts, _ in members)
        opening = next(each for each in expression.children if each.type in ("[", "("))
        style = self.text[start : self._span(opening)[1]]
        node = Node(NodeKind.LIST if is_list else NodeKind.MAP, start, end, style=style)
        for member, (name, *value), note in members:
            key = self._raw(name) if name.type == "integer" else self._string(name)
            if is_list:
                self._add(node, len(node.members), None, self._value(name, depth + 1), note)
            elif value and key is not None:
                self._add(node, key, name, self._value(value[0], depth + 1), note)
            else:
                self._add(node, self._raw(name), None, self._code(member), "")
        return node

    def _string(self, expression: SyntaxNode) -> str | None:
        """None for anything but a string without variables."""
        body = expression.child_by_field_name("value") or expression
        if expression.type not in _STRINGS or any(
            part.type not in _PLAIN_PARTS for part in body.named_children
        ):
            return None
        raw = self._raw(expression).replace("\r\n", "\n").lstrip("bB")
        if expression.type == "string":
            return re.sub(r"\\([\\'])", r"\1", raw[1:-1])
        is_quoted = raw.startswith('"')
        text = raw[1:-1] if is_quoted else dedent(raw.partition("\n")[2]).rpartition("\n")[0]
        if expression.type == "nowdoc" or "\\" not in text:
            return text
        try:
            return _ESCAPE.sub(lambda found: _unescaped(found, is_quoted), text.encode()).decode()
        except UnicodeError as error:
            cause = "this string's escapes are not valid UTF-8"
            raise self.error(self._span(expression)[0], cause) from error


class PhpCatalog(CodeCatalog):
    file_type = PhpFile


def _unescaped(found: re.Match[bytes], is_quoted: bool) -> bytes:
    if found[1]:
        return found[0] if found[1] == b'"' and not is_quoted else _LETTERS.get(found[1], found[1])
    if found[4]:
        return chr(int(found[4], 16)).encode()
    return bytes([int(found[2], 8) % 256 if found[2] else int(found[3], 16)])

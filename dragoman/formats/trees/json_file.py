"""JSON and ARB files. The standard library judges them; this finds where their values lie."""

import json
import re
from collections.abc import Iterator
from functools import cached_property

from dragoman.formats.trees.catalog import TreeCatalog
from dragoman.formats.trees.nodes import Node, NodeKind, TreeFile

# An unclosed string runs to the end, so that even a broken file is scanned only once.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.?)*+"?|[{}\[\]]|[^\s"{}\[\]:,]+', re.DOTALL)
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_ESCAPED_LETTER = re.compile(r"\\u(?!00[0-7]|202[89])")


class JsonFile(TreeFile):
    def spell_text(self, value: str, like: Node, in_brackets: bool) -> str:
        return json.dumps(value, ensure_ascii=self._escapes_letters)

    def spell_key(self, key: str, like: str) -> str:
        return json.dumps(key, ensure_ascii=self._escapes_letters)

    @cached_property
    def _escapes_letters(self) -> bool:
        return self.text.isascii() and _ESCAPED_LETTER.search(self.text) is not None

    def _parse(self) -> Node:
        tokens = list(_TOKEN.finditer(self.text))
        self._validate(tokens)
        return self._node(tokens[0], iter(tokens[1:]))

    def _validate(self, tokens: list[re.Match[str]]) -> None:
        depth = 0
        for token in tokens:
            if token[0] in "{[":
                depth += 1
                self._check_depth(depth, token.start())
            elif token[0] in "}]":
                depth -= 1
        try:
            json.loads(self.text, parse_int=str)
        except json.JSONDecodeError as error:
            raise self.error(error.pos, f"not valid JSON: {self._cause(error)}") from error

    def _cause(self, error: json.JSONDecodeError) -> str:
        found = self.text[error.pos : error.pos + 2]
        if found in ("//", "/*"):
            return "it allows no comments"
        if found[:1] in ("}", "]") and self.text[: error.pos].rstrip().endswith(","):
            return f"it allows no comma before {found[0]}"
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"

    def _node(self, token: re.Match[str], tokens: Iterator[re.Match[str]]) -> Node:
        first = token[0][0]
        if first == '"':
            return Node(NodeKind.TEXT, token.start(), token.end(), self._string(token), first)
        if first not in "{[":
            kind = NodeKind.NULL if token[0] == "null" else NodeKind.LITERAL
            return Node(kind, token.start(), token.end(), token[0])
        node = Node(NodeKind.MAP if first == "{" else NodeKind.LIST, token.start(), 0, style=first)
        while (token := next(tokens))[0] not in "}]":
            is_keyed = node.kind is NodeKind.MAP
            member = self._node(next(tokens) if is_keyed else token, tokens)
            member.key_start, member.key_end = token.span() if is_keyed else (member.start,) * 2
            self._add_member(node, self._string(token) if is_keyed else len(node.members), member)
        node.end = token.end()
        return node

    def _string(self, token: re.Match[str]) -> str:
        if "\\" not in token[0]:
            return token[0][1:-1]
        value: str = json.loads(token[0])
        if _SURROGATE.search(value):
            raise self.error(token.start(), "a string holds half of a surrogate pair")
        return value


class JsonCatalog(TreeCatalog):
    file_type = JsonFile

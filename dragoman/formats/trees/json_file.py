"""JSON and ARB files, with any comments and trailing commas.

The standard library judges them; this finds where their values lie.
"""

import json
import re
from collections.abc import Iterator
from functools import cached_property

from dragoman.formats.trees.catalog import TreeCatalog
from dragoman.formats.trees.commented import COMMENT
from dragoman.formats.trees.nodes import Node, NodeKind, TreeFile

# An unclosed string runs to the end, so that even a broken file is scanned only once.
_STRING = r'"(?:[^"\\]++|\\.?)*+"?'
_TOKEN = re.compile(rf'{_STRING}|[{{}}\[\]]|[^\s"{{}}\[\]:,]+', re.DOTALL)
_STRING_OR_COMMENT = re.compile(f"{_STRING}|({COMMENT})", re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(rf"{_STRING}|[{{\[]\s*+,|(,)(?=\s*+[}}\]])", re.DOTALL)
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_ESCAPED_LETTER = re.compile(r"\\u(?!00[0-7]|202[89])")


class JsonFile(TreeFile):
    def spell_text(self, value: str, like: Node, in_brackets: bool) -> str:
        return json.dumps(value, ensure_ascii=self._escapes_letters)

    def spell_key(self, key: str, like: str) -> str:
        return json.dumps(key, ensure_ascii=self._escapes_letters)

    def note_for(self, node: Node) -> str:
        """The comments on the lines right above a member, and the one that ends its line."""
        if not self._comments or not self._starts_line(node.key_start):
            return ""
        after = self._comments.get(self.line_at(node.end))
        comments = [after] if after and after.start() >= node.end else []
        line = self.line_at(node.key_start)
        while (above := self._comments.get(line - 1)) and self._starts_line(above.start()):
            comments.append(above)
            line = self.line_at(above.start())
        lines = (line for comment in reversed(comments) for line in comment[0].splitlines())
        return " ".join(filter(None, (line.strip("/* \t") for line in lines)))

    def _starts_line(self, offset: int) -> bool:
        return self.line_start(offset) + len(self.indent_at(offset)) == offset

    @cached_property
    def _escapes_letters(self) -> bool:
        return self.text.isascii() and _ESCAPED_LETTER.search(self.text) is not None

    def _parse(self) -> Node:
        # By the line on which each ends.
        self._comments: dict[int, re.Match[str]] = {}
        plain = self.text
        if "//" in plain or "/*" in plain:
            plain = _STRING_OR_COMMENT.sub(self._without_comment, plain)
        self.has_comments = bool(self._comments)
        if re.search(r",\s*+[}\]]", plain):
            plain = _STRING_OR_LAST_COMMA.sub(lambda found: " " if found[1] else found[0], plain)
        tokens = list(_TOKEN.finditer(plain))
        self._validate(plain, tokens)
        return self._node(tokens[0], iter(tokens[1:]))

    def _without_comment(self, found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        if found[1].startswith("/*") and not found[1][2:].endswith("*/"):
            raise self.error(found.start(), "not valid JSON: this comment is not closed")
        self._comments[self.line_at(found.end())] = found
        return re.sub(".", " ", found[1])

    def _validate(self, plain: str, tokens: list[re.Match[str]]) -> None:
        depth = 0
        for token in tokens:
            if token[0] in "{[":
                depth += 1
                self._check_depth(depth, token.start())
            elif token[0] in "}]":
                depth -= 1
        try:
            json.loads(plain, parse_int=str)
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
            raise self.error(error.pos, f"not valid JSON: {cause}") from error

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

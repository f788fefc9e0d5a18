"""JSON and ARB files, with any comments and trailing commas.

The standard library judges them; this finds where their values lie.
"""

import json
import re
from functools import cached_property

from dragoman.formats.trees.catalog import TreeCatalog
from dragoman.formats.trees.commented import COMMENT
from dragoman.formats.trees.nodes import Node, NodeKind, TreeFile

# An unclosed string runs to the end, so that even a broken file is scanned only once.
_STRING = r'"(?:[^"\\]++|\\.?)*+"?+'
_STRING_OR_BRACKET = re.compile(rf"{_STRING}|[{{}}\[\]]", re.DOTALL)
# A key and a value. With what separates it from the last one, so that none is searched for.
# Most are two strings without escapes, which the first two groups take.
_MEMBER = re.compile(
    r'[\s,]*+(?:"([^"\\]*+)"\s*+:\s*+"([^"\\]*+)"'
    rf'|(?:({_STRING})\s*+:\s*+)?({_STRING}|[{{}}\[\]]|[^\s"{{}}\[\]:,]++))'
)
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
        try:
            json.loads(plain, parse_int=str)
        except json.JSONDecodeError as error:
            self._refuse_deep_nesting(plain)
            cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
            raise self.error(error.pos, f"not valid JSON: {cause}") from error
        except RecursionError:
            self._refuse_deep_nesting(plain)
            raise
        return self._tree(plain)

    def _without_comment(self, found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        if found[1].startswith("/*") and not found[1][2:].endswith("*/"):
            raise self.error(found.start(), "not valid JSON: this comment is not closed")
        self._comments[self.line_at(found.end())] = found
        return re.sub(".", " ", found[1])

    def _refuse_deep_nesting(self, plain: str) -> None:
        depth = 0
        for token in _STRING_OR_BRACKET.finditer(plain):
            depth += (token[0] in "{[") - (token[0] in "}]")
            self._check_depth(depth, token.start())

    def _tree(self, plain: str) -> Node:
        """Of valid JSON. Each collection joins its parent once it is closed."""
        parent, text = Node(NodeKind.LIST, 0, 0), NodeKind.TEXT
        opened: list[tuple[Node, re.Match[str]]] = []
        for member in _MEMBER.finditer(plain.rstrip()):
            if member.lastindex == 2:
                (key_start, key_end), (start, end) = member.span(1), member.span(2)
                node = Node(text, start - 1, end + 1, member[2], '"')
                node.key_start, node.key_end = key_start - 1, key_end + 1
                if parent.members.setdefault(member[1], node) is not node:
                    self.add_member(parent, member[1], node)
                continue
            start, end = member.span(4)
            first = plain[start]
            if first == '"':
                node = Node(text, start, end, self._string(plain, start, end), first)
            elif first in "{[":
                self._check_depth(len(opened) + 1, start)
                opened.append((parent, member))
                parent = Node(
                    NodeKind.MAP if first == "{" else NodeKind.LIST, start, 0, style=first
                )
                continue
            elif first in "}]":
                node, parent.end = parent, end
                parent, member = opened.pop()
            else:
                kind = NodeKind.NULL if first == "n" else NodeKind.LITERAL
                node = Node(kind, start, end, plain[start:end])
            start, end = member.span(3)
            if start < 0:
                node.key_start = node.key_end = node.start
                self.add_member(parent, len(parent.members), node)
            else:
                node.key_start, node.key_end = start, end
                self.add_member(parent, self._string(plain, start, end), node)
        return node

    def _string(self, plain: str, start: int, end: int) -> str:
        value = plain[start + 1 : end - 1]
        if "\\" in value and _SURROGATE.search(value := json.loads(plain[start:end])):
            raise self.error(start, "a string holds half of a surrogate pair")
        return value


class JsonCatalog(TreeCatalog):
    file_type = JsonFile

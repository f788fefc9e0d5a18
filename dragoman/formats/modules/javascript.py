"""JavaScript and TypeScript modules that export an object of messages."""

import re
from collections.abc import Iterator
from functools import cached_property

import tree_sitter
import tree_sitter_typescript

from dragoman.formats.modules.code_file import CodeCatalog, CodeFile, SyntaxNode
from dragoman.formats.text import MAX_NESTING, Edit, joined_surrogates, splice
from dragoman.formats.trees.nodes import Node, NodeKind, TreeFile
from dragoman.model.failures import FailureKind
from dragoman.model.locales import hyphenated, locale_key

_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_FUNCTIONS = ("arrow_function", "function_expression")
_CONSTANTS = ("number", "true", "false")
_BARE_KEY = re.compile(r"[A-Za-z_$][\w$]*|0|[1-9]\d*", re.ASCII)
_SUBSTITUTION = re.compile(r"\$\{[\w.]+\}")
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\}|(.))", re.S)
_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_SPELLINGS = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}


class JavaScriptFile(CodeFile):
    language = tree_sitter.Language(tree_sitter_typescript.language_typescript())
    language_name = "JavaScript or TypeScript"

    def spell_text(self, value: str, like: Node, in_brackets: bool) -> str:
        """Only the substitutions that `like` has are code. Any other stays text."""
        quote = like.style if like.style in ("'", '"', "`") else "'"
        other = {"'": '"', '"': "'"}.get(quote)
        # As Prettier chooses.
        if other and value.count(quote) > value.count(other):
            quote = other
        has_lines = quote == "`" and "\n" in like.value

        def escaped(found: re.Match[str]) -> str:
            sign = found[0]
            if sign in like.substitutions:
                return sign
            if sign[0] in f"\\${quote}":
                return f"\\{sign}"
            if sign == "\n" and has_lines:
                return self.newline
            return _SPELLINGS.get(sign) or f"\\u{ord(sign):04x}"

        template = r"|\$\{(?:[\w.]+\})?" if quote == "`" else ""
        spelled = re.sub(rf"[\\{quote}\x00-\x1f\u2028\u2029]{template}", escaped, value)
        return f"{like.head}{quote}{spelled}{quote}"

    def spell_key(self, key: str, like: str) -> str:
        if like[:1] not in "'\"" and _BARE_KEY.fullmatch(key):
            return key
        return self.spell_text(key, Node(NodeKind.TEXT, 0, 0, style=like[:1]), in_brackets=True)

    def renamed(self, old: str, new: str) -> Iterator[Edit]:
        """For a copy in another locale, whose imports and export are named after that."""
        code = hyphenated(new)
        for statement in self._program.named_children:
            source = statement.child_by_field_name("source")
            if source and self._raw(source)[1] == ".":
                for part in re.compile(r"(?<=/)[\w-]+").finditer(self.text, *self._span(source)):
                    if locale_key(part[0]) == locale_key(old):
                        yield Edit(*part.span(), new)
        spellings = {hyphenated(old).replace("-", s): code.replace("-", s) for s in ("_", "")}
        pending = [self._program] if spellings.keys() & self._declared.keys() else []
        while pending:
            node = pending.pop()
            pending += node.named_children
            if node.type == "identifier" and (name := self._raw(node)) in self._declared:
                yield Edit(*self._span(node), spellings.get(name, name))

    @cached_property
    def _declared(self) -> dict[str, SyntaxNode]:
        """The values of the module's own variables."""
        statements = self._program.named_children
        return dict(pair for each in statements for pair in self._variables(each))

    def _variables(self, statement: SyntaxNode) -> Iterator[tuple[str, SyntaxNode]]:
        for each in (statement.child_by_field_name("declaration") or statement).named_children:
            name, value = each.child_by_field_name("name"), each.child_by_field_name("value")
            if each.type == "variable_declarator" and name and value:
                yield self._raw(name), value

    def _exported(self, program: SyntaxNode) -> SyntaxNode:
        self._program = program
        statements = program.named_children
        defaults = filter(None, map(self._default_export, statements))
        if default := next(defaults, None):
            return self._unwrapped(default)
        exports = [each for each in statements if each.type == "export_statement"]
        named = [value for each in exports for _, value in self._variables(each)]
        found = [self._unwrapped(value) for value in named or self._declared.values()]
        objects = [each for each in found if each.type == "object"]
        if len(objects) > 1:
            cause = "it has several objects; export one that holds all the messages"
            raise self.error(self._span(objects[1])[0], cause)
        if not objects:
            raise self.error(0, "it exports no object of messages")
        return objects[0]

    def _default_export(self, statement: SyntaxNode) -> SyntaxNode | None:
        parts = _parts(statement)
        if statement.type == "export_statement":
            is_default = any(each.type in ("default", "=") for each in statement.children)
            return parts[-1] if is_default else None
        if statement.type != "expression_statement":
            return None
        left, right = (parts[0].child_by_field_name(side) for side in ("left", "right"))
        if left and self._raw(left) in ("module.exports", "exports.default"):
            return right
        return parts[0] if self._raw(parts[0]).startswith("define(") else None

    def _unwrapped(self, expression: SyntaxNode) -> SyntaxNode:
        """Past variables, casts, and wrappers such as `defineI18nLocale(() => ({…}))`."""
        for _ in range(MAX_NESTING):
            inner, parts = None, _parts(expression)
            if expression.type == "identifier":
                inner = self._declared.get(self._raw(expression))
            elif expression.type in (*_WRAPPERS, "return_statement"):
                inner = next(iter(parts), None)
            elif expression.type in (
                *_FUNCTIONS,
                "call_expression",
                "arguments",
                "statement_block",
            ):
                inner = next(reversed(parts), None)
            if inner is None:
                break
            expression = inner
        return expression

    def _value(self, expression: SyntaxNode, depth: int) -> Node:
        if expression.type in ("object", "array"):
            return self._collection(expression, depth)
        if expression.type == "null":
            return Node(NodeKind.NULL, *self._span(expression), "null")
        self._refuse_variable(expression)
        is_constant = expression.type in _CONSTANTS
        return self._text(expression) or self._code(expression, is_constant=is_constant)

    def _refuse_variable(self, expression: SyntaxNode) -> None:
        """Its messages would be copied into every target, and pass for translated."""
        name = self._raw(expression).removeprefix("...") if expression.type != "string" else ""
        if name in self._declared and self._unwrapped(self._declared[name]).type == "object":
            cause = f"the messages in {name} are not read; write them here, or import them"
            raise self.error(self._span(expression)[0], cause)

    def _collection(self, expression: SyntaxNode, depth: int) -> Node:
        start, end = self._span(expression)
        self._check_depth(depth, start)
        is_list = expression.type == "array"
        node = Node(NodeKind.LIST if is_list else NodeKind.MAP, start, end, style=self.text[start])
        for member, note in self._members(expression):
            name, value = (member.child_by_field_name(part) for part in ("key", "value"))
            if is_list:
                self._add(node, len(node.members), None, self._value(member, depth + 1), note)
            elif name and value and name.type != "computed_property_name":
                key = self._string(name) if name.type == "string" else self._raw(name)
                self._add(node, key, name, self._value(value, depth + 1), note)
            else:
                self._refuse_variable(member)
                name = name or member.child_by_field_name("name") or member
                self._add(node, self._raw(name), None, self._code(member), "")
        return node

    def _text(self, expression: SyntaxNode) -> Node | None:
        """A string, a sum of strings, or a function that only fills in a template."""
        start, end = self._span(expression)
        body = _parts(expression)[-1] if expression.type == "arrow_function" else expression
        strings = self._operands(body, "+")
        if any(each.type not in ("string", "template_string") for each in strings):
            return None
        parts = (part for each in strings for part in each.named_children)
        code = tuple(self._raw(part) for part in parts if part.type == "template_substitution")
        if not all(map(_SUBSTITUTION.fullmatch, code)):
            return None
        text, first = "".join(map(self._string, strings)), self._span(strings[0])[0]
        quote = "`" if code else self.text[first]
        head = self.text[start:first]
        return Node(NodeKind.TEXT, start, end, text, quote, head=head, substitutions=code)

    def _string(self, string: SyntaxNode) -> str:
        text = self._raw(string)[1:-1].replace("\r\n", "\n")
        if "\\" not in text:
            return text
        return joined_surrogates(self, self._span(string)[0], _ESCAPE.sub(_unescaped, text))


class JavaScriptCatalog(CodeCatalog):
    file_type = JavaScriptFile

    def _source_copy(self) -> TreeFile:
        copy = super()._source_copy()
        assert isinstance(copy, JavaScriptFile)
        edits = list(copy.renamed(self.item.source_locale, self.item.locale))
        data = copy.encode(splice(copy.text, edits))
        return (
            JavaScriptFile(FailureKind.CATALOG_STRUCTURE, self.item.target, data) if edits else copy
        )


def _parts(node: SyntaxNode) -> list[SyntaxNode]:
    return [each for each in node.named_children if each.type != "comment"]


def _unescaped(found: re.Match[str]) -> str:
    number = found[1] or found[2] or found[3]
    return chr(int(number, 16)) if number else _LETTERS.get(found[4], found[4])

"""Reading and spelling a Fluent pattern, whose text is what the file has, less its indentation."""

import re
from collections.abc import Iterator

from fluent.syntax import FluentParser, ast

from dragoman.formats.syntaxes.syntax import MessageSyntaxError
from dragoman.formats.text import MAX_NESTING, TOO_DEEP

_BRACE_OR_ENTRY = re.compile(r'[{}()]|"(?:[^"\\\n]|\\.){1,9}"|\n(?=[A-Za-z#-])')


class FluentError(MessageSyntaxError):
    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(cause)
        self.offset = offset


def parse_resource(text: str) -> ast.Resource:
    """Raises `FluentError`, where Fluent itself would skip an entry and say nothing."""
    _limit_nesting(text)
    try:
        resource = FluentParser().parse(text)
    except RecursionError:
        raise _too_deep(0) from None
    for entry in resource.body:
        if isinstance(entry, ast.Junk):
            note = entry.annotations[0]
            place = min(span_of(note)[0], span_of(entry)[1] - 1)
            raise FluentError(place, f"not valid Fluent: {note.message}")
    return resource


def parse_pattern(text: str) -> tuple[ast.Pattern, str]:
    """With the resource that its positions refer to. Raises `FluentError`."""
    resource = f"key ={spell_pattern(text, '    ')}\n"
    first, *others = parse_resource(resource).body
    if others or not isinstance(first, ast.Message) or first.attributes or not first.value:
        raise FluentError(0, 'a line may not start with a dot; write {"."}')
    if pattern_text(resource, first.value)[0] != text:
        raise FluentError(0, 'Fluent drops the space at its edge; write {" "}')
    return first.value, resource


def pattern_text(resource: str, pattern: ast.Pattern) -> tuple[str, int]:
    """The text, and where it ends."""
    start, end = span_of(pattern)
    raw = resource[start:end].rstrip(" \r\n")
    lines = raw.replace("\r\n", "\n").split("\n")
    is_block = resource[start - 1] == "\n"
    indented = lines if is_block else lines[1:]
    depth = min((len(x) - len(x.lstrip(" ")) for x in indented if x.strip(" ")), default=0)
    dedented = [*([] if is_block else lines[:1]), *(line[depth:] for line in indented)]
    return "\n".join(dedented), start + len(raw)


def spell_pattern(text: str, indent: str) -> str:
    """All that follows the `=` or a variant's key."""
    if "\n" not in text:
        return f" {text}"
    # At the start of a line these would be syntax.
    lead = " " if text[0] in "[*." else f"\n{indent}"
    return lead + re.sub(r"\n(?=.)", f"\n{indent}", text)


def span_of(node: ast.SyntaxNode) -> tuple[int, int]:
    assert node.span
    return node.span.start, node.span.end


def walk(node: ast.BaseNode) -> Iterator[ast.BaseNode]:
    yield node
    for name, field in vars(node).items():
        for child in field if isinstance(field, list) else [field]:
            if isinstance(child, ast.BaseNode) and name != "span":
                yield from walk(child)


def _limit_nesting(text: str) -> None:
    depth = 0
    for found in _BRACE_OR_ENTRY.finditer(text):
        depth = 0 if found[0] == "\n" else depth + (found[0] in "{(") - (found[0] in "})")
        if depth > MAX_NESTING:
            raise _too_deep(found.start())


def _too_deep(offset: int) -> FluentError:
    return FluentError(offset, TOO_DEEP)

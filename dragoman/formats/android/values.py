"""A resource's text as aapt2 reads it, and the way back."""

import re
from collections.abc import Callable, Iterator

from dragoman.formats.xml_file import (
    Element,
    Text,
    XmlFile,
    escape_attribute,
    escape_text,
    is_well_formed,
)

REFERENCE = re.compile(r"@(?:\*?[\w.]+:)?[a-z]+/[\w.]+|@null|@empty|\?(?:[\w.]+:)?attr/[\w.]+")
CDATA = "CDATA"

_TOKEN = re.compile(r"""\\u[0-9A-Fa-f]{4}|\\.?|[ \t\r\n]+|["']|[^\\ \t\r\n"']+""", re.DOTALL)
_PLAIN_ESCAPE = re.compile(r"\\(?:u[0-9A-Fa-f]{4}|[nt\\])")
_LETTERS = {"n": "\n", "t": "\t"}
_SPELLED = {"\n": r"\n", "\t": r"\t", **{sign: f"\\{sign}" for sign in "\\'\"@?"}}
_UNSAFE = r"[\\\x00-\x1f\x7f-\x9f\u1680\u2000-\u200a\u2028\u2029\u205f\u3000\ufffe\uffff]"
_SPECIAL = re.compile(rf"""{_UNSAFE}|['"]|\A[@?]|\A | \Z|(?<= ) """)
_TAG = re.compile(r"(</?([\w:.-]++)(?:\s[^<>]*+|/)?>)")


def is_marker(element: Element) -> bool:
    """`<xliff:g>`, which marks a part as not to be translated and never reaches the app."""
    return element.name.endswith(":g")


def style_of(element: Element) -> str:
    """The names of the tags that are real elements in it, or else whether it has CDATA."""
    inner = (each.name for child in element.elements() for each in child.walk())
    tags = " ".join(dict.fromkeys(name for name in inner if not name.endswith(":g")))
    has_cdata = any(isinstance(each, Text) and each.is_cdata for each in element.children)
    return tags or CDATA * has_cdata


def read_value(file: XmlFile, element: Element) -> str:
    """With its tags, whether those are elements or escaped."""
    pieces: list[str] = []
    is_quoted = has_space = False
    for part in _parts(element):
        if isinstance(part, str):
            pieces += [" " * has_space, part]
            is_quoted = has_space = False
            continue
        for token in _TOKEN.findall(part.value):
            if token == '"':
                is_quoted = not is_quoted
            elif token[0] in " \t\r\n" and not is_quoted:
                has_space = bool(pieces)
            elif token == "'" and not is_quoted:
                raise file.error(part.start, r"an apostrophe must be written \'")
            elif token == r"\u":
                raise file.error(part.start, r"\u must be followed by four hexadecimal digits")
            else:
                pieces += [" " * has_space, _unescaped(token)]
                has_space = False
    return file.with_pairs_joined("".join(pieces), element.start)


def read_compose_value(file: XmlFile, element: Element) -> str:
    """Compose Multiplatform takes quotes and white space as they are."""
    text = _PLAIN_ESCAPE.sub(lambda found: _unescaped(found[0]), element.text)
    return file.with_pairs_joined(text, element.start)


def spell_value(text: str, style: str) -> str:
    if REFERENCE.fullmatch(text):
        return text
    if style == CDATA:
        return f"<![CDATA[{_escaped(text).replace(']]>', ']]]]><![CDATA[>')}]]>"
    if style and is_well_formed(marked := _with_tags(text, style.split().__contains__)):
        return marked
    return escape_text(_escaped(text))


def spell_compose_value(text: str) -> str:
    return escape_text(re.sub(_UNSAFE, _escape, text))


def _with_tags(text: str, is_element: Callable[[str], bool]) -> str:
    pieces, position = [], 0
    for tag in _TAG.finditer(text):
        if is_element(tag[2]):
            pieces += [_between_tags(text, position, tag.start()), tag[0]]
            position = tag.end()
    return "".join(pieces) + _between_tags(text, position, len(text))


def _between_tags(text: str, start: int, end: int) -> str:
    """A space beside a tag is not at the text's end, and needs no escape."""
    before, after = "x" * (start > 0), "x" * (end < len(text))
    escaped = _escaped(before + text[start:end] + after)
    return escape_text(escaped.removeprefix(before).removesuffix(after))


def _escaped(text: str) -> str:
    return _SPECIAL.sub(_escape, text)


def _escape(found: re.Match[str]) -> str:
    return _SPELLED.get(found[0]) or f"\\u{ord(found[0]):04X}"


def _unescaped(token: str) -> str:
    if token[0] != "\\":
        return token
    return chr(int(token[2:], 16)) if len(token) > 2 else _LETTERS.get(token[1:], token[1:])


def _parts(element: Element) -> Iterator[Text | str]:
    """Runs of text, and between them the tags, each in one spelling."""
    for child in element.children:
        if isinstance(child, Text):
            yield child
        elif isinstance(child, Element) and is_marker(child):
            yield from _parts(child)
        elif isinstance(child, Element):
            pairs = (f' {name}="{escape_attribute(v)}"' for name, v in child.attributes.items())
            yield f"<{child.name}{''.join(pairs)}{'/' * child.is_empty_tag}>"
            yield from _parts(child)
            yield "" if child.is_empty_tag else f"</{child.name}>"

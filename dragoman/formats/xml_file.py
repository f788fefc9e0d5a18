"""An XML file as a tree whose nodes know where they lie. Expat judges and reads it.

Nothing outside the file is ever loaded. Names stay as they are written, prefix included.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.parsers import expat

from dragoman.formats.text import MAX_CATALOG_BYTES, MAX_NESTING, TOO_DEEP, UTF_16, Edit, TextFile
from dragoman.model.failures import FailureKind

# Characters that one entity may stand for.
MAX_ENTITY = 10_000

_DECLARED = re.compile(rb"""<\?xml[^>]{0,99}?encoding\s*=\s*["']([\w.-]+)""")
_SINGLE_BYTE = re.compile(r"(?i)us-ascii|iso-8859-(?:[1-9]|1[3-6])|windows-125[0-8]")
_START_TAG = re.compile(r"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_ATTRIBUTE = re.compile(r"""(?<=\S)\s++([^\s=]++)\s*+=\s*+("[^"]*+"|'[^']*+')""")
_REFERENCE = re.compile(r"&([^\s&;#]++);")
_PREDEFINED = ("amp", "apos", "gt", "lt", "quot")
_LINE_REST = re.compile(r"[ \t]*+(?:<!--(?P<comment>(?:(?!--).)*+)-->[ \t]*+)?(?:\r\n?|\n)")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", "\r": "&#13;"})


class Text(NamedTuple):
    """With references resolved, and LF for each line end."""

    value: str
    start: int
    end: int
    is_cdata: bool = False


class Comment(NamedTuple):
    value: str
    start: int
    end: int


@dataclass(slots=True, eq=False)
class Element:
    name: str
    attributes: dict[str, str]
    # From the start tag's first character to past the end tag.
    start: int
    end: int
    # What lies between the tags. For `<a/>` both are `end`.
    inner_start: int
    inner_end: int
    children: list["Element | Text | Comment"] = field(default_factory=list)
    # Those on the lines directly above it, or before it on its line.
    comments: tuple[Comment, ...] = ()
    # Where the white space before it and those comments begins.
    lead: int = 0

    @property
    def is_empty_tag(self) -> bool:
        return self.inner_start == self.end

    @property
    def text(self) -> str:
        """All the text inside, without tags."""
        parts = (child for child in self.children if not isinstance(child, Comment))
        return "".join(each.value if isinstance(each, Text) else each.text for each in parts)

    def elements(self, *names: str) -> list["Element"]:
        """The children that have one of these names, or without names, all that are elements."""
        found = (child for child in self.children if isinstance(child, Element))
        return [each for each in found if not names or each.name in names]

    def find(self, name: str) -> "Element | None":
        return next(iter(self.elements(name)), None)

    def walk(self) -> Iterator["Element"]:
        yield self
        for child in self.elements():
            yield from child.walk()


class Attribute(NamedTuple):
    # With the white space before it.
    span: tuple[int, int]
    # Between the quotes.
    value_span: tuple[int, int]


class XmlFile(TextFile):
    """Parses on creation. `FileError` of the given kind says why a file is not valid."""

    def __init__(self, kind: FailureKind, path: str, data: bytes) -> None:
        found = _DECLARED.match(data)
        declared = found[1].decode() if found else "UTF-8"
        charset = declared if _SINGLE_BYTE.fullmatch(declared) else "UTF-8"
        super().__init__(kind, path, data, UTF_16.get(data[:2], charset))
        if declared != charset and declared.upper() not in ("UTF-8", "UTF8"):
            raise self.error(
                0, f"it declares the encoding {declared}; declare and save it as UTF-8"
            )
        self.root = _XmlReader(self).read()

    def encode(self, text: str) -> bytes:
        return (self.bom + text).encode(self.charset, "xmlcharrefreplace")

    def attributes_of(self, element: Element) -> dict[str, Attribute]:
        found = _ATTRIBUTE.finditer(self.text, element.start, element.inner_start)
        return {m[1]: Attribute(m.span(), (m.start(2) + 1, m.end(2) - 1)) for m in found}

    def span_of(self, first: Element, last: Element | None = None) -> tuple[int, int]:
        """All that goes with an entry: its comments, the blank lines above, and its line's end."""
        end = (last or first).end
        if not (line_above := _LINE_REST.match(self.text, first.lead)):
            return first.lead, end
        rest = _LINE_REST.match(self.text, end)
        return line_above.end(), rest.end() if rest else end

    def comments_of(self, element: Element) -> list[str]:
        """Those above it and the one that ends its line, each as one line."""
        rest = _LINE_REST.match(self.text, element.end)
        texts = [*(comment.value for comment in element.comments), rest and rest["comment"]]
        return [" ".join(text.split()) for text in texts if text]

    def append(self, element: Element, markup: str) -> Edit:
        """Adds children, which are whole lines or none, before the element's end tag."""
        line = self.line_start(element.inner_end)
        if not self.text[line : element.inner_end].strip():
            return Edit(line, line, markup)
        if markup.endswith(self.newline):
            markup = self.newline + markup + self.indent_at(element.start)
        if element.is_empty_tag:
            return Edit(element.end - 2, element.end, f">{markup}</{element.name}>")
        return Edit(element.inner_end, element.inner_end, markup)


def escape_text(text: str) -> str:
    return text.translate(_ESCAPES).replace("]]>", "]]&gt;")


def escape_attribute(text: str) -> str:
    """For a value in double quotes."""
    return escape_text(text).replace('"', "&quot;").replace("\n", "&#10;").replace("\t", "&#9;")


def is_well_formed(content: str) -> bool:
    """Whether the markup may stand between an element's tags."""
    try:
        expat.ParserCreate().Parse(f"<a>{content}</a>", True)
    except expat.ExpatError:
        return False
    return True


class _XmlReader:
    def __init__(self, file: XmlFile) -> None:
        self._file = file
        self._data = file.text.encode()
        # The latest event's place, in bytes and in characters.
        self._byte = self._offset = 0
        self._open = [Element("", {}, 0, 0, 0, 0)]
        self._pieces: list[str] = []
        self._markup_end = 0
        self._entity_sizes: dict[str, int] = dict.fromkeys(_PREDEFINED, 1)
        parser = self._parser = expat.ParserCreate("UTF-8")
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._pieces.append
        parser.CommentHandler = self._comment
        parser.ProcessingInstructionHandler = lambda *_: self._pass("?>")
        parser.StartCdataSectionHandler = self._end_text
        parser.EndCdataSectionHandler = lambda: self._pass("]]>", is_cdata=True)
        parser.EntityDeclHandler = self._declare_entity
        parser.EndDoctypeDeclHandler = self._limit_expansion
        parser.AttlistDeclHandler = lambda *_: self._refuse("it may not declare attributes")
        parser.SkippedEntityHandler = lambda name, _: self._refuse(f"&{name}; is not declared")

    def read(self) -> Element:
        try:
            self._parser.Parse(self._data, True)
        except expat.ExpatError as error:
            offset = len(self._data[: self._parser.ErrorByteIndex].decode(errors="ignore"))
            cause = f"not valid XML: {expat.ErrorString(error.code)} at column {error.offset + 1}"
            raise self._file.error(offset, cause) from error
        return self._open[0].elements()[0]

    def _here(self) -> int:
        if (byte := self._parser.CurrentByteIndex) > self._byte:
            self._offset += len(self._data[self._byte : byte].decode())
            self._byte = byte
        return self._offset

    def _refuse(self, cause: str) -> None:
        raise self._file.error(self._here(), cause)

    def _end_text(self) -> int:
        """Call where markup begins. Gives that place."""
        here = self._here()
        if self._pieces:
            self._open[-1].children.append(Text("".join(self._pieces), self._markup_end, here))
            self._pieces.clear()
        self._markup_end = here
        return here

    def _pass(self, closing: str, *, is_cdata: bool = False) -> None:
        start = self._markup_end if is_cdata else self._end_text()
        self._markup_end = self._file.text.index(closing, start + 2) + len(closing)
        if is_cdata:
            text = Text("".join(self._pieces), start, self._markup_end, is_cdata=True)
            self._open[-1].children.append(text)
            self._pieces.clear()

    def _comment(self, value: str) -> None:
        start = self._end_text()
        self._markup_end = self._file.text.index("-->", start + 4) + 3
        self._open[-1].children.append(Comment(value, start, self._markup_end))

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        start = self._end_text()
        if len(self._open) > MAX_NESTING:
            self._refuse(TOO_DEEP)
        tag = _START_TAG.match(self._file.text, start)
        end = self._markup_end = tag.end() if tag else start
        element = Element(name, attributes, start, end, end, end)
        element.comments, element.lead = _lead_of(start, self._open[-1].children)
        self._open[-1].children.append(element)
        self._open.append(element)

    def _end(self, name: str) -> None:
        element, text = self._open[-1], self._file.text
        if not text.startswith("/>", element.inner_start - 2):
            element.inner_end = self._end_text()
            element.end = self._markup_end = text.index(">", element.inner_end) + 1
        self._open.pop()

    def _declare_entity(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or is_parameter or "<" in value:
            return self._refuse(f"the entity {name} may only stand for text that is given here")
        sizes = (self._entity_sizes.get(inner, MAX_ENTITY) for inner in _REFERENCE.findall(value))
        size = self._entity_sizes[name] = len(value) + sum(sizes)
        if size > MAX_ENTITY:
            self._refuse(
                f"the entity {name} is over the limit of {MAX_ENTITY:,} characters, "
                "or uses one that is not declared before it"
            )
        return None

    def _limit_expansion(self) -> None:
        names = (found[1] for found in _REFERENCE.finditer(self._file.text))
        if sum(self._entity_sizes.get(name, 0) for name in names) > MAX_CATALOG_BYTES:
            self._refuse(f"its entities expand past the limit of {MAX_CATALOG_BYTES // 10**6} MB")


def _lead_of(
    start: int, earlier: list[Element | Text | Comment]
) -> tuple[tuple[Comment, ...], int]:
    """The comments that go with an element, and where the white space before them begins."""
    comments: list[Comment] = []
    # Comments count once a line break shows that they do not trail an earlier element.
    pending: list[Comment] = []
    lead = start
    for node in reversed(earlier):
        if isinstance(node, Comment):
            pending.append(node)
        elif isinstance(node, Element) or node.is_cdata or node.value.strip():
            break
        elif "\n" in node.value:
            comments, pending, lead = comments + pending, [], node.start
            if node.value.count("\n") > 1:
                break
        elif not pending:
            lead = node.start
    return tuple(reversed(comments)), lead

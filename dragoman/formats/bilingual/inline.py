"""XLIFF's inline elements, which a text shows as short tags such as `<x id="NAME"/>`."""

import re
from dataclasses import dataclass, field

from dragoman.formats.xml_file import (
    Element,
    Text,
    XmlFile,
    escape_attribute,
    escape_text,
    is_well_formed,
)

# These surround words. Any other stands for code, even where it has content.
_PAIRED = ("g", "pc")
_NAMING = ("id", "startRef", "hex", "equiv", "equivStart")
_DESCRIBING = ("equiv-text", "disp", "dispStart")
_TAG = re.compile(r'(<(?:x|bx|ex|g|ph|bpt|ept|it|pc|sc|ec|cp)(?: \w++="[^"<]*+")++/?>|</(?:g|pc)>)')


@dataclass
class InlineText:
    text: str = ""
    # By short tag, the file's spelling of it, and what the file says that it stands for.
    spellings: dict[str, str] = field(default_factory=dict)
    meanings: dict[str, str] = field(default_factory=dict)
    # Words that are marked as not to be translated.
    protected: list[str] = field(default_factory=list)

    def spell(self, translation: str, escapes: dict[int, str]) -> str:
        """With the source's own elements in place of their short tags."""
        pieces = _TAG.split(translation)
        # A source may also have such a tag as mere text.
        literal = set(_TAG.findall(self.text)) - self.spellings.keys()
        return "".join(
            self.spellings.get(piece, piece)
            if index % 2 and piece not in literal
            else escape_text(piece).translate(escapes)
            for index, piece in enumerate(pieces)
        )


def has_matching_tags(text: str) -> bool:
    return "<" not in text or is_well_formed(InlineText().spell(text, {}))


def read_inline(file: XmlFile, element: Element | None) -> InlineText:
    read = InlineText()
    read.text = _content(file, element, read) if element else ""
    return read


def _content(file: XmlFile, parent: Element, read: InlineText) -> str:
    pieces = []
    for child in parent.children:
        if isinstance(child, Text):
            pieces.append(child.value)
        elif isinstance(child, Element) and child.name in ("mrk", "sm", "em"):
            pieces.append(_content(file, child, read))
            marks = child.attributes
            if pieces[-1] and (marks.get("mtype") == "protected" or marks.get("translate") == "no"):
                read.protected.append(pieces[-1])
        elif isinstance(child, Element):
            pieces.append(_element(file, child, read))
    return "".join(pieces)


def _element(file: XmlFile, element: Element, read: InlineText) -> str:
    given = element.attributes
    names = "".join(
        f' {name}="{escape_attribute(given[name])}"' for name in _NAMING if name in given
    )
    is_paired = element.name in _PAIRED and not element.is_empty_tag
    tag = f"<{element.name}{names}{'' if is_paired else '/'}>"
    if not _TAG.fullmatch(tag):
        raise file.error(element.start, f"<{element.name}> is no inline element of XLIFF")
    end = element.inner_start if is_paired else element.end
    read.spellings.setdefault(tag, file.text[element.start : end].replace(file.newline, "\n"))
    described = (given[name] for name in _DESCRIBING if name in given)
    if meaning := next(described, "" if is_paired else element.text):
        read.meanings.setdefault(tag, " ".join(meaning.split()))
    if not is_paired:
        return tag
    closing = f"</{element.name}>"
    read.spellings[closing] = closing
    return tag + _content(file, element, read) + closing

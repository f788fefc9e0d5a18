"""What the parser finds inside a block: regions that hold prose, and the markup around it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import NamedTuple


class Escaping(Enum):
    BACKSLASH = auto()
    # For where a backslash would show.
    ENTITY = auto()
    NONE = auto()


@dataclass(frozen=True)
class Placement:
    """Where prose stands, such as a paragraph or an attribute, and how it is escaped there."""

    escaping: Escaping = Escaping.BACKSLASH
    is_markdown: bool = True
    # Whether the text begins a line, where it could open another kind of block.
    opens_line: bool = False
    # Characters that would end the region, and how to spell them instead.
    reserved: Mapping[str, str] = field(default_factory=dict)


PARAGRAPH = Placement(opens_line=True)
ONE_LINE = Placement()


def entity(character: str) -> str:
    names = {"<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;"}
    return names.get(character, f"&#{ord(character)};")


@cache
def quoted(closers: str) -> Placement:
    """Plain text in quotation marks or brackets, which one of these characters would end."""
    # Parentheses nest, so an opening one does harm too.
    reserved = {character: entity(character) for character in closers.replace(")", "()")}
    return Placement(Escaping.ENTITY, is_markdown=False, reserved=reserved)


class Region(NamedTuple):
    """A stretch of a block that may hold prose."""

    start: int
    end: int
    text: str
    placement: Placement
    note: str = ""
    # For a region with a notation of its own, such as a YAML string.
    encode: Callable[[str], str] = str
    # See `Phrase.since`.
    since: int = 0


class PieceRole(Enum):
    TEXT = auto()
    # Moves with the words around it.
    ATOM = auto()
    OPEN = auto()
    CLOSE = auto()
    # Stays where it is, and separates one phrase from the next.
    DIVIDER = auto()


class PieceKind(Enum):
    # Shows as it is written: words, an entity, a lone brace.
    CHARACTERS = auto()
    # Code, math, an address or a template expression.
    VERBATIM = auto()
    EMPHASIS = auto()
    LINK = auto()
    TAG = auto()
    # A comment or an attribute list, which belongs to what precedes it.
    ANNOTATION = auto()
    BREAK = auto()
    MARKER = auto()
    # A template's `else`, which has to stay between the halves of its condition.
    BRANCH = auto()


class Piece(NamedTuple):
    role: PieceRole
    kind: PieceKind
    start: int
    end: int
    # The same on both halves of a pair.
    name: str = ""
    # Identifies what every translation has to keep.
    landmark: str = ""
    destination: str = ""
    anchor: str = ""
    # How a shortcut reference closes once its text is no longer its label.
    spelled_out: str = ""
    regions: tuple[Region, ...] = ()


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))

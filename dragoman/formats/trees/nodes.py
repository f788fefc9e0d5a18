"""A file as a tree whose nodes know where they lie. Offsets count characters of its text."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from dragoman.formats.text import MAX_GROUP_KEY, MAX_NESTING, TOO_DEEP, TextFile
from dragoman.model.failures import FailureKind

# One step of a path: a key of a mapping, or an index of a list.
Segment = str | int
KeyPath = tuple[Segment, ...]

BLOCK_STYLES = ("|", ">")


class Id(str):
    """The step to an element of a list that is known by its `id`, and not by its position."""

    __slots__ = ()


class NodeKind(Enum):
    TEXT = auto()
    # A number, a boolean, a symbol.
    LITERAL = auto()
    NULL = auto()
    # Any other expression of a program. It may need what only its own file defines.
    CODE = auto()
    ALIAS = auto()
    MAP = auto()
    LIST = auto()


# An enum's members are slow to look up.
_TEXT = NodeKind.TEXT


@dataclass(slots=True, eq=False)
class Node:
    kind: NodeKind
    # The value itself, without its anchor or tag.
    start: int
    end: int
    value: str = ""
    # A scalar's quote or block indicator. A collection has "" in block style, else its bracket.
    style: str = ""
    anchor: str = ""
    tag: str = ""
    # What an alias stands for.
    original: "Node | None" = None
    members: dict[Segment, "Node"] = field(default_factory=dict)
    # Members that repeat an earlier one, key and value alike. They are edited along with it.
    repeats: list[tuple[Segment, "Node"]] | None = None
    # Where the node's key or dash lies in its parent. In a bracketed list, where it starts.
    key_start: int = 0
    key_end: int = 0
    # For a template in a program: the parts that are filled in, and a head such as `(n) => `.
    substitutions: tuple[str, ...] = ()
    head: str = ""

    @property
    def inner_start(self) -> int:
        """Past a collection's opening bracket, which in PHP may be `array(`."""
        return self.start + len(self.style)

    @property
    def is_collection(self) -> bool:
        return self.kind in (NodeKind.MAP, NodeKind.LIST)

    @property
    def is_text(self) -> bool:
        return self.kind is _TEXT and bool(self.value.strip())

    @property
    def literal(self) -> str:
        """The spelling by which a leaf that is no text is compared."""
        return f"*{self.original.anchor}" if self.original else self.value or self.kind.name

    def entries(self) -> list[tuple[Segment, "Node"]]:
        """Members and their repeats, in the file's order."""
        entries = [*self.members.items(), *(self.repeats or ())]
        return sorted(entries, key=lambda entry: entry[1].key_start) if self.repeats else entries

    def find(self, path: KeyPath) -> "Node | None":
        """The node at a path below this one, through aliases."""
        node = self.original or self
        for key in path:
            member = node.members.get(key)
            if member is None:
                return None
            node = member.original or member
        return node

    def walk(self) -> Iterator["Node"]:
        yield self
        for member in self.members.values():
            yield from member.walk()

    def texts(self, path: KeyPath = ()) -> Iterator[tuple[KeyPath, "Node"]]:
        """Every string at or below this node that is not blank."""
        if self.is_text:
            yield path, self
        for key, member in self.members.items():
            if member.members:
                yield from member.texts((*path, key))
            elif member.is_text:
                yield (*path, key), member

    def leaves(self, path: KeyPath = ()) -> Iterator[tuple[KeyPath, "Node"]]:
        """Every node at or below this one that has no members."""
        if not self.members:
            yield path, self
        for key, member in self.members.items():
            if member.members:
                yield from member.leaves((*path, key))
            else:
                yield (*path, key), member

    def has_anchor(self) -> bool:
        return any(node.anchor for node in self.walk())

    def has_same_content(self, other: "Node") -> bool:
        return (
            (self.kind, self.value, self.original) == (other.kind, other.value, other.original)
            and self.members.keys() == other.members.keys()
            and all(node.has_same_content(other.members[key]) for key, node in self.members.items())
        )


class TreeFile(TextFile, ABC):
    """Parses on creation. `FileError` of the given kind says why a file is not valid."""

    # Whether comments stand between members that commas separate.
    has_comments = False
    max_group_key = MAX_GROUP_KEY
    # What stands between a key and its value, if not a colon.
    key_separator = ""
    map_brackets = ("{", "}")

    def __init__(self, kind: FailureKind, path: str, data: bytes) -> None:
        super().__init__(kind, path, data)
        self.root = self._parse()
        self._texts: dict[KeyPath, dict[KeyPath, Node]] = {}

    def texts_below(self, root: KeyPath) -> Mapping[KeyPath, Node]:
        """By their paths from there."""
        if root not in self._texts:
            body = self.root.find(root)
            self._texts[root] = dict(body.texts()) if body else {}
        return self._texts[root]

    @abstractmethod
    def _parse(self) -> Node: ...

    @abstractmethod
    def spell_text(self, value: str, like: Node, in_brackets: bool) -> str:
        """A string on one line, in the style of `like` if that style can hold it."""

    @abstractmethod
    def spell_key(self, key: str, like: str) -> str:
        """A key that the source lacks, in the style of one that it has."""

    def spell_block(self, value: str, like: Node, indent: str) -> list[str] | None:
        """A string as a header and further lines, where `like` is one and the value suits that."""
        return None

    def note_for(self, node: Node) -> str:
        """The comment that goes with a member."""
        return ""

    def after_key(self, node: Node) -> int:
        """Where a member's dash, or its key and colon, end."""
        if self.text[node.key_start : node.key_end] in ("-", ""):
            return node.key_end
        colon = self.text.find(":", node.key_end, node.start)
        if colon < 0:
            raise self.error(node.key_start, "expected a colon after this key")
        return colon + 1

    def add_member(self, parent: Node, key: Segment, node: Node) -> None:
        if node.members and len(str(key)) > self.max_group_key:
            cause = f"the key of a group is over the limit of {self.max_group_key} characters"
            raise self.error(node.key_start, cause)
        first = parent.members.setdefault(key, node)
        if first is node:
            return
        if not first.has_same_content(node):
            line = self.line_at(first.key_start)
            raise self.error(
                node.key_start, f"the key {key} already has another value on line {line}"
            )
        parent.repeats = parent.repeats or []
        parent.repeats.append((key, node))

    def _check_depth(self, depth: int, offset: int) -> None:
        if depth > MAX_NESTING:
            raise self.error(offset, TOO_DEEP)

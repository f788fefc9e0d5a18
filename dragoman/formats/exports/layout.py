"""What tells one tool's JSON from another's: where the texts lie, and which forms a plural has."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dragoman.formats.plurals import Numbers
from dragoman.formats.trees.nodes import KeyPath, Node, NodeKind, TreeFile
from dragoman.model.items import Item

_IDENTIFIER = re.compile(r"[._]\w|[a-z][A-Z]")


class Message(NamedTuple):
    name: str
    # The member that comes and goes with it, notes and all.
    path: KeyPath
    # Where its texts lie or would lie: by plural form, or under "" for a single one.
    places: Mapping[str, KeyPath]
    # What the app shows where those are blank, in the same way.
    defaults: Mapping[str, str] = {}
    note: str = ""
    # Tells apart several that share a member.
    part: KeyPath = ()
    # No app shows it, so it is neither translated nor removed.
    is_obsolete: bool = False
    is_draft: bool = False


class Form(NamedTuple):
    """A text that a target needs."""

    place: KeyPath
    # None where the message is no plural.
    numbers: Numbers | None = None


class Layout(ABC):
    """Of one source, and its target if there is one."""

    # The one that reads the file, as L10N.md would name it.
    library = ""

    def __init__(self, item: Item, source: TreeFile, target: TreeFile | None) -> None:
        self.item, self.source, self.target = item, source, target

    @staticmethod
    @abstractmethod
    def fits(root: Node) -> bool:
        """Looks no further than the first member that does not."""

    @classmethod
    def key_lists(cls, file: TreeFile) -> None:
        """Afterwards a list of messages has their ids for keys, in place of their positions."""
        return

    @abstractmethod
    def messages(self, file: TreeFile) -> Iterator[Message]: ...

    @abstractmethod
    def forms(
        self, message: Message, texts: Mapping[str, str], held: Mapping[str, str]
    ) -> dict[str, Form]:
        """Given the source's texts and the target's, by form."""

    def unit_name(self, name: str, label: str) -> str:
        """Of one form of the message with this name."""
        return f"{name}_{label}" if label else name

    def syntax(self, guessed: str) -> str:
        return guessed

    def header(self) -> Mapping[KeyPath, str]:
        """What is to be set in the target besides its messages, such as its language."""
        return {}

    def beside(self, message: Message) -> Mapping[KeyPath, str]:
        """What is set along with a text of this message of the source. "" removes."""
        return {}

    def source_only(self, message: Message) -> list[KeyPath]:
        """What a target's message does not get."""
        return []

    def _copied(self, path: KeyPath) -> dict[KeyPath, str]:
        """The source's text there, if it has one."""
        text = text_at(self.source.root, path)
        return {path: text} if text else {}

    def _is_unset(self, path: KeyPath) -> bool:
        """Whether the target has nothing of its own there."""
        held = text_at(self.target.root, path) if self.target else ""
        return held in ("", text_at(self.source.root, path))


def text_at(node: Node, path: KeyPath) -> str:
    found = node.find(path)
    return found.value if found and found.kind is NodeKind.TEXT and found.value.strip() else ""


def notes_in(node: Node, *fields: str) -> str:
    found = (node.members[field] for field in fields if field in node.members)
    return " ".join(text.value for each in found for _, text in each.texts())


def if_words(name: str) -> str:
    """An app shows the id of a message without a text, but `login.title` is none to translate."""
    return name if " " in name or not _IDENTIFIER.search(name) else ""


def in_context(name: str, context: str) -> str:
    """As a gettext catalog's keys are."""
    return f"{name}_{context}" if context else name
